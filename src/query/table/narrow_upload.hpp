#pragma once

#include <optional>

#include "clrt/join/host_keys.hpp"
#include "clrt/runtime/queue.hpp"

namespace clrt::detail {

/// Uploads int64 elements, of which `lanes` make one integer. Most keys and decimals need far fewer
/// bytes, and the threads that stage them have to touch each anyway. So they cross the bus as
/// narrow as they fit, and the device widens them again.
///
/// Returns nothing where that gains nothing. Blocks.
std::optional<RawView> upload_narrowed(Queue& queue, const HostColumn& column, std::size_t lanes);

}  // namespace clrt::detail
