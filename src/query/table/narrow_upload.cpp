#include "query/table/narrow_upload.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "clrt/runtime/error.hpp"
#include "clrt/runtime/transfer.hpp"
#include "codegen/kernel_cache.hpp"
#include "primitives/chunks.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/context/fallback.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/memory/views.hpp"
#include "runtime/transfer/staging.hpp"

namespace clrt::detail {
namespace {

/// Returns whether all the integers fit.
template <class Narrow, std::size_t Lanes>
bool narrow_rows(const std::int64_t* wide, std::size_t rows, Narrow* narrow) {
  constexpr std::size_t ahead = 512;  // a page, since the hardware does not fetch across one
  std::int64_t lost = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    __builtin_prefetch(wide + row * Lanes + ahead);
    const std::int64_t low = wide[row * Lanes];
    narrow[row] = static_cast<Narrow>(low);
    lost |= low ^ static_cast<Narrow>(low);
    if (Lanes == 2) lost |= wide[row * Lanes + 1] ^ (low >> 63U);
  }
  return lost == 0;
}

template <class Narrow, std::size_t Lanes>
bool narrow_together(CopyWorkers& workers, const std::int64_t* wide, std::size_t rows,
                     void* memory) {
  std::atomic<bool> fits = true;
  workers.share(rows, Lanes * sizeof *wide, [&](std::size_t first, std::size_t count) {
    if (fits && !narrow_rows<Narrow, Lanes>(wide + first * Lanes, count,
                                            static_cast<Narrow*>(memory) + first))
      fits = false;
  });
  return fits;
}

/// Returns the bytes of an integer in `memory`, or 0 if no narrower type holds them all.
std::size_t narrow_into(CopyWorkers& workers, const std::int64_t* wide, std::size_t rows,
                        std::size_t lanes, void* memory) {
  if (lanes == 1) return narrow_together<std::int32_t, 1>(workers, wide, rows, memory) ? 4 : 0;
  if (narrow_together<std::int32_t, 2>(workers, wide, rows, memory)) return 4;
  return narrow_together<std::int64_t, 2>(workers, wide, rows, memory) ? 8 : 0;
}

}  // namespace

std::optional<RawView> upload_narrowed(Queue& queue, const HostColumn& column, std::size_t lanes) {
  if (column.type() != ColumnType::int64) return {};
  const Context& context = queue.context();
  const auto* const wide = static_cast<const std::int64_t*>(column.data());
  const std::size_t stage_bytes = profile_of(context).staging_bytes;
  std::array stages{Stage{context, wide, column.size() * sizeof *wide, stage_bytes},
                    Stage{context, wide, column.size() * sizeof *wide, stage_bytes}};
  if (!std::ranges::all_of(stages, &Stage::is_pinned)) return {};

  RawView elements = allocate(queue, column.size(), sizeof *wide);
  const std::size_t rows = column.size() / lanes;
  const std::size_t step = stage_bytes / sizeof *wide;
  Buffer<std::int32_t> landed;
  try {
    landed = {queue, stage_bytes / sizeof(std::int32_t)};
  } catch (const OutOfMemory&) {
    return {};
  }
  for (std::size_t first = 0; first < rows; first += step) {
    const std::size_t count = std::min(step, rows - first);
    Stage& stage = stages[first / step % stages.size()];
    const std::size_t bytes =
        narrow_into(state_of(context).workers, wide + first * lanes, count, lanes, stage.memory());
    if (bytes == 0) {
      const RawView rest = elements.slice(first * lanes);
      upload(queue, wide + first * lanes, rest.size, rest);
      break;
    }
    stage.upload_memory(queue, raw_of(landed.slice(0, count * bytes / sizeof(std::int32_t))));
    with_fallback(queue, [&] {
      const Chunks chunks{queue, count};
      library_kernel(queue, {"query/widen.cl"}, "widen")(
          queue, chunks.count, landed, bytes, count, chunks.length, lanes,
          elements.slice(first * lanes, count * lanes));
    });
  }
  for (Stage& stage : stages) stage.finish();
  return elements;
}

}  // namespace clrt::detail
