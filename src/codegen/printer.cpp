#include "codegen/printer.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

using Line = Glue::Line;

/// An expression that would nest deeper gets a variable.
constexpr unsigned deepest_nesting = 4;

/// Lower-case letters, digits and underscores, with a letter first, whatever the hint holds.
std::string stem_of(std::string_view hint) {
  std::string stem;
  for (const char c : hint.substr(0, 32)) {
    if (c >= 'A' && c <= 'Z') {
      stem += static_cast<char>(c - 'A' + 'a');
    } else if (is_word_character(c)) {
      stem += c;
    }
  }
  const bool reserved = stem.empty() || stem.front() < 'a' || stem.starts_with("cl_");
  return reserved ? "value" + stem : stem;
}

std::string literal_of(const Node& node) {
  const auto number = static_cast<std::int64_t>(node.bits);
  if (node.type == ty::boolean) return number != 0 ? "true" : "false";
  if (node.type == ty::i32) return concat(number);
  if (node.type == ty::i64) return concat(number, 'l');
  if (node.type == ty::u32) return concat(static_cast<std::uint32_t>(number), 'u');
  if (node.type == ty::u64) return concat(node.bits, "ul");
  const bool is_struct = node.type.name.front() <= 'Z';
  return is_struct ? concat('(', node.type.name, "){0}") : concat('(', node.type.name, ')', number);
}

/// Whether no operator of the line could take a part of the expression that goes to this place.
bool stands_alone(std::string_view line, std::size_t place) {
  const std::string_view before = line.substr(0, place);
  const auto opens = [&](std::string_view end) { return before.ends_with(end); };
  return std::ranges::any_of(std::array{"(", "[", "{", ", ", " = ", " += ", "return "}, opens) &&
         line.find_first_of(")]},;", place) == place + 1;
}

class Printer {
 public:
  Printer(const Glue& glue, std::string_view suffix)
      : glue_(glue), graph_(glue.graph()), suffix_(suffix), states_(graph_.size()) {
    for (const std::uint32_t id : glue.used_nodes()) {
      const Node& node = graph_[id];
      if (node.is_parameter()) parameters_.push_back(id);
      if (node.is_parameter() || node.form == Node::local_array) name(id);
    }
  }

  std::string print() {
    const auto& lines = glue_.lines();
    if (!lines.empty() && lines.front().kind == Line::function) print_inputs();
    for (auto line = lines.begin(); line != lines.end(); ++line) {
      if (line->kind == Line::function || line->kind == Line::kernel) {
        start_function({line, lines.end()});
      } else if (line->kind == Line::end) {
        close_scope();
      } else {
        compute(glue_.values(*line));
        if (line->text.empty()) continue;
        write(line->kind == Line::statement ? fill_in(*line) : fill_in(*line) + " {");
        if (line->kind != Line::statement) open_scope(line->kind == Line::batch);
      }
    }
    return std::move(text_);
  }

 private:
  struct State {
    std::string name;
    unsigned uses = 0;  // within the function
    bool has_variable = false;
    bool ready = false;  // whether that variable, or those of the operands, are in scope
    bool is_array = false;
    unsigned reads_deep = 0;
  };

  struct Scope {
    bool in_batch;
    std::vector<std::uint32_t> made_ready;
  };

  const std::string& name(std::uint32_t id) {
    std::string& name = states_[id].name;
    if (name.empty()) {
      const std::string stem = stem_of(graph_[id].hint);
      name = concat(stem, '_', ++stems_[stem]);
    }
    return name;
  }

  std::string declaration(std::uint32_t id, bool as_parameter) {
    const Node& node = graph_[id];
    if (node.form == Node::number) return concat(node.type.name, ' ', name(id));
    const bool is_input = node.form == Node::input;
    return concat(is_input ? "global const " : "global ", node.type.name,
                  is_input && as_parameter ? "* restrict " : "* ", name(id),
                  as_parameter ? concat(", ulong ", name(id), "_offset") : "");
  }

