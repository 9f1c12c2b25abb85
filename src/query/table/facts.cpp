#include "query/table/facts.hpp"

#include <algorithm>

#include "clrt/primitives/fill.hpp"
#include "clrt/runtime/transfer.hpp"
#include "codegen/kernel_cache.hpp"
#include "primitives/chunks.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

/// The lowest and the highest of what query/facts.cl writes. The first is the higher for no values.
std::pair<std::uint64_t, std::uint64_t> inspect(Queue& queue, const Column& column,
                                                std::uint64_t lowest,
                                                const View<std::uint32_t>& bitmap) {
  std::pair<std::uint64_t, std::uint64_t> found{~std::uint64_t{0}, 0};
  if (column.size() == 0) return found;
  const Chunks chunks{queue, column.size()};
  const Buffer<std::uint64_t> extremes{queue, 2 * chunks.count};
  library_kernel(queue, {"query/facts.cl"}, "inspect_column")(
      queue, chunks.count, View<const std::uint8_t>{as_units(raw_of(column), 1)}, column.size(),
      element_size(column.type()), is_signed_integer(column.type()) ? 1 : 0, column.validity().bits,
      column.validity().offset, chunks.length, lowest, bitmap, extremes);
  const std::vector<std::uint64_t> read = clrt::download(queue, extremes);
  for (std::size_t i = 0; i < read.size(); i += 2) {
    found = {std::min(found.first, read[i]), std::max(found.second, read[i + 1])};
  }
  return found;
}

std::uint64_t writes_to(const RawView& view) {
  return view.allocation ? view.allocation->writes.load(std::memory_order_relaxed) : 0;
}

}  // namespace

void Facts::forget_if_written() {
  const std::uint64_t writes =
      writes_to(raw_of(column_)) + writes_to(raw_of(column_.validity().bits));
  if (std::exchange(writes_, writes) == writes) return;
  range_.reset();
  unique_.reset();
}

bool Facts::knows_range() {
  const std::scoped_lock lock{mutex_};
  forget_if_written();
  return range_.has_value();
}

bool Facts::knows_if_unique() {
  const std::scoped_lock lock{mutex_};
  forget_if_written();
  return unique_.has_value();
}

KeyRange Facts::range(Queue& queue) {
  const std::scoped_lock lock{mutex_};
  forget_if_written();
  if (!range_) {
    const auto [low, high] = inspect(queue, column_, 0, {});
    const std::uint64_t sign = is_signed_integer(column_.type()) ? std::uint64_t{1} << 63U : 0;
    range_ = low <= high ? KeyRange{low ^ sign, high - low} : KeyRange{};
  }
  return *range_;
}

bool Facts::is_unique(Queue& queue) {
  const KeyRange values = range(queue);
  const std::scoped_lock lock{mutex_};
  if (!unique_) {
    const Buffer<std::uint32_t> bitmap{queue, values.span / 32 + 1};
    clrt::fill(queue, bitmap, 0);
    unique_ = inspect(queue, column_, values.lowest, bitmap).second == 0;
  }
  return *unique_;
}

}  // namespace clrt::detail
