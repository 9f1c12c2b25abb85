// The host app's own OpenCL objects in libclrt, and libclrt's in the host app.
#include <thread>

#include "support/device_test.hpp"
#include "support/workloads.hpp"

namespace clrt::test {
namespace {

using namespace std::chrono_literals;

template <class Native>
cl_uint references(cl_int (*ask)(Native, cl_uint, std::size_t, void*, std::size_t*), Native object,
                   cl_uint name) {
  cl_uint count = 0;
  EXPECT_EQ(ask(object, name, sizeof count, &count, nullptr), CL_SUCCESS);
  return count;
}
cl_uint references(cl_context context) {
  return references(clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT);
}
cl_uint references(cl_command_queue queue) {
  return references(clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT);
}
cl_uint references(cl_mem memory) {
  return references(clGetMemObjectInfo, memory, CL_MEM_REFERENCE_COUNT);
}
cl_uint references(cl_event event) {
  return references(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT);
}

/// A driver's own threads hold objects for a moment after a command has ended.
template <class Native>
cl_uint settled_references(Native object, cl_uint expected) {
  for (int i = 0; i < 2000 && references(object) != expected; ++i) std::this_thread::sleep_for(1ms);
  return references(object);
}

/// An app written against the C API, with an out-of-order queue.
class AdoptionTest : public testing::Test {
 protected:
  ~AdoptionTest() override {
    for (cl_mem memory : app_buffers) EXPECT_EQ(clReleaseMemObject(memory), CL_SUCCESS);
    EXPECT_EQ(clReleaseCommandQueue(app_queue), CL_SUCCESS);
    EXPECT_EQ(clReleaseContext(app), CL_SUCCESS);
    EXPECT_EQ(failed_releases(), 0U);
  }

  template <class T>
  cl_mem app_buffer(std::vector<T> values, cl_mem_flags flags = CL_MEM_READ_WRITE) {
    return app_buffers.emplace_back(clCreateBuffer(
        app, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data(), nullptr));
  }

  std::vector<int> app_read(cl_mem memory, std::size_t size, cl_event after = nullptr) {
    std::vector<int> values(size);
    EXPECT_EQ(clEnqueueReadBuffer(app_queue, memory, CL_TRUE, 0, size * sizeof(int), values.data(),
                                  after != nullptr, after != nullptr ? &after : nullptr, nullptr),
              CL_SUCCESS);
    return values;
  }

