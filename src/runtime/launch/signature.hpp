// A kernel's parameters as the driver reports them, and the rules for what each one accepts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "clrt/runtime/argument.hpp"
#include "runtime/base/handle.hpp"

namespace clrt::detail {

/// A char that the runtime gives to a kernel without parameters, where the driver needs one.
inline constexpr std::string_view spare_parameter = "clrt_spare";

/// What one C++ argument fills: one OpenCL parameter, or up to three for a view.
struct Parameter {
  enum Kind { value, global, local, step };
  static constexpr std::size_t most_parts = 3;

  Kind kind = value;
  unsigned index = 0;  // of its first OpenCL parameter
  std::string name;
  std::string declaration;
  ValueType type{};  // of a value, an element or a vector's lane; opaque for typedefs and structs
  std::size_t lanes = 1;
  bool read_only = false;
  bool takes_offset = false;
  bool takes_size = false;
  StepKind steps = StepKind::single;
  bool by_address = false;  // a step whose flag is a number, not a buffer
};

std::vector<Parameter> read_signature(cl_kernel kernel);

/// Why `parameter` cannot take `argument`, or nothing if it can.
std::string mismatch(const Parameter& parameter, const Argument& argument);

/// Whether `argument` is a number that must first be converted to the parameter's type.
bool needs_conversion(const Parameter& parameter, const Argument& argument) noexcept;
/// The converted number, in the first `parameter.type.size` bytes.
std::uint64_t convert(const Parameter& parameter, const Argument& argument) noexcept;

}  // namespace clrt::detail
