#include "primitives/predicate.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "clrt/runtime/error.hpp"
#include "clrt/runtime/transfer.hpp"
#include "columns/rows.hpp"
#include "primitives/type_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/profile.hpp"
#include "runtime/program/source.hpp"

namespace clrt::detail {
namespace {

bool has_word(std::string_view text, std::string_view word) {
  while (!text.empty()) {
    const std::size_t length = std::ranges::find_if_not(text, is_word_character) - text.begin();
    if (text.substr(0, length) == word) return true;
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return false;
}

}  // namespace

Predicate::Predicate(Queue& queue, std::string_view text, const std::vector<NamedInput>& inputs)
    : text_(text), rows_(check(queue, inputs)) {
  check_includes(text, "select");
  for (const NamedInput& input : inputs) {
    // The kernel sees none of the user's names, so they cannot clash with its own.
    const std::string id = "input" + std::to_string(arguments_.size());
    const std::string_view type = is_string(input.type_) ? "String" : device_type(input.type_);
    if (!input.column_) {
      declare(type, input.name_, bind_constant(queue, input, id));
      continue;
    }

    std::string value = bind_values(*input.column_, id);
    const std::string valid = bind_validity(input.column_->validity(), id + "_valid");
    if (const std::string is_null = input.name_ + "_is_null"; has_word(text, is_null)) {
      declare("bool", is_null, '!' + valid);
      value = concat(valid, " ? ", value, " : (", type, "){0}");
    } else if (has_word(text, input.name_)) {
      guards_ += valid + " && ";
    }
    declare(type, input.name_, value);
  }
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

std::string Predicate::bind_constant(Queue& queue, const NamedInput& input, const std::string& id) {
  if (is_string(input.type_)) {
    bind_bytes(texts_.emplace_back(clrt::upload(queue, input.constant_)), id);
    return concat("(String){", id, ", ", id, "_size}");
  }
  parameters_ += concat(", ", device_type(input.type_), ' ', id);
  arguments_.push_back(
      {Argument::value, {ValueType::opaque, input.constant_.size()}, input.constant_.data()});
  return id;
}

std::string Predicate::bind_values(const Column& column, const std::string& id) {
  parameters_ +=
      concat(", global const ", device_type(column.type()), "* ", id, ", ulong ", id, "_offset");
  arguments_.push_back(argument_for(raw_of(column)));
  const std::string at_row = concat(id, '[', id, "_offset + row");
  if (!is_string(column.type())) return at_row + ']';

  const std::string bytes = id + "_bytes";
  bind_bytes(column.bytes(), bytes);
  return concat("string_between(", at_row, "], ", at_row, " + 1], ", bytes, " + ", bytes,
                "_offset, ", bytes, "_size)");
}

std::string Predicate::bind_validity(const Validity& validity, const std::string& id) {
  if (validity.bits.empty()) return "true";
  parameters_ += concat(", VALIDITY(", id, ')');
  arguments_.push_back(argument_for(validity.bits));
  arguments_.push_back(argument_for(validity.offset));
  return concat("IS_VALID(", id, ", row)");
}

void Predicate::bind_bytes(const View<const char>& bytes, const std::string& id) {
  parameters_ +=
      concat(", global const char* ", id, ", ulong ", id, "_offset, ulong ", id, "_size");
  arguments_.push_back(argument_for(raw_of(bytes)));
}

void Predicate::declare(std::string_view type, std::string_view name, std::string_view value) {
  const std::string_view comma = variables_.empty() ? "" : ", ";
  variables_ += concat(comma, "const ", type, ' ', name);  // so that `=` for `==` is an error
  values_.append(comma).append(value);
}

// The expression comes before any macro of ours, so that it can neither use one nor clash with one.
// It has lines of its own, so that it may end in a comment, and the compiler's messages count from
// its start.
std::string Predicate::source() const {
  return concat("#include \"clrt/primitives/predicate.cl\"\n",    //
                "#line 1 \"inputs\"\n",                           //
                "bool predicate(", variables_, ") { return (\n",  //
                "#line 1 \"predicate\"\n", text_, "\n); }\n",     //
                "#define INPUTS ", parameters_, '\n',             //
                "#define PASSES(row) (", guards_, "predicate(", values_, "))\n");
}

}  // namespace clrt::detail
