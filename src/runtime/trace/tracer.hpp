#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "runtime/base/handle.hpp"
#include "runtime/queue/command.hpp"
#include "runtime/trace/trace_file.hpp"

namespace clrt::detail {

/// Times a context's commands. Each is written out once it has ended, so memory holds only those in
/// flight. Thread-safe.
class Tracer {
 public:
  using Clock = std::chrono::steady_clock;

  Tracer(const std::string& path, std::string_view device_name);

  /// A queue that is not `profiled` gets the times of the host's calls instead of the device's.
  std::size_t open_track(bool profiled);
  /// The queue has finished.
  void close_track(std::size_t track) noexcept;
  /// `event` is null on a track that is not profiled.
  void add(std::size_t track, const Command& command, Clock::time_point enqueued,
           Handle<cl_event> event);

  std::string summary();
  const std::string& path() const noexcept { return file_.path(); }

 private:
  struct InFlight {
    std::string name;
    std::size_t bytes;
    std::int64_t enqueued_ns;
    Handle<cl_event> event;
  };
  struct Total {
    std::uint64_t calls = 0;
    std::int64_t nanoseconds = 0;
    std::uint64_t bytes = 0;
  };

  void write_ended(std::size_t track);
  void write(std::size_t track, const InFlight& command, std::int64_t start, std::int64_t end);

  std::mutex mutex_;
  TraceFile file_;
  const Clock::time_point origin_ = Clock::now();
  std::optional<std::int64_t> device_to_host_ns_;
  std::size_t tracks_opened_ = 0;
  std::map<std::size_t, std::deque<InFlight>> in_flight_;
  std::map<std::string, Total> totals_;
};

}  // namespace clrt::detail
