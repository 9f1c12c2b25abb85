#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/files/file_error.hpp"
#include "tool/files/replacement.hpp"

namespace clrt::tool {

/// The reader of a pipe has gone, as `head` does. Thrown only if the process ignores SIGPIPE.
class ClosedPipe : public FileError {
 public:
  explicit ClosedPipe(const std::string& file) : FileError(file, "the pipe is closed") {}
};

/// Buffered output. A regular file appears, or is replaced, only at `commit`; a device or a pipe is
/// written as the data comes. Every function throws FileError if the system refuses.
class OutputFile {
 public:
  /// "-" is standard output.
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  bool is_terminal() const;

  void write(std::string_view bytes) {
    if (bytes.size() > buffer_.size() - buffered_) return write_through(bytes);
    std::copy(bytes.begin(), bytes.end(), buffer_.data() + buffered_);
    buffered_ += bytes.size();
  }

  /// Call it once, after the last write.
  void commit();

 private:
  void write_through(std::string_view bytes);
  void send(std::string_view bytes);

  std::string name_;
  std::optional<Replacement> replacement_;
  int descriptor_ = -1;
  std::vector<char> buffer_;
  std::size_t buffered_ = 0;
};

}  // namespace clrt::tool
