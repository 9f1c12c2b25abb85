#include "runtime/program/command_line.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {

bool is_plain_word(std::string_view text) noexcept {
  return std::ranges::none_of(text,
                              [](unsigned char c) { return c <= ' ' || c == '"' || c == '\''; });
}

CommandLine::Folder::Folder(std::string_view named)
    : path(named), descriptor(open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor >= 0) return;
  const std::string cause = std::generic_category().message(errno);
  throw InvalidArgument("build a program",
                        concat("cannot open the include folder '", path, "': ", cause));
}

CommandLine::Folder::~Folder() { close(descriptor); }

std::string CommandLine::Folder::alias() const { return concat("/proc/self/fd/", descriptor); }

CommandLine::CommandLine(const std::vector<std::string>& flags) {
  for (const std::string_view flag : flags) {
    if (is_plain_word(flag)) {
      text_ += concat(' ', flag);
      continue;
    }
    const std::size_t start = std::min(flag.find_first_not_of(' ', 2), flag.size());
    const Folder& folder = folders_.emplace_back(flag.substr(start));
    // The macro keeps a driver's cache from taking two folders with one descriptor for the same.
    text_ +=
        concat(" -I", folder.alias(), " -DCLRT_FOLDER_", std::hash<std::string>{}(folder.path));
  }
}

std::string CommandLine::rename_folders(std::string log) const {
  for (const Folder& folder : folders_) {
    const std::string alias = folder.alias() + '/';
    for (std::size_t at = 0; (at = log.find(alias, at)) != std::string::npos;) {
      log.replace(at, alias.size() - 1, folder.path);
      at += folder.path.size() + 1;
    }
  }
  return log;
}

}  // namespace clrt::detail
