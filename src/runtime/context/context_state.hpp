#pragma once

#include <atomic>
#include <optional>
#include <string_view>

#include "clrt/runtime/context.hpp"
#include "runtime/base/handle.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/status.hpp"
#include "runtime/context/attachments.hpp"
#include "runtime/context/fallback.hpp"
#include "runtime/context/fork_detector.hpp"
#include "runtime/memory/loans.hpp"
#include "runtime/memory/pool.hpp"
#include "runtime/memory/shared_memory.hpp"
#include "runtime/queue/ledger.hpp"
#include "runtime/queue/restrictions.hpp"
#include "runtime/trace/tally.hpp"
#include "runtime/trace/tracer.hpp"
#include "runtime/transfer/workers.hpp"

namespace clrt::detail {

/// From 1, and never repeated within the process.
std::uint64_t next_serial() noexcept;

/// What the copies of a Context share. Nothing in here refers back to it, so there is no cycle.
class ContextState {
 public:
  /// Makes an OpenCL context, unless one is `adopted`.
  ContextState(Device chosen, cl_context adopted, const ContextOptions& options);

  bool forked() const noexcept { return fork_detector_.forked(); }
  /// Throws Unsupported in a forked child, where a call to the driver would hang.
  void check_process(std::string_view operation) const {
    if (forked()) refuse_fork(operation);
  }
  /// The same, and throws DeviceLost if any call has.
  void check_usable(std::string_view operation) const {
    check_process(operation);
    if (const int status = loss_; status != 0) fail(status, operation);
  }
  /// Throws for a bad status, and remembers a lost device.
  void check(int status, std::string_view operation) {
    if (status == 0) return;
    if (is_device_lost(status)) loss_ = status;
    fail(status, operation);
  }
  void empty_caches() noexcept {
    device_pool.empty_cache();
    pinned_pool.empty_cache();
  }

  /// Tells contexts apart, though they may share a cl_context or follow each other at one address.
  const std::uint64_t serial = next_serial();
  const Device device;
  Ladder profiles;
  const Handle<cl_context> handle;
  Tally tally;
  Restrictions restrictions;
  Ledger ledger;
  std::atomic<std::size_t> queues = 0;
  Pool device_pool;
  Pool pinned_pool;
  SharedMemory shared_memory;
  Loans loans;
  Attachments attachments;
  CopyWorkers workers;
  std::optional<Tracer> tracer;

 private:
  ForkDetector fork_detector_;
  std::atomic<int> loss_ = 0;  // the status that told of it
};

}  // namespace clrt::detail
