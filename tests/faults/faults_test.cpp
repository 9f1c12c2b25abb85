// Fails each OpenCL call in turn, from the search for a device to the last destructor.
#include <functional>
#include <optional>
#include <thread>

#include "faults/shim.hpp"
#include "runtime/context/profile.hpp"
#include "support/device_test.hpp"
#include "support/sanitized.hpp"
#include "support/workloads.hpp"

namespace clrt::test {
namespace {

using shim::Fault;

constexpr cl_int nvidia_fault = -9999;

struct Workload {
  const char* name;
  bool (*is_right)(Queue&, std::mt19937_64&);
};

std::ostream& operator<<(std::ostream& out, const Workload& workload) {
  return out << workload.name;
}

bool a_join(Queue& queue, std::mt19937_64& random) { return join_is_right(queue, random, 100); }

bool a_loop(Queue& queue, std::mt19937_64& random) {
  return Walk{queue.context()}.is_right(queue, random, 10);
}

/// As on a discrete GPU, where chunks pass through pinned memory.
bool a_pipeline(Queue& queue, std::mt19937_64& random) {
  detail::profile_of(queue.context()).shares_host_memory = false;
  detail::profile_of(queue.context()).staging_bytes = 100;
  return pipeline_is_right(queue, random, 100);
}

bool a_grid(Queue& queue, std::mt19937_64& random) {
  return Ring{queue.context()}.is_right(queue, random, 10);
}

bool a_sort(Queue& queue, std::mt19937_64& random) { return sort_is_right(queue, random, 100); }

/// As on a discrete GPU, to which the tables are uploaded.
bool a_query(Queue& queue, std::mt19937_64& random) {
  detail::profile_of(queue.context()).shares_host_memory = false;
  return query_is_right(queue, random, 100);
}

/// As a guest of the first context, through each way of sharing memory.
bool a_visit(Queue& host, std::mt19937_64& random) {
  const auto values = draw_keys(random, 64, 1000);
  const auto buffer = duplicate(host, borrow(host, values));
  const Context guest{host.context().native(), nullptr};
  Queue queue{guest, host.native()};
  Queue other{guest};
  queue.wait_for(Event{guest, host.record().native()});
  const auto copied = duplicate(queue, View<const std::uint32_t>{guest, buffer.native()});
  return std::ranges::equal(Mapping<std::uint32_t>{other, copied}, values);
}

class FaultTest : public testing::TestWithParam<Workload> {
 protected:
  /// Makes what it lacks, and runs the workload. Any exception but an Error fails the test.
  std::exception_ptr attempt() {
    std::exception_ptr error;
    try {
      if (!context) context.emplace(ContextOptions{.staging_threads = 1});
      if (!queue) queue.emplace(*context);
      std::mt19937_64 random{20261225};
      EXPECT_TRUE(GetParam().is_right(*queue, random)) << "a wrong answer";
    } catch (const Error&) {
      error = std::current_exception();
    }
    EXPECT_EQ(shim::transfers_in_flight(), 0U) << "host memory was freed under a transfer";
    return error;
  }

  /// Runs the workload once for each call that it makes, and returns their number.
  std::size_t sweep(Fault fault, const std::function<void(const std::exception_ptr&)>& judge) {
    for (; !HasFailure(); ++fault.call) {
      SCOPED_TRACE("call " + std::to_string(fault.call));
      const std::uint64_t surplus = failed_releases() - shim::refused_releases();
      shim::arm(fault);
      const std::exception_ptr error = attempt();
      EXPECT_TRUE(!error || !shim::victim().empty()) << "an error without a fault";
      judge(error);
      queue.reset();
      context.reset();
      shim::disarm();
      EXPECT_EQ(shim::references(), 0U) << "a leak after " << shim::victim();
      EXPECT_EQ(shim::dangling_uses(), 0U) << "after " << shim::victim();
      // Once the device is lost, an unmapping fails without reaching the driver.
      EXPECT_LE(failed_releases() - shim::refused_releases() - surplus,
                fault.times == Fault::for_ever ? 1U : 0U)
          << "after " << shim::victim();
      if (shim::victim().empty()) break;
      // Most calls read a kernel's signature, all alike. A slow build tries only some of those.
      if (sanitized && shim::victim() == "clGetKernelArgInfo") fault.call += 16;
    }
    RecordProperty("calls", static_cast<int>(fault.call));
    return fault.call;
  }

