#include "clrt/arrow/arrow_join.hpp"

#include <algorithm>
#include <span>

#include "arrow/export.hpp"
#include "arrow/join_keys.hpp"
#include "clrt/runtime/error.hpp"
#include "join/kinds.hpp"
#include "runtime/base/arithmetic.hpp"

namespace clrt {
namespace detail {
namespace {

/// The same join with its sides exchanged.
JoinKind mirrored_kind(JoinKind kind) {
  if (kind == JoinKind::left) return JoinKind::right;
  return kind == JoinKind::right ? JoinKind::left : kind;
}

/// A bit for each row that is not `no_row`. No branch could predict them.
HostBytes present_rows(std::span<const RowId> rows) {
  HostBytes bits{divide_up(rows.size(), 8)};
  for (std::size_t first = 0; first < rows.size(); first += 8) {
    unsigned byte = 0;
    for (std::size_t i = std::min(first + 8, rows.size()); i-- != first;) {
      byte = 2 * byte + static_cast<unsigned>(rows[i] != no_row);
    }
    bits.data<std::uint8_t>()[first / 8] = static_cast<std::uint8_t>(byte);
  }
  return bits;
}

/// A null keeps `no_row` as its value.
ArrowExport exported_rows(const char* name, HostBytes rows, bool may_be_missing) {
  ArrowExport result{"I", name, rows.size() / sizeof(RowId)};
  rows.extend(0);  // an empty array gets a buffer too
  const RowId* ids = rows.data<RowId>();
  if (may_be_missing) result.nulls = std::count(ids, ids + result.size, no_row);
  result.buffers.push_back(result.nulls != 0 ? present_rows({ids, result.size}) : HostBytes{});
  result.buffers.push_back(std::move(rows));
  return result;
}

/// A result that is collected on the host.
struct CollectedPairs {
  HostBytes probe_rows;
  HostBytes build_rows;

  void append(Queue& queue, const Matches& matches) {
    probe_rows.append(queue, raw_of(matches.probe_rows));
    build_rows.append(queue, raw_of(matches.build_rows));
  }

  ArrowExport finish(JoinKind kind) {
    ArrowExport pairs{"+s", "", probe_rows.size() / sizeof(RowId)};
    pairs.buffers.emplace_back();
    pairs.children.push_back(
        exported_rows("probe_row", std::move(probe_rows), keeps_unmatched_build_rows(kind)));
    if (has_build_rows(kind)) {
      pairs.children.push_back(
          exported_rows("build_row", std::move(build_rows), keeps_unmatched_probe_rows(kind)));
    }
    return pairs;
  }
};

}  // namespace
}  // namespace detail

HostJoinResult join(Queue& queue, const std::vector<ArrowColumn>& probe,
                    const std::vector<ArrowColumn>& build, ArrowSchema* schema, ArrowArray* array,
                    const HostJoinOptions& options) {
  using namespace detail;
  check_destination("join", schema, array);
  auto [streamed, table] = keys_of_join(probe, build, {options.nulls_equal});
  HostJoinOptions chosen = options;
  const bool exchanged =
      table.size() > streamed.size() && has_build_rows(options.kind) && !options.ordered;
  if (exchanged) {
    std::swap(streamed, table);
    chosen.kind = mirrored_kind(options.kind);
  }

  CollectedPairs pairs;
  const HostJoinResult result = join(
      queue, streamed, table, [&](const Matches& chunk) { pairs.append(queue, chunk); }, chosen);
  if (exchanged) std::swap(pairs.probe_rows, pairs.build_rows);
  hand_over(pairs.finish(options.kind), schema, array);
  return result;
}

void export_matches(Queue& queue, const Matches& matches, JoinKind kind, ArrowSchema* schema,
                    ArrowArray* array) {
  using namespace detail;
  check_destination("export_matches", schema, array);
  if (has_build_rows(kind) && matches.build_rows.size() != matches.size()) {
    throw InvalidArgument("export_matches", "this kind of join has a build row in every pair");
  }
  CollectedPairs pairs;
  pairs.append(queue, matches);
  hand_over(pairs.finish(kind), schema, array);
}

}  // namespace clrt
