// Runs only under late_layer.cpp, and shows that it is in the way.
#include <array>

#include "support/device_test.hpp"

namespace clrt::test {
namespace {

class LateLayerTest : public DeviceTest {
 protected:
  cl_int read(const Queue& reader, cl_bool blocks, cl_event* event = nullptr) {
    return clEnqueueReadBuffer(reader.native(), word.native(), blocks, 0, sizeof seen, &seen, 0,
                               nullptr, event);
  }

  Queue other{context};
  Buffer<int> word = upload(queue, std::array{1});
  int seen = 0;
};

TEST_F(LateLayerTest, ABlockingWriteHasNotHappenedYet) {
  const int two = 2;
  clEnqueueWriteBuffer(queue.native(), word.native(), CL_TRUE, 0, sizeof two, &two, 0, nullptr,
                       nullptr);
  read(other, CL_TRUE);
  EXPECT_EQ(seen, 1);
  read(queue, CL_TRUE);
  EXPECT_EQ(seen, 2);
}

TEST_F(LateLayerTest, APollDeliversNothing) {
  cl_event end = nullptr;
  read(queue, CL_FALSE, &end);
  queue.flush();
  for (cl_int status = CL_QUEUED; status > CL_COMPLETE;) {
    clGetEventInfo(end, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  }
  EXPECT_EQ(seen, 0);
  clWaitForEvents(1, &end);
  EXPECT_EQ(seen, 1);
  clReleaseEvent(end);
}

}  // namespace
}  // namespace clrt::test
