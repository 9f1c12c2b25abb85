#include "linalg/recipe.hpp"

namespace clrt::detail {
namespace {

class GlueWriter {
 public:
  GlueWriter(const Recipe& recipe, Graph& graph, ColumnType real)
      : graph_(graph), glue_(graph), real_(cl_type(real)), assigned_(recipe.operands.size()) {
    for (const Recipe::Operand operand : recipe.operands) {
      parameters_.push_back(operand == Recipe::Operand::number ? graph.number(real, 0, "number")
                            : operand == Recipe::Operand::input
                                ? graph.input(real_, {}, "input")
                                : graph.output(real_, {}, "output"));
    }
    glue_.include("linalg/sums.cl");
    write_compute(recipe.compute);
    write_statements(recipe.statements);
    write_accumulate();
  }

  Glue take() { return std::move(glue_); }

 private:
  struct Reduction {
    Value sums;  // one for a dot product, and three for a norm
    Value first;
    Value second;
  };

  void write_compute(std::span<const Recipe::Word> words) {
    for (const Recipe::Word& word : words.first(words.size() - (words.empty() ? 0 : 1))) {
      stack_.push_back(word.kind == Term::dot ? element(word.first) : evaluate(word));
    }
    glue_.define("Real compute(Inputs in, ulong i)",
                 words.empty() ? graph_.constant(real_, 0) : pop());
    glue_.function("void store(Inputs in, ulong i, Real result)");
    if (!words.empty()) glue_.line("$ = result;", element(words.back().first));
    glue_.end();
  }

  void write_statements(std::span<const Recipe::Word> words) {
    glue_.function("bool run_statements(Inputs in, const Real sums[])");
    Value stops = graph_.truth(false);
    for (const Recipe::Word& word : words) {
      if (word.kind == Term::set) {
        glue_.line("*$ = $;", parameters_[word.first], assigned_[word.first] = pop());
      } else if (word.kind == Term::stop) {
        stops = stops | pop();
      } else {
        stack_.push_back(word.kind == Term::dot || word.kind == Term::norm ? reduce(word)
                                                                           : evaluate(word));
      }
    }
    glue_.line("return $;", stops);
    glue_.end();
  }

  void write_accumulate() {
    glue_.function("void accumulate(Inputs in, ulong i, Real result, Real sums[])");
    for (const auto& [sums, first, second] : reductions_) {
      if (second.empty()) {
        glue_.line("add_square(&$, $);", sums, first);
      } else {
        glue_.line("$ += $ * $;", sums, first, second);
      }
    }
    glue_.end();
  }

  /// A number, a scalar or an operator.
  Value evaluate(const Recipe::Word& word) {
    if (word.kind == Term::number) return parameters_[word.first];
    if (word.kind == Term::scalar) {
      return assigned_[word.first].empty() ? parameters_[word.first][0].named("scalar")
                                           : assigned_[word.first];
    }
    const std::string_view symbol = word.symbol;
    const Value right = pop();
    if (word.kind == Term::prefix) {
      return symbol == "-" ? -right : symbol == "!" ? !right : graph_.call(real_, symbol, {right});
    }
    const bool compares = symbol.front() == '<' || symbol.front() == '>';
    return compares ? pop().compare(symbol, right) : pop().infix(symbol, right);
  }

  Value reduce(const Recipe::Word& word) {
    const bool is_dot = word.kind == Term::dot;
    const Value sums = graph_.variable(real_, "sums");
    const Value first = graph_.constant(ty::i32, std::exchange(sums_, sums_ + (is_dot ? 1 : 3)));
    reductions_.push_back(
        {sums[first], element(word.first), is_dot ? element(word.second) : Value{}});
    return is_dot ? sums[first] : graph_.call(real_, "norm_of", {sums, first});
  }

  Value element(std::uint16_t operand) {
    if (operand == Recipe::result) return graph_.variable(real_, "result");
    return parameters_[operand][graph_.variable(ty::u64, "i")];
  }

  Value pop() {
    const Value top = stack_.back();
    stack_.pop_back();
    return top;
  }

  Graph& graph_;
  Glue glue_;
  ClType real_;
  std::vector<Value> parameters_;
  std::vector<Value> assigned_;  // what the statements so far have set each scalar to
  std::vector<Value> stack_;
  std::vector<Reduction> reductions_;
  std::size_t sums_ = 0;
};

template <class T>
std::string_view bytes_in(const std::pmr::vector<T>& parts) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(parts.data()), parts.size() * sizeof(T)};
}

}  // namespace

void Recipe::append_key(std::pmr::string& key) const {
  for (const std::string_view part : {bytes_in(operands), bytes_in(statements), bytes_in(compute)})
    append_to_key(key, part);
}

Glue Recipe::glue(Graph& graph, ColumnType real) const {
  return GlueWriter{*this, graph, real}.take();
}

}  // namespace clrt::detail
