#include "tool/matrix_market/word_scanner.hpp"

#include <algorithm>

#include "tool/text/text.hpp"

namespace clrt::tool {

std::optional<std::string_view> WordScanner::next_line() {
  if (rest_.empty()) return std::nullopt;
  const std::string_view text{rest_.begin(), std::find_if(rest_.begin(), rest_.end(), is_line_end)};
  rest_.remove_prefix(text.size());
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  ++line_;
  return text;
}

WordList WordScanner::next_words() {
  while (const auto text = next_line()) {
    if (!split(*text).empty()) return words_;
  }
  return {};
}

WordList WordScanner::split(std::string_view text) {
  words_.clear();
  text = text.substr(0, text.find('%'));
  while (!text.empty()) {
    std::size_t size = 0;
    while (size < text.size() && leading_space_bytes(text.substr(size)) == 0) ++size;
    if (size > 0) words_.push_back(text.substr(0, size));
    text.remove_prefix(size + leading_space_bytes(text.substr(size)));
  }
  return words_;
}

FileError WordScanner::unexpected_words(const std::string& expected) const {
  std::string found;
  for (const std::string_view word : words_) found.append(" ").append(word);
  return error("expected " + expected + ", but found " + quote(trim(found)));
}

}  // namespace clrt::tool
