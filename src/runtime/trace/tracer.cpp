#include "runtime/trace/tracer.hpp"

#include <algorithm>
#include <iomanip>
#include <vector>

#include "runtime/base/opencl.hpp"
#include "runtime/base/text.hpp"
#include "runtime/queue/timeline.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t commands_between_polls = 64;

std::optional<std::int64_t> device_time(cl_event event, cl_profiling_info which) {
  cl_ulong time = 0;
  if (clGetEventProfilingInfo(event, which, sizeof time, &time, nullptr) != CL_SUCCESS) return {};
  return static_cast<std::int64_t>(time);
}

}  // namespace

Tracer::Tracer(const std::string& path, std::string_view device_name) : file_(path) {
  file_.name_process(device_name);
}

std::size_t Tracer::open_track(bool profiled) {
  const std::scoped_lock lock{mutex_};
  const std::size_t track = ++tracks_opened_;
  file_.name_track(track, concat("queue ", track, profiled ? "" : " (host times)"));
  return track;
}

void Tracer::close_track(std::size_t track) noexcept {
  const std::scoped_lock lock{mutex_};
  try {
    write_ended(track);
    file_.flush();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The file remembers a failed write, and `summary` reports it.
  }
  in_flight_.erase(track);
}

void Tracer::add(std::size_t track, const Command& command, Clock::time_point enqueued,
                 Handle<cl_event> event) {
  const auto since_origin = [&](Clock::time_point time) {
    return std::chrono::nanoseconds{time - origin_}.count();
  };
  const std::int64_t now = since_origin(Clock::now());
  InFlight entry{std::string{command.name}, command.bytes, since_origin(enqueued),
                 std::move(event)};

  const std::scoped_lock lock{mutex_};
  if (!entry.event) return write(track, entry, entry.enqueued_ns, now);
  auto& commands = in_flight_[track];
  commands.push_back(std::move(entry));
  if (commands.size() % commands_between_polls == 0) write_ended(track);
}

void Tracer::write_ended(std::size_t track) {
  auto& commands = in_flight_[track];
  for (; !commands.empty() && !is_running(commands.front().event.get()); commands.pop_front()) {
    const InFlight& command = commands.front();
    const auto queued = device_time(command.event.get(), CL_PROFILING_COMMAND_QUEUED);
    const auto start = device_time(command.event.get(), CL_PROFILING_COMMAND_START);
    const auto end = device_time(command.event.get(), CL_PROFILING_COMMAND_END);
    if (!queued || !start || !end) continue;  // the command failed
    if (!device_to_host_ns_) device_to_host_ns_ = command.enqueued_ns - *queued;
    write(track, command, *start + *device_to_host_ns_, *end + *device_to_host_ns_);
  }
}

void Tracer::write(std::size_t track, const InFlight& command, std::int64_t start,
                   std::int64_t end) {
  file_.add_span(track, command.name, start, end - start, command.bytes);
  Total& total = totals_[command.name];
  ++total.calls;
  total.nanoseconds += end - start;
  total.bytes += command.bytes;
}

std::string Tracer::summary() {
  const std::scoped_lock lock{mutex_};
  for (const auto& [track, commands] : in_flight_) write_ended(track);
  file_.flush();

  std::vector<std::pair<std::string, Total>> rows{totals_.begin(), totals_.end()};
  std::ranges::stable_sort(rows, std::greater{},
                           [](const auto& row) { return row.second.nanoseconds; });
  const auto line = [](const auto& calls, const auto& time, const auto& bytes, const auto& name) {
    return concat(std::fixed, std::setprecision(3), std::setw(10), calls, std::setw(12), time,
                  std::setw(16), bytes, "  ", name, '\n');
  };
  std::string table = line("calls", "ms", "bytes", "command");
  for (const auto& [name, total] : rows) {
    table += line(total.calls, static_cast<double>(total.nanoseconds) / 1e6, total.bytes, name);
  }
  return table;
}

}  // namespace clrt::detail
