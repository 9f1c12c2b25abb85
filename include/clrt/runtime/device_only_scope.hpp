#pragma once

#include "clrt/runtime/context.hpp"

namespace clrt {

/// While this lives, any transfer to or from the host, and any wait by the host, that this thread
/// asks of the context throws InvalidArgument instead. Scopes nest.
class DeviceOnlyScope {
 public:
  explicit DeviceOnlyScope(Context context);
  DeviceOnlyScope(const DeviceOnlyScope&) = delete;
  DeviceOnlyScope& operator=(const DeviceOnlyScope&) = delete;
  ~DeviceOnlyScope();

 private:
  Context context_;
};

}  // namespace clrt
