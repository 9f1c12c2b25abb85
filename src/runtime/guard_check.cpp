#include "runtime/guard_check.hpp"

#include <algorithm>
#include <vector>

#include "clrt/runtime/error.hpp"
#include "runtime/text.hpp"

namespace clrt::detail {
namespace {

using Tokens = std::vector<std::string_view>;

/// The length of the comment, literal, word or other character at the start of `text`.
std::size_t token_length(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//")) return through("\n");
  if (text.starts_with("/*")) return through("*/");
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
    if (token[0] > ' ' && !token.starts_with("//") && !token.starts_with("/*"))
      tokens.push_back(token);
  }
  return tokens;
}

/// Whether the function in whose parameters `at` stands has a body without `guard`.
bool lacks(Tokens::const_iterator at, Tokens::const_iterator end, std::string_view guard) {
  for (int depth = 0; at != end && *at != guard; ++at) {
    if (depth == 0 && (*at == ";" || *at == "#")) return false;  // a declaration, or a macro's text
    if (*at == "{") ++depth;
    if (*at == "}" && --depth == 0) return true;
  }
  return false;
}

}  // namespace

void check_guards(std::string_view source) {
  const Tokens tokens = tokens_of(source);
  for (auto at = tokens.begin(); at != tokens.end(); ++at) {
    if (*at != "CLRT_STEP" && *at != "CLRT_FUSED_STEPS") continue;
    const std::string_view guard = *at == "CLRT_STEP" ? "CLRT_STEP_GUARD" : "CLRT_EACH_STEP";
    if (!lacks(at, tokens.end(), guard)) continue;
    const auto open = std::find(std::make_reverse_iterator(at), tokens.rend(), "(");
    const std::string_view name = tokens.rend() - open > 1 ? open[1] : "a kernel";
    throw InvalidArgument("build a program",
                          concat(name, " takes ", *at, " but has no ", guard,
                                 ", so it would run after its loop has stopped"));
  }
}

}  // namespace clrt::detail
