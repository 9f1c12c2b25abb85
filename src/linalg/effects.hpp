#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "linalg/recipe.hpp"

namespace clrt::detail {

/// What a list of statements does, as values of a graph.
class Effects {
 public:
  struct Write {
    std::uint32_t operand;
    Value value;
  };

  struct Reduction {
    Value place;  // of its sums: one for a dot product, and three for a norm
    Value first;
    Value second;
  };

  /// How generated code reads an operand.
  struct Source {
    Value parameter;  // a number, or a vector's address
    Value scalar;
  };

  Effects(std::span<const Recipe::Word> words, std::span<const Source> sources, Graph& graph,
          ClType real);

  std::vector<Write> elements;
  std::vector<Reduction> reductions;
  std::vector<Write> scalars;
  Value stops;

 private:
  struct Latest {
    Value element;
    Value scalar;
  };

  void write(const Recipe::Word& word, Value value);
  Value evaluate(const Recipe::Word& word);
  Value scalar(std::uint32_t operand) const;
  Value element(std::uint32_t operand) const;
  Value prefix(std::string_view symbol, Value operand) const;
  Value infix(Value left, std::string_view symbol, Value right) const;
  Value reduce(Value one, Value other);
  Value pop();

  Graph& graph_;
  ClType real_;
  std::span<const Source> sources_;
  std::vector<Latest> latest_;  // what the statements so far have written to each operand
  std::vector<Value> stack_;
  std::size_t sums_ = 0;
};

}  // namespace clrt::detail
