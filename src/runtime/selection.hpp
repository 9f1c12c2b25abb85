#pragma once

#include <string_view>
#include <vector>

#include "clrt/runtime/device.hpp"

namespace clrt::detail {

/// The rules of `find_device`, over a given list. An empty selector admits any device.
Device select_device(const std::vector<Device>& available, std::string_view selector);

}  // namespace clrt::detail
