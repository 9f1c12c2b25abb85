#include "runtime/queue/exit_watch.hpp"

#include <unistd.h>

#include <chrono>
#include <mutex>
#include <thread>

#include "runtime/base/opencl.hpp"

namespace clrt::detail {
namespace {

using namespace std::chrono_literals;

struct Watched {
  std::atomic<pid_t> process = 0;  // a forked child leaves these alone
  std::mutex mutex;
  std::vector<std::weak_ptr<Timeline>> timelines;
};

Watched& watched() {
  static auto* const never_destroyed = new Watched;
  return *never_destroyed;
}

/// Polls, since the queue may be behind an event that the app will now never set.
void wait_until(std::chrono::steady_clock::time_point deadline, const Timeline& timeline) {
  const Handle<cl_command_queue> queue = timeline.queue.lock();
  if (!queue || timeline.completed == timeline.submitted) return;
  cl_event marker = nullptr;
  if (clEnqueueMarkerWithWaitList(queue.get(), 0, nullptr, &marker) != CL_SUCCESS) return;
  clFlush(queue.get());
  while (is_running(marker) && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(1ms);
  }
  note_release(clReleaseEvent(marker));
}

struct ExitWatch {
  ~ExitWatch() {
    if (watched().process != getpid()) return;
    const auto deadline = std::chrono::steady_clock::now() + 10s;
    const std::scoped_lock lock{watched().mutex};
    for (const std::weak_ptr<Timeline>& entry : watched().timelines) {
      if (const auto timeline = entry.lock()) wait_until(deadline, *timeline);
    }
  }
};

bool arm_on_main_thread() {
  if (gettid() != getpid()) return false;
  thread_local const ExitWatch watch;
  return true;
}

/// For apps whose main thread never makes a queue.
[[maybe_unused]] const bool armed_at_load = arm_on_main_thread();

}  // namespace

void watch_at_exit(const std::shared_ptr<Timeline>& timeline) {
  arm_on_main_thread();
  watched().process = getpid();
  const std::scoped_lock lock{watched().mutex};
  std::erase_if(watched().timelines, [](const auto& entry) { return entry.expired(); });
  watched().timelines.push_back(timeline);
}

}  // namespace clrt::detail
