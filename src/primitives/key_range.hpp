#pragma once

#include <cstdint>

#include "clrt/runtime/queue.hpp"
#include "clrt/runtime/view.hpp"
#include "codegen/module.hpp"

namespace clrt::detail {

/// The setting of primitives/key.cl.
inline Module::Setting key_setting(std::size_t key_bytes) {
  return {"Key", key_bytes == 4 ? ty::u32 : ty::u64};
}

/// Every key minus `lowest`, in the keys' own width and wrapping round, is at most `span`.
struct KeyRange {
  std::uint64_t lowest = 0;
  std::uint64_t span = 0;
};

/// `keys` are 32- or 64-bit integers, at least one. Blocks.
KeyRange find_range(Queue& queue, const RawView& keys, bool is_signed);
/// The range of the first few of them, which takes no kernel. Blocks.
KeyRange sample_range(Queue& queue, const RawView& keys, bool is_signed);

}  // namespace clrt::detail
