#include "runtime/trace/trace_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view writing_trace = "write a trace";

std::string json_string(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string json = "\"";
  for (const unsigned char letter : text) {
    if (letter < ' ' || letter == '"' || letter == '\\') {
      json += {'\\', 'u', '0', '0', digits[letter / 16], digits[letter % 16]};
    } else {
      json += static_cast<char>(letter);
    }
  }
  return json + '"';
}

/// Written from integers, so that no locale can change the decimal point.
std::string microseconds(std::int64_t nanoseconds) {
  nanoseconds = std::max<std::int64_t>(nanoseconds, 0);
  return std::to_string(nanoseconds / 1000) + '.' +
         std::to_string(1000 + nanoseconds % 1000).substr(1);
}

std::string numbered(const std::string& path, std::size_t number) {
  if (number == 0) return path;
  std::filesystem::path name{path};
  return name.replace_extension(concat(number, name.extension().string())).string();
}

}  // namespace

TraceFile::TraceFile(const std::string& path) {
  for (std::size_t number = 0; descriptor_ < 0; ++number) {
    path_ = numbered(path, number);
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (const int cause = errno; descriptor_ < 0 && cause != EEXIST) {
      throw InvalidArgument(writing_trace, concat("cannot create '", path_,
                                                  "': ", std::generic_category().message(cause)));
    }
  }
}

TraceFile::~TraceFile() {
  write(pending_);
  write("\n]\n");
  close(descriptor_);
}

void TraceFile::name_process(std::string_view name) {
  add(R"("ph":"M","name":"process_name","args":{"name":)" + json_string(name) + '}');
}

void TraceFile::name_track(std::size_t track, std::string_view name) {
  add(R"("ph":"M","name":"thread_name","tid":)" + std::to_string(track) + R"(,"args":{"name":)" +
      json_string(name) + '}');
}

void TraceFile::add_span(std::size_t track, std::string_view name, std::int64_t start_ns,
                         std::int64_t duration_ns, std::size_t bytes) {
  add(R"("ph":"X","name":)" + json_string(name) + R"(,"tid":)" + std::to_string(track) +
      R"(,"ts":)" + microseconds(start_ns) + R"(,"dur":)" + microseconds(duration_ns) +
      R"(,"args":{"bytes":)" + std::to_string(bytes) + '}');
}

void TraceFile::flush() {
  write(std::exchange(pending_, {}));
  if (failed_) {
    throw Error(writing_trace, concat("'", path_, "' is incomplete; its disk may be full"));
  }
}

void TraceFile::add(const std::string& fields) {
  constexpr std::size_t worth_writing = 16384;
  pending_.append(std::exchange(empty_, false) ? "" : ",").append("\n{\"pid\":1,").append(fields) +=
      '}';
  if (pending_.size() >= worth_writing) write(std::exchange(pending_, {}));
}

void TraceFile::write(std::string_view text) noexcept {
  while (!text.empty() && !failed_) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    failed_ = written < 0 && errno != EINTR;
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

}  // namespace clrt::detail
