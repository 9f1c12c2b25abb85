#include "runtime/queue/timeline.hpp"

#include "runtime/base/opencl.hpp"

namespace clrt::detail {

bool is_running(cl_event event) noexcept {
  cl_int status = CL_COMPLETE;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status > CL_COMPLETE;
}

bool wait_quietly(cl_event event) noexcept { return clWaitForEvents(1, &event) == CL_SUCCESS; }

void Timeline::complete(std::uint64_t ticket) noexcept {
  std::uint64_t known = completed;
  while (known < ticket && !completed.compare_exchange_weak(known, ticket)) {
  }
}

void Timeline::drain() noexcept {
  const Handle<cl_command_queue> handle = queue.lock();
  const std::uint64_t last = submitted;
  // Host memory is freed after this, so a failed wait is tried again. If that fails too, the device
  // is lost and touches nothing.
  for (int attempt = 0; handle && attempt < 2; ++attempt) {
    if (clFinish(handle.get()) == CL_SUCCESS) return complete(last);
  }
}

void History::conflicts(Access access, const Timeline* own, std::vector<Ticket>& found) const {
  const auto consider = [&](const Ticket& ticket) {
    if (ticket.timeline.get() != own && ticket.pending()) found.push_back(ticket);
  };
  consider(writer_);
  if (access == Access::write) {
    for (const Ticket& reader : readers_) consider(reader);
  }
}

void History::record(Access access, const std::shared_ptr<Timeline>& timeline,
                     std::uint64_t number) {
  if (access == Access::write) {
    writer_.timeline = timeline;
    writer_.number = number;
    readers_.clear();
    return;
  }
  for (Ticket& reader : readers_) {
    if (reader.timeline == timeline) {
      reader.number = number;
      return;
    }
  }
  std::erase_if(readers_, [](const Ticket& reader) { return !reader.pending(); });
  readers_.push_back({timeline, number});
}

}  // namespace clrt::detail
