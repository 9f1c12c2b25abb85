#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace clrt::detail {

/// A file in the JSON array form of Chrome's trace format. Viewers accept that form without its
/// closing bracket, so the trace of a process that crashed still opens.
class TraceFile {
 public:
  /// Never replaces a file: if "name.json" exists, this writes "name.1.json", and so on.
  explicit TraceFile(const std::string& path);
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile();

  void name_process(std::string_view name);
  void name_track(std::size_t track, std::string_view name);
  void add_span(std::size_t track, std::string_view name, std::int64_t start_ns,
                std::int64_t duration_ns, std::size_t bytes);
  /// Throws Error if anything so far could not be written.
  void flush();

  const std::string& path() const noexcept { return path_; }

 private:
  void add(const std::string& fields);
  void write(std::string_view text) noexcept;

  std::string path_;
  int descriptor_ = -1;
  std::string pending_ = "[";  // not stdio's buffer, which a forked child would write again at exit
  bool failed_ = false;
  bool empty_ = true;
};

}  // namespace clrt::detail
