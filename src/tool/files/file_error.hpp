#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <system_error>

namespace clrt::tool {

/// "file:line", the form that editors and terminals link to.
inline std::string location(const std::string& file, std::size_t line) {
  return file + ':' + std::to_string(line);
}

/// A file cannot be read, understood or written.
class FileError : public std::runtime_error {
 public:
  FileError(const std::string& file, const std::string& cause)
      : std::runtime_error(file + ": " + cause) {}
  FileError(const std::string& file, std::size_t line, const std::string& cause)
      : FileError(location(file, line), cause) {}

  /// For a system call that failed with the errno value `code`.
  static FileError from_errno(const std::string& file, const char* action, int code) {
    return {file, std::string{"cannot "} + action + ": " + std::generic_category().message(code)};
  }
};

}  // namespace clrt::tool
