#include "runtime/memory/allocation.hpp"

#include <limits>

#include "clrt/runtime/buffer.hpp"
#include "clrt/runtime/pinned_buffer.hpp"
#include "runtime/base/opencl.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/memory/huge_pages.hpp"
#include "runtime/queue/queue_state.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view allocating = "allocate";

std::size_t checked_bytes(std::size_t size, std::size_t element_size) {
  if (size > std::numeric_limits<std::size_t>::max() / element_size) {
    throw OutOfMemory(allocating, concat(size, " elements of ", element_size,
                                         " bytes are more than a machine can address"));
  }
  return size * element_size;
}

/// Pinned memory is a buffer that stays mapped, and that no command ever names.
std::unique_ptr<Block> create_pinned_block(const Context& context, std::size_t bytes) {
  auto block = create_block(context, bytes, CL_MEM_ALLOC_HOST_PTR);
  const Handle<cl_command_queue> queue = create_native_queue(state_of(context), false);
  block->host = map_new_block(context, queue.get(), *block, CL_MAP_READ | CL_MAP_WRITE);
  block->memory = {
      block->memory.get(), [queue, owner = block->memory, host = block->host](cl_mem memory) {
        note_release(clEnqueueUnmapMemObject(queue.get(), memory, host, 0, nullptr, nullptr));
        clFinish(queue.get());
      }};
  return block;
}

}  // namespace

Allocation::~Allocation() {
  ContextState& state = *Internals::pointer(context_);
  if (shared_) state.shared_memory.leave(block_->memory.get());
  if (pool_ != nullptr) {
    pool_->release(std::move(block_), !shared_ && !is_left_mapped);
  } else if (block_->borrowed && !state.forked()) {
    std::vector<Ticket> users;
    block_->history.conflicts(Access::write, nullptr, users);
    for (const Ticket& user : users) user.timeline->drain();
    block_->memory.reset();
    state.loans.end(block_->host);
  }
}

void Allocation::share() {
  if (!shared_.exchange(true)) state_of(context_).shared_memory.enter(shared_from_this());
}

std::unique_ptr<Block> create_block(const Context& context, std::size_t bytes, std::uint64_t flags,
                                    void* host) {
  ContextState& state = state_of(context);
  state.check_usable(allocating);
  auto block = std::make_unique<Block>();
  cl_int status = CL_SUCCESS;
  block->memory = own(clCreateBuffer(state.handle.get(), flags, bytes, host, &status));
  state.check(status, allocating);
  block->bytes = bytes;
  block->host = host;
  block->borrowed = host != nullptr;
  block->serial = next_serial();
  state.tally.add(&Counters::allocations);
  return block;
}

void* map_new_block(const Context& context, cl_command_queue queue, const Block& block,
                    std::uint64_t flags) {
  cl_int status = CL_SUCCESS;
  void* const host = clEnqueueMapBuffer(queue, block.memory.get(), CL_TRUE, flags, 0, block.bytes,
                                        0, nullptr, nullptr, &status);
  state_of(context).check(status == CL_MAP_FAILURE ? CL_OUT_OF_HOST_MEMORY : status, allocating);
  return host;
}

RawView allocate(Queue& queue, std::size_t size, std::size_t element_size) {
  if (size == 0) return {nullptr, 0, 0, element_size};
  QueueState& state = state_of(queue);
  const auto create = [&](std::size_t bytes) {
    auto block = create_block(queue.context(), bytes, CL_MEM_READ_WRITE);
    prefer_huge_pages(queue.context(), *block);
    // Drivers allocate on first use. Using one byte now makes a lack of memory an error here.
    const auto touch = [&](cl_command_queue native, cl_event* event) {
      const cl_uchar zero = 0;
      return clEnqueueFillBuffer(native, block->memory.get(), &zero, 1, 0, 1, 0, nullptr, event);
    };
    block->history.record(Access::write, state.timeline(),
                          state.submit({CommandKind::bookkeeping, allocating}, touch));
    return block;
  };
  Pool& pool = state_of(queue.context()).device_pool;
  auto block =
      pool.acquire(checked_bytes(size, element_size), state.timeline().get(), std::ref(create));
  return {std::make_shared<Allocation>(queue.context(), std::move(block), &pool), 0, size,
          element_size};
}

std::shared_ptr<void> allocate_pinned(const Context& context, std::size_t size,
                                      std::size_t element_size) {
  if (size == 0) return nullptr;
  Pool& pool = state_of(context).pinned_pool;
  auto block = pool.acquire(checked_bytes(size, element_size), nullptr,
                            [&](std::size_t bytes) { return create_pinned_block(context, bytes); });
  const auto allocation = std::make_shared<Allocation>(context, std::move(block), &pool);
  return {allocation, allocation->block().host};
}

}  // namespace clrt::detail
