// The host app's own queues, events and buffers, as ours.
#include "clrt/runtime/view.hpp"
#include "runtime/base/driver_info.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/queue/queue_state.hpp"

namespace clrt {

Queue::Queue(const Context& context, cl_command_queue adopted) {
  constexpr std::string_view operation = "adopt a queue";
  detail::state_of(context).check_usable(operation);
  auto handle = detail::retain(adopted, operation);
  const detail::Unowned<detail::cl::CommandQueue> queue{adopted};
  if (detail::query_as<cl_context>(queue, CL_QUEUE_CONTEXT, operation) != context.native()) {
    throw InvalidArgument(operation, "it belongs to another context");
  }
  if (detail::query_as<cl_device_id>(queue, CL_QUEUE_DEVICE, operation) !=
      context.device().native) {
    throw InvalidArgument(operation, "it is on another device than " + context.device().name);
  }
  state_ = std::make_shared<detail::QueueState>(context, std::move(handle));
}

Event::Event(const Context& context, cl_event adopted) {
  constexpr std::string_view operation = "adopt an event";
  detail::state_of(context).check_usable(operation);
  auto handle = detail::retain(adopted, operation);
  const detail::Unowned<detail::cl::Event> event{adopted};
  if (detail::query_as<cl_context>(event, CL_EVENT_CONTEXT, operation) != context.native()) {
    throw InvalidArgument(operation, "it belongs to another context");
  }
  // Polling, or another queue, would wait for ever for a command that was never sent.
  if (detail::query<CL_EVENT_COMMAND_EXECUTION_STATUS>(event, operation) == CL_QUEUED) {
    auto* queue = detail::query_as<cl_command_queue>(event, CL_EVENT_COMMAND_QUEUE, operation);
    if (queue != nullptr) detail::check(clFlush(queue), operation);
  }
  state_ = std::make_shared<detail::EventState>(detail::EventState{context, std::move(handle)});
}

detail::RawView detail::adopt(const Context& context, cl_mem memory, std::size_t element_size,
                              bool writable) {
  constexpr std::string_view operation = "adopt a buffer";
  state_of(context).check_usable(operation);
  auto block = std::make_unique<Block>();
  block->memory = retain(memory, operation);

  const Unowned<cl::Memory> buffer{memory};
  const cl_mem_flags flags = query<CL_MEM_FLAGS>(buffer, operation);
  const auto require = [&](bool holds, std::string_view problem) {
    if (!holds) throw InvalidArgument(operation, problem);
  };
  require(query_as<cl_context>(buffer, CL_MEM_CONTEXT, operation) == context.native(),
          "it belongs to another context");
  require(query<CL_MEM_TYPE>(buffer, operation) == CL_MEM_OBJECT_BUFFER, "it is an image");
  require((flags & CL_MEM_WRITE_ONLY) == 0, "it is CL_MEM_WRITE_ONLY, and any view may be read");
  require(!writable || (flags & CL_MEM_READ_ONLY) == 0,
          "it is CL_MEM_READ_ONLY; adopt it as a read-only view");

  const std::size_t bytes = block->bytes = query<CL_MEM_SIZE>(buffer, operation);
  block->host = query<CL_MEM_HOST_PTR>(buffer, operation);
  block->serial = next_serial();
  const auto allocation = std::make_shared<Allocation>(context, std::move(block), nullptr, true);
  return {state_of(context).shared_memory.enter(allocation), 0, bytes / element_size, element_size};
}

}  // namespace clrt
