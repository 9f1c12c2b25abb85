#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "clrt/runtime/argument.hpp"
#include "runtime/queue/command.hpp"

namespace clrt::detail {

/// The operands of one operation, as linalg/expressions.cl describes them. Each function returns
/// the operand's number. It refers to its arguments, which must outlast the launch.
class Operands {
 public:
  Operands() { operands_.reserve(16); }

  std::size_t number(const double& value);
  std::size_t scalar(const RawView& view, Access access) { return find(view, true, access); }
  std::size_t vector(const RawView& view, Access access) { return find(view, false, access); }

  /// Defines EACH_OPERAND.
  void define_macro(std::string& source) const;
  void append_arguments(std::vector<Argument>& arguments) const;

 private:
  struct Operand {
    const RawView* view;  // null for a number
    const double* number;
    bool is_scalar;
    bool written;
  };

  std::size_t find(const RawView& view, bool is_scalar, Access access);

  std::vector<Operand> operands_;
};

/// Appends `opening`, such as "LOAD(", then the number and a closing parenthesis.
void add_word(std::string& program, std::string_view opening, std::size_t number);

}  // namespace clrt::detail
