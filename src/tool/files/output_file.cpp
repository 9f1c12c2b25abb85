#include "tool/files/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace clrt::tool {
namespace {

constexpr std::size_t buffer_bytes = 1 << 16;

/// True for /dev/stdout and its like, whose file the shell has open and must not be replaced.
bool is_standard_output(const struct stat& file) {
  struct stat output {};
  return fstat(STDOUT_FILENO, &output) == 0 && file.st_dev == output.st_dev &&
         file.st_ino == output.st_ino;
}

}  // namespace

OutputFile::OutputFile(const std::string& path)
    : name_(path == "-" ? "standard output" : path), buffer_(buffer_bytes) {
  struct stat target {};
  const bool exists = stat(path.c_str(), &target) == 0;
  if (path == "-" || (exists && is_standard_output(target))) {
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(target.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    descriptor_ = replacement_.emplace(path).create();
  }
  if (descriptor_ < 0) throw FileError::from_errno(name_, "write", errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool OutputFile::is_terminal() const { return isatty(descriptor_) != 0; }

void OutputFile::commit() {
  write_through({});
  // Some file systems report a full disk only now.
  if ((replacement_ && fsync(descriptor_) != 0) || close(std::exchange(descriptor_, -1)) != 0) {
    throw FileError::from_errno(name_, "write", errno);
  }
  if (replacement_) replacement_->commit();
}

void OutputFile::write_through(std::string_view bytes) {
  send({buffer_.data(), std::exchange(buffered_, 0)});
  send(bytes);
}

void OutputFile::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EPIPE) {
      throw ClosedPipe(name_);
    } else if (errno != EINTR) {
      throw FileError::from_errno(name_, "write", errno);
    }
  }
}

}  // namespace clrt::tool
