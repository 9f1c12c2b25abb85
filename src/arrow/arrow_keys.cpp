#include "clrt/arrow/arrow_keys.hpp"

#include "arrow/column_state.hpp"
#include "arrow/join_keys.hpp"
#include "arrow/residues.hpp"
#include "clrt/runtime/error.hpp"
#include "join/host/rows.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"

namespace clrt {
namespace detail {

struct ArrowKeyTypesState {
  /// Their names and types, without any rows.
  std::vector<ArrowChunks> columns;
  /// Which of them are compared as words. One side of the join has only short strings there.
  std::vector<bool> as_words;
  /// A value that does not fit becomes null. Where it could then equal a true null, both sides gain
  /// a column that tells the two apart.
  bool marks_misfits = false;
};

struct ArrowKeysState {
  std::vector<ArrowColumn> sources;
  std::vector<FlatColumn> columns;
};

namespace {

const ArrowChunks& chunks_of(const ArrowColumn& column) { return state_of(column).chunks; }

void check_key_type(const ArrowChunks& column) {
  if (column.type.family != ArrowFamily::other) return;
  throw InvalidArgument(
      "ArrowKeys", concat(column.describe(), " cannot be a key; cast it to numbers or strings"));
}

void check_comparable(const std::vector<ArrowColumn>& columns, const ArrowKeyTypesState& types) {
  if (columns.size() != types.columns.size()) {
    throw InvalidArgument("ArrowKeys", concat("one side's key has ", columns.size(),
                                              " columns, and the other's ", types.columns.size()));
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const ArrowChunks& column = chunks_of(columns[i]);
    check_key_type(column);
    if (comparable(column.type, types.columns[i].type)) continue;
    throw InvalidArgument("ArrowKeys", concat("cannot compare ", column.describe(), " with ",
                                              types.columns[i].describe(), "; cast one of them"));
  }
}

/// `other` is the other side, if it is known.
std::shared_ptr<ArrowKeyTypesState> key_types(const std::vector<ArrowColumn>& columns,
                                              const std::vector<ArrowColumn>* other,
                                              const TableOptions& options) {
  if (columns.empty()) throw InvalidArgument("ArrowKeys", "a key needs at least one column");
  auto types = std::make_shared<ArrowKeyTypesState>();
  for (const ArrowColumn& column : columns) {
    check_key_type(chunks_of(column));
    types->columns.push_back({chunks_of(column).name, chunks_of(column).type});
  }
  types->as_words.resize(columns.size());
  if (other != nullptr) check_comparable(*other, *types);

  for (std::size_t i = 0; i < columns.size() && options.nulls_equal; ++i) {
    const ArrowChunks& column = chunks_of(columns[i]);
    const bool all_fit =
        column.type.holds_bytes() || column.type.family == ArrowFamily::boolean ||
        (other != nullptr && chunks_of((*other)[i]).type.format == column.type.format);
    if (!all_fit && column.may_have_nulls()) types->marks_misfits = true;
  }
  return types;
}

std::size_t rows_in(const std::vector<ArrowColumn>& columns) {
  return columns.empty() ? 0 : columns.front().size();
}

void check_rows(const std::vector<ArrowColumn>& columns) {
  for (const ArrowColumn& column : columns) {
    if (column.size() == rows_in(columns)) continue;
    throw InvalidArgument("ArrowKeys", concat("the key's columns have ", rows_in(columns), " and ",
                                              column.size(), " rows"));
  }
}

/// The longer side keeps its types.
std::shared_ptr<ArrowKeyTypesState> join_types(const std::vector<ArrowColumn>& probe,
                                               const std::vector<ArrowColumn>& build,
                                               const TableOptions& options) {
  return rows_in(probe) > rows_in(build) ? key_types(probe, &build, options)
                                         : key_types(build, &probe, options);
}

}  // namespace

std::pair<HostKeys, HostKeys> keys_of_join(const std::vector<ArrowColumn>& probe,
                                           const std::vector<ArrowColumn>& build,
                                           const TableOptions& options) {
  auto state = join_types(probe, build, options);
  const auto& shorter = rows_in(probe) < rows_in(build) ? probe : build;
  for (std::size_t i = 0; i < shorter.size(); ++i) {
    state->as_words[i] = has_only_short_strings(chunks_of(shorter[i]));
  }
  const auto types = Internals::wrap<ArrowKeyTypes>(std::move(state));
  return {ArrowKeys{probe, types}.host(), ArrowKeys{build, types}.host()};
}

}  // namespace detail

ArrowKeyTypes ArrowKeyTypes::of_table(const std::vector<ArrowColumn>& build,
                                      const TableOptions& options) {
  return detail::Internals::wrap<ArrowKeyTypes>(detail::key_types(build, nullptr, options));
}

ArrowKeyTypes ArrowKeyTypes::of_join(const std::vector<ArrowColumn>& probe,
                                     const std::vector<ArrowColumn>& build,
                                     const TableOptions& options) {
  return detail::Internals::wrap<ArrowKeyTypes>(detail::join_types(probe, build, options));
}

ArrowKeys::ArrowKeys(const std::vector<ArrowColumn>& columns, const ArrowKeyTypes& types) {
  using namespace detail;
  const ArrowKeyTypesState& wanted = state_of(types);
  check_comparable(columns, wanted);
  check_rows(columns);
  const std::size_t rows = rows_in(columns);

  auto state = std::make_shared<ArrowKeysState>();
  state->sources = columns;
  HostBytes misfits = wanted.marks_misfits ? HostBytes::zeros(rows) : HostBytes{};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const ArrowChunks& column = chunks_of(columns[i]);
    state->columns.push_back(
        wanted.as_words[i] ? strings_as_words(column)
                           : flatten(column, wanted.columns[i].type, misfits.data<std::uint8_t>()));
  }
  if (wanted.marks_misfits) {
    state->columns.push_back({{ColumnType::uint8, rows, misfits.data()}, std::move(misfits)});
  }
  state_ = std::move(state);
}

HostKeys ArrowKeys::host() const {
  std::vector<HostColumn> columns;
  for (const detail::FlatColumn& column : detail::state_of(*this).columns) {
    columns.push_back(detail::Internals::attach(column.host, state_));
  }
  return HostKeys(std::move(columns));
}

std::vector<std::uint64_t> hash_keys(const std::vector<ArrowColumn>& columns) {
  using namespace detail;
  ArrowKeyTypes::of_table(columns);  // refuses what cannot be a key
  check_rows(columns);

  // Bytes are the same in any layout. All else is hashed by its residue.
  std::vector<std::vector<std::uint64_t>> codes;
  std::vector<HostColumn> canonical;
  for (const ArrowColumn& column : columns) {
    const ArrowType& type = chunks_of(column).type;
    HostColumn host = column.host();
    if (!type.holds_bytes()) host = {codes.emplace_back(residues(host, type)), host.validity()};
    canonical.push_back(host);
  }
  const HostKeys keys(std::move(canonical));
  const HostRows rows{keys};
  std::vector<std::uint64_t> hashes(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) hashes[row] = rows.hash(row, /*seed=*/0);
  return hashes;
}

}  // namespace clrt
