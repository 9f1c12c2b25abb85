#include "tool/files/replacement.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <random>
#include <utility>

#include "tool/files/file_error.hpp"

namespace clrt::tool {
namespace {

/// The temporary files that a fatal signal removes. No command writes more than two outputs.
std::array<std::atomic<const char*>, 2> unfinished_files{};

/// Puts `next` in the first slot that holds `previous`. A vacant slot holds null.
void replace_unfinished_file(const char* previous, const char* next) {
  for (auto& slot : unfinished_files) {
    const char* expected = previous;
    if (slot.compare_exchange_strong(expected, next)) return;
  }
}

void remove_unfinished_files_and_die(int signal) {
  for (const auto& slot : unfinished_files) {
    if (const char* path = slot.load()) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void remove_on_signal(const char* path) {
  replace_unfinished_file(nullptr, path);
  struct sigaction action {};
  action.sa_handler = remove_unfinished_files_and_die;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction current {};
    sigaction(signal, nullptr, &current);
    // A signal that nohup or the shell has us ignore stays ignored.
    if (current.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

/// Unlike `canonical`, it also follows a link to a file that does not exist yet.
std::filesystem::path follow_links(const std::string& path) {
  constexpr int most_links = 40;
  std::filesystem::path target = path;
  for (int links = 0; links < most_links; ++links) {
    std::error_code not_a_link;
    const auto next = std::filesystem::read_symlink(target, not_a_link);
    if (not_a_link) return target;
    target = target.parent_path() / next;
  }
  throw FileError::from_errno(path, "write", ELOOP);
}

}  // namespace

Replacement::Replacement(std::string path) : path_(std::move(path)), target_(follow_links(path_)) {}

Replacement::~Replacement() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
  forget_temporary();
}

int Replacement::create() {
  struct stat old {};
  const bool exists = stat(target_.c_str(), &old) == 0;
  if (exists && access(target_.c_str(), W_OK) != 0) {
    throw FileError::from_errno(path_, "write", errno);
  }
  const mode_t mode = exists ? old.st_mode & 0777 : 0666;
  std::string name = target_.parent_path() / (".clrt-" + std::to_string(std::random_device{}()));
  const int descriptor = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) throw FileError::from_errno(path_, "write", errno);

  temporary_ = std::move(name);
  remove_on_signal(temporary_.c_str());
  // Restores what the umask took away. A file system with no permissions may refuse; no matter.
  if (exists) fchmod(descriptor, mode);
  return descriptor;
}

void Replacement::commit() {
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    throw FileError::from_errno(path_, "replace", errno);
  }
  forget_temporary();
}

void Replacement::forget_temporary() {
  replace_unfinished_file(temporary_.c_str(), nullptr);
  temporary_.clear();
}

}  // namespace clrt::tool
