#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string_view>

#include "clrt/runtime/context.hpp"
#include "runtime/memory/pool.hpp"

namespace clrt::detail {

namespace cuda {
class Memory;
}

/// The memory behind a buffer and its views.
class Allocation : public std::enable_shared_from_this<Allocation> {
 public:
  /// The block goes back to `pool`. Without a pool it is the host app's `shared` buffer, or CUDA's,
  /// or is borrowed; then the destructor waits for the commands that use it.
  Allocation(Context context, std::unique_ptr<Block> block, Pool* pool,
             bool shared = false) noexcept
      : context_(std::move(context)), block_(std::move(block)), pool_(pool), shared_(shared) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  const Context& context() const noexcept { return context_; }
  Block& block() const noexcept { return *block_; }
  /// Notes that the host app has seen the buffer, and so may use it after this is gone.
  void share();

  std::atomic<int> mappings = 0;
  /// Set if an unmap has failed. The pool then never hands the block on.
  std::atomic<bool> is_left_mapped = false;
  /// Changes with each command that may write to it, so that what was learnt of it can be dropped.
  std::atomic<std::uint64_t> writes = 0;
  /// Whether its maker uses all ones for "no element", and not zero. Set before it is shared.
  bool none_is_all_ones = false;
  /// Only for a `cuda_buffer`. It outlives the block.
  std::shared_ptr<const cuda::Memory> cuda;
  std::atomic<bool> is_cudas_turn = false;

 private:
  Context context_;
  std::unique_ptr<Block> block_;
  Pool* pool_;
  std::atomic<bool> shared_;
};

/// A new OpenCL buffer, with flags and a host pointer as for clCreateBuffer.
std::unique_ptr<Block> create_block(const Context& context, std::size_t bytes, std::uint64_t flags,
                                    void* host = nullptr);

/// Maps a whole block that no command has used, with flags as for clEnqueueMapBuffer. Blocks.
void* map_new_block(const Context& context, cl_command_queue queue, const Block& block,
                    std::uint64_t flags);

}  // namespace clrt::detail
