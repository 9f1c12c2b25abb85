#include "tool/files/text_file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <utility>

#include "tool/files/file_error.hpp"
#include "tool/files/progress.hpp"
#include "tool/text/utf8.hpp"

namespace clrt::tool {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

void refuse_other_formats(const std::string& name, std::string_view bytes) {
  constexpr auto signatures = std::to_array<std::pair<std::string_view, const char*>>({
      {"\x1F\x8B", "is compressed with gzip; unpack it first"},
      {"\x28\xB5\x2F\xFD", "is compressed with zstd; unpack it first"},
      {"\xFD\x37zXZ", "is compressed with xz; unpack it first"},
      {"PK\x03\x04", "is a zip archive or a workbook; unpack it, or export it as text"},
      {"\xD0\xCF\x11\xE0", "is an Office document; export it as text"},
      {"PAR1\x15", "is a Parquet file; export it as text"},
      {"\xFF\xFE\0\0"sv, "is UTF-32; save it as UTF-8"},
      {"\0\0\xFE\xFF"sv, "is UTF-32; save it as UTF-8"},
  });
  for (const auto& [signature, cause] : signatures) {
    if (bytes.starts_with(signature)) throw FileError(name, cause);
  }
}

/// The byte order, if this is UTF-16. Without a mark, the sign is a zero in most of the high bytes.
std::optional<std::endian> utf16_order(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return std::endian::little;
  if (bytes.starts_with("\xFE\xFF")) return std::endian::big;

  const std::string_view sample = bytes.substr(0, 256);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < sample.size(); ++i) zeros[i % 2] += sample[i] == '\0' ? 1 : 0;
  if (std::max(zeros[0], zeros[1]) <= sample.size() / 4 + 2 * std::min(zeros[0], zeros[1])) {
    return std::nullopt;
  }
  return zeros[1] > zeros[0] ? std::endian::little : std::endian::big;
}

std::string from_utf16(const std::string& name, std::string_view bytes, std::endian order) {
  constexpr char32_t high_surrogates = 0xD800;
  constexpr char32_t low_surrogates = 0xDC00;
  std::string text;
  text.reserve(bytes.size() / 2 * 3);

  const auto broken = [&] {
    return FileError(name, count_line_ends(text) + 1, "the UTF-16 text has half a character");
  };
  const auto take_unit = [&] {
    if (bytes.size() < 2) throw broken();
    const char32_t first = static_cast<unsigned char>(bytes[0]);
    const char32_t second = static_cast<unsigned char>(bytes[1]);
    bytes.remove_prefix(2);
    return order == std::endian::big ? first << 8 | second : second << 8 | first;
  };
  while (!bytes.empty()) {
    char32_t value = take_unit();
    if (is_surrogate(value)) {
      const char32_t low = take_unit();
      if (value >= low_surrogates || !is_surrogate(low) || low < low_surrogates) throw broken();
      value = 0x10000 + ((value - high_surrogates) << 10) + (low - low_surrogates);
    }
    append_utf8(text, value);
  }
  return text;
}

/// `expected_size` is 0 where it is not known, as for a pipe.
std::string read_all(const std::string& name, std::FILE* stream, std::size_t expected_size) {
  std::string bytes;
  bytes.reserve(expected_size);
  Progress progress{"Reading " + name, expected_size};
  std::array<char, 1 << 16> block;
  while (std::feof(stream) == 0) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), stream);
    if (std::ferror(stream) != 0) throw FileError::from_errno(name, "read", errno);
    bytes.append(block.data(), size);
    progress.update(bytes.size());
  }
  return bytes;
}

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace

TextFile read_text_file(const std::string& path) {
  if (path == "-") {
    const std::string name = "standard input";
    return decode_text(name, read_all(name, stdin, 0));
  }
  const std::unique_ptr<std::FILE, CloseFile> file{std::fopen(path.c_str(), "rb")};
  if (!file) throw FileError::from_errno(path, "open", errno);
  std::error_code no_size;
  const std::size_t size = std::filesystem::file_size(path, no_size);
  return decode_text(path, read_all(path, file.get(), no_size ? 0 : size));
}

TextFile decode_text(std::string name, std::string bytes) {
  refuse_other_formats(name, bytes);
  if (const auto order = utf16_order(bytes)) bytes = from_utf16(name, bytes, *order);
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());

  TextFile file{std::move(name), std::move(bytes)};
  if (const auto offset = find_malformed_utf8(file.text)) {
    file.malformed_line = count_line_ends(std::string_view{file.text}.substr(0, *offset)) + 1;
  }
  return file;
}

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  char previous = '\0';
  for (const char byte : text) {
    if (byte == '\r' || (byte == '\n' && previous != '\r')) ++count;
    previous = byte;
  }
  return count;
}

}  // namespace clrt::tool