  std::optional<Context> context;
  std::optional<Queue> queue;
};

TEST_P(FaultTest, AnyCallMayFailAndARetryWorks) {
  const std::uint64_t refused = shim::refused_releases();
  std::size_t errors = 0;
  sweep({CL_OUT_OF_RESOURCES}, [&](const std::exception_ptr& error) {
    if (!error) return;
    ++errors;
    EXPECT_THAT(shim::victim(), testing::Not(testing::StartsWith("clRelease")));
    EXPECT_FALSE(attempt()) << "the retry failed, after " << shim::victim();
  });
  EXPECT_GT(errors, 50U);
  EXPECT_GT(shim::refused_releases(), refused);
}

TEST_P(FaultTest, TheDeviceMayBeLostAtAnyCall) {
  sweep({nvidia_fault, 0, Fault::for_ever}, [&](const std::exception_ptr& error) {
    if (error && context) {
      EXPECT_THROW(std::rethrow_exception(error), DeviceLost) << "at " << shim::victim();
    }
    if (queue && !shim::victim().empty()) {
      EXPECT_THROW(queue->finish(), DeviceLost);
    }
  });
  EXPECT_FALSE(attempt()) << "a new context does not work";
}

TEST_P(FaultTest, APassingLackOfMemoryIsOvercome) {
  const std::size_t calls = sweep(
      {.status = CL_MEM_OBJECT_ALLOCATION_FAILURE, .needing_memory = true},
      [](const std::exception_ptr& error) { EXPECT_FALSE(error) << "at " << shim::victim(); });
  EXPECT_GT(calls, 5U);
}

INSTANTIATE_TEST_SUITE_P(, FaultTest,
                         testing::Values(Workload{"join", a_join}, Workload{"loop", a_loop},
                                         Workload{"pipeline", a_pipeline}, Workload{"grid", a_grid},
                                         Workload{"sort", a_sort}, Workload{"query", a_query},
                                         Workload{"guest", a_visit}),
                         testing::PrintToStringParamName());

class OneFaultTest : public DeviceTest {
 protected:
  ~OneFaultTest() override { shim::disarm(); }

  Buffer<int> buffer = upload(queue, counting(10));
};

TEST_F(OneFaultTest, OutOfMemoryFirstEmptiesThePoolAndTriesAgain) {
  const std::array<std::function<void()>, 3> calls{
      [&] { buffer = Buffer<int>(queue, buffer.size() * 100); }, [&] { fill(queue, buffer, 1); },
      [&] { download(queue, buffer); }};
  for (const auto& call : calls) {
    shim::arm({CL_MEM_OBJECT_ALLOCATION_FAILURE, 0, 2, true});
    EXPECT_THROW(call(), OutOfMemory);
    cl_mem cached = detail::raw_of(Buffer<char>{queue, 1 << 20}).native();
    EXPECT_EQ(shim::references(cached), 1U);
    shim::arm({CL_MEM_OBJECT_ALLOCATION_FAILURE, 0, 1, true});
    call();
    EXPECT_LT(context.memory().cached_bytes, 1U << 20U);
  }
  EXPECT_EQ(download(queue, buffer), std::vector(1000, 1));
}

TEST_F(OneFaultTest, ALostDeviceStaysLostThoughItsDriverAnswersAgain) {
  const Event event = queue.record();
  shim::arm({CL_INVALID_COMMAND_QUEUE});
  EXPECT_THROW(fill(queue, buffer, 1), DeviceLost);
  EXPECT_THROW(download(queue, buffer), DeviceLost);
  EXPECT_THROW(event.wait(), DeviceLost);
  EXPECT_THROW(Queue{context}, DeviceLost);
  EXPECT_THROW(Buffer<int>(queue, 5000), DeviceLost);
  EXPECT_THROW(Program(context, "kernel void f() {}"), DeviceLost);
}

// PoCL 3.1 aborts if an event fails with commands behind it, so the shim says what a driver would.
TEST_F(OneFaultTest, WorkWhoseDependencyFailsLaterIsAnError) {
  const Event event = queue.record();
  const auto expect_error = [](const auto& wait) {
    shim::arm({CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST});
    EXPECT_THAT(error_of<Error>(wait), mentions("work that it depends on failed"));
  };
  expect_error([&] { download(queue, buffer); });
  expect_error([&] { event.wait(); });
  expect_error([&] { event.wait(Wait::sleep); });
  EXPECT_EQ(download(queue, buffer), counting(10));
}

TEST_F(OneFaultTest, ADestructorsFailedWaitStillKeepsHostMemorySafe) {
  cl_event gate = clCreateUserEvent(context.native(), nullptr);
  clEnqueueBarrierWithWaitList(queue.native(), 1, &gate, nullptr);
  std::optional transfer = download_async(queue, buffer, std::vector<int>(10));
  std::jthread opener{[gate] {
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
    clSetUserEventStatus(gate, CL_COMPLETE);
  }};
  shim::arm({CL_OUT_OF_RESOURCES});
  transfer.reset();
  EXPECT_EQ(shim::victim(), "clWaitForEvents");
  EXPECT_EQ(shim::transfers_in_flight(), 0U);
  opener.join();
  clReleaseEvent(gate);
}

TEST_F(OneFaultTest, ALongLoopHoldsFewEventsAndAQueueGoesWithItsOwner) {
  const Kernel idle = Program{context, R"(
    #include <clrt/flow/step.cl>
    kernel void idle(CLRT_STEP, global int* x) { CLRT_STEP_GUARD; })"}
                          .kernel("idle");
  cl_command_queue native = nullptr;
  {
    Queue own{context};
    native = own.native();
    const std::size_t before = shim::references();
    std::size_t most = 0;
    run_until(own, 20'000, [&](Step step) { idle(own, 1, step, buffer); },
              {.progress = [&](std::uint64_t) { most = std::max(most, shim::references()); }});
    EXPECT_GT(most, before);
    EXPECT_LT(most, before + 10);
  }
  EXPECT_EQ(shim::references(native), 0U);
}

}  // namespace
}  // namespace clrt::test
