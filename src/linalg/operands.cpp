#include "linalg/operands.hpp"

#include <algorithm>

#include "runtime/views.hpp"

namespace clrt::detail {
namespace {

/// Operand 3 is the parameter `a3`. If it is a scalar, its value is kept in `a3_value`.
std::string name_at(std::size_t index) { return 'a' + std::to_string(index); }

}  // namespace

std::string Operands::number(const double& value) {
  operands_.push_back({.number = &value});
  return name_at(operands_.size() - 1);
}

std::string Operands::scalar(const RawView& view) {
  return name_of(view, true, Access::read) + "_value";
}

std::string Operands::assignment_to(const RawView& view) {
  const std::string name = name_of(view, true, Access::write);
  return '*' + name + " = " + name + "_value = ";
}

std::string Operands::element(const RawView& view, Access access) {
  return name_of(view, false, access) + "[i]";
}

std::string Operands::name_of(const RawView& view, bool is_scalar, Access access) {
  auto found = std::ranges::find_if(operands_, [&](const Operand& operand) {
    return operand.view != nullptr && same_elements(*operand.view, view);
  });
  if (found == operands_.end()) found = operands_.insert(found, {.view = &view});
  found->is_scalar |= is_scalar;
  found->written |= access == Access::write;
  return name_at(found - operands_.begin());
}

void Operands::define_macros(std::string& source) const {
  std::string open = "\n#define OPEN_OPERANDS ";
  source += "#define OPERANDS ";
  for (std::size_t index = 0; index < operands_.size(); ++index) {
    const Operand& operand = operands_[index];
    const std::string name = name_at(index);
    if (operand.view == nullptr) {
      append(source, ", Real ", name);
      continue;
    }
    append(source, operand.written ? ", global Real* " : ", global const Real* ", name, ", ulong ",
           name, "_offset");
    append(open, name, " += ", name, "_offset; ");
    if (operand.is_scalar) append(open, "Real ", name, "_value = *", name, "; ");
  }
  append(source, open, '\n');
}

void Operands::append_arguments(std::vector<Argument>& arguments) const {
  for (const Operand& operand : operands_) {
    arguments.push_back(operand.view != nullptr ? argument_for(*operand.view)
                                                : argument_for(*operand.number));
  }
}

}  // namespace clrt::detail
