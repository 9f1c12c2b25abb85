// It uses inflate, since gzread silently drops whatever follows the last whole member.
#include "tool/files/gzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include "tool/files/file_error.hpp"
#include "tool/files/progress.hpp"

namespace clrt::tool {

std::string gunzip(const std::string& name, std::string_view packed) {
  constexpr int gzip_format = MAX_WBITS + 16;
  z_stream stream{};
  if (inflateInit2(&stream, gzip_format) != Z_OK) throw std::bad_alloc{};
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer{&stream, inflateEnd};

  std::string bytes;
  std::array<char, 1 << 16> block;
  Progress progress{"Unpacking " + name, packed.size()};
  for (std::string_view rest = packed;;) {
    const auto offered = static_cast<uInt>(std::min(rest.size(), block.size()));
    stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    rest.remove_prefix(offered - stream.avail_in);
    bytes.append(block.data(), block.size() - stream.avail_out);
    progress.update(packed.size() - rest.size());

    if (status == Z_STREAM_END) {
      if (rest.find_first_not_of('\0') == std::string_view::npos) return bytes;  // or padding
      inflateReset(&stream);
    } else if (status == Z_MEM_ERROR) {
      throw std::bad_alloc{};
    } else if (status != Z_OK) {
      throw FileError(name, std::string{"the gzip data is "} +
                                (status == Z_BUF_ERROR ? "cut off" : "damaged") +
                                "; copy or download the file again");
    }
  }
}

}  // namespace clrt::tool
