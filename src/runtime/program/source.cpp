#include "runtime/program/source.hpp"

#include <algorithm>
#include <charconv>

#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

/// Removes any blanks and then `word` from the front of `text`, if `word` is there.
bool take(std::string_view& text, std::string_view word) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  if (!text.starts_with(word)) return false;
  text.remove_prefix(word.size());
  return true;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::size_t take_number(std::string_view& text) {
  std::size_t number = 0;
  text.remove_prefix(std::from_chars(text.begin(), text.end(), number).ptr - text.begin());
  return number;
}

/// "file:line" for a line of expanded text.
std::string origin_of(std::string_view text, std::size_t physical_line) {
  std::string_view file = "macros";
  std::size_t number = 1;
  for (; physical_line > 1 && !text.empty(); --physical_line) {
    std::string_view line = take_line(text);
    ++number;
    if (take(line, "#line ")) {
      number = take_number(line);
      if (take(line, "\"")) file = line.substr(0, line.find('"'));
    }
  }
  return concat(file, ':', number);
}

std::string_view included_name(std::string_view line) {
  if (!take(line, "#") || !take(line, "include")) return {};
  if (!take(line, "\"clrt/") && !take(line, "<clrt/")) return {};
  return line.substr(0, line.find_first_of("\">"));
}

/// `seen` has the files that one of the source's own lines has brought in so far. Those of the
/// library include each other outside any condition, so none is needed twice.
void append_expanded(std::string& expanded, std::string_view source, std::string_view file_name,
                     std::vector<std::string_view>* seen) {
  expanded += concat("#line 1 \"", file_name, "\"\n");
  for (std::size_t number = 1; !source.empty(); ++number) {
    const std::string_view line = take_line(source);
    const std::string_view name = included_name(line);
    const std::string_view header = name.empty() ? "" : embedded_source(name);
    if (header.empty()) {
      expanded.append(line) += '\n';
      continue;
    }
    std::vector<std::string_view> own;
    std::vector<std::string_view>& files = seen != nullptr ? *seen : own;
    if (std::ranges::find(files, name) == files.end()) {
      files.push_back(name);
      append_expanded(expanded, header, concat("clrt/", name), &files);
    }
    expanded += concat("#line ", number + 1, " \"", file_name, "\"\n");
  }
}

}  // namespace

void check_includes(std::string_view source, std::string_view operation) {
  const std::vector<std::string_view> public_files = public_sources();
  for (std::size_t number = 1; !source.empty(); ++number) {
    const std::string_view name = included_name(take_line(source));
    if (name.empty() || std::ranges::find(public_files, name) != public_files.end()) continue;
    std::string problem =
        concat("line ", number, " includes clrt/", name, ", which is not one of the public files:");
    for (const std::string_view file : public_files) problem += concat(" clrt/", file);
    throw InvalidArgument(operation, problem);
  }
}

std::string expand_includes(std::string_view source, std::string_view file_name) {
  std::string expanded;
  append_expanded(expanded, source, file_name, nullptr);
  return expanded;
}

std::string relocate_messages(std::string_view log, std::string_view text) {
  std::string relocated;
  while (!log.empty()) {
    std::string_view line = take_line(log);
    if (line.starts_with("<kernel>:") && take(line, "<kernel>:")) {
      relocated += origin_of(text, take_number(line));
    }
    relocated.append(line) += '\n';
  }
  return relocated;
}

}  // namespace clrt::detail
