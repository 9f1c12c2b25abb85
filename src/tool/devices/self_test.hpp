#pragma once

#include <span>

#include "clrt/clrt.hpp"

namespace clrt::tool {

/// Runs one kind of work on the device, and compares it with the host's result.
struct SelfTest {
  const char* name;
  bool (*is_right)(Queue& queue);
};

std::span<const SelfTest> self_tests();

}  // namespace clrt::tool
