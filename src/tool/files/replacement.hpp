#pragma once

#include <filesystem>
#include <string>

namespace clrt::tool {

/// A temporary file beside a target, which takes the target's place in one step. Until then it is
/// removed by the destructor, and also if SIGINT, SIGTERM or SIGHUP ends the process.
class Replacement {
 public:
  /// The target need not exist. A symbolic link stays, and the file behind it is replaced.
  explicit Replacement(std::string path);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  /// Creates the temporary file, with the target's permissions, and returns a descriptor for the
  /// caller to write and close. Throws FileError, also if the target is write-protected.
  int create();
  /// Throws FileError.
  void commit();

 private:
  void forget_temporary();

  std::string path_;
  std::filesystem::path target_;
  std::string temporary_;
};

}  // namespace clrt::tool
