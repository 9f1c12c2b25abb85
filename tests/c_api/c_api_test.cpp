#include <algorithm>
#include <cstddef>
#include <thread>

#include "c_api/fixture.hpp"

namespace clrt::test {
namespace {

using Pairs = std::vector<std::pair<RowId, RowId>>;

/// By nested loops, in the order of an ordered join.
Pairs nested_join(const std::vector<std::int64_t>& build, const std::vector<std::int64_t>& probe,
                  clrt_join_kind kind) {
  Pairs pairs;
  const bool one_sided = kind == CLRT_JOIN_SEMI || kind == CLRT_JOIN_ANTI;
  for (RowId p = 0; p < probe.size(); ++p) {
    for (RowId b = 0; b < build.size() && !one_sided; ++b) {
      if (probe[p] == build[b]) pairs.emplace_back(p, b);
    }
    const bool keeps_unmatched =
        kind == CLRT_JOIN_LEFT || kind == CLRT_JOIN_FULL || kind == CLRT_JOIN_ANTI;
    if (std::ranges::count(build, probe[p]) != 0 ? kind == CLRT_JOIN_SEMI : keeps_unmatched) {
      pairs.emplace_back(p, CLRT_NO_ROW);
    }
  }
  for (RowId b = 0; b < build.size() && (kind == CLRT_JOIN_RIGHT || kind == CLRT_JOIN_FULL); ++b) {
    if (std::ranges::count(probe, build[b]) == 0) pairs.emplace_back(CLRT_NO_ROW, b);
  }
  return pairs;
}

TEST_F(CApiTest, DuplicatesAndShiftsInElements) {
  clrt_buffer* whole = put(CLRT_INT32, counting(6));
  clrt_buffer* tail = nullptr;
  clrt_buffer* copy = nullptr;
  ok(clrt_buffer_slice(whole, 1, 5, &tail));
  ok(clrt_duplicate(queue, tail, &copy));
  buffers.insert(buffers.end(), {tail, copy});
  const int gap = 9;
  ok(clrt_shift(queue, copy, -2, &gap));
  ok(clrt_shift(queue, tail, 2, nullptr));
  ok(clrt_queue_finish(queue));
  EXPECT_EQ(get(copy), (std::vector{3, 4, 5, 9, 9}));
  EXPECT_EQ(get(whole), (std::vector{0, 0, 0, 1, 2, 3}));
  EXPECT_TRUE(get(put(CLRT_INT32, std::vector<int>{})).empty());
}

TEST_F(CApiTest, CopiesBetweenBuffersOfOneType) {
  clrt_buffer* destination = put(CLRT_INT32, counting(3));
  ok(clrt_copy(queue, put(CLRT_INT32, counting(3, 7)), destination));
  EXPECT_EQ(get(destination), counting(3, 7));
  EXPECT_THAT(refusal(clrt_copy(queue, put(CLRT_FLOAT32, counting<float>(3)), destination)),
              mentions("float32", "int32"));
  EXPECT_EQ(clrt_buffer_type(buffers.back()), CLRT_FLOAT32);
  EXPECT_EQ(clrt_buffer_type(nullptr), 0);
}

TEST_F(CApiTest, EachKindOfJoinEqualsNestedLoops) {
  std::mt19937_64 random{20261225};
  std::vector<std::int64_t> build(200);
  std::vector<std::int64_t> probe(300);
  for (auto* side : {&build, &probe}) {
    for (std::int64_t& key : *side) key = static_cast<std::int64_t>(random() % 250) - 100;
  }
  clrt_lookup_table* table = nullptr;
  ok(clrt_lookup_table_create(queue, put(CLRT_INT64, build), &table));
  const Owner<clrt_lookup_table> owner{table, clrt_lookup_table_release};
  const clrt_buffer* keys = put(CLRT_INT64, probe);
  clrt_buffer* left = nullptr;
  clrt_buffer* right = nullptr;
  const auto probe_as = [&](clrt_join_kind kind) {
    const clrt_probe_options options{.struct_size = sizeof options, .kind = kind, .ordered = 1};
    return clrt_lookup_table_probe(queue, table, keys, &left, &right, &options);
  };
  for (clrt_join_kind kind = CLRT_JOIN_INNER; kind <= CLRT_JOIN_ANTI; ++kind) {
    ASSERT_EQ(probe_as(kind), CLRT_OK) << clrt_error_message();
    buffers.insert(buffers.end(), {left, right});
    const auto build_rows = get<RowId>(right);
    Pairs pairs;
    for (const RowId row : get<RowId>(left)) {
      pairs.emplace_back(row, build_rows.empty() ? CLRT_NO_ROW : build_rows.at(pairs.size()));
    }
    EXPECT_EQ(pairs, nested_join(build, probe, kind)) << "kind " << kind;
  }
  EXPECT_THAT(refusal(probe_as(6)), mentions("6 is no clrt_join_kind"));
  EXPECT_THAT(refusal(clrt_lookup_table_probe(queue, table, put(CLRT_UINT64, probe), &left, &right,
                                              nullptr)),
              mentions("uint64"));
}

TEST_F(CApiTest, SharesTheHostAppsObjects) {
  cl_mem memory = nullptr;
  std::size_t offset = 1;
  ok(clrt_buffer_native(put(CLRT_INT32, counting(64)), &memory, &offset));
  EXPECT_EQ(offset, 0U);

  clrt_context* guest = nullptr;
  clrt_queue* guest_queue = nullptr;
  clrt_buffer* writable = nullptr;
  clrt_buffer* read_only = nullptr;
  ok(clrt_context_adopt(clrt_context_native(context), nullptr, &guest, nullptr));
  ok(clrt_queue_adopt(guest, clrt_queue_native(queue), &guest_queue));
  ok(clrt_buffer_adopt(guest, memory, CLRT_INT32, 0, &writable));
  ok(clrt_buffer_adopt(guest, memory, CLRT_INT32, 1, &read_only));
  buffers.insert(buffers.end(), {writable, read_only});
  EXPECT_STREQ(clrt_context_device_name(guest), clrt_context_device_name(context));
  ok(clrt_shift(guest_queue, writable, -1, nullptr));
  EXPECT_THAT(refusal(clrt_shift(guest_queue, read_only, 1, nullptr)), mentions("read-only"));
  EXPECT_THAT(refusal(clrt_shift(queue, writable, 1, nullptr)), mentions("another context"));
  clrt_context_release(guest);
  clrt_queue_release(guest_queue);
  EXPECT_EQ(get(buffers.front()).front(), 1);
}

TEST_F(CApiTest, AFailureHasAStatusAndAMessageAndSetsNoOutput) {
  clrt_context* missing = nullptr;
  clrt_buffer* buffer = nullptr;
  const auto open = [&](const std::string& device) {
    const clrt_context_options options{.struct_size = sizeof options, .device = device.c_str()};
    return clrt_context_create(&missing, &options);
  };
  EXPECT_THAT(refusal(open("abacus"), CLRT_DEVICE_NOT_FOUND), mentions("abacus"));
  EXPECT_THAT(refusal(clrt_buffer_create(queue, CLRT_INT64, SIZE_MAX, &buffer), CLRT_OUT_OF_MEMORY),
              mentions("8 bytes"));
  EXPECT_THAT(refusal(clrt_kernel_create(context, "nonsense", "f", &kernel), CLRT_BUILD_ERROR),
              mentions("nonsense"));
  EXPECT_THAT(refusal(clrt_buffer_create(queue, 11, 1, &buffer)), mentions("11 is no clrt_type"));
  EXPECT_THAT(refusal(clrt_buffer_create(nullptr, CLRT_INT8, 1, &buffer)), mentions("'queue'"));
  EXPECT_THAT(refusal(clrt_buffer_create(queue, CLRT_INT8, 1, nullptr)), mentions("'buffer'"));
  EXPECT_THAT(refusal(clrt_upload(queue, nullptr, 3, put(CLRT_INT32, counting(3)))),
              mentions("host array is null"));
  EXPECT_THAT(refusal(clrt_buffer_slice(buffers.back(), 2, 2, &buffer)), mentions("3 elements"));
  EXPECT_EQ(refusal(open(std::string(9000, 'x')), CLRT_DEVICE_NOT_FOUND).size(), 4095U);
  EXPECT_TRUE(missing == nullptr && buffer == nullptr && kernel == nullptr);
}

TEST_F(CApiTest, OptionsMayBeThoseOfALaterVersion) {
  struct {
    clrt_context_options options;
    std::size_t added;
  } later{{.memory_budget = 1 << 20, .staging_threads = CLRT_NO_THREADS}, 0};
  const auto allocate_with = [&](std::size_t struct_size) {
    later.options.struct_size = struct_size;
    clrt_context* own = nullptr;
    clrt_queue* own_queue = nullptr;
    clrt_status status = clrt_context_create(&own, &later.options);
    if (status != CLRT_OK) return status;
    ok(clrt_queue_create(own, &own_queue));
    status = clrt_buffer_create(own_queue, CLRT_INT8, 2 << 20, &buffers.emplace_back());
    clrt_queue_release(own_queue);
    clrt_context_release(own);
    return status;
  };
  EXPECT_EQ(allocate_with(sizeof later.options), CLRT_OUT_OF_MEMORY);
  EXPECT_THAT(refusal(allocate_with(sizeof(void*))), mentions("struct_size is 8"));
  EXPECT_EQ(allocate_with(sizeof later), CLRT_OUT_OF_MEMORY);
  later.added = 1;
  EXPECT_THAT(refusal(allocate_with(sizeof later), CLRT_UNSUPPORTED), mentions("too old"));
  EXPECT_THAT(refusal(allocate_with(0)), mentions("struct_size is 0"));
}

// A field that a later version put into padding at the end would find garbage there.
static_assert(sizeof(clrt_context_options) ==
              offsetof(clrt_context_options, trace_file) + sizeof(void*));
static_assert(sizeof(clrt_probe_options) == offsetof(clrt_probe_options, ordered) + sizeof(int));
static_assert(sizeof(clrt_join_options) == offsetof(clrt_join_options, residual) + sizeof(void*));
static_assert(sizeof(clrt_solve_options) ==
              offsetof(clrt_solve_options, history_size) + sizeof(std::size_t));
static_assert(sizeof(clrt_loop_options) == offsetof(clrt_loop_options, progress) + sizeof(void*));

TEST_F(CApiTest, AKernelGetsLocalMemory) {
  ok(clrt_kernel_create(context, R"(
    kernel void reverse(global int* x, local int* staged) {
      staged[3 - get_local_id(0)] = x[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      x[get_global_id(0)] = staged[get_local_id(0)];
    })",
                        "reverse", &kernel));
  const std::array<clrt_argument, 2> arguments{
      {{.buffer = put(CLRT_INT32, counting(8))}, {.local_size = 4, .type = CLRT_INT32}}};
  ok(clrt_launch(queue, kernel, 8, 4, arguments.data(), arguments.size()));
  EXPECT_EQ(get(buffers.back()), (std::vector{3, 2, 1, 0, 7, 6, 5, 4}));
}

TEST_F(CApiTest, AValueWithoutATypeIsRefused) {
  ok(clrt_kernel_create(context, "kernel void put(global int* x, int n) { *x = n; }", "put",
                        &kernel));
  const int n = 1000;
  const std::array<clrt_argument, 2> arguments{
      {{.buffer = put(CLRT_INT32, counting(1))}, {.value = &n}}};
  EXPECT_THAT(refusal(clrt_launch(queue, kernel, 1, 0, arguments.data(), arguments.size())),
              mentions("0 is no clrt_type"));
}

TEST_F(CApiTest, EachThreadHasItsOwnMessage) {
  refusal(clrt_queue_finish(nullptr));
  std::thread{[] {
    EXPECT_STREQ(clrt_error_message(), "");
    EXPECT_THAT(refusal(clrt_queue_create(nullptr, nullptr)), mentions("is null"));
    EXPECT_THAT(refusal(clrt_shift(nullptr, nullptr, 0, nullptr)), mentions("'buffer'"));
  }}.join();
  EXPECT_THAT(clrt_error_message(), mentions("clrt_", ": 'queue' is null"));
}

}  // namespace
}  // namespace clrt::test
