#pragma once

#include <optional>
#include <string_view>

#include "clrt/runtime/context.hpp"
#include "runtime/fork_detector.hpp"
#include "runtime/handle.hpp"
#include "runtime/internals.hpp"
#include "runtime/library.hpp"
#include "runtime/pool.hpp"
#include "runtime/profile.hpp"
#include "runtime/restrictions.hpp"
#include "runtime/tally.hpp"
#include "runtime/tracer.hpp"
#include "runtime/workers.hpp"

namespace clrt::detail {

/// What the copies of a Context share. Nothing in here refers back to it, so there is no cycle.
class ContextState {
 public:
  explicit ContextState(const ContextOptions& options);

  bool forked() const noexcept { return fork_detector_.forked(); }
  /// Throws Unsupported in a forked child, where a call to the driver would hang.
  void check_process(std::string_view operation) const {
    if (forked()) refuse_fork(operation);
  }

  const Device device;
  Profile profile;
  const Handle<cl_context> handle;
  Tally tally;
  Restrictions restrictions;
  Pool device_pool;
  Pool pinned_pool;
  KernelCache library;
  CopyWorkers workers;
  std::optional<Tracer> tracer;

 private:
  ForkDetector fork_detector_;
};

}  // namespace clrt::detail
