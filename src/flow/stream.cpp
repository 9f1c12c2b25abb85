#include "clrt/flow/stream.hpp"

#include <algorithm>
#include <exception>
#include <vector>

#include "clrt/runtime/error.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/memory/views.hpp"
#include "runtime/transfer/staging.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t default_chunk_bytes = 16 * mib;  // of the wider side
constexpr std::size_t default_chunks_in_flight = 3;    // uploading, computing and downloading

/// What one chunk in flight uses.
struct Slot {
  RawView in;
  RawView out;
  Stage upload;
  Stage download;
  Event processed;
};

/// One queue for each direction of the bus, beside the caller's for kernels. They wait for each
/// other through explicit events, since an automatic wait is for a whole queue.
class Pipeline {
 public:
  Pipeline(Queue& queue, HostSpan<const void*> input, HostSpan<void*> output, std::size_t chunk,
           std::size_t slots)
      : kernels_(queue), input_(input), output_(output), chunk_(chunk) {
    const auto stage_for = [&](const auto& host) {
      return Stage{queue.context(), host.data, host.size * host.element_size,
                   chunk * host.element_size};
    };
    slots_.reserve(slots);
    while (slots_.size() < slots) {
      slots_.push_back({allocate(queue, chunk, input.element_size),
                        allocate(queue, chunk, output.element_size), stage_for(input),
                        stage_for(output)});
    }
  }

  void pass(std::size_t first, const RawProcess& process) {
    Slot& slot = slots_[first / chunk_ % slots_.size()];
    const std::size_t size = std::min(chunk_, input_.size - first);
    const RawView in = slot.in.slice(0, size);
    const RawView out = slot.out.slice(0, size);
    const auto* source = static_cast<const std::byte*>(input_.data) + first * in.element_size;
    auto* destination = static_cast<std::byte*>(output_.data) + first * out.element_size;

    uploads_.wait_for(slot.processed);
    kernels_.wait_for(slot.upload.upload(uploads_, source, in));
    slot.download.finish();
    process(in, out, first);
    slot.processed = kernels_.record();
    downloads_.wait_for(slot.processed);
    slot.download.download(downloads_, out, destination);
  }

  void drain() {
    for (Slot& slot : slots_) slot.download.finish();
  }

 private:
  Queue& kernels_;
  Queue uploads_{kernels_.context()};
  Queue downloads_{kernels_.context()};
  HostSpan<const void*> input_;
  HostSpan<void*> output_;
  std::size_t chunk_;
  std::vector<Slot> slots_;
};

/// In place, each chunk is read before it is written. Any other overlap would spoil later chunks.
void check_overlap(HostSpan<const void*> input, HostSpan<void*> output) {
  const auto in = reinterpret_cast<std::uintptr_t>(input.data);
  const auto out = reinterpret_cast<std::uintptr_t>(output.data);
  const bool in_place = in == out && input.element_size == output.element_size;
  if (!in_place && in < out + output.size * output.element_size &&
      out < in + input.size * input.element_size) {
    throw InvalidArgument("stream", "the input and the output overlap, and are not the same array");
  }
}

}  // namespace

void stream(Queue& queue, HostSpan<const void*> input, HostSpan<void*> output,
            const RawProcess& process, const StreamOptions& options) {
  require_same_size("stream", input.size, output.size);
  check_overlap(input, output);
  if (options.chunk_size == 0U) throw InvalidArgument("stream", "chunk_size is 0");
  if (options.chunks_in_flight == 0U) throw InvalidArgument("stream", "chunks_in_flight is 0");
  if (input.size == 0) return;
  const std::size_t widest = std::max(input.element_size, output.element_size);
  const std::size_t chunk =
      std::min(input.size, options.chunk_size.value_or(divide_up(default_chunk_bytes, widest)));
  const std::size_t slots = std::min(options.chunks_in_flight.value_or(default_chunks_in_flight),
                                     divide_up(input.size, chunk));

  Pipeline pipeline{queue, input, output, chunk, slots};
  try {
    for (std::size_t first = 0; first < input.size; first += chunk) pipeline.pass(first, process);
  } catch (...) {
    pipeline.drain();
    throw;
  }
  pipeline.drain();
}

}  // namespace clrt::detail
