#include "support/device_test.hpp"

#include <cstdlib>
#include <map>

#include "join/table/policy.hpp"
#include "runtime/base/environment.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/device/profile_choice.hpp"

namespace clrt::test {
namespace {

/// The contexts that tests share. They go with the last test, because Oclgrind cannot be called
/// once the process has begun to exit.
struct SharedContexts : testing::Environment {
  void TearDown() override { by_shape.clear(); }

  std::map<std::string, Context> by_shape;
};
auto* const contexts =
    static_cast<SharedContexts*>(testing::AddGlobalTestEnvironment(new SharedContexts));

/// A test may change the profile of its context, so each test starts by resetting it. CLRT_KERNELS
/// says which shape is native.
Context context_with_shape(const std::string& shape) {
  const Context& context = contexts->by_shape[shape];
  choose_profiles(context, detail::or_environment(shape == "native" ? "" : shape, "CLRT_KERNELS"));
  detail::table_policy(context) = {};
  return context;
}

}  // namespace

void choose_profiles(const Context& context, std::string_view kernels) {
  detail::state_of(context).profiles.restart(
      detail::choose_profiles(detail::hardware_of(context.device()), kernels));
}

void expect_no_fall(const Context& context) {
  EXPECT_EQ(context.profile().name, detail::state_of(context).profiles.top().name)
      << context.profile().reason;
}

ShapeTest::ShapeTest() : context(context_with_shape(GetParam())) {}

Queue out_of_order_queue(const Context& context) {
  cl_command_queue native = clCreateCommandQueue(context.native(), context.device().native,
                                                 CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
  if (native == nullptr) return Queue{context};
  Queue adopted{context, native};
  clReleaseCommandQueue(native);
  return adopted;
}

Stall::Stall(Queue& queue) : gate_(clCreateUserEvent(queue.context().native(), nullptr)) {
  EXPECT_EQ(clEnqueueBarrierWithWaitList(queue.native(), 1, &gate_, nullptr), CL_SUCCESS);
}

void Stall::release() {
  if (gate_ == nullptr) return;
  clSetUserEventStatus(gate_, CL_COMPLETE);
  clReleaseEvent(std::exchange(gate_, nullptr));
}

TemporaryDirectory::TemporaryDirectory() {
  std::string name = std::filesystem::temp_directory_path() / "clrt-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace clrt::test
