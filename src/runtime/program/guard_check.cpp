#include "runtime/program/guard_check.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clrt/runtime/error.hpp"
#include "runtime/base/step_names.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

using Tokens = std::vector<std::string_view>;

/// Joins each line that ends in a backslash to the next, as a compiler does before all else.
std::string splice_lines(std::string_view text) {
  std::string spliced;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t end = text[i] == '\\' ? text.find_first_not_of(" \t\r", i + 1) : text.size();
    if (end < text.size() && text[end] == '\n') {
      i = end;
    } else {
      spliced += text[i];
    }
  }
  return spliced;
}

/// The length of the comment, directive, literal, word or other character at the start of `text`.
std::size_t token_length(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("/*")) return through("*/");
  if (text[0] == '#' || text.starts_with("//")) return std::min(text.find('\n'), text.size());
  std::size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0] && text[length] != '\n') {
      length += text[length] == '\\' ? 2 : 1;
    }
    return std::min(length + 1, text.size());
  }
  return std::max<std::size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin(), 1);
}

Tokens tokens_of(std::string_view text) {
  Tokens tokens;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_length(text));
    text.remove_prefix(token.size());
    if (token[0] > ' ' && token[0] != '#' && !token.starts_with("//") && !token.starts_with("/*"))
      tokens.push_back(token);
  }
  return tokens;
}

using Body = std::span<const std::string_view>;

/// What follows the opening brace of the function in whose parameters `at` stands, up to its
/// closing one. A declaration has none.
std::optional<Body> body_after(Tokens::const_iterator at, Tokens::const_iterator end) {
  at = std::find_if(at, end, [](std::string_view token) { return token == "{" || token == ";"; });
  if (at == end || *at == ";") return {};
  const auto first = at + 1;
  for (int depth = 1; depth != 0 && ++at != end;) depth += *at == "{" ? 1 : *at == "}" ? -1 : 0;
  return Body{first, at};
}

bool has_at_top_level(Body body, std::string_view wanted) {
  int depth = 0;
  return std::ranges::any_of(body, [&](std::string_view token) {
    depth += token == "{" ? 1 : token == "}" ? -1 : 0;
    return depth == 0 && token == wanted;
  });
}

/// What is wrong with the body of a kernel that takes this kind of step, or nothing.
std::string fault_of(Body body, const StepNames& names) {
  const bool is_single = names.kind == StepKind::single;
  if (is_single ? body.empty() || body[0] != names.guard : !has_at_top_level(body, names.guard)) {
    return concat(is_single ? "does not begin with " : "has no ", names.guard,
                  ", so it would run after its loop has stopped");
  }
  if (names.kind != StepKind::grid) return {};
  for (const std::string_view token : body) {
    if (token != "get_global_id" && token != "get_group_id") continue;
    return concat("calls ", token, "; one group may stand in for several, so use ",
                  token == "get_group_id" ? "clrt_group" : "clrt_item");
  }
  return {};
}

}  // namespace

void check_guards(std::string_view source) {
  const std::string spliced = splice_lines(source);
  const Tokens tokens = tokens_of(spliced);
  for (auto at = tokens.begin(); at != tokens.end(); ++at) {
    const auto* const names = std::ranges::find(step_names, *at, &StepNames::parameter);
    if (names == step_names.end()) continue;
    const std::optional<Body> body = body_after(at, tokens.end());
    const std::string fault = body ? fault_of(*body, *names) : "";
    if (fault.empty()) continue;
    const auto open = std::find(std::make_reverse_iterator(at), tokens.rend(), "(");
    const std::string_view name = tokens.rend() - open > 1 ? open[1] : "a kernel";
    throw InvalidArgument("build a program", concat(name, " takes ", *at, " but ", fault));
  }
}

}  // namespace clrt::detail
