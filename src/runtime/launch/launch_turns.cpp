#include "runtime/launch/launch_turns.hpp"

#include "clrt/runtime/async_transfer.hpp"

namespace clrt::detail {

bool needs_launch_turns(const Device& device) {
  return device.type == DeviceType::cpu && device.platform == "Portable Computing Language" &&
         (device.driver_version.starts_with("4.") || device.driver_version.starts_with("5."));
}

LaunchTurns& LaunchTurns::of(const std::string& kernel) {
  struct Registry {
    std::mutex mutex;
    std::map<std::string, LaunchTurns> by_kernel;
  };
  static auto* const never_destroyed = new Registry;
  const std::scoped_lock lock{never_destroyed->mutex};
  return never_destroyed->by_kernel[kernel];
}

Launches& LaunchTurns::launches_of(QueueState& queue) {
  std::erase_if(queues_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<Launches>& known = queues_[&queue];
  if (const auto launches = known.lock()) return *launches;
  const auto launches = std::make_shared<Launches>();
  queue.keep_alive(launches);
  known = launches;
  return *launches;
}

void LaunchTurns::wait_for_others(QueueState& queue, const Extent& items) const {
  for (const auto& [owner, known] : queues_) {
    const auto other = owner != &queue ? known.lock() : nullptr;
    if (!other) continue;
    const Event& end = other->items != items ? other->latest : other->latest_of_other_range;
    if (end.native() == nullptr || !is_running(end.native())) continue;
    if (state_of(end).context.native() == queue.context().native()) {
      queue.wait_for(state_of(end));
    } else {
      settle(end);
    }
  }
}

}  // namespace clrt::detail