  void print_inputs() {
    std::string members;
    std::string parameters;
    std::string values;
    for (const std::uint32_t id : parameters_) {
      members += concat("  ", declaration(id, false), ";\n");
      parameters += concat(" \\\n  , ", declaration(id, true));
      values += concat(values.empty() ? "" : ", ", name(id));
      if (graph_[id].form != Node::number) values += concat(" + ", name(id), "_offset");
    }
    text_ += concat("\ntypedef struct {\n", members.empty() ? "  int unused;\n" : members,
                    "} Inputs;\n\n#define INPUTS", parameters, "\n#define THE_INPUTS ((Inputs){",
                    values.empty() ? "0" : values, "})\n");
  }

  /// `lines` start with the function's head.
  void start_function(std::span<const Line> lines) {
    const Line& head = lines.front();
    in_kernel_ = head.kind == Line::kernel;
    text_ += '\n';
    if (in_kernel_) {
      const std::uint64_t group_size = graph_[glue_.values(head).front()].bits;
      text_ += concat("kernel __attribute__((reqd_work_group_size(", group_size, ", 1, 1))) void ",
                      head.text, suffix_, '(');
      for (const std::uint32_t id : parameters_) {
        text_ += concat(id == parameters_.front() ? "" : ",", "\n    ", declaration(id, true));
      }
      text_ += ") {\n";
    } else {
      text_ += concat(head.text, " {\n");
    }
    open_scope(false);
    count_uses(lines.subspan(1));
    for (const std::uint32_t id : glue_.used_nodes()) {
      const Node& node = graph_[id];
      if (states_[id].uses == 0 || node.varies) continue;
      if (node.form == Node::local_array) {
        write(concat("local ", node.type.name, ' ', name(id), '[', node.bits, "];"));
      } else if (in_kernel_ && (node.form == Node::input || node.form == Node::output)) {
        write(concat("SKIP(", name(id), ", ", name(id), "_offset);"));
      }
      compute({&id, 1});
    }
  }

  /// Decides which nodes get a variable, in the function whose body starts `lines`.
  void count_uses(std::span<const Line> lines) {
    for (State& state : states_) state.uses = 0;
    for (const Line& line : lines) {
      if (line.kind == Line::function || line.kind == Line::kernel) break;
      for (const std::uint32_t id : glue_.values(line)) ++states_[id].uses;
    }
    const auto& used = glue_.used_nodes();
    for (std::size_t place = used.size(); place-- != 0;) {
      const std::uint32_t id = used[place];
      if (states_[id].uses == 0) continue;
      for (const std::uint32_t operand : graph_.operands(graph_[id])) ++states_[operand].uses;
    }
    std::vector<unsigned> nesting(graph_.size());
    for (const std::uint32_t id : used) {
      const Node& node = graph_[id];
      for (const std::uint32_t operand : graph_.operands(node)) {
        nesting[id] = std::max(nesting[id], nesting[operand] + 1);
      }
      const bool is_short = nesting[id] == 1 && node.form == Node::cast;
      states_[id].has_variable = !node.is_leaf() && (node.named || nesting[id] > deepest_nesting ||
                                                     (states_[id].uses > 1 && !is_short));
      if (states_[id].has_variable) nesting[id] = 0;
    }
  }

  void open_scope(bool is_batch) {
    scopes_.push_back({is_batch || (!scopes_.empty() && scopes_.back().in_batch), {}});
  }

  void close_scope() {
    for (const std::uint32_t id : scopes_.back().made_ready) states_[id].ready = false;
    scopes_.pop_back();
    write("}");
  }

  /// Writes the variables that the nodes need. A read stalls its first user, not itself, so every
  /// read comes as early as it can. This does not recurse, since a graph may be deep.
  void compute(std::span<const std::uint32_t> roots) {
    std::vector<std::uint32_t>& ready = scopes_.back().made_ready;
    const std::size_t first = ready.size();
    const auto visit = [&](std::uint32_t id) {
      if (!std::exchange(states_[id].ready, true)) ready.push_back(id);
    };
    std::ranges::for_each(roots, visit);
    for (std::size_t i = first; i < ready.size(); ++i) {
      for (const std::uint32_t operand : graph_.operands(graph_[ready[i]])) visit(operand);
    }
    const std::span added = std::span{ready}.subspan(first);
    std::ranges::sort(added);
    for (const std::uint32_t id : added) {
      unsigned& deep = states_[id].reads_deep = 0;
      for (const std::uint32_t operand : graph_.operands(graph_[id])) {
        if (std::ranges::binary_search(added, operand))
          deep = std::max(deep, states_[operand].reads_deep);
      }
      deep += graph_[id].form == Node::element ? 1 : 0;
    }
    std::ranges::stable_sort(added, {}, [&](std::uint32_t id) {
      return std::pair{states_[id].reads_deep, graph_[id].form != Node::element};
    });
    for (const std::uint32_t id : added) {
      if (states_[id].has_variable) write_variable(id);
    }
  }

