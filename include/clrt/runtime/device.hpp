#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "clrt/runtime/native.hpp"

namespace clrt {

enum class DeviceType { gpu, cpu, other };

/// What a driver reports about one device.
struct Device {
  std::size_t index = 0;  ///< Its position in `devices()`; SIZE_MAX if it came from the host app.
  DeviceType type = DeviceType::other;
  std::string name;
  std::string platform;
  std::string driver_version;
  std::size_t compute_units = 0;
  std::size_t memory_bytes = 0;
  std::size_t max_allocation_bytes = 0;
  bool shares_host_memory = false;
  bool has_fp64 = false;
  cl_device_id native = nullptr;
  bool has_int64_atomics = false;  ///< Without them, hashed tables and aggregates are slower.
};

/// The usable devices of all platforms, less any that fails to describe itself. Empty if no driver
/// is installed. Throws only if all that exist fail.
std::vector<Device> devices();

/// The device that `selector` names: "gpu", "cpu", an index, or part of a device's or a platform's
/// name in any letter case. An empty selector defers to CLRT_DEVICE, and then admits any device.
/// Among several matches a GPU wins, then one with 64-bit atomics, then one with memory of its own,
/// then the most memory.
/// Throws DeviceNotFound, listing what exists and what to install.
Device find_device(std::string_view selector = {});

/// "gpu", "cpu" or "other".
std::string to_string(DeviceType type);

}  // namespace clrt
