#include "runtime/staging.hpp"

#include <utility>

#include "clrt/runtime/async_transfer.hpp"
#include "runtime/context_state.hpp"

namespace clrt::detail {

bool needs_staging(const Context& context, const void* host, std::size_t bytes) {
  ContextState& state = state_of(context);
  return !state.profile.shares_host_memory && state.workers.threads() != 0 &&
         bytes > state.profile.staging_bytes && !state.pinned_pool.maps(host);
}

Stage::Stage(const Context& context, std::size_t pinned_bytes)
    : context_(context), pinned_(context, pinned_bytes) {}

Stage::~Stage() { settle(event_); }

const Event& Stage::upload(Queue& queue, const void* source, const RawView& destination) {
  finish();
  if (pinned_.size() != 0) {
    state_of(context_).workers.copy(pinned_.data(), source, destination.bytes());
    source = pinned_.data();
  }
  return event_ = start_upload(queue, source, destination.size, destination);
}

const Event& Stage::download(Queue& queue, const RawView& source, void* destination) {
  finish();
  if (pinned_.size() == 0) return event_ = start_download(queue, source, destination, source.size);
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
