// Drivers that refuse a kernel, lack an extension, or cannot describe a device.
#include <functional>

#include "faults/shim.hpp"
#include "join/table/policy.hpp"
#include "runtime/context/context_state.hpp"
#include "support/device_test.hpp"
#include "support/workloads.hpp"

namespace clrt::test {
namespace {

const shim::Fault refused_build{.status = CL_BUILD_PROGRAM_FAILURE, .function = "clBuildProgram"};
const shim::Fault refused_launch{.status = CL_OUT_OF_RESOURCES,
                                 .function = "clEnqueueNDRangeKernel"};
const shim::Fault refused_group{.status = CL_INVALID_WORK_GROUP_SIZE,
                                .function = "clEnqueueNDRangeKernel"};

class FallbackTest : public testing::Test {
 protected:
  ~FallbackTest() override {
    shim::disarm();
    shim::wear({});
  }

  /// Refuses each build and each launch of `work` in turn, in a new context each time.
  static void survives_every_refusal(const std::function<void(Queue&)>& work) {
    for (shim::Fault fault : {refused_build, refused_launch, refused_group}) {
      for (; !HasFailure(); ++fault.call) {
        SCOPED_TRACE(fault.function + ", call " + std::to_string(fault.call));
        const Context context;
        choose_profiles(context, "cpu");
        Queue queue{context};
        shim::arm(fault);
        work(queue);
        shim::disarm();
        if (shim::victim().empty()) break;
        EXPECT_EQ(context.profile().name, "plain-cpu");
        EXPECT_THAT(context.profile().reason, mentions("cpu did not "));
      }
      EXPECT_GT(fault.call, 0U);
    }
  }

