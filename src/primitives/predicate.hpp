#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "clrt/primitives/select.hpp"
#include "clrt/runtime/argument.hpp"

namespace clrt::detail {

/// A user's predicate as the source and the arguments that primitives/select.cl needs. It refers to
/// the inputs.
class Predicate {
 public:
  /// Throws InvalidArgument or Unsupported if the inputs cannot be used. Uploads any text.
  Predicate(Queue& queue, std::string_view text, const std::vector<NamedInput>& inputs);
  Predicate(const Predicate&) = delete;
  Predicate& operator=(const Predicate&) = delete;

  std::size_t rows() const noexcept { return rows_; }
  /// Defines PASSES(row), and INPUTS: the kernel parameters that it reads, each after a comma.
  std::string source() const;
  const std::vector<Argument>& arguments() const noexcept { return arguments_; }

 private:
  static std::size_t check(const Queue& queue, const std::vector<NamedInput>& inputs);

  /// These add parameters whose names start with `id`, and return how a row reads them.
  std::string bind_constant(Queue& queue, const NamedInput& input, const std::string& id);
  std::string bind_values(const Column& column, const std::string& id);
  std::string bind_validity(const Validity& validity, const std::string& id);
  void bind_bytes(const View<const char>& bytes, const std::string& id);

  /// Gives the user's expression a variable.
  void declare(std::string_view type, std::string_view name, std::string_view value);

  std::string_view text_;
  std::size_t rows_;
  std::string parameters_;  // of the kernel
  std::string variables_;   // the parameters of the function that holds the user's expression
  std::string values_;      // its arguments
  std::string guards_;      // what must hold before it is called
  std::vector<Argument> arguments_;
  std::deque<Buffer<char>> texts_;
};

}  // namespace clrt::detail
