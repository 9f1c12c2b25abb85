// A typed graph of expressions in OpenCL C. It only grows, and a node's operands come before it.
// Equal expressions are one node, so nothing is computed twice; and a node is printed only where a
// statement needs it (see glue.hpp), so nothing is computed early or in vain.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "clrt/columns/types.hpp"
#include "clrt/runtime/view.hpp"

namespace clrt::detail {

/// A type of OpenCL C, or a struct of a file under kernels_cl/. An array has its elements' type.
struct ClType {
  std::string_view name;

  bool operator==(const ClType&) const = default;
};

/// The type of a column's numbers, or of its offsets.
constexpr ClType cl_type(ColumnType type) noexcept { return {traits_of(type).device_name}; }

namespace ty {
inline constexpr ClType nothing{"void"};
inline constexpr ClType boolean{"bool"};
inline constexpr ClType i8 = cl_type(ColumnType::int8);
inline constexpr ClType i32 = cl_type(ColumnType::int32);
inline constexpr ClType i64 = cl_type(ColumnType::int64);
inline constexpr ClType u8 = cl_type(ColumnType::uint8);
inline constexpr ClType u32 = cl_type(ColumnType::uint32);
inline constexpr ClType u64 = cl_type(ColumnType::uint64);
inline constexpr ClType f32 = cl_type(ColumnType::float32);
inline constexpr ClType f64 = cl_type(ColumnType::float64);
inline constexpr ClType string{"String"};
}  // namespace ty

/// A type's name is a literal. So is a symbol, unless the glue has users' code. A hint must outlive
/// the graph.
struct Node {
  enum Form : std::uint8_t {
    // The kernel's parameters. Their values are no part of its source.
    number,
    input,
    output,
    // Other leaves.
    local_array,
    constant,
    variable,
    // Operations.
    prefix,
    infix,
    choice,
    cast,
    element,
    call,
  };

  bool is_parameter() const noexcept { return form <= output; }
  bool is_leaf() const noexcept { return form <= variable; }

  Form form;
  bool varies = false;     ///< It depends on a variable, so it cannot move to its function's top.
  bool named = false;      ///< It gets a statement even if it is used once. A variable is an array.
  bool guarded = false;    ///< Its last operand says whether to evaluate it; if not, it is 0.
  bool scans = false;      ///< As an index it passes once through its arrays, which need no cache.
  std::uint8_t bytes = 0;  ///< Of a number.
  std::uint16_t arity = 0;
  std::uint32_t first_operand = 0;
  ClType type;
  std::string_view symbol;  ///< Of an operator, a function or a variable.
  std::string_view hint;    ///< What a reader would call it. Any text will do.
  std::uint64_t bits = 0;   ///< A number, a constant, a local array's size, or a view's index.
  /// A list of the nodes whose latest operand is this one, in which equal nodes are found.
  std::uint32_t first_user = none;
  std::uint32_t next_user = none;

  static constexpr std::uint32_t none = ~std::uint32_t{0};
};

class Graph;

/// A node. Operands of different types are a fault of the library's, and throw std::logic_error.
class Value {
 public:
  Value() = default;
  Value(Graph& graph, std::uint32_t id) noexcept : graph_(&graph), id_(id) {}

  bool empty() const noexcept { return graph_ == nullptr; }
  Graph& graph() const noexcept { return *graph_; }
  std::uint32_t id() const noexcept { return id_; }
  ClType type() const noexcept;
  bool is_constant(std::uint64_t bits) const noexcept;
  bool is_true() const noexcept { return is_constant(1); }

  /// Converts as C does.
  Value as(ClType type) const;
  /// Gives it a statement of its own, and that statement's variable a name.
  Value named(std::string_view hint) const;
  /// Says of a variable that it passes once through the inputs that it indexes.
  void mark_as_scanning() const;
  /// An element or a call that is evaluated only where `condition` holds, and is 0 elsewhere.
  Value only_if(Value condition) const;

  /// Arithmetic keeps its operands' type, so it is for types of at least 32 bits.
  Value infix(std::string_view symbol, Value other) const;
  Value compare(std::string_view symbol, Value other) const;
  /// A constant of this one's type.
  Value like(std::uint64_t bits) const;