  cl_device_id device = find_device().native;
  cl_context app = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue app_queue =
      clCreateCommandQueue(app, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
  std::vector<cl_mem> app_buffers;
  std::mt19937_64 random{20261225};
};

TEST_F(AdoptionTest, EachObjectIsRetainedOnceAndReleasedOnce) {
  // Beside one that is out of order we make another, which the driver may count too.
  clReleaseCommandQueue(std::exchange(app_queue, clCreateCommandQueue(app, device, 0, nullptr)));
  cl_mem memory = app_buffer(counting(10));
  cl_event event = clCreateUserEvent(app, nullptr);
  const auto counts = [&] {
    return std::vector{references(app), references(app_queue), references(memory),
                       references(event)};
  };
  const std::vector before = counts();
  {
    const Context context{app, nullptr};
    const Queue queue{context, app_queue};
    const View<int> view{context, memory};
    const View<const int> again{context, memory};
    const Event adopted{context, event};
    EXPECT_EQ(counts(), (std::vector{before[0] + 1, before[1] + 1, before[2] + 1, before[3] + 1}));
    EXPECT_TRUE(context.native() == app && queue.native() == app_queue && view.native() == memory &&
                adopted.native() == event);
    EXPECT_EQ(context.device().name, find_device().name);
  }
  EXPECT_EQ(counts(), before);
  clSetUserEventStatus(event, CL_COMPLETE);
  clReleaseEvent(event);
}

TEST_F(AdoptionTest, JoinsLoopsAndPipelinesKeepTheirOrderOnAnOutOfOrderQueue) {
  const Context context{app, device};
  Queue queue{context, app_queue};
  const auto build = draw_keys(random, 3000, 2000, 77'777);
  const auto probe = draw_keys(random, 5000, 2500, 77'777);
  const LookupTable table{queue, View<const std::uint32_t>{context, app_buffer(build)}};
  const View<const std::uint32_t> keys{context, app_buffer(probe, CL_MEM_READ_ONLY)};
  EXPECT_TRUE(are_the_matches(queue, table.probe(queue, keys), build, probe));
  EXPECT_EQ(context.counters().upload_bytes, 0U);
  EXPECT_TRUE(Walk{context}.is_right(queue, random, 300));
  EXPECT_TRUE(pipeline_is_right(queue, random, 1000));
}

TEST_F(AdoptionTest, EventsOrderTheAppsWorkAndOursInBothDirections) {
  const Context context{app, device};
  Queue queue{context};
  cl_mem memory = app_buffer(std::vector(100, 1));
  const View<int> view{context, memory};

  cl_event gate = clCreateUserEvent(app, nullptr);
  cl_event filled = nullptr;
  const int seven = 7;
  clEnqueueFillBuffer(app_queue, memory, &seven, sizeof seven, 0, 100 * sizeof seven, 1, &gate,
                      &filled);
  queue.wait_for(Event{context, filled});
  clReleaseEvent(filled);
  shift(queue, view, 99, 5);
  const Event shifted = queue.record();
  std::this_thread::sleep_for(50ms);
  EXPECT_FALSE(shifted.done());

  clSetUserEventStatus(gate, CL_COMPLETE);
  clReleaseEvent(gate);
  std::vector expected(100, 5);
  expected.back() = 7;
  EXPECT_EQ(app_read(memory, 100, shifted.native()), expected);
  EXPECT_EQ(Event{}.native(), nullptr);
}

TEST_F(AdoptionTest, ThePoolNeverRecyclesWhatTheAppHasSeen) {
  const Context context{app, device};
  Queue queue{context};
  {
    const auto ours = upload(queue, counting(64));
    clRetainMemObject(app_buffers.emplace_back(ours.slice(3).native()));
    const View<int> theirs{context, app_buffer(counting(64, 100))};
  }
  EXPECT_EQ(context.memory().used_bytes + context.memory().cached_bytes, 0U);
  const std::array later{upload(queue, std::vector(64, -1)), upload(queue, std::vector(64, -1))};
  EXPECT_EQ(app_read(app_buffers[0], 64), counting(64));
  EXPECT_EQ(app_read(app_buffers[1], 64), counting(64, 100));
  EXPECT_EQ(settled_references(app_buffers[0], 1), 1U);
}

TEST_F(AdoptionTest, TwoViewsOfOneBufferAreKnownToOverlap) {
  const Context context{app, device};
  Queue queue{context};
  const auto ours = upload(queue, counting(64));
  for (const View<int>& view : {View<int>{context, app_buffer(counting(64))}, View<int>{ours}}) {
    const View<int> again{context, view.native()};
    copy(queue, view.slice(0, 63), again.slice(1, 63));
    EXPECT_EQ(download(queue, view.slice(1)), counting(63));
  }
}

TEST_F(AdoptionTest, WhatCannotBeUsedIsRefusedAndNotRetained) {
  const Context context{app, device};
  const Context other;
  cl_mem memory = app_buffer(counting(4), CL_MEM_READ_ONLY);
  cl_mem write_only = app_buffer(counting(4), CL_MEM_WRITE_ONLY);
  const Event event = Queue{other}.record();
  const auto refusal = [](const auto& call) { return error_of<InvalidArgument>(call); };
  EXPECT_THAT(refusal([&] { View<const int>(other, memory); }), mentions("another context"));
  EXPECT_THAT(refusal([&] { Event(context, event.native()); }), mentions("another context"));
  EXPECT_THAT(refusal([&] { View<int>(context, memory); }), mentions("CL_MEM_READ_ONLY"));
  EXPECT_THAT(refusal([&] { View<int>(context, write_only); }), mentions("CL_MEM_WRITE_ONLY"));
  EXPECT_THAT(refusal([&] { View<int>(context, nullptr); }), mentions("buffer", "null"));
  EXPECT_THAT(refusal([&] { Event(context, nullptr); }), mentions("event", "null"));
  EXPECT_THAT(refusal([&] { Context(nullptr, device); }), mentions("context", "null"));
  EXPECT_THAT(refusal([&] { Context(app, device, {.device = "gpu"}); }), mentions("options"));
  EXPECT_EQ(references(memory), 1U);
}

TEST_F(AdoptionTest, WorkBehindAFailedEventIsAnErrorAndTheQueueStillWorks) {
  const Context context{app, device};
  Queue queue{context};
  cl_event failed = clCreateUserEvent(app, nullptr);
  const Event event{context, failed};
  clSetUserEventStatus(failed, -36);  // which would mean a lost device, if the driver had said it
  clReleaseEvent(failed);
  EXPECT_THAT(error_of<Error>([&] { queue.wait_for(event); }), mentions("event failed", "-36"));
  EXPECT_THAT(error_of<Error>([&] { event.wait(); }), mentions("event failed"));
  EXPECT_THAT(error_of<Error>([&] { event.wait(Wait::sleep); }), mentions("event failed"));
  EXPECT_EQ(download(queue, upload(queue, counting(10))), counting(10));
}

}  // namespace
}  // namespace clrt::test
