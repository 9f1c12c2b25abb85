// The generated part of a program: functions whose statements use a graph's values. Algorithms stay
// in the files of kernels_cl/, and meet this glue in one of two ways:
//
//   - A file's kernel calls generated functions. It ends its parameters with INPUTS, and hands the
//     functions THE_INPUTS, which they take as `Inputs in`.
//   - A generated kernel calls the functions of the files that it includes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "clrt/runtime/argument.hpp"
#include "codegen/graph.hpp"

namespace clrt::detail {

/// Texts are literals, in which each `$` stands for the next value. Whatever a value needs is
/// computed just before the first line that uses it, or at the top if it does not vary.
class Glue {
 public:
  struct Line {
    enum Kind : std::uint8_t { function, kernel, statement, block, batch, end };

    Kind kind;
    std::string_view text;
    std::uint32_t first_value;
    std::uint32_t values;
  };

  explicit Glue(Graph& graph);

  /// A file under kernels_cl/ that the generated code uses.
  void include(std::string_view file);
  /// Text that comes before all of the library's, so that it sees none of the library's names.
  void add_users_code(std::string_view code);

  /// These four open a scope, which lasts until its `end`.
  void function(std::string_view head) { add(Line::function, head, {}); }
  void kernel(std::string_view name, std::size_t group_size);
  template <class... Values>
  void block(std::string_view head, const Values&... values) {
    add(Line::block, head, {values...});
  }
  /// A block that works on BATCH rows at once. Each value that varies is a ROW_ARRAY, and gets a
  /// loop of its own, EACH_ROW over `i`, so that its reads are in flight together.
  template <class... Values>
  void batch(std::string_view head, const Values&... values) {
    add(Line::batch, head, {values...});
  }
  void end() { add(Line::end, {}, {}); }

  template <class... Values>
  void line(std::string_view text, const Values&... values) {
    add(Line::statement, text, {values...});
  }
  /// Computes these now and together, so that their reads are in flight at once.
  void prepare(std::span<const Value> values) { add(Line::statement, {}, values); }
  void prepare(Value value) { prepare({&value, 1}); }
  /// A whole function that returns `result`.
  void define(std::string_view head, Value result);

  /// Appends bytes that are equal for two glues only if their sources are, apart from names.
  void append_key(std::pmr::string& key) const;
  /// Appends the values of the parameters. They refer to the graph, until it next grows.
  void append_arguments(std::pmr::vector<Argument>& arguments) const;
  /// What those take of a kernel's room for parameters, at most.
  std::size_t argument_bytes() const;

  /// For the printer.
  const Graph& graph() const noexcept { return *graph_; }
  const std::pmr::vector<Line>& lines() const noexcept { return lines_; }
  std::span<const std::uint32_t> values(const Line& line) const noexcept {
    return std::span{values_}.subspan(line.first_value, line.values);
  }
  const std::pmr::vector<std::string_view>& includes() const noexcept { return includes_; }
  const std::pmr::vector<std::string_view>& users_code() const noexcept { return users_code_; }
  /// The nodes that the lines need, in ascending order.
  const std::pmr::vector<std::uint32_t>& used_nodes() const;

 private:
  void add(Line::Kind kind, std::string_view text, std::span<const Value> values);
  void add(Line::Kind kind, std::string_view text, std::initializer_list<Value> values) {
    add(kind, text, std::span{values.begin(), values.size()});
  }

  Graph* graph_;
  std::pmr::vector<Line> lines_{graph_->memory()};
  std::pmr::vector<std::uint32_t> values_{graph_->memory()};
  std::pmr::vector<std::string_view> includes_{graph_->memory()};
  std::pmr::vector<std::string_view> users_code_{graph_->memory()};
  mutable std::pmr::vector<std::uint32_t> used_{graph_->memory()};  // empty until it is asked for
};

/// Appends an object's bytes, or a text's length and characters.
template <class T>
void append_to_key(std::pmr::string& key, const T& part) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    append_to_key(key, static_cast<std::uint32_t>(part.size()));
    key.append(part);
  } else {
    static_assert(std::has_unique_object_representations_v<T>);
    key.append(reinterpret_cast<const char*>(&part), sizeof part);
  }
}

}  // namespace clrt::detail
