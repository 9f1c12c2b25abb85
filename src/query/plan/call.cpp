// A user's OpenCL C shares a program with the library's, and with other sources of the user's. So
// each function that it defines gets a name that none of those has.
#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "query/plan/syntax.hpp"
#include "runtime/base/text.hpp"
#include "runtime/program/source.hpp"

namespace clrt::query {

using namespace detail;

namespace {

/// The length of the word, comment, directive or other character with which `text` starts.
std::size_t token_length(std::string_view text) {
  if (text.starts_with("//") || text.starts_with('#'))
    return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  return std::max<std::size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin(), 1);
}

/// Each name that stands outside all brackets, before a list of parameters and a body.
std::vector<std::string_view> functions_in(std::string_view source) {
  std::vector<std::string_view> names;
  std::string_view word;
  std::string_view head;
  for (int depth = 0; !source.empty(); source.remove_prefix(token_length(source))) {
    const char first = source.front();
    if (depth == 0) {
      if (is_word_character(first)) word = source.substr(0, token_length(source));
      if (first == '(' && !word.starts_with("__")) head = word;  // which is no attribute
      if (first == '{' && is_identifier(head)) names.push_back(head);
      if (first == '{' || first == ';') head = {};
    }
    if (first == '(' || first == '{') ++depth;
    if (first == ')' || first == '}') --depth;
  }
  return names;
}

}  // namespace

Expr call(std::string_view source, std::string_view name, const Type& result,
          const std::vector<Expr>& arguments) {
  constexpr std::string_view operation = "call a function";
  if (!is_identifier(name))
    throw InvalidArgument(operation, concat("'", name, "' is not an identifier"));
  if (result.kind() == Kind::null || result.kind() == Kind::string || is_wide(result))
    throw InvalidArgument(operation, concat(name, " cannot return ", to_string(result)));
  check_includes(source, operation);

  // The text is the same whichever function is called, so a program has it once.
  std::vector<std::string_view> names = functions_in(source);
  if (std::ranges::count(names, name) == 0) names.push_back(name);  // a macro may define it
  const std::string suffix = concat('_', std::hex, std::hash<std::string_view>{}(source));
  std::string text = "#include \"clrt/columns/string.cl\"\n";
  for (const std::string_view one : names) text += concat("#define ", one, ' ', one, suffix, '\n');
  text += concat("#line 1 \"", names.back(), "\"\n", source);
  for (const std::string_view one : names) text += concat("\n#undef ", one);

  Syntax syntax{.op = Op::call,
                .name = std::string{name},
                .type = result,
                .source = std::move(text),
                .symbol = concat(name, suffix)};
  for (const Expr& argument : arguments) syntax.operands.push_back(syntax_of(argument));
  return expression_of(finished(std::move(syntax)));
}

}  // namespace clrt::query
