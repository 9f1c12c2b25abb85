#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "clrt/runtime/context.hpp"
#include "clrt/runtime/kernel.hpp"
#include "clrt/runtime/raw.hpp"

namespace clrt {

namespace detail {

struct ProgramState;

struct RawBuildOptions {
  std::string macros;  // lines of #define
  std::vector<std::string> flags;
};

}  // namespace detail

/// Macros and compiler flags. Each stays one item: no text in it can become another option.
class BuildOptions {
 public:
  /// Defines a macro as any one line of OpenCL C, spaces and quotes included.
  BuildOptions& define(std::string_view name, std::string_view text);

  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  BuildOptions& define(std::string_view name, Integer value) {
    return define(name, std::to_string(value));
  }

  /// Adds one flag, such as "-cl-mad-enable". In "-Imy folder", all after -I is the path.
  BuildOptions& flag(std::string_view text);

 private:
  template <class Typed>
  friend const auto& detail::raw_of(const Typed& object) noexcept;

  detail::RawBuildOptions raw_;
};

/// OpenCL C source, compiled for a context's device. Thread-safe.
class Program {
 public:
  /// Blocks while it compiles. Throws BuildError with the compiler's log.
  /// The source may include clrt/flow/step.cl, grid.cl and stages.cl, and clrt/join/lookup.cl. Any
  /// other file under clrt/ is an InvalidArgument.
  Program(const Context& context, std::string_view source, const BuildOptions& options = {});

  /// Throws InvalidArgument, listing the kernels that exist. The kernel may outlive the program.
  Kernel kernel(std::string_view name) const;

 private:
  friend detail::Internals;
  Program() = default;

  std::shared_ptr<const detail::ProgramState> state_;
};

}  // namespace clrt
