#include "tool/files/encoding.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "tool/files/file_error.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t sample_bytes = 256;

/// ICU's name for the encoding, or nothing if the bytes are to stay as they are. Its guesses at
/// 8-bit encodings are not taken, since values must come out as they went in.
std::string_view wide_encoding(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  std::string_view sample = bytes.substr(0, sample_bytes);
  const auto size = [&] { return static_cast<std::int32_t>(sample.size()); };
  if (const char* marked = ucnv_detectUnicodeSignature(sample.data(), size(), nullptr, &status)) {
    const std::string_view name = marked;
    return name.starts_with("UTF-16") || name.starts_with("UTF-32") ? name : "";
  }

  // The detector would take UTF-8 with one stray zero for UTF-16.
  if (std::ranges::count(sample, '\0') <= size() / 4) return {};
  // It looks for Latin letters in just 15 characters, so it must start past a header in another
  // script.
  const std::size_t line_end = std::min(bytes.find("\n\0"sv), bytes.find("\r\0"sv));
  if (line_end < sample_bytes) sample = bytes.substr(line_end / 2 * 2, sample_bytes);

  const icu::LocalUCharsetDetectorPointer detector{ucsdet_open(&status)};
  ucsdet_setText(detector.getAlias(), sample.data(), size(), &status);
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    constexpr int no_evidence = 10;
    const std::string_view name = ucsdet_getName(match, &status);
    if (name.starts_with("UTF-16") && ucsdet_getConfidence(match, &status) > no_evidence)
      return name;
  }
  return {};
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
                   nullptr, /*flush=*/bytes.empty(), &status);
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
