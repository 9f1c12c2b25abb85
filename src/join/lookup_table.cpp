#include "clrt/join/lookup_table.hpp"

#include <limits>
#include <optional>

#include "clrt/runtime/error.hpp"
#include "join/key_index.hpp"
#include "join/row_groups.hpp"
#include "primitives/sequence.hpp"
#include "runtime/internals.hpp"
#include "runtime/text.hpp"

namespace clrt {

using detail::concat;
using detail::KeyIndex;

/// The index maps a key to its row, or, if any key repeats, to its group of rows.
class detail::TableState {
 public:
  void check_probe(const Keys& keys) const;

  ColumnType type;
  std::size_t rows;
  std::optional<KeyIndex> index;  // none for an empty table
  std::optional<KeyGroups> groups;
};

using State = detail::TableState;

void State::check_probe(const Keys& keys) const {
  constexpr std::string_view operation = "probe a lookup table";
  if (keys.columns().front().type() != type) {
    throw InvalidArgument(operation,
                          concat("the table's keys are ", to_string(type), " and the probe's are ",
                                 to_string(keys.columns().front().type())));
  }
}

LookupTable::LookupTable(Queue& queue, const Keys& keys, const TableOptions& /*options*/) {
  State state{keys.columns().front().type(), keys.columns().front().raw().size};
  if (state.rows != 0) {
    const bool is_signed = state.type <= ColumnType::int64;
    const detail::KeyRange range = find_range(queue, keys.columns().front().raw(), is_signed);
    state.index = KeyIndex::build(queue, keys.columns().front().raw(), range);
    if (!state.index) {
      const auto [distinct, groups] = group_keys(queue, keys.columns().front().raw(), range);
      state.index = KeyIndex::build(queue, distinct, range).value();
      state.groups = groups;
    }
  }
  state_ = std::make_shared<State>(std::move(state));
}

std::size_t LookupTable::size() const { return detail::state_of(*this).rows; }

std::size_t LookupTable::distinct_keys() const {
  const State& table = detail::state_of(*this);
  return table.groups ? table.groups->offsets.size() - 1 : table.rows;
}

Matches LookupTable::probe(Queue& queue, const Keys& keys, const ProbeOptions& options) const {
  const State& table = detail::state_of(*this);
  table.check_probe(keys);
  if (!table.index || keys.columns().front().raw().size == 0) return {};
  Matches hits = table.index->probe(queue, keys.columns().front().raw(), options.ordered);
  if (!table.groups) return hits;
  return detail::expand(queue, *table.groups, std::move(hits));
}

std::uint64_t LookupTable::count(Queue& queue, const Keys& keys, JoinKind /*kind*/) const {
  const State& table = detail::state_of(*this);
  table.check_probe(keys);
  if (!table.index || keys.columns().front().raw().size == 0) return 0;
  if (!table.groups) return table.index->count(queue, keys.columns().front().raw());
  return detail::count_expanded(queue, *table.groups,
                                table.index->probe(queue, keys.columns().front().raw(), false));
}

KeyGroups LookupTable::groups(Queue& queue) const {
  const State& table = detail::state_of(*this);
  if (table.groups) return *table.groups;
  const auto numbers = detail::sequence(queue, table.rows + 1);
  return {numbers, numbers.slice(0, table.rows)};
}

}  // namespace clrt
