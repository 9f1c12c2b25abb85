#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tool/files/file_error.hpp"
#include "tool/files/text_file.hpp"

namespace clrt::tool {

using WordList = std::span<const std::string_view>;

/// Goes through text line by line, where white space separates words and % starts a comment.
class WordScanner {
 public:
  /// `file` must outlive the scanner and its words.
  explicit WordScanner(const TextFile& file) : name_(file.name), rest_(file.text) {}

  /// The next line as it stands, less its end. Nothing at the end of the text.
  std::optional<std::string_view> next_line();
  /// The words of the next line that has any, or none at the end of the text.
  WordList next_words();
  /// The words before any comment. Like those of `next_words`, they last until either is called.
  WordList split(std::string_view text);

  const std::string& name() const { return name_; }
  /// The number of the line that was read last.
  std::size_t line() const { return line_; }
  std::size_t bytes_left() const { return rest_.size(); }
  FileError error(const std::string& cause) const { return {name_, line_, cause}; }
  /// For words that are not the `expected` ones. It shows them.
  FileError unexpected_words(const std::string& expected) const;

 private:
  const std::string& name_;
  std::string_view rest_;
  std::size_t line_ = 0;
  std::vector<std::string_view> words_;
};

}  // namespace clrt::tool
