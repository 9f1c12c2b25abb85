#pragma once

#include <sys/types.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <thread>
#include <vector>

#include "clrt/runtime/context.hpp"
#include "runtime/handle.hpp"
#include "runtime/internals.hpp"
#include "runtime/library.hpp"
#include "runtime/pool.hpp"
#include "runtime/profile.hpp"
#include "runtime/tally.hpp"
#include "runtime/tracer.hpp"
#include "runtime/workers.hpp"

namespace clrt::detail {

/// The threads that are inside a DeviceOnlyScope, once for each scope.
class DeviceOnlyThreads {
 public:
  void enter();
  void leave() noexcept;
  /// Throws InvalidArgument if the calling thread is among them.
  void check(std::string_view operation);

 private:
  std::mutex mutex_;
  std::vector<std::thread::id> threads_;
};

/// What the copies of a Context share. Nothing in here refers back to it, so there is no cycle.
class ContextState {
  const pid_t creator_;

 public:
  explicit ContextState(const ContextOptions& options);

  bool forked() const noexcept;
  /// Throws Unsupported in a forked child, where a call to the driver would hang.
  void check_process(std::string_view operation) const;

  const Device device;
  Profile profile;
  const Handle<cl_context> handle;
  Tally tally;
  DeviceOnlyThreads device_only;
  Pool device_pool;
  Pool pinned_pool;
  KernelCache library;
  CopyWorkers workers;
  std::optional<Tracer> tracer;
};

}  // namespace clrt::detail
