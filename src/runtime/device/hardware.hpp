#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "clrt/runtime/device.hpp"

namespace clrt::detail {

/// What a driver reports beyond `Device`, for the choice of profiles.
struct Hardware {
  Device device;
  std::string extensions;
  std::size_t largest_group = 0;
  std::size_t local_bytes = 0;
  std::size_t argument_bytes = 0;
  /// The major version of OpenCL C.
  unsigned language = 1;
  /// NVIDIA's compute capability, as 86 for 8.6. These three are empty on other vendors' devices.
  unsigned capability = 0;
  /// The work-items in one of AMD's wavefronts.
  std::size_t wavefront = 0;
  /// Those that a kernel may ask Intel's compiler for.
  std::vector<std::size_t> sub_group_sizes;
  /// As PoCL does from version 7 on, with its default way of running a group on a CPU.
  bool miscompiles_barriers = false;

  bool has(std::string_view extension) const;
};

Hardware hardware_of(const Device& device);

/// Whether `word` stands among the names that a driver lists, between spaces.
bool lists(const std::string& names, std::string_view word);

/// The first number in the text: 580 in "580.95.05", 2 in "OpenCL C 2.0". Without one, 0.
unsigned major_version(std::string_view text) noexcept;

}  // namespace clrt::detail
