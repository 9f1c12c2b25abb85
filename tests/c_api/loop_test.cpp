#include <cmath>

#include "c_api/fixture.hpp"

namespace clrt::test {
namespace {

class CLoopTest : public CApiTest {
 protected:
  void SetUp() override {
    CApiTest::SetUp();
    ok(clrt_kernel_create(context, R"(
      #include <clrt/flow/step.cl>
      kernel void count(CLRT_STEP, global int* n, int last) {
        CLRT_STEP_GUARD;
        if (get_global_id(0) == 0 && ++*n == last) clrt_stop();
      })",
                          "count", &kernel));
    counter = put(CLRT_INT32, std::vector{0});
  }

  clrt_status run(std::uint64_t max_steps, const clrt_loop_options* options = nullptr) {
    const auto body = [](const clrt_step* step, std::uint64_t index, void* user) -> clrt_status {
      const auto& test = *static_cast<CLoopTest*>(user);
      if (index == test.failing_step) return 1234;
      const std::array<clrt_argument, 3> arguments{
          {{.step = step}, {.buffer = test.counter}, {.value = &test.last, .type = CLRT_INT64}}};
      return clrt_launch(test.queue, test.kernel, 3, 4, arguments.data(), arguments.size());
    };
    return clrt_run_until(queue, max_steps, body, this, &result, options);
  }

  clrt_buffer* counter = nullptr;
  std::int64_t last = -1;
  std::uint64_t failing_step = UINT64_MAX;
  clrt_loop_result result{};
};

TEST_F(CLoopTest, EndsInEachWay) {
  std::uint64_t total = 0;
  const auto expect_end = [&](clrt_loop_end end) {
    EXPECT_EQ(result.end, end);
    EXPECT_EQ(get(counter).front(), total += result.steps);
  };
  last = 77;
  ok(run(1000));
  expect_end(CLRT_LOOP_STOPPED);
  ok(run(10));
  expect_end(CLRT_LOOP_STEP_LIMIT);
  EXPECT_EQ(total, 87U);
  const clrt_loop_options timed{
      .struct_size = sizeof timed, .wait = CLRT_WAIT_SLEEP, .timeout_seconds = 0.01};
  ok(run(UINT64_MAX, &timed));
  expect_end(CLRT_LOOP_TIMEOUT);
  const clrt_loop_options watched{
      .struct_size = sizeof watched,
      .timeout_seconds = INFINITY,
      .progress = [](std::uint64_t steps, void*) { return static_cast<int>(steps > 50); }};
  ok(run(UINT64_MAX, &watched));
  expect_end(CLRT_LOOP_CANCELLED);
}

TEST_F(CLoopTest, ABodysStatusComesOut) {
  failing_step = 5;
  EXPECT_THAT(refusal(run(100), 1234), mentions("returned 1234"));
  EXPECT_EQ(get(counter).front(), 5);
  last = INT64_MAX;
  EXPECT_THAT(refusal(run(100)), mentions("count", "'int last'", "cannot hold"));
  counter = put(CLRT_FLOAT32, std::vector{0.0F});
  EXPECT_THAT(refusal(run(100)), mentions("count", "float32"));
  counter = nullptr;
  EXPECT_THAT(refusal(run(100)), mentions("exactly one"));
  const clrt_loop_options negative{.struct_size = sizeof negative, .timeout_seconds = -1};
  EXPECT_THAT(refusal(run(100, &negative)), mentions("timeout"));
  const clrt_loop_options unknown{.struct_size = sizeof unknown, .wait = 2};
  EXPECT_THAT(refusal(run(100, &unknown)), mentions("2 is no clrt_wait"));
}

class CLogTest : public CApiTest {
 protected:
  using Record = std::array<std::int64_t, 3>;  // the step, and the two numbers that it wrote
  static constexpr std::int64_t last = 5000;   // past the first ring's worth

  void SetUp() override {
    CApiTest::SetUp();
    ok(clrt_kernel_create(context, R"(
      #include <clrt/flow/step.cl>
      kernel void square(CLRT_STEP, long last, global long* record, ulong record_offset) {
        CLRT_STEP_GUARD;
        record[record_offset] = -clrt_step;
        record[record_offset + 1] = clrt_step * clrt_step;
        if (clrt_step == last) clrt_stop();
      })",
                          "square", &kernel));
    ok(clrt_step_log_create(queue, CLRT_INT64, 2, read, this, &log));
  }
  ~CLogTest() override { clrt_step_log_release(log); }

  static clrt_status read(std::uint64_t step, const void* record, void* user) {
    auto& test = *static_cast<CLogTest*>(user);
    const auto* numbers = static_cast<const std::int64_t*>(record);
    test.records.push_back({static_cast<std::int64_t>(step), numbers[0], numbers[1]});
    return step == test.failing_step ? 77 : CLRT_OK;
  }

  static clrt_status enqueue(const clrt_step* step, std::uint64_t /*index*/, void* user) {
    const auto& test = *static_cast<CLogTest*>(user);
    clrt_buffer* record = nullptr;
    ok(clrt_step_log_record(test.log, step, &record));
    const std::array<clrt_argument, 3> arguments{
        {{.step = step}, {.value = &last, .type = CLRT_INT64}, {.buffer = record}}};
    return clrt_launch(test.queue, test.kernel, 1, 0, arguments.data(), arguments.size());
  }

  clrt_step_log* log = nullptr;
  std::vector<Record> records;
  std::uint64_t failing_step = UINT64_MAX;
  clrt_loop_result result{};
};

TEST_F(CLogTest, DeliversEachRecordUpToTheStopOrTheReadersFailure) {
  std::vector<Record> expected;
  for (std::int64_t step = 0; step <= last; ++step) expected.push_back({step, -step, step * step});
  ok(clrt_run_until(queue, UINT64_MAX, enqueue, this, &result, nullptr));
  EXPECT_EQ(std::exchange(records, {}), expected);

  failing_step = 9;
  EXPECT_THAT(refusal(clrt_run_until(queue, UINT64_MAX, enqueue, this, &result, nullptr), 77),
              mentions("reader returned 77"));
  EXPECT_EQ(records, std::vector(expected.begin(), expected.begin() + 10));

  clrt_buffer* record = nullptr;
  EXPECT_THAT(refusal(clrt_step_log_record(log, nullptr, &record)), mentions("'step'"));
  EXPECT_THAT(refusal(clrt_step_log_create(queue, CLRT_INT64, SIZE_MAX / 4, read, this, &log)),
              mentions("a record has 1 to"));
  EXPECT_THAT(refusal(clrt_step_log_create(queue, CLRT_INT64, 1, nullptr, this, &log)),
              mentions("'reader'"));
}

}  // namespace
}  // namespace clrt::test
