#include "support/device_test.hpp"

#include <cstdlib>
#include <map>

#include "runtime/profile.hpp"

namespace clrt::test {
namespace {

/// A test may change the profile of its context, so each test starts by resetting it.
Context context_with_shape(const std::string& shape) {
  static std::map<std::string, Context> contexts;
  const Context& context = contexts[shape];
  detail::profile_of(context) =
      detail::make_profile(context.device(), shape == "native" ? "" : shape);
  return context;
}

}  // namespace

ShapeTest::ShapeTest() : context(context_with_shape(GetParam())) {}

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
