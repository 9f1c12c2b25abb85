#include "runtime/transfer/device_commands.hpp"

#include <array>

#include "clrt/runtime/buffer.hpp"
#include "runtime/base/opencl.hpp"
#include "runtime/queue/queue_state.hpp"

namespace clrt::detail {

namespace {

void submit_copy(Queue& queue, const RawView& source, const RawView& destination,
                 const StepGuard* step) {
  const std::array uses{Use{source.allocation.get(), Access::read},
                        Use{destination.allocation.get(), Access::write}};
  state_of(queue).submit({CommandKind::device_copy, "copy", source.bytes(), uses, false, step},
                         [&](cl_command_queue native, cl_event* event) {
                           return clEnqueueCopyBuffer(
                               native, source.native(), destination.native(), source.byte_offset(),
                               destination.byte_offset(), source.bytes(), 0, nullptr, event);
                         });
}

void submit_fill(Queue& queue, CommandKind kind, const RawView& view,
                 std::span<const std::byte> pattern) {
  const std::array uses{Use{view.allocation.get(), Access::write}};
  state_of(queue).submit(
      {kind, "fill", view.bytes(), uses}, [&](cl_command_queue native, cl_event* event) {
        return clEnqueueFillBuffer(native, view.native(), pattern.data(), pattern.size(),
                                   view.byte_offset(), view.bytes(), 0, nullptr, event);
      });
}

}  // namespace

void driver_copy(Queue& queue, const RawView& source, const RawView& destination) {
  submit_copy(queue, source, destination, nullptr);
}

void driver_copy_aside(Queue& queue, const RawView& source, const RawView& destination) {
  const StepGuard step = current_step();
  submit_copy(queue, source, destination, step.flag != nullptr ? &step : nullptr);
}

void driver_fill(Queue& queue, const RawView& view, std::span<const std::byte> pattern) {
  submit_fill(queue, CommandKind::device_copy, view, pattern);
}

const RawView& zeroed_word(Queue& queue) {
  QueueState& state = state_of(queue);
  const std::scoped_lock lock{state.zeroed_word_mutex};
  if (state.zeroed_word.size == 0) {
    RawView word = allocate(queue, 1, sizeof(cl_uint));
    submit_fill(queue, CommandKind::bookkeeping, word, std::array<std::byte, sizeof(cl_uint)>{});
    state.zeroed_word = std::move(word);
  }
  return state.zeroed_word;
}

void driver_upload(Queue& queue, const void* source, const RawView& destination, Event* event) {
  if (destination.size == 0) return;
  const std::array uses{Use{destination.allocation.get(), Access::write}};
  const Command command{CommandKind::upload, "upload", destination.bytes(), uses, event == nullptr};
  const auto enqueue = [&](cl_command_queue native, cl_event* native_event) {
    return clEnqueueWriteBuffer(native, destination.native(), command.blocks,
                                destination.byte_offset(), destination.bytes(), source, 0, nullptr,
                                native_event);
  };
  state_of(queue).submit(command, enqueue, event);
}

void driver_download(Queue& queue, const RawView& source, void* destination, Event* event) {
  if (source.size == 0) return;
  const std::array uses{Use{source.allocation.get(), Access::read}};
  const Command command{CommandKind::download, "download", source.bytes(), uses, event == nullptr};
  const auto enqueue = [&](cl_command_queue native, cl_event* native_event) {
    return clEnqueueReadBuffer(native, source.native(), command.blocks, source.byte_offset(),
                               source.bytes(), destination, 0, nullptr, native_event);
  };
  state_of(queue).submit(command, enqueue, event);
}

}  // namespace clrt::detail
