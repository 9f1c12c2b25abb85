// Which arguments a parameter accepts.
#include <bit>

#include "runtime/base/step_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/base/value_type.hpp"
#include "runtime/launch/signature.hpp"
#include "runtime/memory/allocation.hpp"

namespace clrt::detail {
namespace {

/// Numbers must agree in kind and size. A struct on the host need only have the right size, and
/// nothing is known of a typedef or a struct on the device.
bool same_type(const Parameter& parameter, ValueType given) {
  if (parameter.type.kind == ValueType::opaque) return true;
  if (given.kind == ValueType::opaque) return given.size == parameter.type.size * parameter.lanes;
  // An array of numbers may be read as vectors, unless an offset would then count the wrong unit.
  const bool lanes_fit =
      parameter.lanes == 1 || (parameter.kind != Parameter::value && !parameter.takes_offset);
  return given.kind == parameter.type.kind && given.size == parameter.type.size && lanes_fit;
}

StepKind kind_of_step(const Argument& step) {
  return static_cast<const StepGuard*>(step.object)->kind;
}

std::string describe_argument(const Argument& argument) {
  if (argument.kind == Argument::step) {
    return concat("a step of ", names_of(kind_of_step(argument)).loop);
  }
  const char* form = "a buffer of ";
  if (argument.kind == Argument::value) form = "a value of ";
  if (argument.kind == Argument::local) form = "a Local of ";
  return form + to_string(argument.type);
}

bool same_kind(const Parameter& parameter, const Argument& argument) {
  switch (argument.kind) {
    case Argument::value:
      return parameter.kind == Parameter::value;
    case Argument::local:
      return parameter.kind == Parameter::local;
    case Argument::step:
      return parameter.kind == Parameter::step && parameter.steps == kind_of_step(argument);
    default:
      return parameter.kind == Parameter::global;
  }
}

std::string view_mismatch(const Parameter& parameter, const Argument& argument) {
  if (argument.kind == Argument::read_only_view && !parameter.read_only) {
    return "got a read-only view; declare the pointer const";
  }
  const auto& view = *static_cast<const RawView*>(argument.object);
  if (view.offset != 0 && view.size != 0 && !parameter.takes_offset) {
    return concat("got a view that starts at element ", view.offset, "; declare 'ulong ",
                  parameter.name, "_offset' after it, and add that to the pointer");
  }
  if (parameter.lanes != 1 && view.size != 0) {
    const std::size_t alignment = parameter.lanes * parameter.type.size;
    if (reinterpret_cast<std::uintptr_t>(view.allocation->block().host) % alignment != 0) {
      return concat("got borrowed memory that is not aligned to ", alignment, " bytes; upload it");
    }
  }
  return {};
}

std::string range_mismatch(const Parameter& parameter, const Argument& argument) {
  const std::uint64_t bits = read_integer(argument.object, argument.type);
  const bool negative = is_negative(bits, argument.type);
  if (extend(bits, parameter.type) == bits && is_negative(bits, parameter.type) == negative) {
    return {};
  }
  return "cannot hold " + integer_text(bits, argument.type);
}

}  // namespace

std::string mismatch(const Parameter& parameter, const Argument& argument) {
  if (needs_conversion(parameter, argument)) {
    return is_integer(argument.type) ? range_mismatch(parameter, argument) : "";
  }
  if (!same_kind(parameter, argument) ||
      (argument.kind != Argument::step && !same_type(parameter, argument.type))) {
    return "got " + describe_argument(argument);
  }
  return parameter.kind == Parameter::global ? view_mismatch(parameter, argument) : "";
}

bool needs_conversion(const Parameter& parameter, const Argument& argument) noexcept {
  if (parameter.kind != Parameter::value || argument.kind != Argument::value ||
      parameter.lanes != 1 || argument.type.size > sizeof(std::uint64_t)) {
    return false;
  }
  if (is_integer(parameter.type)) return is_integer(argument.type);
  return parameter.type.kind == ValueType::floating && argument.type.kind == ValueType::floating &&
         parameter.type.size != argument.type.size;
}

std::uint64_t convert(const Parameter& parameter, const Argument& argument) noexcept {
  if (is_integer(parameter.type)) return read_integer(argument.object, argument.type);
  if (parameter.type.size == sizeof(double)) {
    return std::bit_cast<std::uint64_t>(double{*static_cast<const float*>(argument.object)});
  }
  return std::bit_cast<std::uint32_t>(
      static_cast<float>(*static_cast<const double*>(argument.object)));
}

}  // namespace clrt::detail
