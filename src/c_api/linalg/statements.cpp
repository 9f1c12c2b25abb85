// Runs postfix terms on a stack, with the operators that C++ would call.
#include "c_api/linalg/statements.hpp"

#include <algorithm>
#include <variant>

#include "runtime/base/text.hpp"

namespace clrt::c_api {
namespace {

constexpr std::size_t most_terms = 10'000;

std::string_view function_of(const clrt_term& term) {
  return {term.function, std::ranges::find(term.function, '\0')};
}

const clrt_buffer& reals_of(const clrt_term& term) {
  const clrt_buffer& buffer = required(term.buffer, function_of(term));
  if (!detail::is_floating(buffer.type)) {
    refuse(detail::concat("a ", function_of(term), " is ", to_string(buffer.type),
                          ", and not float32 or float64"));
  }
  return buffer;
}

class Stack {
 public:
  void perform(const clrt_term& term);

  std::vector<Statement> statements() && {
    if (!items_.empty())
      refuse("the terms end in a value that no statement uses; assign it, or set a scalar to it");
    return std::move(statements_);
  }

 private:
  /// A scalar or a vector stays a term until it is known to be no target.
  using Item = std::variant<const clrt_term*, Expression, Condition>;

  template <class Operand>
  Operand pop() {
    if (items_.empty()) refuse(detail::concat("'", function_, "' has too few operands"));
    Item item = std::move(items_.back());
    items_.pop_back();
    if (const auto* term = std::get_if<0>(&item); term && std::is_same_v<Operand, Expression>) {
      const bool is_scalar = function_of(**term) == "scalar";
      item = detail::leaf({.kind = is_scalar ? detail::Term::scalar : detail::Term::vector,
                           .view = reals_of(**term).view});
    }
    if (auto* operand = std::get_if<Operand>(&item)) return std::move(*operand);
    refuse(detail::concat("'", function_, "' needs ",
                          std::is_same_v<Operand, Expression>  ? "a value"
                          : std::is_same_v<Operand, Condition> ? "a condition"
                                                               : "a scalar or a vector to write"));
  }

  void push(Item item) { items_.push_back(std::move(item)); }

  template <class Result, class Operand>
  void apply(Result (*function)(Operand)) {
    push(function(pop<Operand>()));
  }

  template <class Result, class Operand>
  void apply(Result (*function)(Operand, Operand)) {
    auto right = pop<Operand>();
    push(function(pop<Operand>(), std::move(right)));
  }

  void choose() {
    auto otherwise = pop<Expression>();
    auto chosen = pop<Expression>();
    push(where(pop<Condition>(), std::move(chosen), std::move(otherwise)));
  }

  void write(detail::Term::Kind kind) {
    auto value = pop<Expression>();
    const clrt_buffer& target = reals_of(*pop<const clrt_term*>());
    statements_.push_back(detail::write_to(kind, writable(&target, "target"), std::move(value)));
  }

  std::string_view function_;
  std::vector<Item> items_;
  std::vector<Statement> statements_;
};

void Stack::perform(const clrt_term& term) {
  using Unary = Expression (*)(Expression);
  using Binary = Expression (*)(Expression, Expression);
  using Comparison = Condition (*)(Expression, Expression);
  using Connective = Condition (*)(Condition, Condition);

  const std::string_view name = function_ = function_of(term);
  if (name == "scalar" || name == "vector") return push(&term);
  if (name == "number") return push(Expression{term.number});
  if (name == "set") return write(detail::Term::set);
  if (name == "assign") return write(detail::Term::assign);
  if (name == "stop_if") return statements_.push_back(stop_if(pop<Condition>()));
  if (name == "+") return apply(Binary{operator+});
  if (name == "-") return apply(Binary{operator-});
  if (name == "*") return apply(Binary{operator*});
  if (name == "/") return apply(Binary{operator/});
  if (name == "min") return apply(Binary{min});
  if (name == "max") return apply(Binary{max});
  if (name == "dot") return apply(Binary{dot});
  if (name == "nrm2") return apply(Unary{nrm2});
  if (name == "negate") return apply(Unary{operator-});
  if (name == "sqrt") return apply(Unary{sqrt});
  if (name == "abs") return apply(Unary{abs});
  if (name == "<") return apply(Comparison{operator<});
  if (name == "<=") return apply(Comparison{operator<=});
  if (name == ">") return apply(Comparison{operator>});
  if (name == ">=") return apply(Comparison{operator>=});
  if (name == "==") return apply(Comparison{operator==});
  if (name == "!=") return apply(Comparison{operator!=});
  if (name == "&&") return apply(Connective{operator&&});
  if (name == "||") return apply(Connective{operator||});
  if (name == "!") return push(!pop<Condition>());
  if (name == "where") return choose();
  refuse(detail::concat("'", name, "' is no function of a clrt_term"));
}

}  // namespace

std::vector<Statement> statements_of(const clrt_term* terms, std::size_t count) {
  if (count != 0) required(terms, "statements");
  if (count > most_terms) refuse(detail::concat("one call takes at most ", most_terms, " terms"));
  Stack stack;
  for (const clrt_term& term : std::span{terms, count}) stack.perform(term);
  return std::move(stack).statements();
}

}  // namespace clrt::c_api

clrt_status clrt_evaluate(clrt_queue* queue, const clrt_term* statements, size_t term_count) {
  using namespace clrt::c_api;
  return status_of(
      [&] { clrt::evaluate(required(queue, "queue"), statements_of(statements, term_count)); });
}
