#include "linalg/recipe.hpp"

#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

/// What a list of statements does, as values of a graph.
class Effects {
 public:
  struct Write {
    std::uint32_t operand;
    Value value;
  };

  struct Reduction {
    Value sums;  // one for a dot product, and three for a norm
    Value first;
    Value second;
  };

  /// `operands` has the value of each number, and the address of each scalar and vector.
  Effects(std::span<const Recipe::Word> words, std::span<const Value> operands, Graph& graph,
          ClType real)
      : stops(graph.truth(false)),
        graph_(graph),
        real_(real),
        operands_(operands),
        latest_(operands.size()) {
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

  std::vector<Write> elements;
  std::vector<Reduction> reductions;
  std::vector<Write> scalars;
  Value stops;

 private:
  struct Latest {
    Value element;
    Value scalar;
  };

  void write(const Recipe::Word& word, Value value) {
    const bool is_scalar = word.kind == Term::set;
    (is_scalar ? scalars : elements).push_back({word.operand, value});
    (is_scalar ? latest_[word.operand].scalar : latest_[word.operand].element) = value;
  }

  Value evaluate(const Recipe::Word& word) {
    if (word.kind == Term::number) return operands_[word.operand];
    if (word.kind == Term::scalar) return scalar(word.operand);
    if (word.kind == Term::vector) return element(word.operand);
    const Value right = pop();
    if (word.kind == Term::prefix) return prefix(word.symbol, right);
    if (word.kind == Term::norm) return reduce(right, {});
    const Value left = pop();
    if (word.kind == Term::infix) return infix(left, word.symbol, right);
    return word.kind == Term::dot ? reduce(left, right) : choose(pop(), left, right);
  }

  Value scalar(std::uint32_t operand) const {
    const Value latest = latest_[operand].scalar;
    return latest.empty() ? operands_[operand][0].named("scalar") : latest;
  }

  Value element(std::uint32_t operand) const {
    if (operand == Recipe::product) return graph_.variable(real_, "product");
    const Value latest = latest_[operand].element;
    return latest.empty() ? operands_[operand][graph_.variable(ty::u64, "i")] : latest;
  }

  Value prefix(std::string_view symbol, Value operand) const {
    if (symbol == "-") return -operand;
    return symbol == "!" ? !operand : graph_.call(real_, symbol, {operand});
  }

  Value infix(Value left, std::string_view symbol, Value right) const {
    if (is_identifier(symbol)) return graph_.call(real_, symbol, {left, right});
    const bool compares = symbol.find_first_of("<=>") != std::string_view::npos;
    return compares ? left.compare(symbol, right) : left.infix(symbol, right);
  }

  Value reduce(Value one, Value other) {
    const bool is_dot = !other.empty();
    const Value sums = graph_.variable(real_, "sums");
    const Value first = graph_.constant(ty::i32, std::exchange(sums_, sums_ + (is_dot ? 1 : 3)));
    reductions.push_back({sums[first], one, other});
    return is_dot ? sums[first] : graph_.call(real_, "norm_of", {sums, first});
  }

  Value pop() {
    const Value top = stack_.back();
    stack_.pop_back();
    return top;
  }

  Graph& graph_;
  ClType real_;
  std::span<const Value> operands_;
  std::vector<Latest> latest_;  // what the statements so far have written to each operand
  std::vector<Value> stack_;
  std::size_t sums_ = 0;
};

template <class T>
std::string_view bytes_in(const std::pmr::vector<T>& parts) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(parts.data()), parts.size() * sizeof(T)};
}

}  // namespace

void Recipe::append_key(std::pmr::string& key) const {
  append_to_key(key, bytes_in(operands));
  append_to_key(key, bytes_in(words));
}

Glue Recipe::glue(Graph& graph, ColumnType real) const {
  std::vector<Value> parameters;
  for (const Operand operand : operands) {
    parameters.push_back(operand == Operand::number  ? graph.number(real, 0, "number")
                         : operand == Operand::input ? graph.input(cl_type(real), {}, "input")
                                                     : graph.output(cl_type(real), {}, "output"));
  }
  const Effects effects{words, parameters, graph, cl_type(real)};
  const Value results = graph.variable(cl_type(real), "results");
  const Value i = graph.variable(ty::u64, "i");

  Glue glue{graph};
  glue.include("linalg/sums.cl");
  glue.function("void compute(Inputs in, ulong i, Real product, Real results[], Real sums[])");
  for (std::uint32_t k = 0; k < effects.elements.size(); ++k) {
    glue.line("$ = $;", results[k], effects.elements[k].value);
  }
  for (const auto& [sums, first, second] : effects.reductions) {
    if (second.empty()) {
      glue.line("add_square(&$, $);", sums, first);
    } else {
      glue.line("$ += $ * $;", sums, first, second);
    }
  }
  glue.end();

  glue.function("void store(Inputs in, ulong i, const Real results[])");
  for (std::uint32_t k = 0; k < effects.elements.size(); ++k) {
    glue.line("$[$] = $;", parameters[effects.elements[k].operand], i, results[k]);
  }
  glue.end();

  glue.function("bool run_statements(Inputs in, const Real sums[])");
  glue.prepare(parameters);  // the caller passes them all, even one whose use has folded away
  for (const auto& [operand, value] : effects.scalars) {
    glue.line("*$ = $;", parameters[operand], value);
  }
  glue.line("return $;", effects.stops);
  glue.end();
  return glue;
}

}  // namespace clrt::detail
