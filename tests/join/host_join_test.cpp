#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <span>

#include "join/host/sieve.hpp"
#include "join/probe/entries.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

using RowPairs = std::vector<std::pair<RowId, RowId>>;
/// Each row's key as a number, which the columns under test then spell in their own types.
using KeyIds = std::vector<int>;

constexpr int null_id = -1;
constexpr int hot_id = 7;
constexpr std::size_t small_budget = std::size_t{256} * 1024;
constexpr std::array every_join_kind{JoinKind::inner, JoinKind::left, JoinKind::right,
                                     JoinKind::full,  JoinKind::semi, JoinKind::anti};

RowPairs join_ids(const KeyIds& probe, const KeyIds& build, JoinKind kind, bool nulls_equal) {
  std::map<int, std::vector<RowId>> rows_of;
  for (RowId row = 0; row < build.size(); ++row) {
    if (nulls_equal || build[row] != null_id) rows_of[build[row]].push_back(row);
  }
  RowPairs pairs;
  std::vector<bool> matched(build.size());
  for (RowId row = 0; row < probe.size(); ++row) {
    const std::vector<RowId>& matches = rows_of[probe[row]];
    if (kind == JoinKind::semi || kind == JoinKind::anti) {
      if (matches.empty() == (kind == JoinKind::anti)) pairs.emplace_back(row, no_row);
      continue;
    }
    for (const RowId match : matches) {
      pairs.emplace_back(row, match);
      matched[match] = true;
    }
    if (matches.empty() && (kind == JoinKind::left || kind == JoinKind::full)) {
      pairs.emplace_back(row, no_row);
    }
  }
  for (RowId row = 0; row < build.size(); ++row) {
    if (!matched[row] && (kind == JoinKind::right || kind == JoinKind::full)) {
      pairs.emplace_back(no_row, row);
    }
  }
  return pairs;
}

/// The same keys as one column of integers, and as three columns of other types.
class SpelledIds {
 public:
  explicit SpelledIds(const KeyIds& ids) : bits_((bit_offset + ids.size()) / 8 + 1) {
    for (std::size_t row = 0; row < ids.size(); ++row) {
      // What lies under a null varies, and so do the spellings of zero and of NaN.
      const int id = ids[row] == null_id ? static_cast<int>(row) : ids[row];
      const std::size_t bit = bit_offset + row;
      if (ids[row] != null_id) bits_[bit / 8] |= static_cast<std::uint8_t>(1U << bit % 8);
      const float real = std::array{0.0F, std::nanf(""), 2.5F}.at(static_cast<std::size_t>(id % 3));
      numbers_.push_back(std::int64_t{id} << 40);
      reals_.push_back(id % 3 != 2 && row % 2 == 0 ? -real : real);
      small_.push_back(static_cast<std::int8_t>(id / 3 % 5));
      text_ += id < 15 ? "" : "customer " + std::to_string(id / 15);
      offsets_.push_back(static_cast<std::int32_t>(text_.size()));
    }
  }

  HostKeys integers() const { return HostColumn{numbers_, validity()}; }
  HostKeys mixed() const {
    return {HostColumn{reals_, validity()}, HostColumn{offsets_, text_, validity()},
            HostColumn{small_, validity()}};
  }

 private:
  static constexpr std::size_t bit_offset = 11;
  HostValidity validity() const { return {bits_.data(), bit_offset}; }

  std::vector<std::uint8_t> bits_;
  std::vector<std::int64_t> numbers_;
  std::vector<float> reals_;
  std::vector<std::int8_t> small_;
  std::string text_ = "unused";
  std::vector<std::int32_t> offsets_{6};
};

/// The tests share a context with a small budget, and so its compiled kernels.
class HostJoin : public testing::Test {
 protected:
  static const Context& small_context() {
    static const Context context{{.memory_budget = small_budget, .staging_threads = 1}};
    return context;
  }

  /// Ids from 100 up to 100 + `range`, but for the given numbers of hot and of null ones.
  KeyIds draw(std::size_t size, unsigned range, std::size_t hot, std::size_t nulls) {
    KeyIds ids(hot, hot_id);
    ids.resize(hot + nulls, null_id);
    while (ids.size() < size) ids.push_back(100 + static_cast<int>(random() % range));
    std::shuffle(ids.begin(), ids.end(), random);
    return ids;
  }

