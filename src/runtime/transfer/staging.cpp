#include "runtime/transfer/staging.hpp"

#include <utility>

#include "clrt/runtime/async_transfer.hpp"
#include "runtime/context/context_state.hpp"

namespace clrt::detail {
namespace {

bool needs_staging(ContextState& context, const void* host, std::size_t bytes) {
  const Profile& profile = context.profiles.in_use();
  return !profile.shares_host_memory && context.workers.threads() != 0 &&
         bytes > profile.staging_bytes && !context.pinned_pool.maps(host);
}

}  // namespace

Stage::Stage(const Context& context, const void* host, std::size_t bytes, std::size_t chunk_bytes)
    : context_(context) {
  try {
    if (needs_staging(state_of(context), host, bytes)) pinned_ = {context, chunk_bytes};
  } catch (const OutOfMemory&) {
    return;  // the driver stages it instead, more slowly
  }
}

Stage::~Stage() { settle(event_); }

const Event& Stage::upload(Queue& queue, const void* source, const RawView& destination) {
  finish();
  if (!is_pinned()) return event_ = start_upload(queue, source, destination.size, destination);
  state_of(context_).workers.copy(pinned_.data(), source, destination.bytes());
  return upload_memory(queue, destination);
}

std::byte* Stage::memory() {
  finish();
  return pinned_.data();
}

const Event& Stage::upload_memory(Queue& queue, const RawView& destination) {
  return event_ = start_upload(queue, pinned_.data(), destination.size, destination);
}

const Event& Stage::download(Queue& queue, const RawView& source, void* destination) {
  finish();
  if (!is_pinned()) return event_ = start_download(queue, source, destination, source.size);
  event_ = start_download(queue, source, pinned_.data(), source.size);
  undelivered_ = destination;
  undelivered_bytes_ = source.bytes();
  return event_;
}

void Stage::finish() {
  event_.wait();
  event_ = {};
  if (void* destination = std::exchange(undelivered_, nullptr)) {
    state_of(context_).workers.copy(destination, pinned_.data(), undelivered_bytes_);
  }
}

}  // namespace clrt::detail
