#include "runtime/program/guard_check.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "clrt/runtime/error.hpp"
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

/// Whether the function in whose parameters `at` stands has a body without `guard` in its place:
/// as the first statement, or, unless `first`, anywhere at the top level.
bool lacks(Tokens::const_iterator at, Tokens::const_iterator end, std::string_view guard,
           bool first) {
  at = std::find_if(at, end, [](std::string_view token) { return token == "{" || token == ";"; });
  if (at == end || *at == ";") return false;  // only a declaration
  for (int depth = 1; depth != 0 && ++at != end;) {
    if (*at == guard && depth == 1) return false;
    if (first) break;
    if (*at == "{") ++depth;
    if (*at == "}") --depth;
  }
  return true;
}

}  // namespace

void check_guards(std::string_view source) {
  const std::string spliced = splice_lines(source);
  const Tokens tokens = tokens_of(spliced);
  for (auto at = tokens.begin(); at != tokens.end(); ++at) {
    if (*at != "CLRT_STEP" && *at != "CLRT_FUSED_STEPS") continue;
    const bool fused = *at != "CLRT_STEP";
    const std::string_view guard = fused ? "CLRT_EACH_STEP" : "CLRT_STEP_GUARD";
    if (!lacks(at, tokens.end(), guard, !fused)) continue;
    const auto open = std::find(std::make_reverse_iterator(at), tokens.rend(), "(");
    const std::string_view name = tokens.rend() - open > 1 ? open[1] : "a kernel";
    throw InvalidArgument(
        "build a program",
        concat(name, " takes ", *at, fused ? " but has no " : " but does not begin with ", guard,
               ", so it would run after its loop has stopped"));
  }
}

}  // namespace clrt::detail
