#include "clrt/runtime/device_only_scope.hpp"

#include <algorithm>

#include "runtime/context_state.hpp"

namespace clrt {

void detail::DeviceOnlyThreads::enter() {
  const std::scoped_lock lock{mutex_};
  threads_.push_back(std::this_thread::get_id());
}

void detail::DeviceOnlyThreads::leave() noexcept {
  const std::scoped_lock lock{mutex_};
  const auto found = std::ranges::find(threads_, std::this_thread::get_id());
  if (found != threads_.end()) threads_.erase(found);
}

void detail::DeviceOnlyThreads::check(std::string_view operation) {
  const std::scoped_lock lock{mutex_};
  if (std::ranges::find(threads_, std::this_thread::get_id()) != threads_.end()) {
    throw InvalidArgument(operation, "it involves the host, inside a DeviceOnlyScope");
  }
}

DeviceOnlyScope::DeviceOnlyScope(Context context) : context_(std::move(context)) {
  detail::state_of(context_).device_only.enter();
}

DeviceOnlyScope::~DeviceOnlyScope() { detail::Internals::pointer(context_)->device_only.leave(); }

}  // namespace clrt
