#include "tool/files/text_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <utility>

#include "tool/files/encoding.hpp"
#include "tool/files/file_error.hpp"
#include "tool/files/gzip.hpp"
#include "tool/files/progress.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

using namespace std::string_view_literals;

void refuse_other_formats(const std::string& name, std::string_view bytes) {
  constexpr auto signatures = std::to_array<std::pair<std::string_view, const char*>>({
      {gzip_signature, "is compressed with gzip twice; unpack it first"},
      {"BZh91AY&SY", "is compressed with bzip2; unpack it first"},
      {"\x28\xB5\x2F\xFD", "is compressed with zstd; unpack it first"},
      {"\xFD\x37zXZ", "is compressed with xz; unpack it first"},
      {"PK\x03\x04", "is a zip archive or a workbook; unpack it, or export it as text"},
      {"\xD0\xCF\x11\xE0", "is an Office document; export it as text"},
      {"PAR1\x15", "is a Parquet file; export it as text"},
  });
  for (const auto& [signature, cause] : signatures) {
    if (bytes.starts_with(signature)) throw FileError(name, cause);
  }
  constexpr std::size_t tar_offset = 257;
  const std::string_view tar_mark = bytes.substr(std::min(tar_offset, bytes.size()));
  if (tar_mark.starts_with("ustar\0"sv) || tar_mark.starts_with("ustar  \0"sv)) {
    throw FileError(name, "is a tar archive; unpack it, and name the file that it holds");
  }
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

TextFile decode_text(const std::string& name, std::string bytes) {
  if (bytes.starts_with(gzip_signature)) bytes = gunzip(name, bytes);
  refuse_other_formats(name, bytes);
  TextFile file{name, to_utf8(name, std::move(bytes))};
  if (const auto offset = find_malformed_utf8(file.text)) {
    file.malformed_line = count_line_ends(std::string_view{file.text}.substr(0, *offset)) + 1;
  }
  return file;
}

}  // namespace clrt::tool
