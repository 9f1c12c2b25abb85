#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace clrt::detail {

/// A file in the JSON array form of Chrome's trace format. Viewers accept that form without its
/// closing bracket, so the trace of a process that crashed still opens.
class TraceFile {
 public:
  /// Never replaces a file: if "name.json" exists, this writes "name.1.json", and so on.
  explicit TraceFile(const std::string& path);

  void name_process(std::string_view name);
  void name_track(std::size_t track, std::string_view name);
  void add_span(std::size_t track, std::string_view name, std::int64_t start_ns,
                std::int64_t duration_ns, std::size_t bytes);
  /// Throws Error if anything so far could not be written.
  void flush();

  const std::string& path() const noexcept { return path_; }

 private:
  struct Finish {
    void operator()(std::FILE* file) const noexcept;
  };

  void add(const std::string& fields);

  std::string path_;
  std::unique_ptr<std::FILE, Finish> file_;
  bool empty_ = true;
};

}  // namespace clrt::detail
