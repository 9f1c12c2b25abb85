#include "clrt/runtime/transfer.hpp"

#include <algorithm>
#include <array>

#include "runtime/base/arithmetic.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/context/profile.hpp"
#include "runtime/memory/views.hpp"
#include "runtime/transfer/device_commands.hpp"
#include "runtime/transfer/staging.hpp"

namespace clrt::detail {
namespace {

/// Calls `carry(stage, first_byte, chunk)` for each chunk of `view`, and waits for them all.
/// Returns false, having done nothing, if the transfer is better made directly.
template <class Carry>
bool staged(const Context& context, const void* host, const RawView& view, const Carry& carry) {
  const std::size_t chunk = profile_of(context).staging_bytes;
  std::array stages{Stage{context, host, view.bytes(), chunk},
                    Stage{context, host, view.bytes(), chunk}};  // they take turns
  const RawView bytes = as_units(view, 1);
  if (bytes.size >= 1 * mib && state_of(context).pinned_pool.maps(host)) {
    // On NVIDIA a blocking call holds up other threads' transfers; a wait for an event does not.
    carry(stages.front(), 0, bytes);
    stages.front().finish();
    return true;
  }
  if (!std::ranges::all_of(stages, &Stage::is_pinned)) return false;
  for (std::size_t first = 0; first < bytes.size; first += chunk) {
    carry(stages[first / chunk % stages.size()], first,
          bytes.slice(first, std::min(chunk, bytes.size - first)));
  }
  for (Stage& stage : stages) stage.finish();
  return true;
}

}  // namespace

void upload(Queue& queue, const void* source, std::size_t size, const RawView& destination) {
  require_same_size("upload", size, destination.size);
  const auto carry = [&](Stage& stage, std::size_t first, const RawView& chunk) {
    stage.upload(queue, static_cast<const std::byte*>(source) + first, chunk);
  };
  if (!staged(queue.context(), source, destination, carry)) {
    driver_upload(queue, source, destination, nullptr);
  }
}

void download(Queue& queue, const RawView& source, void* destination, std::size_t size) {
  require_same_size("download", source.size, size);
  const auto carry = [&](Stage& stage, std::size_t first, const RawView& chunk) {
    stage.download(queue, chunk, static_cast<std::byte*>(destination) + first);
  };
  if (!staged(queue.context(), destination, source, carry)) {
    driver_download(queue, source, destination, nullptr);
  }
}

}  // namespace clrt::detail
