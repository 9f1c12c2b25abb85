#include "runtime/launch/signature.hpp"

#include <array>
#include <string_view>

#include "runtime/base/driver_info.hpp"
#include "runtime/base/step_names.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view reading_signature = "read a kernel's signature";

struct Builtin {
  std::string_view name;
  ValueType type;
};

constexpr std::array builtins{
    Builtin{"char", ValueType::of<cl_char>()},   Builtin{"uchar", ValueType::of<cl_uchar>()},
    Builtin{"short", ValueType::of<cl_short>()}, Builtin{"ushort", ValueType::of<cl_ushort>()},
    Builtin{"int", ValueType::of<cl_int>()},     Builtin{"uint", ValueType::of<cl_uint>()},
    Builtin{"long", ValueType::of<cl_long>()},   Builtin{"ulong", ValueType::of<cl_ulong>()},
    Builtin{"float", ValueType::of<float>()},    Builtin{"double", ValueType::of<double>()}};

void read_type(std::string name, Parameter& parameter) {
  if (name.starts_with("unsigned ")) name.replace(0, sizeof "unsigned", "u");
  name.erase(name.find_last_not_of("* ") + 1);
  for (const Builtin& builtin : builtins) {
    for (const std::size_t lanes : {1, 2, 3, 4, 8, 16}) {
      if (name == std::string{builtin.name} + (lanes == 1 ? "" : std::to_string(lanes))) {
        parameter.type = builtin.type;
        parameter.lanes = lanes == 3 ? 4 : lanes;
      }
    }
  }
}

template <auto Name>
auto query_parameter(const cl::Kernel& kernel, cl_uint index) {
  cl_int status = CL_SUCCESS;
  auto value = kernel.getArgInfo<Name>(index, &status);
  check(status, reading_signature);
  return value;
}

Parameter read_parameter(const cl::Kernel& kernel, cl_uint index) {
  Parameter parameter{.index = index, .name = query_parameter<CL_KERNEL_ARG_NAME>(kernel, index)};
  // PoCL renames a parameter that is called like a built-in function, such as `log`.
  if (parameter.name.starts_with("_cl_")) parameter.name.erase(0, sizeof "_cl_" - 1);
  const std::string type = query_parameter<CL_KERNEL_ARG_TYPE_NAME>(kernel, index);
  read_type(type, parameter);

  const auto space = query_parameter<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(kernel, index);
  const auto qualifiers = query_parameter<CL_KERNEL_ARG_TYPE_QUALIFIER>(kernel, index);
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    parameter.kind = Parameter::local;
    parameter.declaration = "local ";
  } else if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT) {
    parameter.kind = Parameter::global;
    parameter.read_only = true;
    parameter.declaration = "constant ";
  } else if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL) {
    parameter.kind = Parameter::global;
    parameter.read_only = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
    parameter.declaration = parameter.read_only ? "global const " : "global ";
  }
  parameter.declaration += type + ' ' + parameter.name;
  return parameter;
}

/// Folds `next` into the parameter before it, if it is that one's offset, size or step number.
bool absorb(Parameter& previous, const Parameter& next) {
  if (previous.name == "clrt_flag" && next.name.starts_with("clrt_step")) {  // clrt/flow/step.cl
    previous.by_address = previous.kind == Parameter::value;
    previous.kind = Parameter::step;
    previous.steps = next.name == "clrt_step"    ? StepKind::single
                     : next.name == "clrt_steps" ? StepKind::fused
                                                 : StepKind::grid;
    previous.name = previous.declaration = names_of(previous.steps).parameter;
    return true;
  }
  const bool is_ulong = next.kind == Parameter::value && next.lanes == 1 &&
                        next.type.kind == ValueType::unsigned_integer && next.type.size == 8;
  if (previous.kind != Parameter::global || !is_ulong) return false;
  if (next.name == previous.name + "_offset") return previous.takes_offset = true;
  if (next.name == previous.name + "_size" && previous.takes_offset) {
    return previous.takes_size = true;
  }
  return false;
}

}  // namespace

std::vector<Parameter> read_signature(cl_kernel kernel) {
  const Unowned<cl::Kernel> wrapper{kernel};
  std::vector<Parameter> signature;
  const cl_uint count = query<CL_KERNEL_NUM_ARGS>(wrapper, reading_signature);
  for (cl_uint index = 0; index < count; ++index) {
    Parameter parameter = read_parameter(wrapper, index);
    if (signature.empty() || !absorb(signature.back(), parameter)) {
      signature.push_back(std::move(parameter));
    }
  }
  return signature;
}

}  // namespace clrt::detail