  RowPairs collect(const HostKeys& probe, const HostKeys& build, const HostJoinOptions& options) {
    const bool one_column = options.kind == JoinKind::semi || options.kind == JoinKind::anti;
    RowPairs pairs;
    const auto consume = [&](const Matches& chunk) {
      EXPECT_NE(chunk.size(), 0U);
      EXPECT_LE(chunk.size(), options.chunk_size.value_or(max_rows));
      ASSERT_EQ(chunk.build_rows.size(), one_column ? 0 : chunk.size());
      const auto left = download(queue, chunk.probe_rows);
      const auto right = download(queue, chunk.build_rows);
      for (std::size_t i = 0; i < left.size(); ++i) {
        pairs.emplace_back(left[i], one_column ? no_row : right[i]);
      }
    };
    const HostJoinResult result = join(queue, probe, build, consume, options);
    EXPECT_EQ(result.size, pairs.size());
    EXPECT_FALSE(result.cancelled);
    if (!options.ordered) std::ranges::sort(pairs);
    return pairs;
  }

  /// Checks each kind's pairs and count, with the other options drawn at random.
  void expect_every_kind(const KeyIds& probe, const KeyIds& build,
                         HostKeys (SpelledIds::*spelling)() const) {
    const SpelledIds probe_columns{probe};
    const SpelledIds build_columns{build};
    const HostKeys probe_keys = (probe_columns.*spelling)();
    const HostKeys build_keys = (build_columns.*spelling)();
    for (const JoinKind kind : every_join_kind) {
      HostJoinOptions options{kind, random() % 2 == 0, random() % 2 == 0};
      if (random() % 2 != 0) options.chunk_size = 777;
      SCOPED_TRACE(testing::Message() << "kind " << static_cast<int>(kind) << ", ordered "
                                      << options.ordered << ", nulls " << options.nulls_equal);
      const RowPairs expected = join_ids(probe, build, kind, options.nulls_equal);
      EXPECT_EQ(collect(probe_keys, build_keys, options), expected);
      EXPECT_EQ(join(queue, probe_keys, build_keys, nullptr, options).size, expected.size());
    }
  }

  Queue queue{small_context()};
  std::mt19937_64 random{20261225};
  /// Build sides that fit the budget, and that do not.
  const std::array<std::size_t, 2> build_sizes{500, small_budget / 4};
};

