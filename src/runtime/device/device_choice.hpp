#pragma once

#include <string_view>
#include <vector>

#include "clrt/runtime/device.hpp"

namespace clrt::detail {

/// The rules of `find_device`, over a given list. An empty selector admits any device.
Device select_device(const std::vector<Device>& available, std::string_view selector);

/// A device of the host app's context, or its only one if `device` is null. It lists no devices,
/// which would start drivers that the app does not use.
Device describe_adopted(cl_context context, cl_device_id device);

}  // namespace clrt::detail