  /// Scattered, so that their table is hashed.
  template <class Key>
  static std::vector<Key> scattered(std::size_t size) {
    std::vector<Key> keys = counting<Key>(size);
    for (Key& key : keys) key *= static_cast<Key>(0x9e3779b97f4a7c15);
    return keys;
  }
};

TEST_F(FallbackTest, JoinsFall) {
  survives_every_refusal([](Queue& queue) {
    std::mt19937_64 random{20261225};
    EXPECT_TRUE(join_is_right(queue, random, 100));
    const LookupTable table{queue, upload(queue, std::vector{7U, 9U, 7U})};
    const auto keys = upload(queue, std::vector{7U, 8U});
    MatchState state{queue, table};
    MatchCursor cursor = table.probe_in_chunks(queue, keys, {JoinKind::inner, true, &state});
    EXPECT_EQ(download(queue, cursor.next(queue, 9).build_rows), (std::vector<RowId>{0, 2}));
    EXPECT_EQ(download(queue, state.unmatched_rows(queue)), std::vector<RowId>{1});
    EXPECT_EQ(download(queue, table.match_counts(queue, keys)), (std::vector{2U, 0U}));
    EXPECT_EQ(table.count(queue, keys, JoinKind::full), 4U);
  });
}

TEST_F(FallbackTest, ColumnsFall) {
  survives_every_refusal([](Queue& queue) {
    const auto values = upload(queue, std::vector{7U, 0U, 7U});
    const Buffer<RowId> rows = select(queue, "x", {{"x", values}});
    EXPECT_EQ(download(queue, gather(queue, values, rows)), (std::vector{7U, 7U}));
    const Column sums = GroupBy{queue, values}.sum(queue, values);
    EXPECT_THAT(download(queue, sums.values<std::uint64_t>()),
                testing::UnorderedElementsAre(14, 0));
  });
}

TEST_F(FallbackTest, QueriesFall) {
  survives_every_refusal([](Queue& queue) {
    const auto ids = upload(queue, std::vector{7U, 0U, 4U});
    const query::Query rows = query::from({{"id", ids}});
    const query::JoinKeys keys = query::on("id");
    const query::Query known = rows.filter(query::col("id") > 0).build(queue, keys);
    const query::Table total =
        rows.join(known, keys).aggregate({sum(query::col("id")).as("sum")}).run(queue);
    EXPECT_THAT(total["sum"].values<int>(), testing::ElementsAre(11));
  });
}

TEST_F(FallbackTest, WorkInPlaceIsNotDoneTwice) {
  survives_every_refusal([](Queue& queue) {
    const auto x = upload(queue, std::vector{1.F, 2.F, 3.F});
    const Scalar<float> square{queue};
    scale(queue, 2, x, {set(square, dot(x, x))});
    rotate(queue, x, 1);
    EXPECT_EQ(download(queue, x), (std::vector{6.F, 2.F, 4.F}));
    EXPECT_EQ(download(queue, square).front(), 56.F);
  });
}

TEST_F(FallbackTest, ASlicedTableOutlivesTheProfileThatBuiltIt) {
  const Context context;
  choose_profiles(context, "cpu");
  detail::table_policy(context).forced_slicing = detail::Slicing::local;
  Queue queue{context};
  const auto keys = upload(queue, scattered<std::uint32_t>(50'000));
  const LookupTable table{queue, keys};
  shim::arm(refused_launch);
  EXPECT_EQ(download(queue, table.first_match(queue, keys)), counting<RowId>(keys.size()));
  EXPECT_EQ(context.profile().name, "plain-cpu");
}

TEST_F(FallbackTest, ItFallsOneProfileAtATimeAndKeepsOnlyOneThatWorks) {
  const Context context;
  std::vector<detail::Profile> rungs(3, detail::profile_of(context));
  rungs[0].name = "first";
  rungs[1].name = "second";
  rungs[2].name = "third";
  detail::state_of(context).profiles.restart(rungs);
  Queue queue{context};
  const auto x = upload(queue, counting(3));
  EXPECT_THROW(select(queue, "x > undeclared", {{"x", x}}), BuildError);
  shim::Fault fault = refused_launch;
  fault.times = 3;
  shim::arm(fault);
  EXPECT_THAT(error_of<Error>([&] { rotate(queue, x, 1); }), mentions("CL_OUT_OF_RESOURCES"));
  EXPECT_EQ(context.profile().name, "first");

  fault.times = 2;
  shim::arm(fault);
  rotate(queue, x, 1);
  EXPECT_EQ(download(queue, x), (std::vector{2, 0, 1}));
  EXPECT_EQ(context.profile().name, "third");
  EXPECT_THAT(context.profile().reason, mentions("first did not launch", "second did not launch"));
}

TEST_F(FallbackTest, AUsersProgramFallsBackFromThePtxOfTheLibrarysFiles) {
  const Context context;
  choose_profiles(context, "cpu");
  detail::profile_of(context).ptx = 8;
  Queue queue{context};
  const Buffer<int> out{queue, 1};
  shim::arm(refused_build);
  Program{context, "#include <clrt/flow/step.cl>\nkernel void f(global int* x) { *x = CLRT_PTX; }"}
      .kernel("f")(queue, 1, out);
  EXPECT_EQ(download(queue, out).front(), 0);
}

TEST_F(FallbackTest, HashedTablesNeedNo64BitAtomics) {
  shim::wear({.without_int64_atomics = true});
  const Context context;
  EXPECT_FALSE(context.device().has_int64_atomics);
  Queue queue{context};
  const auto check = [&](auto keys) {
    const auto distinct = upload(queue, keys);
    EXPECT_EQ(download(queue, LookupTable{queue, distinct}.first_match(queue, distinct)),
              counting<RowId>(keys.size()));
    keys.back() = keys.front();
    EXPECT_EQ(LookupTable(queue, upload(queue, keys)).distinct_keys(), keys.size() - 1);
  };
  check(scattered<std::uint32_t>(2));
  check(scattered<std::uint32_t>(20'000));
  check(scattered<std::uint64_t>(20'000));
  expect_no_fall(context);
}

TEST_F(FallbackTest, AggregatesNeedNo64BitAtomics) {
  using namespace query;
  shim::wear({.without_int64_atomics = true});
  constexpr std::size_t groups = 40;
  std::mt19937_64 random{20261229};
  std::vector<std::int64_t> keys;
  std::vector<std::int64_t> values;
  std::vector<std::int64_t> sums(groups);
  std::vector<std::int64_t> highest(groups, INT64_MIN);
  for (std::size_t row = 0; row < 200'000; ++row) {
    const std::size_t group = random() % groups;
    keys.push_back(static_cast<std::int64_t>(group << 40U | group));
    values.push_back(static_cast<std::int64_t>(random()) >> 28U);  // sums of these fit a double
    sums[group] += values.back();
    highest[group] = std::max(highest[group], values.back());
  }
  const Expr x = col("x");
  const Query totals = from({{"key", keys}, {"x", values}})
                           .group_by({"key"}, {sum(x).as("sum"), max(x).as("max"),
                                               sum(x.cast(ColumnType::float64)).as("real"),
                                               max(x.cast(Type::decimal(30, 0))).as("wide")})
                           .sort({"key"});
  for (const char* shape : {"cpu", "portable"}) {
    const Context context;
    choose_profiles(context, shape);
    Queue queue{context};
    const Table result = totals.run(queue);
    EXPECT_EQ(result["sum"].values<std::int64_t>(), sums);
    EXPECT_EQ(result["real"].values<double>(), std::vector<double>(sums.begin(), sums.end()));
    EXPECT_EQ(result["max"].values<std::int64_t>(), highest);
    EXPECT_EQ(result["wide"].values<std::int64_t>(), highest);
    expect_no_fall(context);
  }
}

TEST_F(FallbackTest, ABrokenDeviceHidesNoOther) {
  shim::wear({.with_twins = true});
  const std::size_t all = devices().size();
  shim::Fault fault{.status = CL_INVALID_DEVICE, .function = "clGetDeviceInfo"};
  std::size_t hidden = 0;
  for (; fault.call < 20; ++fault.call) {
    shim::arm(fault);
    const std::size_t left = devices().size();
    EXPECT_GE(left, all - 1);
    hidden += all - left;
  }
  EXPECT_GT(hidden, 10U);
  fault.call = 0;
  fault.times = 1000;
  shim::arm(fault);
  EXPECT_THAT(error_of<Error>([] { devices(); }), mentions("list devices", "CL_INVALID_DEVICE"));
}

}  // namespace
}  // namespace clrt::test
