// The kinds of join, and the ways to take their results.
#include <thread>

#include "join/reference.hpp"

namespace clrt::test {
namespace {

class JoinKinds : public ShapeTest {
 protected:
  std::vector<int> draw(std::size_t size, std::size_t values) {
    std::vector<int> keys(size);
    for (int& key : keys) key = static_cast<int>(random() % values) * 7919;
    return keys;
  }

  std::vector<int> unique_keys(std::size_t size) {
    std::vector<int> keys = counting(size);
    for (int& key : keys) key *= 2 * 7919;
    return keys;
  }

  /// The pairs that `probe_into` leaves in `room`. Expects it to make no transfer and no wait.
  Pairs probe_into(const LookupTable& table, const Keys& keys, std::size_t room,
                   const ProbeOptions& options, std::size_t expected_size) {
    constexpr RowId untouched = 12345;
    const auto rows = upload(queue, std::vector(2 * room + 3, untouched));
    const auto count = upload(queue, std::vector<std::uint64_t>{9, 9});
    const auto overflow = upload(queue, std::vector<std::uint32_t>{9, 9});
    {
      const DeviceOnlyScope scope{context};
      table.probe_into(
          queue, keys,
          {rows.slice(1, room), rows.slice(room + 2, room), count.slice(1), overflow.slice(1)},
          options);
    }
    EXPECT_EQ(download(queue, count), (std::vector<std::uint64_t>{9, expected_size}));
    EXPECT_EQ(download(queue, overflow), (std::vector<std::uint32_t>{9, expected_size > room}));
    const std::vector<RowId> host = download(queue, rows);
    const std::size_t written = std::min(room, expected_size);
    EXPECT_THAT((std::array{host[0], host[1 + written], host[room + 2 + written]}),
                testing::Each(untouched));
    Pairs pairs;
    for (std::size_t i = 0; i < written; ++i) {
      pairs.emplace_back(host[1 + i], options.kind < JoinKind::semi ? host[room + 2 + i] : no_row);
    }
    return pairs;
  }
};
CLRT_TEST_EACH_SHAPE(JoinKinds);

TEST_P(JoinKinds, AnOrderedLeftJoinKeepsUnmatchedRowsInPlace) {
  const LookupTable table{queue, upload(queue, std::vector{2, 5})};
  const Matches matches =
      table.probe(queue, upload(queue, std::vector{5, 9, 2}), {JoinKind::left, true});
  EXPECT_EQ(download_pairs(queue, matches), (Pairs{{0, 1}, {1, no_row}, {2, 0}}));
}

TEST_P(JoinKinds, EitherSideMayBeEmptyOrUnmatched) {
  const std::vector<std::vector<int>> sides{{}, {1, 2}, {1, 1}, {3}};
  for (const auto& build : sides) {
    for (const auto& probe : sides) {
      expect_join(queue, build, probe, all_kinds);
      expect_lookups(queue, {queue, upload(queue, build)}, upload(queue, probe), {build, probe});
    }
  }
}

TEST_P(JoinKinds, ChunksEndInsideAHotKey) {
  const LookupTable table{queue, upload(queue, std::vector(1000, 1))};
  MatchCursor cursor = table.probe_in_chunks(queue, upload(queue, std::vector{1}));
  EXPECT_EQ(cursor.size(), 1000U);
  EXPECT_THROW(cursor.next(queue, 0), InvalidArgument);
  std::vector<RowId> rows;
  int chunks = 0;
  for (; !cursor.done(); ++chunks) {
    const auto chunk = download(queue, cursor.next(queue, 64).build_rows);
    rows.insert(rows.end(), chunk.begin(), chunk.end());
  }
  EXPECT_EQ(chunks, 16);
  EXPECT_EQ(rows, counting<RowId>(1000));
  EXPECT_EQ(cursor.next(queue, 64).size(), 0U);
}

TEST_P(JoinKinds, ChunksOfAnySizeMakeUpTheJoin) {
  const std::vector<int> probe = draw(3000, 4000);
  for (const auto& build : {draw(5000, 2000), unique_keys(2500)}) {
    const LookupTable table{queue, upload(queue, build)};
    for (const JoinKind kind : all_kinds) {
      MatchCursor cursor = table.probe_in_chunks(queue, upload(queue, probe), {kind, true});
      Pairs pairs;
      while (!cursor.done()) {
        const Pairs chunk = download_pairs(queue, cursor.next(queue, 1 + random() % 2500));
        pairs.insert(pairs.end(), chunk.begin(), chunk.end());
      }
      EXPECT_EQ(pairs, ReferenceJoin(build, probe).pairs(kind));
    }
  }
}

TEST_P(JoinKinds, AChunkMayLiePastFourBillionPairs) {
  const auto zeros = upload(queue, std::vector(65'567, 0));
  const LookupTable table{queue, zeros};
  EXPECT_EQ(table.probe_in_chunks(queue, zeros).size(), 4'299'031'489U);
  const auto rows = upload(queue, std::vector<RowId>(4));
  const Buffer<std::uint64_t> count{queue, 1};
  const Buffer<std::uint32_t> overflow{queue, 1};
  table.probe_into(queue, zeros, {rows.slice(0, 2), rows.slice(2), count, overflow},
                   {.ordered = true});
  EXPECT_EQ(download(queue, count).front(), 4'299'031'489U);
  EXPECT_EQ(download(queue, rows), (std::vector<RowId>{0, 0, 0, 1}));
}

TEST_P(JoinKinds, AProbeIntoTheCallersMemoryNeverWaitsOrOverruns) {
  for (const auto& build : {draw(5000, 2000), unique_keys(2500), std::vector<int>{}}) {
    const LookupTable table{queue, upload(queue, build)};
    for (const auto& probe : {draw(3000, 4000), std::vector{-1}, std::vector<int>{}}) {
      const auto keys = upload(queue, probe);
      for (const JoinKind kind :
           {JoinKind::inner, JoinKind::left, JoinKind::semi, JoinKind::anti}) {
        Pairs expected = ReferenceJoin{build, probe}.pairs(kind);
        const std::size_t size = expected.size();
        Pairs unordered = probe_into(table, keys, size + 3000, {kind}, size);
        std::sort(unordered.begin(), unordered.end());
        EXPECT_EQ(unordered, expected);
        EXPECT_TRUE(probe_into(table, keys, 0, {kind}, size).empty());
        expected.resize(size / 2);
        EXPECT_EQ(probe_into(table, keys, size / 2, {kind, true}, size), expected);
      }
    }
  }
}

TEST_P(JoinKinds, AMatchStateSpansBatchesAndThreads) {
  const std::vector<int> probe = draw(4000, 6000);
  for (const auto& build : {draw(5000, 4000), unique_keys(2500)}) {
    const LookupTable table{queue, upload(queue, build)};
    MatchState state{queue, table};
    EXPECT_EQ(download(queue, state.unmatched_rows(queue)), counting<RowId>(build.size()));

    const Keys keys = upload(queue, probe);
    std::array<Pairs, 4> batches;
    {
      std::array<std::jthread, 4> threads;
      for (std::size_t i = 0; i < threads.size(); ++i) {
        threads[i] = std::jthread{[&, i] {
          Queue own{context};
          batches[i] = download_pairs(
              own, table.probe(own, keys.slice(1000 * i, 1000), {JoinKind::full, true, &state}));
        }};
      }
    }
    Pairs pairs;
    for (RowId i = 0; i < batches.size(); ++i) {
      for (const auto& [row, match] : batches[i]) pairs.emplace_back(1000 * i + row, match);
    }
    for (const RowId row : download(queue, state.unmatched_rows(queue))) {
      pairs.emplace_back(no_row, row);
    }
    EXPECT_EQ(pairs, ReferenceJoin(build, probe).pairs(JoinKind::full));
  }
}

TEST_P(JoinKinds, AnOverflowLosesNoMark) {
  const LookupTable table{queue, upload(queue, std::vector{1, 2, 2, 3})};
  MatchState state{queue, table};
  EXPECT_EQ(
      probe_into(table, upload(queue, std::vector{1, 2}), 1, {JoinKind::right, true, &state}, 3),
      (Pairs{{0, 0}}));
  EXPECT_EQ(download(queue, state.unmatched_rows(queue)), std::vector{3U});
}

TEST_P(JoinKinds, WrongRequestsNameTheirFault) {
  const auto keys = upload(queue, std::vector<RowId>{1, 2});
  const LookupTable table{queue, keys};
  const Buffer<RowId> rows{queue, 5};
  const Buffer<std::uint64_t> count{queue, 1};
  const Buffer<std::uint32_t> flag{queue, 1};
  const auto error = [&](const MatchViews& result, const ProbeOptions& options = {}) {
    return error_of<InvalidArgument>([&] { table.probe_into(queue, keys, result, options); });
  };
  const MatchViews good{rows.slice(0, 2), rows.slice(2, 2), count, flag};
  MatchState foreign{queue, LookupTable{queue, keys}};
  EXPECT_THAT(error(good, {JoinKind::full}), mentions("needs a MatchState"));
  EXPECT_THAT(error(good, {.state = &foreign}), mentions("another table"));
  EXPECT_THAT(error(good, {static_cast<JoinKind>(6)}), mentions("no kind"));
  EXPECT_THAT(error({rows.slice(0, 2), rows.slice(2), count, flag}),
              mentions("2 probe", "3 build"));
  EXPECT_THAT(error({rows.slice(0, 2), rows.slice(1, 2), count, flag}), mentions("overlaps"));
  EXPECT_THAT(error({keys, rows.slice(1, 2), count, flag}), mentions("overlaps"));
  EXPECT_THAT(error({good.probe_rows, good.build_rows, {}, flag}), mentions("count has 0"));
}

}  // namespace
}  // namespace clrt::test
