#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace clrt {

/// The base of every exception that libclrt throws. `what()` reads "operation: cause", followed by
/// the OpenCL code's name where the driver reported one.
class Error : public std::runtime_error {
 public:
  Error(std::string_view operation, std::string_view cause, int code = 0);

  /// The OpenCL status code, or 0 where libclrt itself found the fault.
  int code() const noexcept { return code_; }

 private:
  int code_;
};

/// No driver is installed, or no device matches the request.
class DeviceNotFound : public Error {
  using Error::Error;
};

/// The call was wrong, and was refused before it changed anything.
class InvalidArgument : public Error {
  using Error::Error;
};

/// An allocation exceeds the budget or the device. The context still works.
class OutOfMemory : public Error {
  using Error::Error;
};

/// The device lacks a feature that the call needs.
class Unsupported : public Error {
  using Error::Error;
};

/// A kernel faulted. The context stays lost: it and everything made from it must be replaced.
class DeviceLost : public Error {
  using Error::Error;
};

/// OpenCL C source did not compile. `what()` includes the log.
class BuildError : public Error {
 public:
  BuildError(std::string_view operation, const std::string& log, int code);

  const char* log() const noexcept { return log_.what(); }

 private:
  std::runtime_error log_;  // a string whose copy cannot throw
};

/// How often a driver has refused to release an object, in this process. Destructors never throw.
std::uint64_t failed_releases() noexcept;

}  // namespace clrt
