#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

#include "clrt/runtime/device.hpp"

namespace clrt::tool {

/// What --stats reports.
struct JoinStats {
  struct Side {
    std::size_t rows = 0;
    std::size_t empty_rows = 0;  ///< Skipped, and not among `rows`.
  };

  Device device;
  std::string key_types;
  Side left;
  Side right;
  std::uint64_t joined_rows = 0;

  double read_seconds = 0;
  double key_seconds = 0;
  double join_seconds = 0;  ///< Build and probe, with transfers and any compiling of kernels.
  double write_seconds = 0;
};

std::ostream& operator<<(std::ostream& stream, const JoinStats& stats);

}  // namespace clrt::tool