TEST_F(HostJoin, StreamsTheProbeSideOnTwoThreads) {
  expect_every_kind(draw(20'000, 30'000, 3, 5), draw(900, 40'000, 200, 20), &SpelledIds::integers);
  expect_every_kind(draw(5000, 2000, 0, 50), counting(900, 1500), &SpelledIds::integers);
  expect_every_kind(draw(5000, 500, 3, 5), draw(400, 600, 50, 20), &SpelledIds::mixed);
}

TEST_F(HostJoin, EitherSideMayBeEmpty) {
  const KeyIds many = draw(small_budget / 4, 1000, 0, 5);
  expect_every_kind({}, {}, &SpelledIds::mixed);
  expect_every_kind({1, null_id}, {}, &SpelledIds::integers);
  expect_every_kind({}, {1, null_id}, &SpelledIds::integers);
  expect_every_kind({}, many, &SpelledIds::integers);
}

// The hot key's rows alone are twice the budget, and so are the nulls.
TEST_F(HostJoin, JoinsInputsOfTenTimesTheBudget) {
  constexpr std::size_t rows = 10 * small_budget / sizeof(std::int64_t);
  const KeyIds build = draw(rows, rows, rows / 5, rows / 5);
  const KeyIds probe = draw(rows, rows, 2, 1);
  const SpelledIds build_columns{build};
  const SpelledIds probe_columns{probe};
  EXPECT_EQ(collect(probe_columns.integers(), build_columns.integers(), {JoinKind::full, true}),
            join_ids(probe, build, JoinKind::full, false));
  EXPECT_LE(queue.context().memory().peak_bytes, small_budget);
  EXPECT_EQ(queue.context().memory().used_bytes, 0U);
}

TEST_F(HostJoin, ARightJoinWorksAtEverySizeAroundTheOneThatFits) {
  for (std::size_t rows = small_budget / 64; rows < small_budget / 8; rows += rows / 8) {
    for (const int first_id : {0, null_id}) {
      KeyIds ids = counting(rows);
      ids.front() = first_id;
      const SpelledIds columns{ids};
      const KeyIds probe = first_id == 0 ? counting(10) : ids;
      EXPECT_EQ(collect(SpelledIds{probe}.integers(), columns.integers(), {JoinKind::right, true}),
                join_ids(probe, ids, JoinKind::right, false));
    }
  }
}

TEST_F(HostJoin, PartitionsServeEveryKindAndType) {
  expect_every_kind(draw(20'000, 9000, 2, 2), draw(30'000, 9000, 12'000, 12'000),
                    &SpelledIds::integers);
  expect_every_kind(draw(6000, 3000, 2, 2), draw(12'000, 3000, 4000, 4000), &SpelledIds::mixed);
}

TEST_F(HostJoin, AKeyThatIsHotOnBothSidesIsNotMultipliedOut) {
  const std::vector<std::int64_t> zeros(500'000);
  EXPECT_EQ(join(queue, zeros, zeros, nullptr, {JoinKind::full}).size, 250'000'000'000U);
  EXPECT_EQ(collect(zeros, zeros, {JoinKind::semi}).size(), zeros.size());
}

TEST_F(HostJoin, ABuildKeyMayBeLargerThanTheBudget) {
  const std::string bytes = "a" + std::string(2 * small_budget, 'b');
  const std::vector<std::int64_t> offsets{0, 1, std::ssize(bytes)};
  const HostColumn words{offsets, bytes};
  EXPECT_EQ(collect(words.slice(0, 1), words, {JoinKind::right}), (RowPairs{{0, 0}, {no_row, 1}}));
}

TEST_F(HostJoin, ProgressRisesToOne) {
  const auto probe = counting<std::int64_t>(30'000);
  for (const std::size_t size : build_sizes) {
    std::vector<double> shares;
    const auto build = counting<std::int64_t>(size);
    collect(probe, build, {.progress = [&](double share) { shares.push_back(share); }});
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_THAT(shares, testing::Contains(testing::DoubleNear(0.5, 0.2)));
    EXPECT_EQ(shares.back(), 1);
  }
}

TEST_F(HostJoin, CancellationEndsItBeforeTheNextChunk) {
  const auto probe = counting<std::int64_t>(30'000);
  for (const std::size_t size : build_sizes) {
    const auto build = counting<std::int64_t>(size);
    std::atomic<bool> cancel = false;
    HostJoinOptions options{.kind = JoinKind::left, .chunk_size = 100, .cancel = &cancel};
    const auto stop = [&](const auto&) { cancel = true; };
    const HostJoinResult after_a_chunk = join(queue, probe, build, stop, options);
    EXPECT_TRUE(after_a_chunk.cancelled);
    EXPECT_EQ(after_a_chunk.size, 100U);

    cancel = false;
    options.progress = stop;
    const HostJoinResult at_once = join(queue, probe, build, nullptr, options);
    EXPECT_TRUE(at_once.cancelled);
    EXPECT_EQ(at_once.size, 0U);
    EXPECT_EQ(queue.context().memory().used_bytes, 0U);
  }
}

TEST_F(HostJoin, TheConsumersExceptionComesOutUnchanged) {
  const auto probe = counting<std::int64_t>(30'000);
  const auto fail = [](const Matches&) { throw OutOfMemory("consume", "no room"); };
  for (const std::size_t size : build_sizes) {
    const auto build = counting<std::int64_t>(size);
    EXPECT_EQ(error_of<OutOfMemory>([&] { join(queue, probe, build, fail); }), "consume: no room");
  }
}

TEST_F(HostJoin, KeysOfOtherTypesAreRefusedAtAnySize) {
  for (const std::size_t size : build_sizes) {
    const auto build = counting<std::int64_t>(size);
    for (const auto& probe : {std::vector<float>{}, std::vector{1.0F}}) {
      EXPECT_THAT(error_of<InvalidArgument>([&] { join(queue, probe, build, nullptr); }),
                  mentions("int64", "float32"));
    }
  }
}

TEST_F(HostJoin, BadColumnsAreRefused) {
  const std::vector<int> three(3);
  const HostColumn huge{ColumnType::int8, max_rows + 1, three.data()};
  EXPECT_THAT(error_of<InvalidArgument>([&] { join(queue, huge, three, nullptr); }),
              mentions("4294967295 rows", "a row id holds 4294967294"));
  EXPECT_THAT(error_of<InvalidArgument>([&] {
                return HostKeys{three, huge.slice(0, 2)};
              }),
              mentions("3 rows", "another 2"));
  EXPECT_THAT(error_of<InvalidArgument>([] {
                return HostColumn{ColumnType::int8, 1, nullptr};
              }),
              mentions("no data"));
  EXPECT_THROW(HostColumn{three}.slice(2, 2), InvalidArgument);
}

TEST_F(HostJoin, ASliceOfStringsTakesOnlyItsOwnBytesToTheDevice) {
  const std::vector<std::int32_t> offsets{0, 3, 5, 4, 99};
  const HostColumn words{offsets, "abcdefg"};
  const Column middle = borrow(queue, words.slice(1, 2));
  EXPECT_EQ(download(queue, middle.offsets()), (std::vector{0, 2, 1}));
  EXPECT_EQ(download(queue, middle.bytes()), (std::vector{'d', 'e'}));
  EXPECT_EQ(download(queue, borrow(queue, words.slice(3, 1)).offsets()), (std::vector{0, 3}));
}

TEST_F(HostJoin, ADeviceThatSharesMemoryGetsNoCopy) {
  const auto probe = counting<std::int64_t>(30'000);
  const auto build = counting<std::int64_t>(500);
  const Counters before = queue.context().counters();
  EXPECT_EQ(join(queue, probe, build, nullptr).size, build.size());
  const std::size_t key_bytes = (probe.size() + build.size()) * sizeof(std::int64_t);
  EXPECT_EQ((queue.context().counters() - before).upload_bytes / key_bytes,
            queue.context().device().shares_host_memory ? 0U : 1U);
}

static_assert(std::is_constructible_v<HostKeys, std::span<const int>>);
static_assert(!std::is_constructible_v<HostKeys, std::vector<int>>);
static_assert(!std::is_constructible_v<HostColumn, std::vector<int>>);
static_assert(!std::is_constructible_v<HostColumn, std::vector<int>, std::string_view>);
static_assert(!std::is_constructible_v<HostColumn, const std::string&>);

TEST(HostJoinOptions, WrongOnesAreRefused) {
  Queue queue{Context{}};
  const std::vector values{1, 2};
  const HostKeys keys{std::vector<HostColumn>{values, values}};
  const auto refusal = [&](const HostJoinOptions& options) {
    return error_of<InvalidArgument>([&] { join(queue, keys, keys, nullptr, options); });
  };
  EXPECT_THAT(refusal({.chunk_size = 0}), mentions("chunk size is 0"));
  EXPECT_THAT(refusal({static_cast<JoinKind>(9)}), mentions("9 is no kind of join"));
}

// A host join takes threads, which Oclgrind cannot run, so these call its kernels directly.
using HostJoinKernel = ShapeTest;
CLRT_TEST_EACH_SHAPE(HostJoinKernel);

TEST_P(HostJoinKernel, RunsEveryKernel) {
  const auto rows = upload(queue, counting<RowId>(5001));
  detail::for_each_entry(queue, "add_to_rows", rows.size(), rows, 70U);
  EXPECT_EQ(download(queue, rows), counting<RowId>(5001, 70));
}

TEST_P(HostJoinKernel, EveryKernelOfASievePassesTheMatchesAndFewOthers) {
  const std::vector<std::int64_t> probe = counting<std::int64_t>(9001);
  std::vector<std::int64_t> build;
  for (std::int64_t key = 0; key <= 9000; key += 18) build.push_back(key);

  const detail::Sieve sieve{queue, upload(queue, build), false};
  const detail::Sifted sifted = sieve.sift(queue, upload(queue, probe));
  const std::vector<RowId> rows = download(queue, sifted.rows);
  EXPECT_TRUE(std::ranges::is_sorted(rows));
  EXPECT_TRUE(std::ranges::includes(rows, build, std::less<std::int64_t>{}));
  EXPECT_LT(rows.size(), build.size() + probe.size() / 20);
}

}  // namespace
}  // namespace clrt::test
