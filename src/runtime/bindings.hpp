#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "clrt/runtime/view.hpp"
#include "runtime/handle.hpp"

namespace clrt::detail {

/// The arguments that an OpenCL kernel holds. A loop launches a kernel again with most of them
/// unchanged, and those are not sent to the driver again. Functions return an OpenCL status.
class Bindings {
 public:
  int set_value(cl_kernel kernel, unsigned index, std::size_t bytes, const void* value);
  /// `view` may be null.
  int set_memory(cl_kernel kernel, unsigned index, const RawView* view);

 private:
  struct Identity {
    std::size_t bytes = 0;  // 0 where the argument is unknown
    std::uint64_t bits = 0;

    bool operator==(const Identity&) const = default;
  };

  int set(cl_kernel kernel, unsigned index, const Identity& identity, std::size_t bytes,
          const void* value);

  std::vector<Identity> held_;
};

}  // namespace clrt::detail
