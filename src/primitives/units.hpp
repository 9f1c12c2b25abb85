// Kernels move an element of any size as units: the widest integer that divides it.
#pragma once

#include <cstddef>
#include <numeric>

#include "codegen/module.hpp"

namespace clrt::detail {

constexpr std::size_t unit_bytes(std::size_t element_size) noexcept {
  return std::gcd(element_size, 8);
}

/// Names that integer Unit.
inline Module::Setting unit_setting(std::size_t element_size) {
  return {"Unit", cl_type(unsigned_type(unit_bytes(element_size)))};
}

}  // namespace clrt::detail
