#include "clrt/join/lookup_table.hpp"

#include <limits>
#include <optional>

#include "clrt/runtime/error.hpp"
#include "join/key_index.hpp"
#include "join/row_groups.hpp"
#include "primitives/sequence.hpp"
#include "runtime/text.hpp"
#include "runtime/value_type.hpp"

namespace clrt {

using detail::concat;
using detail::KeyIndex;

/// The index maps a key to its row, or, if any key repeats, to its group of rows.
struct LookupTable::State {
  void check_probe(const Keys& keys) const;

  detail::ValueType type;
  std::size_t rows;
  std::optional<KeyIndex> index;  // none for an empty table
  std::optional<KeyGroups> groups;
};

namespace {

/// The largest row id marks an empty slot, and one more offset than rows must fit too.
constexpr std::size_t max_rows = std::numeric_limits<RowId>::max() - 1;

void check_rows(std::string_view operation, const Keys& keys) {
  if (keys.raw().size > max_rows) {
    throw InvalidArgument(operation, concat("the column has ", keys.raw().size,
                                            " rows, and a row id holds ", max_rows));
  }
}

}  // namespace

void LookupTable::State::check_probe(const Keys& keys) const {
  constexpr std::string_view operation = "probe a lookup table";
  check_rows(operation, keys);
  if (keys.type().kind != type.kind || keys.type().size != type.size) {
    throw InvalidArgument(operation, concat("the table's keys are ", to_string(type),
                                            " and the probe's are ", to_string(keys.type())));
  }
}

LookupTable::LookupTable(Queue& queue, const Keys& keys) {
  check_rows("build a lookup table", keys);
  State state{keys.type(), keys.raw().size};
  if (state.rows != 0) {
    const bool is_signed = state.type.kind == detail::ValueType::signed_integer;
    const detail::KeyRange range = find_range(queue, keys.raw(), is_signed);
    state.index = KeyIndex::build(queue, keys.raw(), range);
    if (!state.index) {
      const auto [distinct, groups] = group_keys(queue, keys.raw(), range);
      state.index = KeyIndex::build(queue, distinct, range).value();
      state.groups = groups;
    }
  }
  state_ = std::make_shared<State>(std::move(state));
}

const LookupTable::State& LookupTable::state() const {
  if (!state_) throw InvalidArgument("use a lookup table", "it has been moved from");
  return *state_;
}

std::size_t LookupTable::size() const { return state().rows; }

std::size_t LookupTable::distinct_keys() const {
  const State& table = state();
  return table.groups ? table.groups->offsets.size() - 1 : table.rows;
}

Matches LookupTable::probe(Queue& queue, const Keys& keys, const ProbeOptions& options) const {
  const State& table = state();
  table.check_probe(keys);
  if (!table.index || keys.raw().size == 0) return {};
  Matches hits = table.index->probe(queue, keys.raw(), options.ordered);
  if (!table.groups) return hits;
  return detail::expand(queue, *table.groups, std::move(hits));
}

std::uint64_t LookupTable::count(Queue& queue, const Keys& keys) const {
  const State& table = state();
  table.check_probe(keys);
  if (!table.index || keys.raw().size == 0) return 0;
  if (!table.groups) return table.index->count(queue, keys.raw());
  return detail::count_expanded(queue, *table.groups, table.index->probe(queue, keys.raw(), false));
}

KeyGroups LookupTable::groups(Queue& queue) const {
  const State& table = state();
  if (table.groups) return *table.groups;
  const auto numbers = detail::sequence(queue, table.rows + 1);
  return {numbers, numbers.slice(0, table.rows)};
}

}  // namespace clrt
