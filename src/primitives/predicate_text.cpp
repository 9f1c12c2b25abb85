#include "primitives/predicate_text.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t most_tokens = 20'000;
constexpr std::size_t deepest_nesting = 1000;

/// The length of what ends with `closing` after its first `opening` characters. A backslash hides
/// the character behind it, if the text `has_escapes`.
std::size_t length_up_to(std::string_view text, std::size_t opening, std::string_view closing,
                         bool has_escapes) {
  std::size_t end = opening;
  while (end < text.size() && !text.substr(end).starts_with(closing)) {
    end += has_escapes && text[end] == '\\' ? 2 : 1;
  }
  return std::min(end + closing.size(), text.size());
}

/// Removes and returns a word, a quoted text or one other character. Empty at the end.
std::string_view take_token(std::string_view& text) {
  while (!text.empty()) {
    std::size_t length = 1;
    bool is_token = true;
    if (text.starts_with("//") || text.starts_with("/*")) {
      length = length_up_to(text, 2, text[1] == '/' ? "\n" : "*/", text[1] == '/');
      is_token = false;
    } else if (text.front() == '"' || text.front() == '\'') {
      length = length_up_to(text, 1, text.substr(0, 1), true);
    } else if (is_word_character(text.front())) {
      length = std::ranges::find_if_not(text, is_word_character) - text.begin();
    } else {
      is_token = static_cast<unsigned char>(text.front()) > ' ';
    }
    const std::string_view token = text.substr(0, length);
    text.remove_prefix(length);
    if (is_token) return token;
  }
  return {};
}

/// An upper bound on the levels of a parser that has read the tokens so far. A run of prefix
/// operators and casts ends with its operand; a bracket or a `?` lasts until a bracket closes.
class Nesting {
 public:
  std::size_t after(std::string_view token) {
    const bool is_operand = is_word_character(token.front()) && token != "sizeof";
    if (token == "(" || token == "[" || token == "{") {
      outer_.push_back({open_, run_});
      open_ += std::exchange(run_, 0) + 1;
    } else if ((token == ")" || token == "]" || token == "}") && !outer_.empty()) {
      open_ = outer_.back().open;
      run_ = outer_.back().run + 1;  // it may have been a cast
      outer_.pop_back();
    } else if (token == "?") {
      ++open_;
    } else {
      const bool is_infix = token.find_first_of("|&<>=/%^,:") == 0;
      run_ = is_operand || is_infix ? 0 : run_ + 1;
    }
    return open_ + run_;
  }

 private:
  struct Level {
    std::size_t open;
    std::size_t run;
  };

  std::vector<Level> outer_;
  std::size_t open_ = 0;
  std::size_t run_ = 0;
};

}  // namespace

std::set<std::string_view> names_in_predicate(std::string_view text) {
  std::set<std::string_view> names;
  Nesting nesting;
  std::size_t tokens = 0;
  for (std::string_view token = take_token(text); !token.empty(); token = take_token(text)) {
    if (++tokens > most_tokens) {
      throw InvalidArgument(
          "select",
          concat("the predicate has more than ", most_tokens,
                 " names and symbols; to test many values, use a LookupTable's contains"));
    }
    if (nesting.after(token) > deepest_nesting) {
      throw InvalidArgument("select",
                            concat("the predicate nests more than ", deepest_nesting, " deep"));
    }
    if (is_identifier(token)) names.insert(token);
  }
  return names;
}

}  // namespace clrt::detail
