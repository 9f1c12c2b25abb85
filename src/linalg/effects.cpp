#include "linalg/effects.hpp"

#include "runtime/base/text.hpp"

namespace clrt::detail {

Effects::Effects(std::span<const Recipe::Word> words, std::span<const Source> sources, Graph& graph,
                 ClType real)
    : stops(graph.truth(false)),
      graph_(graph),
      real_(real),
      sources_(sources),
      latest_(sources.size()) {
  for (const Recipe::Word& word : words) {
    if (word.kind == Term::set || word.kind == Term::assign) {
      write(word, pop());
    } else if (word.kind == Term::stop) {
      stops = stops | pop();
    } else {
      stack_.push_back(evaluate(word));
    }
  }
}

void Effects::write(const Recipe::Word& word, Value value) {
  const bool is_scalar = word.kind == Term::set;
  (is_scalar ? scalars : elements).push_back({word.operand, value});
  (is_scalar ? latest_[word.operand].scalar : latest_[word.operand].element) = value;
}

Value Effects::evaluate(const Recipe::Word& word) {
  if (word.kind == Term::number) return sources_[word.operand].parameter;
  if (word.kind == Term::scalar) return scalar(word.operand);
  if (word.kind == Term::vector) return element(word.operand);
  const Value right = pop();
  if (word.kind == Term::prefix) return prefix(word.symbol, right);
  if (word.kind == Term::norm) return reduce(right, {});
  const Value left = pop();
  if (word.kind == Term::infix) return infix(left, word.symbol, right);
  return word.kind == Term::dot ? reduce(left, right) : choose(pop(), left, right);
}

Value Effects::scalar(std::uint32_t operand) const {
  const Value latest = latest_[operand].scalar;
  return latest.empty() ? sources_[operand].scalar : latest;
}

Value Effects::element(std::uint32_t operand) const {
  if (operand == Recipe::product) return graph_.variable(real_, "product");
  const Value latest = latest_[operand].element;
  return latest.empty() ? sources_[operand].parameter[graph_.variable(ty::u64, "i")] : latest;
}

Value Effects::prefix(std::string_view symbol, Value operand) const {
  if (symbol == "-") return -operand;
  return symbol == "!" ? !operand : graph_.call(real_, symbol, {operand});
}

Value Effects::infix(Value left, std::string_view symbol, Value right) const {
  if (is_identifier(symbol)) return graph_.call(real_, symbol, {left, right});
  const bool compares = symbol.find_first_of("<=>") != std::string_view::npos;
  return compares ? left.compare(symbol, right) : left.infix(symbol, right);
}

Value Effects::reduce(Value one, Value other) {
  const bool is_dot = !other.empty();
  const Value sums = graph_.variable(real_, "sums");
  const Value first = graph_.constant(ty::i32, std::exchange(sums_, sums_ + (is_dot ? 1 : 3)));
  reductions.push_back({first, one, other});
  return is_dot ? sums[first] : graph_.call(real_, "norm_of", {sums, first});
}

Value Effects::pop() {
  const Value top = stack_.back();
  stack_.pop_back();
  return top;
}

}  // namespace clrt::detail
