#include "linalg/operands.hpp"

#include <algorithm>

#include "runtime/memory/views.hpp"

namespace clrt::detail {

std::size_t Operands::number(const double& value) {
  operands_.push_back({.number = &value});
  return operands_.size() - 1;
}

std::size_t Operands::find(const RawView& view, bool is_scalar, Access access) {
  auto found = std::ranges::find_if(operands_, [&](const Operand& operand) {
    return operand.view != nullptr && operand.is_scalar == is_scalar &&
           same_elements(*operand.view, view);
  });
  if (found == operands_.end()) {
    found = operands_.insert(found, {.view = &view, .is_scalar = is_scalar});
  }
  found->written |= access == Access::write;
  return found - operands_.begin();
}

void Operands::define_macro(std::string& source) const {
  source += "\n#define EACH_OPERAND(X) ";
  for (std::size_t index = 0; index < operands_.size(); ++index) {
    const Operand& operand = operands_[index];
    if (operand.view == nullptr) {
      add_word(source, "X(NUMBER,", index);
    } else if (operand.is_scalar) {
      add_word(source, operand.written ? "X(TARGET," : "X(SCALAR,", index);
    } else {
      add_word(source, operand.written ? "X(OUTPUT," : "X(INPUT,", index);
    }
  }
}

void Operands::append_arguments(std::vector<Argument>& arguments) const {
  for (const Operand& operand : operands_) {
    arguments.push_back(operand.view != nullptr ? argument_for(*operand.view)
                                                : argument_for(*operand.number));
  }
}

void add_word(std::string& program, std::string_view opening, std::size_t number) {
  program += opening;
  if (number >= 10) program += std::to_string(number / 10);
  program += static_cast<char>('0' + number % 10);
  program += ')';
}

}  // namespace clrt::detail
