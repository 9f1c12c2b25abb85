// OpenCL's side of a shared buffer: cl_khr_external_memory imports what CUDA exports. That
// extension also has commands to acquire and to release a buffer, but with those NVIDIA's driver
// 580 hangs. Both APIs see the same memory, so waits on the host are enough.
#include <dlfcn.h>
#include <unistd.h>

#include <array>

#include "clrt/runtime/cuda.hpp"
#include "runtime/base/driver_info.hpp"
#include "runtime/base/text.hpp"
#include "runtime/device/hardware.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/memory/cuda/memory.hpp"
#include "runtime/queue/queue_state.hpp"

namespace clrt::detail {

namespace {

constexpr std::string_view making_shared = "make a CUDA buffer";

/// What a device needs to share its memory. Headers and loaders of OpenCL 1.2 have none of it.
struct Importer {
  static constexpr cl_device_info device_uuid = 0x106A;
  static constexpr cl_ulong opaque_descriptor = 0x2060;
  using Create = cl_mem (*)(cl_context, const cl_ulong*, cl_mem_flags, std::size_t, void*, cl_int*);

  cuda::Uuid uuid{};
  Create create = nullptr;
};

Importer importer_of(const Device& device) {
  const Unowned<cl::Device> handle{device.native};
  const std::string extensions = query<CL_DEVICE_EXTENSIONS>(handle, making_shared);
  for (const char* needed : {"cl_khr_external_memory_opaque_fd", "cl_khr_device_uuid"}) {
    if (lists(extensions, needed)) continue;
    throw Unsupported(making_shared,
                      concat("it needs NVIDIA's driver, and ", device.name, " lacks ", needed));
  }

  void* const create = dlsym(RTLD_DEFAULT, "clCreateBufferWithProperties");
  if (create == nullptr) {
    throw Unsupported(making_shared,
                      "OpenCL's loader is too old to have clCreateBufferWithProperties");
  }
  return {query_as<cuda::Uuid>(handle, Importer::device_uuid, making_shared),
          reinterpret_cast<Importer::Create>(create)};
}

std::shared_ptr<Allocation> new_shared_allocation(const Context& context, const Importer& importer,
                                                  std::size_t bytes) {
  ContextState& state = state_of(context);
  const auto memory = std::make_shared<const cuda::Memory>(making_shared, importer.uuid, bytes);
  auto block = std::make_unique<Block>();
  block->bytes = memory->bytes();
  block->serial = next_serial();

  // An import takes over the descriptor if it succeeds, and only then.
  const int descriptor = memory->descriptor(making_shared);
  const std::array<cl_ulong, 3> properties{Importer::opaque_descriptor,
                                           static_cast<cl_ulong>(descriptor), 0};
  cl_int status = CL_SUCCESS;
  block->memory = own(importer.create(state.handle.get(), properties.data(), CL_MEM_READ_WRITE,
                                      block->bytes, nullptr, &status));
  if (status != CL_SUCCESS) close(descriptor);
  state.check(status, making_shared);
  state.tally.add(&Counters::allocations);

  auto allocation = std::make_shared<Allocation>(context, std::move(block), nullptr);
  allocation->cuda = memory;
  allocation->is_cudas_turn = true;
  return allocation;
}

const cuda::Memory& memory_of(const RawView& view, std::string_view operation) {
  if (!view.allocation->cuda) throw InvalidArgument(operation, "it is not a CUDA buffer");
  return *view.allocation->cuda;
}

/// As a write, it follows the buffer's users on other queues, and makes queries forget its facts.
void submit_turn(Queue& queue, const RawView& view, std::string_view operation, Event* end) {
  const std::array uses{Use{view.allocation.get(), Access::write}};
  const auto enqueue = [](cl_command_queue native, cl_event* event) {
    return clEnqueueMarkerWithWaitList(native, 0, nullptr, event);
  };
  state_of(queue).submit({CommandKind::bookkeeping, operation, 0, uses}, enqueue, end);
}

}  // namespace

RawView allocate_for_cuda(const Context& context, std::size_t size, std::size_t element_size) {
  ContextState& state = state_of(context);
  state.check_usable(making_shared);
  const Importer importer = importer_of(state.device);
  if (size == 0) return {nullptr, 0, 0, element_size};
  if (size > state.device.max_allocation_bytes / element_size) {
    throw OutOfMemory(making_shared, concat(size, " elements of ", element_size,
                                            " bytes exceed the largest buffer, of ",
                                            describe_bytes(state.device.max_allocation_bytes)));
  }
  const auto attempt = [&]() -> RawView {
    return {new_shared_allocation(context, importer, size * element_size), 0, size, element_size};
  };
  try {
    return attempt();
  } catch (const OutOfMemory&) {
    state.empty_caches();
  }
  return attempt();
}

void* cuda_pointer(const RawView& view) {
  if (!view.allocation) return nullptr;
  const cuda::Address first = memory_of(view, "get a CUDA pointer").address();
  return reinterpret_cast<void*>(first + view.byte_offset());  // NOLINT(performance-no-int-to-ptr)
}

void take_from_cuda(Queue& queue, const RawView& view, CUstream_st* stream) {
  constexpr std::string_view operation = "take a buffer from CUDA";
  if (!view.allocation) return;
  const cuda::Memory& memory = memory_of(view, operation);
  ContextState& state = state_of(queue.context());
  state.check_usable(operation);
  require_host_access(queue, operation);
  std::atomic<bool>& is_cudas_turn = view.allocation->is_cudas_turn;
  if (!is_cudas_turn) throw InvalidArgument(operation, "it was taken before, and not given back");

  memory.wait_for(operation, stream);
  state.tally.add(&Counters::host_waits);
  is_cudas_turn = false;
  try {
    submit_turn(queue, view, operation, nullptr);
  } catch (...) {
    is_cudas_turn = true;
    throw;
  }
}

void give_to_cuda(Queue& queue, const RawView& view) {
  constexpr std::string_view operation = "give a buffer to CUDA";
  if (!view.allocation) return;
  memory_of(view, operation);  // which refuses other buffers
  require_host_access(queue, operation);
  Event released;
  submit_turn(queue, view, operation, &released);
  view.allocation->is_cudas_turn = true;
  released.wait();
}

}  // namespace clrt::detail
