#include "clrt/runtime/async_transfer.hpp"

#include "runtime/memory/views.hpp"
#include "runtime/transfer/device_commands.hpp"

namespace clrt::detail {
namespace {

template <class Enqueue>
Event start(const Enqueue& enqueue) {
  Event event;
  try {
    enqueue(&event);
  } catch (...) {
    settle(event);  // if the transfer did start, it must end before the caller frees its memory
    throw;
  }
  return event;
}

}  // namespace

Event start_upload(Queue& queue, const void* source, std::size_t size, const RawView& destination) {
  require_same_size("upload", size, destination.size);
  return start([&](Event* event) { driver_upload(queue, source, destination, event); });
}

Event start_download(Queue& queue, const RawView& source, void* destination, std::size_t size) {
  require_same_size("download", source.size, size);
  return start([&](Event* event) { driver_download(queue, source, destination, event); });
}

}  // namespace clrt::detail
