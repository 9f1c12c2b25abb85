#include "aggregate/groups.hpp"

#include "runtime/base/arithmetic.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::detail {
namespace {

/// The elements for each work-item, in the kernels that do not go by tile.
std::size_t item_share(const Profile& profile) { return profile.cpu_shaped() ? 1024 : 2; }

}  // namespace

LibraryKernel Groups::group_by_kernel(const Queue& queue, std::string_view name) {
  const std::size_t share = item_share(profile_of(queue.context()));
  return library_kernel(
      queue, {"aggregate/group_by.cl", {{"TILE", segment_tile}, {"SHARE", share}}}, name);
}

std::size_t Groups::groups_sharing(const Queue& queue, std::size_t elements) {
  const Profile& profile = profile_of(queue.context());
  return divide_up(elements, item_share(profile) * profile.group_size);
}

Buffer<std::uint32_t> Groups::count(Queue& queue, const Column& values) const {
  if (values.validity().bits.empty()) return sizes(queue);
  Buffer<std::uint32_t> counts{queue, size()};
  reduce(queue, {ColumnAggregate::count, values}, raw_of(counts));
  return counts;
}

Validity Groups::any_valid(Queue& queue, const Column& values) const {
  if (values.validity().bits.empty()) return {};
  Buffer<std::uint8_t> bits{queue, divide_up(size(), 8)};
  group_by_kernel(queue, "mark_counted")(queue, groups_sharing(queue, bits.size()),
                                         count(queue, values), size(), bits);
  return {bits};
}

}  // namespace clrt::detail
