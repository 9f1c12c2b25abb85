#include "clrt/runtime/error.hpp"
#include "clrt/runtime/program.hpp"
#include "runtime/base/text.hpp"
#include "runtime/program/command_line.hpp"

namespace clrt {
namespace {

/// Whether the text, as the rest of a #define, would reach into the lines after it.
bool escapes_its_line(std::string_view text) {
  using namespace std::string_view_literals;
  const std::string_view trimmed = text.substr(0, text.find_last_not_of(" \t") + 1);
  const std::size_t comment = text.rfind("/*");
  return text.find_first_of("\n\r\0"sv) != std::string_view::npos || trimmed.ends_with('\\') ||
         trimmed.ends_with("?\?/") ||
         (comment != std::string_view::npos &&
          text.find("*/", comment + 2) == std::string_view::npos);
}

}  // namespace

// A macro goes into the source, not onto the command line, where each driver splits and unquotes
// text in its own way.
BuildOptions& BuildOptions::define(std::string_view name, std::string_view text) {
  if (!detail::is_identifier(name)) {
    throw InvalidArgument("define a macro", detail::concat("'", name, "' is not an identifier"));
  }
  if (escapes_its_line(text)) {
    throw InvalidArgument(
        "define a macro",
        detail::concat("the text of ", name,
                       " has a line break, a final backslash or an open comment"));
  }
  raw_.macros.append("#define ").append(name).append(" ").append(text) += '\n';
  return *this;
}

BuildOptions& BuildOptions::flag(std::string_view text) {
  if (!text.starts_with("-I") && !(text.starts_with('-') && detail::is_plain_word(text))) {
    throw InvalidArgument("add a build flag",
                          detail::concat("'", text,
                                         "' is not one word that starts with '-'; "
                                         "use define() for a macro"));
  }
  raw_.flags.emplace_back(text);
  return *this;
}

}  // namespace clrt
