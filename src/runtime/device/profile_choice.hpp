#pragma once

#include <string_view>
#include <vector>

#include "runtime/context/profile.hpp"
#include "runtime/device/hardware.hpp"

namespace clrt::detail {

/// The best profile that the hardware and its driver's version allow, and then each that it falls
/// to. The last is plain OpenCL C 1.2. All have one size of warp, and groups only shrink, so that
/// what was built under one can be used under the next.
///
/// `kernels` is a value of CLRT_KERNELS. Unless it is empty, it names the first.
std::vector<Profile> choose_profiles(const Hardware& hardware, std::string_view kernels);

}  // namespace clrt::detail
