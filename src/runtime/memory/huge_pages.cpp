#include "runtime/memory/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

#include "runtime/base/arithmetic.hpp"
#include "runtime/base/opencl.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/queue/queue_state.hpp"

namespace clrt::detail {

void prefer_huge_pages(const Context& context, const Block& block) {
  constexpr std::size_t huge_page = 2 * mib;
  constexpr std::string_view operation = "allocate";
  ContextState& state = state_of(context);
  if (state.device.type != DeviceType::cpu || block.bytes < 2 * huge_page) return;

  // A CPU's driver maps a buffer where it lies. A queue of its own keeps this from waiting.
  const Handle<cl_command_queue> queue = create_native_queue(state, false);
  void* const host = map_new_block(context, queue.get(), block, CL_MAP_READ);
  void* first = host;
  std::size_t bytes = block.bytes;
  std::align(huge_page, huge_page, first, bytes);
  madvise(first, bytes / huge_page * huge_page, MADV_HUGEPAGE);  // only a hint, so it may fail
  state.check(clEnqueueUnmapMemObject(queue.get(), block.memory.get(), host, 0, nullptr, nullptr),
              operation);
  state.check(clFinish(queue.get()), operation);
}

}  // namespace clrt::detail
