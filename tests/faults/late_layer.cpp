// A library to preload, under which a driver is as late as OpenCL's specification lets it be.
//
//   - A command runs only once the host waits for it, or for a command that is ordered behind it.
//   - A blocking write copies its source and returns.
//   - A read reaches host memory at such a wait, and not when a poll finds it complete.
//   - To wait across queues for a command that was never flushed, which may hang, aborts.
//   - A thread may lose its core inside any call that enqueues.
//
// Each command goes to the real driver at once, but behind a user event: its gate.
#include <CL/cl.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

namespace {

/// A command that the host has not yet seen end.
struct Held {
  cl_command_queue queue;
  cl_event gate;
  std::vector<std::size_t> behind;  // the commands that it is ordered behind
  std::vector<char> bytes;          // of a transfer
  void* destination = nullptr;      // of a read
  cl_event end = nullptr;
  bool flushed = false;
  bool polled = false;
};

enum class Kind { work, marker, barrier };

struct WaitList {
  cl_uint size;
  const cl_event* events;
};

template <class Answer>
Answer ask(cl_command_queue queue, cl_command_queue_info what) {
  Answer answer{};
  clGetCommandQueueInfo(queue, what, sizeof(Answer), &answer, nullptr);  // NOLINT(*-sizeof-*)
  return answer;
}

/// Commands are numbered from 1, in the order of their enqueuing.
class Layer {
 public:
  /// `enqueue(bytes, count, events, end)` makes the real call, which must not block.
  template <class Enqueue>
  cl_int hold(Held command, Kind kind, WaitList list, bool blocks, cl_event* event,
              const Enqueue& enqueue) {
    std::this_thread::yield();
    std::unique_lock lock{mutex_};
    cl_command_queue queue = command.queue;
    const bool in_order = (ask<cl_command_queue_properties>(queue, CL_QUEUE_PROPERTIES) &
                           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    std::vector<cl_event> events(list.events, list.events + list.size);
    command.behind = numbers_of(list);
    command.behind.push_back(last_barrier_[queue]);
    if (!in_order && kind != Kind::work && list.size == 0) {
      for (const std::size_t number : all_of(queue)) {
        command.behind.push_back(number);
        events.push_back(held_.at(number).end);
      }
    }
    command.gate = clCreateUserEvent(ask<cl_context>(queue, CL_QUEUE_CONTEXT), nullptr);
    events.push_back(command.gate);
    const cl_int status = enqueue(command.bytes.data(), static_cast<cl_uint>(events.size()),
                                  events.data(), &command.end);
    if (status != CL_SUCCESS) {
      open(command);
      return status;
    }
    if (event != nullptr) clRetainEvent(*event = command.end);
    numbers_[command.end] = ++count_;
    if (in_order || kind == Kind::barrier) last_barrier_[queue] = count_;
    held_.emplace(count_, std::move(command));
    if (blocks) return await({count_}, lock);
    lock.unlock();
    std::this_thread::yield();
    return CL_SUCCESS;
  }

  void flush(cl_command_queue queue) {
    const std::scoped_lock lock{mutex_};
    mark_flushed(queue);
  }

  cl_int finish(cl_command_queue queue) {
    std::unique_lock lock{mutex_};
    return await(all_of(queue), lock);
  }

  cl_int wait(WaitList list) {
    std::unique_lock lock{mutex_};
    return await(numbers_of(list), lock);
  }

  /// A flushed command must end some time, so it starts when it is asked about a second time.
  void poll(cl_event event) {
    const std::scoped_lock lock{mutex_};
    for (const std::size_t number : numbers_of({1, &event})) {
      Held& command = held_.at(number);
      if (command.flushed && std::exchange(command.polled, true)) start({number});
    }
  }

 private:
  using Numbers = std::vector<std::size_t>;
  using Latest = std::set<std::size_t, std::greater<>>;

  Numbers numbers_of(WaitList list) const {
    Numbers numbers;
    for (cl_uint i = 0; i < list.size; ++i) {
      if (numbers_.contains(list.events[i])) numbers.push_back(numbers_.at(list.events[i]));
    }
    return numbers;
  }

  Numbers all_of(cl_command_queue queue) const {
    Numbers numbers;
    for (const auto& [number, command] : held_) {
      if (command.queue == queue) numbers.push_back(number);
    }
    return numbers;
  }

  void mark_flushed(cl_command_queue queue) {
    for (const std::size_t number : all_of(queue)) held_.at(number).flushed = true;
  }

  static void open(Held& command) {
    if (command.gate == nullptr) return;
    clSetUserEventStatus(command.gate, CL_COMPLETE);
    clReleaseEvent(std::exchange(command.gate, nullptr));
  }

  /// Opens the gates of these commands and of all that they are behind, and returns them all.
  Latest start(Numbers wanted) {
    Latest needed;
    while (!wanted.empty()) {
      const auto found = held_.find(wanted.back());
      wanted.pop_back();
      if (found == held_.end() || !needed.insert(found->first).second) continue;
      wanted.insert(wanted.end(), found->second.behind.begin(), found->second.behind.end());
    }
    // The latest go first, so that any two which the driver may swap get the chance.
    for (const std::size_t number : needed) {
      Held& command = held_.at(number);
      if (!command.flushed) {
        std::fputs("A queue waits for a command of another that was never flushed.\n", stderr);
        std::abort();
      }
      open(command);
    }
    return needed;
  }

  /// A point of synchronisation.
  cl_int await(const Numbers& wanted, std::unique_lock<std::mutex>& lock) {
    std::vector<cl_event> ends;
    std::set<cl_command_queue> queues;
    for (const std::size_t number : wanted) {
      clRetainEvent(ends.emplace_back(held_.at(number).end));
      queues.insert(held_.at(number).queue);
    }
    if (ends.empty()) return CL_SUCCESS;
    for (cl_command_queue queue : queues) mark_flushed(queue);
    const Latest needed = start(wanted);
    lock.unlock();
    const cl_int status = REAL(clWaitForEvents)(static_cast<cl_uint>(ends.size()), ends.data());
    std::ranges::for_each(ends, clReleaseEvent);
    lock.lock();
    // Two reads may have one destination, so the earliest goes first.
    std::for_each(needed.rbegin(), needed.rend(), [this](std::size_t number) { retire(number); });
    return status;
  }

  void retire(std::size_t number) {
    const auto found = held_.extract(number);
    if (!found) return;  // another thread has seen it end
    const Held& command = found.mapped();
    if (command.destination != nullptr) {
      std::memcpy(command.destination, command.bytes.data(), command.bytes.size());
    }
    numbers_.erase(command.end);
    clReleaseEvent(command.end);
  }

  std::mutex mutex_;
  std::size_t count_ = 0;
  std::map<std::size_t, Held> held_;
  std::map<cl_event, std::size_t> numbers_;
  std::map<cl_command_queue, std::size_t> last_barrier_;  // in order, every command is one
};

Layer& layer() {
  static auto* const never_destroyed = new Layer;
  return *never_destroyed;
}

/// For a function that takes a queue, `arguments`, a wait list and an event.
template <class Function, class... Arguments>
cl_int hold(Function* real, Kind kind, cl_command_queue queue, WaitList list, cl_event* event,
            Arguments... arguments) {
  return layer().hold({queue}, kind, list, false, event,
                      [&](void*, auto... ending) { return real(queue, arguments..., ending...); });
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* items, const size_t* group,
                              cl_uint count, const cl_event* events, cl_event* event) {
  return hold(REAL(clEnqueueNDRangeKernel), Kind::work, queue, {count, events}, event, kernel,
              dimensions, offset, items, group);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, cl_uint count, const cl_event* events,
                           cl_event* event) {
  return hold(REAL(clEnqueueCopyBuffer), Kind::work, queue, {count, events}, event, from, to,
              from_offset, to_offset, size);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint count,
                           const cl_event* events, cl_event* event) {
  return hold(REAL(clEnqueueFillBuffer), Kind::work, queue, {count, events}, event, buffer, pattern,
              pattern_size, offset, size);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* host, cl_uint count,
                               const cl_event* events, cl_event* event) {
  return hold(REAL(clEnqueueUnmapMemObject), Kind::work, queue, {count, events}, event, buffer,
              host);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* events,
                                   cl_event* event) {
  return hold(REAL(clEnqueueMarkerWithWaitList), Kind::marker, queue, {count, events}, event);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* events,
                                    cl_event* event) {
  return hold(REAL(clEnqueueBarrierWithWaitList), Kind::barrier, queue, {count, events}, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t size, const void* host, cl_uint count, const cl_event* events,
                            cl_event* event) {
  Held command{queue};
  const auto* source = static_cast<const char*>(host);
  if (blocks == CL_TRUE) command.bytes.assign(source, source + size);
  const auto enqueue = [&](const void* copy, auto... ending) {
    return REAL(clEnqueueWriteBuffer)(queue, buffer, CL_FALSE, offset, size,
                                      blocks == CL_TRUE ? copy : host, ending...);
  };
  const cl_int status =
      layer().hold(std::move(command), Kind::work, {count, events}, false, event, enqueue);
  if (blocks == CL_TRUE) clFlush(queue);
  return status;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void* host, cl_uint count, const cl_event* events,
                           cl_event* event) {
  const auto enqueue = [&](void* copy, auto... ending) {
    return REAL(clEnqueueReadBuffer)(queue, buffer, CL_FALSE, offset, size, copy, ending...);
  };
  return layer().hold({.queue = queue, .bytes = std::vector<char>(size), .destination = host},
                      Kind::work, {count, events}, blocks == CL_TRUE, event, enqueue);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint count, const cl_event* events,
                         cl_event* event, cl_int* result) {
  void* host = nullptr;
  const auto enqueue = [&](void*, auto... ending) {
    cl_int status = CL_SUCCESS;
    host =
        REAL(clEnqueueMapBuffer)(queue, buffer, CL_FALSE, flags, offset, size, ending..., &status);
    return status;
  };
  const cl_int status =
      layer().hold({queue}, Kind::work, {count, events}, blocks == CL_TRUE, event, enqueue);
  if (result != nullptr) *result = status;
  return host;
}

cl_int clFlush(cl_command_queue queue) {
  layer().flush(queue);
  return REAL(clFlush)(queue);
}

cl_int clFinish(cl_command_queue queue) { return layer().finish(queue); }

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  layer().wait({count, events});
  return REAL(clWaitForEvents)(count, events);
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t size, void* answer,
                      size_t* answer_size) {
  if (what == CL_EVENT_COMMAND_EXECUTION_STATUS) layer().poll(event);
  return REAL(clGetEventInfo)(event, what, size, answer, answer_size);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
