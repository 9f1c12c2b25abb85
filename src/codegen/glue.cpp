#include "codegen/glue.hpp"

#include <algorithm>
#include <cstring>

namespace clrt::detail {
namespace {

void add_once(std::pmr::vector<std::string_view>& texts, std::string_view text) {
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
  include("codegen/group.cl");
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

const std::pmr::vector<std::uint32_t>& Glue::used_nodes() const {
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

// This runs on every launch, so it prints nothing. The library's own texts are literals, for which
// an address will do. Only a user's function has a name that is not.
void Glue::append_key(std::pmr::string& key) const {
  const std::pmr::vector<std::uint32_t>& used = used_nodes();
  const std::size_t start = key.size();
  constexpr std::size_t callers_room = 32;  // for a few bytes more, without a copy
  key.resize(start + callers_room +
             sizeof(std::uint64_t) * (1 + 3 * used.size() + 2 * lines_.size() + includes_.size()) +
             sizeof(std::uint32_t) * (graph_->operand_count() + values_.size()));
  char* end = key.data() + start;
  const auto put = [&](auto part) {
    std::memcpy(end, &part, sizeof part);
    end += sizeof part;
  };
  std::pmr::vector<std::uint32_t> rank(graph_->size(), graph_->memory());
  std::uint32_t place = 0;
  put(used.size() << 32U | lines_.size());
  for (const std::uint32_t id : used) {
    const Node& node = (*graph_)[id];
    rank[id] = place++;
    put(std::uint32_t{node.arity} << 16U | node.form << 8U | node.scans << 2U | node.named << 1U |
        node.guarded);
    put(node.type.name.data());
    if (node.form == Node::constant || node.form == Node::local_array) {
      put(node.bits);
    } else if (node.form >= Node::variable && users_code_.empty()) {
      put(node.symbol.data());
    }
    for (const std::uint32_t operand : graph_->operands(node)) put(rank[operand]);
  }
  for (const Line& line : lines_) {
    put(line.text.data());
    put(line.values << 8U | line.kind);
  }
  for (const std::uint32_t id : values_) put(rank[id]);
  for (const std::string_view file : includes_) put(file.data());
  key.resize(end - key.data());
  if (users_code_.empty()) return;
  for (const std::uint32_t id : used) append_to_key(key, (*graph_)[id].symbol);
  for (const std::string_view code : users_code_) append_to_key(key, code);
}

void Glue::append_arguments(std::pmr::vector<Argument>& arguments) const {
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
