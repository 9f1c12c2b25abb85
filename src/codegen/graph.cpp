#include "codegen/graph.hpp"

#include <algorithm>
#include <stdexcept>

#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

void require_type(Value value, ClType type, std::string_view use) {
  if (value.type() == type) return;
  throw std::logic_error(
      concat("libclrt generated '", use, "' on ", value.type().name, ", not on ", type.name));
}

}  // namespace

Graph::Graph() {
  constexpr std::size_t usual_nodes = 96;
  first_leaves_.fill(Node::none);
  nodes_.reserve(usual_nodes);
  operands_.reserve(2 * usual_nodes);
  views_.reserve(usual_nodes / 4);
}

Value Graph::append(const Node& node) {
  nodes_.push_back(node);
  return {*this, static_cast<std::uint32_t>(nodes_.size() - 1)};
}

Value Graph::intern(Node node, std::span<const Value> operands) {
  std::uint32_t latest = 0;
  for (const Value& operand : operands) {
    latest = std::max(latest, operand.id());
    node.varies |= nodes_[operand.id()].varies;
  }
  std::uint32_t& first =
      operands.empty() ? first_leaves_[(node.bits + node.symbol.size()) % first_leaves_.size()]
                       : nodes_[latest].first_user;
  for (std::uint32_t id = first; id != Node::none; id = nodes_[id].next_user) {
    const Node& other = nodes_[id];
    if (other.form == node.form && other.bits == node.bits && other.guarded == node.guarded &&
        std::ranges::equal(this->operands(other), operands, {}, {}, &Value::id) &&
        other.symbol == node.symbol && other.type == node.type) {
      return {*this, id};
    }
  }
  node.arity = static_cast<std::uint16_t>(operands.size());
  node.first_operand = static_cast<std::uint32_t>(operands_.size());
  node.next_user = std::exchange(first, static_cast<std::uint32_t>(nodes_.size()));
  for (const Value& operand : operands) operands_.push_back(operand.id());
  return append(node);
}

Value Graph::number(ColumnType type, std::uint64_t bits, std::string_view hint) {
  return append({.form = Node::number,
                 .bytes = static_cast<std::uint8_t>(element_size(type)),
                 .type = cl_type(type),
                 .hint = hint,
                 .bits = bits});
}

Value Graph::array(Node::Form form, ClType type, const RawView& view, std::string_view hint) {
  views_.push_back(view);
  return append({.form = form, .type = type, .hint = hint, .bits = views_.size() - 1});
}

Value Graph::input(ClType type, const RawView& view, std::string_view hint) {
  return array(Node::input, type, view, hint);
}

Value Graph::output(ClType type, const RawView& view, std::string_view hint) {
  return array(Node::output, type, view, hint);
}

Value Graph::local_array(ClType type, std::size_t size, std::string_view hint) {
  return append({.form = Node::local_array, .type = type, .hint = hint, .bits = size});
}

Value Graph::constant(ClType type, std::uint64_t bits) {
  return intern({.form = Node::constant, .type = type, .bits = bits}, {});
}

Value Graph::variable(ClType type, std::string_view name) {
  return intern({.form = Node::variable, .varies = true, .type = type, .symbol = name}, {});
}

Value Graph::batch_variable(ClType type, std::string_view name) {
  return intern(
      {.form = Node::variable, .varies = true, .named = true, .type = type, .symbol = name}, {});
}

Value Graph::symbol(ClType type, std::string_view name) {
  return intern({.form = Node::variable, .type = type, .symbol = name}, {});
}

Value Graph::call(ClType type, std::string_view function, std::span<const Value> arguments) {
  return intern({.form = Node::call, .type = type, .symbol = function}, arguments);
}

ClType Value::type() const noexcept { return (*graph_)[id_].type; }

bool Value::is_constant(std::uint64_t bits) const noexcept {
  const Node& node = (*graph_)[id_];
  return node.form == Node::constant && node.bits == bits;
}

Value Value::like(std::uint64_t bits) const { return graph_->constant(type(), bits); }

Value Value::as(ClType type) const {
  if (type == this->type()) return *this;
  if (is_constant(0) || is_constant(1)) return graph_->constant(type, (*graph_)[id_].bits);
  return graph_->intern({.form = Node::cast, .type = type}, {*this});
}

Value Value::named(std::string_view hint) const {
  Node& node = graph_->nodes_[id_];
  if (!node.is_leaf() && !std::exchange(node.named, true)) node.hint = hint;
  return *this;
}

void Value::mark_as_scanning() const { graph_->nodes_[id_].scans = true; }

Value Value::only_if(Value condition) const {
  require_type(condition, ty::boolean, "only_if");
  if (condition.is_true()) return *this;
  const Node node = (*graph_)[id_];
  std::vector<Value> operands;
  for (const std::uint32_t id : graph_->operands(node)) operands.emplace_back(*graph_, id);
  operands.push_back(condition);
  return graph_->intern(
      {.form = node.form, .guarded = true, .type = node.type, .symbol = node.symbol}, operands);
}

Value Value::infix(std::string_view symbol, Value other) const {
  require_type(other, type(), symbol);
  return graph_->intern({.form = Node::infix, .type = type(), .symbol = symbol}, {*this, other});
}

Value Value::compare(std::string_view symbol, Value other) const {
  require_type(other, type(), symbol);
  return graph_->intern({.form = Node::infix, .type = ty::boolean, .symbol = symbol},
                        {*this, other});
}

Value Value::operator[](Value index) const {
  return graph_->intern({.form = Node::element, .type = type()}, {*this, index});
}

Value Value::operator[](std::uint32_t index) const {
  return (*this)[graph_->constant(ty::i32, index)];
}

Value Value::operator-() const {
  return graph_->intern({.form = Node::prefix, .type = type(), .symbol = "-"}, {*this});
}

Value Value::operator&(Value other) const {
  if (id_ == other.id_ || is_constant(0)) return *this;
  if (other.is_constant(0) || (type() == ty::boolean && is_true())) return other;
  return type() == ty::boolean && other.is_true() ? *this : infix("&", other);
}

Value Value::operator|(Value other) const {
  if (id_ == other.id_ || other.is_constant(0)) return *this;
  if (is_constant(0) || (type() == ty::boolean && other.is_true())) return other;
  return type() == ty::boolean && is_true() ? *this : infix("|", other);
}

Value Value::operator!() const {
  require_type(*this, ty::boolean, "!");
  const Node& node = (*graph_)[id_];
  if (node.form == Node::constant) return graph_->truth(node.bits == 0);
  if (node.form == Node::prefix) return {*graph_, graph_->operands(node).front()};
  return graph_->intern({.form = Node::prefix, .type = type(), .symbol = "!"}, {*this});
}

Value choose(Value condition, Value one, Value other) {
  require_type(condition, ty::boolean, "?");
  require_type(other, one.type(), ":");
  if (condition.is_true() || one.id() == other.id()) return one;
  if (condition.is_constant(0)) return other;
  return one.graph().intern({.form = Node::choice, .type = one.type()}, {condition, one, other});
}

}  // namespace clrt::detail
