#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>

#include "clrt/runtime/device.hpp"

namespace clrt::tool {

/// What --stats reports.
struct JoinStats {
  Device device;
  const char* key_encoding = "";
  std::size_t left_rows = 0;
  std::size_t right_rows = 0;
  std::uint64_t joined_rows = 0;

  double read_seconds = 0;
  double key_seconds = 0;
  double join_seconds = 0;  ///< Build and probe, with transfers and any compiling of kernels.
  double write_seconds = 0;
};

std::ostream& operator<<(std::ostream& stream, const JoinStats& stats);

}  // namespace clrt::tool