  void write_variable(std::uint32_t id) {
    const Node& node = graph_[id];
    states_[id].is_array = scopes_.back().in_batch && node.varies;
    if (states_[id].is_array) {
      write(concat("ROW_ARRAY(", node.type.name, ", ", name(id), ");"));
      write(concat("EACH_ROW ", name(id), "[i] = ", expression(node), ';'));
    } else {
      write(concat("const ", node.type.name, ' ', name(id), " = ", expression(node), ';'));
    }
  }

  /// How code refers to a node. An `operand` gets parentheses where it needs them.
  std::string reference(std::uint32_t id, bool operand = false) {
    const Node& node = graph_[id];
    if (node.is_parameter()) return in_kernel_ ? name(id) : "in." + name(id);
    if (node.form == Node::local_array) return name(id);
    if (states_[id].has_variable) return states_[id].is_array ? name(id) + "[i]" : name(id);
    const bool loose = node.guarded || node.form == Node::infix || node.form == Node::choice ||
                       (node.form == Node::prefix && node.symbol == "-");
    return operand && loose ? '(' + expression(node) + ')' : expression(node);
  }

  std::string expression(const Node& node) {
    const std::span<const std::uint32_t> all = graph_.operands(node);
    if (!node.guarded) return operation(node, all);
    return concat(reference(all.back(), true), " ? ", operation(node, all.first(all.size() - 1)),
                  " : ", literal_of({.form = Node::constant, .type = node.type}));
  }

  std::string operation(const Node& node, std::span<const std::uint32_t> operands) {
    const auto operand = [&](std::size_t i) { return reference(operands[i], true); };
    switch (node.form) {
      case Node::constant:
        return literal_of(node);
      case Node::prefix:
        return concat(node.symbol, operand(0));
      case Node::infix:
        return concat(operand(0), ' ', node.symbol, ' ', operand(1));
      case Node::choice:
        return concat(operand(0), " ? ", operand(1), " : ", operand(2));
      case Node::cast:
        return concat('(', node.type.name, ')', operand(0));
      case Node::element:
        if (graph_[operands[1]].scans && graph_[operands[0]].form == Node::input)
          return concat("load_once_", node.type.name, '(', operand(0), " + ", operand(1), ')');
        return concat(operand(0), '[', reference(operands[1]), ']');
      case Node::call: {
        std::string arguments;
        for (const std::uint32_t id : operands) {
          arguments += (arguments.empty() ? "" : ", ") + reference(id);
        }
        return concat(node.symbol, '(', arguments, ')');
      }
      default:
        return concat(node.symbol, node.named && scopes_.back().in_batch ? "[i]" : "");
    }
  }

  std::string fill_in(const Line& line) {
    std::string filled;
    auto value = glue_.values(line).begin();
    for (std::size_t at = 0; at < line.text.size(); ++at) {
      const char c = line.text[at];
      filled += c == '$' ? reference(*value++, !stands_alone(line.text, at)) : std::string(1, c);
    }
    return filled;
  }

  void write(std::string_view line) { text_.append(2 * scopes_.size(), ' ').append(line) += '\n'; }

  const Glue& glue_;
  const Graph& graph_;
  std::string_view suffix_;
  std::vector<State> states_;
  std::vector<std::uint32_t> parameters_;
  std::map<std::string, unsigned> stems_;
  std::vector<Scope> scopes_;
  bool in_kernel_ = false;
  std::string text_;
};

}  // namespace

std::string print(const Glue& glue, std::string_view suffix) {
  return Printer{glue, suffix}.print();
}

}  // namespace clrt::detail
