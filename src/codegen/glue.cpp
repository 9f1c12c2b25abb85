#include "codegen/glue.hpp"

#include <algorithm>

namespace clrt::detail {
namespace {

void add_once(std::vector<std::string_view>& texts, std::string_view text) {
  if (std::ranges::find(texts, text) == texts.end()) texts.push_back(text);
}

}  // namespace

Glue::Glue(Graph& graph) : graph_(&graph) {
  constexpr std::size_t usual_lines = 24;
  lines_.reserve(usual_lines);
  values_.reserve(2 * usual_lines);
}

void Glue::include(std::string_view file) { add_once(includes_, file); }

void Glue::add_users_code(std::string_view code) { add_once(users_code_, code); }

void Glue::kernel(std::string_view name, std::size_t group_size) {
  add(Line::kernel, name, {graph_->constant(ty::i32, group_size)});
}

void Glue::define(std::string_view head, Value result) {
  function(head);
  line("return $;", result);
  end();
}

void Glue::add(Line::Kind kind, std::string_view text, std::span<const Value> values) {
  lines_.push_back({kind, text, static_cast<std::uint32_t>(values_.size()),
                    static_cast<std::uint32_t>(values.size())});
  for (const Value& value : values) values_.push_back(value.id());
  used_.clear();
}

const std::vector<std::uint32_t>& Glue::used_nodes() const {
  if (!used_.empty()) return used_;
  used_.resize(graph_->size());  // first a flag for each node, and then the list, in place
  for (const std::uint32_t id : values_) used_[id] = 1;
  for (auto id = static_cast<std::uint32_t>(used_.size()); id-- != 0;) {
    if (used_[id] == 0) continue;
    for (const std::uint32_t operand : graph_->operands((*graph_)[id])) used_[operand] = 1;
  }
  std::size_t count = 0;
  for (std::uint32_t id = 0; id < used_.size(); ++id) {
    if (used_[id] != 0) used_[count++] = id;
  }
  used_.resize(count);
  return used_;
}

// This runs on every launch, so it prints nothing. Lines and includes are literals, for which
// an address will do.
void Glue::append_key(std::string& key) const {
  const std::vector<std::uint32_t>& used = used_nodes();
  std::vector<std::uint32_t> rank(used.empty() ? 0 : used.back() + 1);
  std::vector<std::uint64_t> words;
  words.reserve(5 * used.size() + 2 * lines_.size() + values_.size() + includes_.size());
  const auto address = [](std::string_view text) {
    return reinterpret_cast<std::uintptr_t>(text.data());
  };

  for (std::uint32_t place = 0; place < used.size(); ++place) {
    const Node& node = (*graph_)[used[place]];
    rank[used[place]] = place;
    words.push_back(std::uint64_t{node.arity} << 16U | node.form << 8U | node.named << 1U |
                    node.guarded);
    append_to_key(key, node.type.name);
    if (node.form == Node::constant || node.form == Node::local_array) words.push_back(node.bits);
    if (node.form >= Node::variable) append_to_key(key, node.symbol);
    for (const std::uint32_t operand : graph_->operands(node)) words.push_back(rank[operand]);
  }
  for (const Line& line : lines_) {
    words.push_back(address(line.text));
    words.push_back(line.values << 8U | line.kind);
  }
  for (const std::uint32_t id : values_) words.push_back(rank[id]);
  for (const std::string_view file : includes_) words.push_back(address(file));
  append_to_key(key, std::string_view{reinterpret_cast<const char*>(words.data()),
                                      words.size() * sizeof words.front()});
  for (const std::string_view code : users_code_) append_to_key(key, code);
}

void Glue::append_arguments(std::vector<Argument>& arguments) const {
  for (const std::uint32_t id : used_nodes()) {
    const Node& node = (*graph_)[id];
    if (node.form == Node::number) {
      arguments.push_back({Argument::value, {ValueType::opaque, node.bytes}, &node.bits});
    } else if (node.is_parameter()) {
      arguments.push_back(argument_for(graph_->view(node)));
    }
  }
}

std::size_t Glue::argument_bytes() const {
  std::size_t words = 0;
  for (const std::uint32_t id : used_nodes()) {
    const Node& node = (*graph_)[id];
    if (node.is_parameter()) words += node.form == Node::number ? 1 : 2;
  }
  return 8 * words;
}

}  // namespace clrt::detail
