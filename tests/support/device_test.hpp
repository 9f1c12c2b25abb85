#pragma once

#include <CL/cl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <clrt/clrt.hpp>
#include <cstdint>
#include <filesystem>
#include <numeric>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace clrt::test {

/// Makes an unused context take this value for CLRT_KERNELS.
void choose_profiles(const Context& context, std::string_view kernels);
/// The fall to a plainer profile would hide a tuned kernel that does not compile.
void expect_no_fall(const Context& context);

/// A fresh context and queue on the best device. With no device, the test fails.
class DeviceTest : public testing::Test {
 protected:
  void TearDown() override { expect_no_fall(context); }

  Context context;
  Queue queue{context};
  std::mt19937_64 random{20261225};
};

/// Runs a test with the device's own kernels, and with the GPU's shape in portable OpenCL C.
/// Tests of one shape share a context, and so its compiled kernels.
class ShapeTest : public testing::TestWithParam<std::string> {
 protected:
  ShapeTest();
  void TearDown() override { expect_no_fall(context); }

  Context context;
  Queue queue{context};
  std::mt19937_64 random{20261225};
};

#define CLRT_TEST_EACH_SHAPE(Suite)                                        \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("native", "portable"), \
                           [](const auto& shape) { return shape.param; })

/// In order, where the device has no other kind.
Queue out_of_order_queue(const Context& context);

/// Holds back a queue's later commands until it is released or destroyed.
class Stall {
 public:
  explicit Stall(Queue& queue);
  Stall(const Stall&) = delete;
  Stall& operator=(const Stall&) = delete;
  ~Stall() { release(); }

  void release();

 private:
  cl_event gate_;
};

class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

template <class T = int>
std::vector<T> counting(std::size_t size, T first = 0) {
  std::vector<T> values(size);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// The message of the `Expected` that `call` throws. Fails the test if it throws none.
template <class Expected, class Call>
std::string error_of(const Call& call) {
  try {
    call();
  } catch (const Expected& error) {
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return {};
}

/// Matches a message that has all these parts.
template <class... Parts>
auto mentions(const Parts&... parts) {
  return testing::AllOfArray({testing::Matcher<std::string>(testing::HasSubstr(parts))...});
}

}  // namespace clrt::test
