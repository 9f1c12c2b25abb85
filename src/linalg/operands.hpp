#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "clrt/runtime/argument.hpp"
#include "runtime/command.hpp"

namespace clrt::detail {

/// What the generated part of one kernel names. Each function returns OpenCL C for its operand.
/// Values stay arguments, so a kernel is compiled once for each shape of expression.
/// It refers to its arguments, which must outlast the launch.
class Operands {
 public:
  std::string number(const double& value);
  std::string scalar(const RawView& view);
  /// What stands before the value that the scalar gets.
  std::string assignment_to(const RawView& view);
  /// Element `i`.
  std::string element(const RawView& view, Access access = Access::read);

  /// Defines OPERANDS and OPEN_OPERANDS: see linalg/sums.cl.
  void define_macros(std::string& source) const;
  void append_arguments(std::vector<Argument>& arguments) const;

 private:
  struct Operand {
    const RawView* view;  // null for a number
    const double* number;
    bool is_scalar;
    bool written;
  };

  std::string name_of(const RawView& view, bool is_scalar, Access access);

  std::vector<Operand> operands_;
};

/// Appends the parts to `text`. Unlike `concat`, it is fast enough for every launch.
template <class... Parts>
std::string& append(std::string& text, const Parts&... parts) {
  ((text += parts), ...);
  return text;
}

}  // namespace clrt::detail
