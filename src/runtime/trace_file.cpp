#include "runtime/trace_file.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "clrt/runtime/error.hpp"
#include "runtime/text.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view operation = "write a trace";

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
  for (std::size_t number = 0; !file_; ++number) {
    path_ = numbered(path, number);
    file_.reset(std::fopen(path_.c_str(), "wxe"));
    if (const int cause = errno; !file_ && cause != EEXIST) {
      throw InvalidArgument(operation, concat("cannot create '", path_,
                                              "': ", std::generic_category().message(cause)));
    }
  }
  std::fputs("[", file_.get());
}

void TraceFile::Finish::operator()(std::FILE* file) const noexcept {
  std::fputs("\n]\n", file);
  std::fclose(file);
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
  if (std::fflush(file_.get()) != 0 || std::ferror(file_.get()) != 0) {
    throw Error(operation, concat("'", path_, "' is incomplete; its disk may be full"));
  }
}

void TraceFile::add(const std::string& fields) {
  std::fprintf(file_.get(), "%s\n{\"pid\":1,%s}", empty_ ? "" : ",", fields.c_str());
  empty_ = false;
}

}  // namespace clrt::detail
