#include "primitives/predicate.hpp"

#include <cstring>
#include <set>

#include "clrt/runtime/error.hpp"
#include "clrt/runtime/transfer.hpp"
#include "codegen/column_input.hpp"
#include "columns/rows.hpp"
#include "primitives/predicate_text.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/profile.hpp"
#include "runtime/program/source.hpp"

namespace clrt::detail {

Predicate::Predicate(Queue& queue, std::string_view text, const std::vector<NamedInput>& inputs)
    : rows_(check(queue, inputs)) {
  const std::set<std::string_view> used = names_in_predicate(text);
  check_includes(text, "select");

  std::string parameters;
  std::vector<Value> arguments;
  const auto pass = [&](std::string_view name, Value value) {
    // They are const, so that `=` for `==` is an error.
    parameters += concat(arguments.empty() ? "const " : ", const ", value.type().name, ' ', name);
    arguments.push_back(value);
  };
  const Value row = graph_.variable(ty::u64, "row");
  Value may_pass = graph_.truth(true);
  for (const NamedInput& input : inputs) {
    if (!input.column_) {
      pass(input.name_, constant(queue, input));
      continue;
    }
    Value value = value_at(*input.column_, row, input.name_);
    const Value valid = has_value(input.column_->validity(), row);
    if (const std::string is_null = input.name_ + "_is_null"; used.contains(is_null)) {
      pass(is_null, !valid);
      value = choose(valid, value, value.like(0));
    } else if (used.contains(input.name_)) {
      may_pass = may_pass & valid;
    }
    pass(input.name_, value);
  }

  // The expression has lines of its own, so that it may end in a comment, and the compiler's
  // messages count from its start.
  function_ =
      concat("#include \"clrt/primitives/predicate.cl\"\n#line 1 \"inputs\"\n", "bool predicate(",
             parameters, ") { return (\n#line 1 \"predicate\"\n", text, "\n); }");
  glue_.add_users_code(function_);
  glue_.include("columns/column.cl");
  glue_.define("bool passes(Inputs in, ulong row)",
               graph_.call(ty::boolean, "predicate", arguments).only_if(may_pass));
}

Value Predicate::constant(Queue& queue, const NamedInput& input) {
  if (!is_string(input.type_)) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, input.constant_.data(), input.constant_.size());
    return graph_.number(input.type_, bits, input.name_);
  }
  const Value size = graph_.number(input.constant_.size(), "size");
  const Value bytes =
      graph_.input(ty::i8, raw_of(clrt::upload(queue, input.constant_)), input.name_);
  return graph_.call(ty::string, "string_between", {size.like(0), size, bytes, size});
}

std::size_t Predicate::check(const Queue& queue, const std::vector<NamedInput>& inputs) {
  constexpr std::string_view operation = "select";
  std::set<std::string_view> names;
  const NamedInput* first = nullptr;
  std::size_t rows = 0;
  for (const NamedInput& input : inputs) {
    const std::string& name = input.name_;
    if (!is_identifier(name)) {
      throw InvalidArgument(operation, concat("the name '", name, "' is not an identifier"));
    }
    if (!names.insert(name).second) {
      throw InvalidArgument(operation, concat("two inputs are named '", name, "'"));
    }
    if (input.type_ == ColumnType::float64 && !profile_of(queue.context()).fp64) {
      throw Unsupported(operation, concat("'", name, "' is float64, and the device has no fp64"));
    }
    if (!input.column_) continue;
    if (first == nullptr) {
      first = &input;
      rows = input.column_->size();
    } else if (input.column_->size() != rows) {
      throw InvalidArgument(operation, concat("'", first->name_, "' has ", rows, " rows and '",
                                              name, "' has ", input.column_->size()));
    }
  }
  if (first == nullptr) throw InvalidArgument(operation, "none of the inputs is a column");
  check_rows(operation, rows);
  return rows;
}

}  // namespace clrt::detail
