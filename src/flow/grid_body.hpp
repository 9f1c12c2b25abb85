// What run_grid adds to a loop.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "clrt/flow/run_until.hpp"

namespace clrt::detail {

/// For clrt/flow/team.cl.
struct TeamLimits {
  std::uint32_t most_members = 0;
  std::uint32_t patience = 0;
};

TeamLimits team_limits(const Context& context);
/// For tests: a patience in place of the device's. With one, any device stays resident if asked,
/// though its team may have just one member.
std::optional<std::uint32_t>& forced_patience(const Context& context);

bool stays_resident(const Context& context, Launches asked);

/// Calls of a higher layer, gathered to become one kernel.
class HeldCalls {
 public:
  virtual ~HeldCalls() = default;
  /// Returns false, having done nothing, if they cannot share a kernel.
  virtual bool launch(Queue& queue, const StepGuard& steps) = 0;
};

/// One call of a run_grid's body, by the thread that made this.
class GridBody {
 public:
  GridBody(Queue& queue, bool resident) noexcept;
  GridBody(const GridBody&) = delete;
  GridBody& operator=(const GridBody&) = delete;
  ~GridBody();

  /// Null outside one.
  static GridBody* current() noexcept;

  /// Notes a call of the library's. Returns whether it must go into `held`, and not be launched.
  bool holds_call(const Queue& queue, std::string_view operation);
  /// Enqueues what has been put off. Returns false as HeldCalls does.
  bool finish(const StepGuard& steps);

  std::unique_ptr<HeldCalls> held;
  std::vector<RawView> records;  ///< That step logs have handed out.
  std::vector<std::function<void()>> snapshots;

 private:
  Queue& queue_;
  const bool resident_;
  bool has_calls_ = false;
};

}  // namespace clrt::detail
