#include "tool/files/encoding.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <array>
#include <cstdint>
#include <string_view>

#include "tool/files/file_error.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

/// ICU's name for the encoding, or nothing if the bytes are to stay as they are.
std::string_view wide_encoding(std::string_view bytes) {
  const std::string_view top = bytes.substr(0, 256);
  UErrorCode status = U_ZERO_ERROR;
  if (const char* marked = ucnv_detectUnicodeSignature(
          top.data(), static_cast<std::int32_t>(top.size()), nullptr, &status)) {
    const std::string_view name = marked;
    return name.starts_with("UTF-16") || name.starts_with("UTF-32") ? name : "";
  }

  // With no mark, UTF-16 shows by zeros in most high bytes. ICU's detector cannot stand in for
  // this: it reads 15 characters, so it misses a header in Cyrillic, and one stray zero misleads
  // it.
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < top.size(); ++i) zeros[i % 2] += top[i] == '\0' ? 1 : 0;
  if (zeros[1] > top.size() / 4 + 2 * zeros[0]) return "UTF-16LE";
  return zeros[0] > top.size() / 4 + 2 * zeros[1] ? "UTF-16BE" : "";
}

std::string convert(const std::string& name, std::string_view bytes, const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from{ucnv_open(encoding.c_str(), &status)};
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);

  std::string text;
  text.reserve(bytes.size() / 2 * 3);
  std::array<UChar, 1 << 15> units;  // ICU counts in 32 bits, so it gets a block at a time
  while (!bytes.empty() && U_SUCCESS(status)) {
    const std::string_view block = bytes.substr(0, units.size());
    bytes.remove_prefix(block.size());
    const char* read = block.data();
    UChar* written = units.data();
    ucnv_toUnicode(from.getAlias(), &written, written + units.size(), &read, read + block.size(),
                   nullptr, /*flush=*/static_cast<UBool>(bytes.empty()), &status);
    icu::UnicodeString{units.data(), static_cast<std::int32_t>(written - units.data())}
        .toUTF8String(text);
  }
  if (U_SUCCESS(status)) return text;
  throw FileError(name, count_line_ends(text) + 1,
                  "the " + encoding + " text has a broken character; save or copy the file again");
}

}  // namespace

std::string to_utf8(const std::string& name, std::string bytes) {
  constexpr std::string_view byte_order_mark = "\uFEFF";
  const std::string encoding{wide_encoding(bytes)};
  if (!encoding.empty()) bytes = convert(name, bytes, encoding);
  if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
  return bytes;
}

}  // namespace clrt::tool