  Value operator[](Value index) const;
  Value operator[](std::uint32_t index) const;
  Value operator+(Value other) const { return other.is_constant(0) ? *this : infix("+", other); }
  Value operator-(Value other) const { return infix("-", other); }
  Value operator*(Value other) const { return infix("*", other); }
  Value operator/(Value other) const { return infix("/", other); }
  Value operator%(Value other) const { return infix("%", other); }
  Value operator^(Value other) const { return infix("^", other); }
  Value operator<<(Value other) const { return other.is_constant(0) ? *this : infix("<<", other); }
  Value operator>>(Value other) const { return other.is_constant(0) ? *this : infix(">>", other); }
  Value operator==(Value other) const { return compare("==", other); }
  Value operator!=(Value other) const { return compare("!=", other); }
  Value operator<(Value other) const { return compare("<", other); }
  Value operator<=(Value other) const { return compare("<=", other); }
  Value operator-() const;
  /// On bools these three fold constants away, and evaluate both sides, without a branch.
  Value operator&(Value other) const;
  Value operator|(Value other) const;
  Value operator!() const;

 private:
  Graph* graph_ = nullptr;
  std::uint32_t id_ = 0;
};

/// `condition ? one : other`
Value choose(Value condition, Value one, Value other);

class Graph {
 public:
  Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  /// A parameter of the kernel, whose value is the low bytes of `bits`.
  Value number(ColumnType type, std::uint64_t bits, std::string_view hint);
  template <class Number>
  Value number(Number value, std::string_view hint) {
    static_assert(std::is_integral_v<Number>, "pass the bits of a float");
    return number(number_type<Number>(), static_cast<std::uint64_t>(value), hint);
  }
  /// Parameters that are arrays. The graph keeps their memory alive. Nothing that the kernel writes
  /// may overlap an input.
  Value input(ClType type, const RawView& view, std::string_view hint);
  Value output(ClType type, const RawView& view, std::string_view hint);
  Value local_array(ClType type, std::size_t size, std::string_view hint);

  /// An integer that is part of the source. What a user may change is a `number` instead.
  Value constant(ClType type, std::uint64_t bits);
  Value truth(bool holds) { return constant(ty::boolean, holds ? 1 : 0); }
  /// A name that the code around the expression provides.
  Value variable(ClType type, std::string_view name);
  /// The same for one that is an array within a batch (see glue.hpp), and for one that is constant.
  Value batch_variable(ClType type, std::string_view name);
  Value symbol(ClType type, std::string_view name);
  Value call(ClType type, std::string_view function, std::span<const Value> arguments);
  Value call(ClType type, std::string_view function, std::initializer_list<Value> arguments) {
    return call(type, function, std::span{arguments.begin(), arguments.size()});
  }

  /// For whatever lives no longer than the graph. One is made for each launch, so a usual one must
  /// not need the heap.
  std::pmr::memory_resource* memory() const noexcept { return &memory_; }
  std::size_t size() const noexcept { return nodes_.size(); }
  std::size_t operand_count() const noexcept { return operands_.size(); }
  const Node& operator[](std::uint32_t id) const noexcept { return nodes_[id]; }
  std::span<const std::uint32_t> operands(const Node& node) const noexcept {
    return std::span{operands_}.subspan(node.first_operand, node.arity);
  }
  const RawView& view(const Node& array) const noexcept { return views_[array.bits]; }

 private:
  friend Value;
  friend Value choose(Value condition, Value one, Value other);

  Value append(const Node& node);
  Value array(Node::Form form, ClType type, const RawView& view, std::string_view hint);
  /// The node that equals this one, which is added if it is new.
  Value intern(Node node, std::span<const Value> operands);
  Value intern(const Node& node, std::initializer_list<Value> operands) {
    return intern(node, std::span{operands.begin(), operands.size()});
  }

  std::array<std::byte, 16'384> buffer_;
  mutable std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size()};
  std::pmr::vector<Node> nodes_{&memory_};
  std::pmr::vector<std::uint32_t> operands_{&memory_};
  std::pmr::vector<RawView> views_{&memory_};
  std::array<std::uint32_t, 16> first_leaves_;  // as `first_user`, for nodes without operands
};

}  // namespace clrt::detail
