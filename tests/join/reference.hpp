#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "support/device_test.hpp"

namespace clrt::test {

using Pairs = std::vector<std::pair<RowId, RowId>>;

/// The inner join on the host, by probe row and then by build row.
template <class Key>
Pairs reference_join(const std::vector<Key>& build, const std::vector<Key>& probe) {
  std::map<Key, std::vector<RowId>> rows_of;
  for (RowId row = 0; row < build.size(); ++row) rows_of[build[row]].push_back(row);
  Pairs pairs;
  for (RowId row = 0; row < probe.size(); ++row) {
    for (const RowId build_row : rows_of[probe[row]]) pairs.emplace_back(row, build_row);
  }
  return pairs;
}

inline Pairs download_pairs(Queue& queue, const Matches& matches) {
  const auto probe_rows = download(queue, matches.probe_rows);
  const auto build_rows = download(queue, matches.build_rows);
  EXPECT_EQ(probe_rows.size(), build_rows.size());
  Pairs pairs;
  for (std::size_t i = 0; i < probe_rows.size(); ++i)
    pairs.emplace_back(probe_rows[i], build_rows.at(i));
  return pairs;
}

/// The keys as a view that starts inside its buffer.
template <class Key>
View<const Key> upload_sliced(Queue& queue, std::vector<Key> keys) {
  keys.insert(keys.begin(), Key{1});
  keys.push_back(Key{1});
  return upload(queue, keys).slice(1, keys.size() - 2);
}

/// Checks the count, the ordered pairs and the unordered pairs against the reference.
template <class Key>
void expect_join(Queue& queue, const std::vector<Key>& build, const std::vector<Key>& probe) {
  const Pairs expected = reference_join(build, probe);
  const LookupTable table{queue, upload_sliced(queue, build)};
  const View<const Key> keys = upload_sliced(queue, probe);
  EXPECT_EQ(table.count(queue, keys), expected.size());
  EXPECT_EQ(download_pairs(queue, table.probe(queue, keys, {.ordered = true})), expected);
  Pairs unordered = download_pairs(queue, table.probe(queue, keys));
  std::ranges::sort(unordered);
  EXPECT_EQ(unordered, expected);
}

}  // namespace clrt::test
