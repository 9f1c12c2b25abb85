// The host side of primitives/radix.cl.
#pragma once

#include <cstdint>

#include "clrt/primitives/sort.hpp"
#include "codegen/module.hpp"

namespace clrt::detail {

constexpr unsigned digit_bits = 8;
constexpr std::size_t radix_digits = 1U << digit_bits;

/// Keys, and how they become unsigned integers of `bits` bits that ascend.
struct RadixKeys {
  struct Radix {
    std::uint64_t lowest = 0;
    std::uint64_t flip = 0;
  };

  RawView view;
  Radix radix;
  unsigned bits;
  bool is_float = false;

  std::vector<Module::Setting> settings() const {
    return {{"Key", cl_type(unsigned_type(view.element_size))}, {"IS_FLOAT", is_float}};
  }
};

/// The rows of the first `k` keys, where 0 < k < their number. Equal keys are in the order of their
/// rows. Does not block.
Buffer<RowId> rows_of_first(Queue& queue, const RadixKeys& keys, std::size_t k);

}  // namespace clrt::detail
