#pragma once

#include <clrt/clrt.h>

#include <memory>

#include "support/device_test.hpp"

namespace clrt::test {

inline void ok(clrt_status status) { ASSERT_EQ(status, CLRT_OK) << clrt_error_message(); }

inline std::string refusal(clrt_status status, clrt_status expected = CLRT_INVALID_ARGUMENT) {
  EXPECT_EQ(status, expected);
  return clrt_error_message();
}

/// Releases a handle at the end of a test.
template <class Handle>
using Owner = std::unique_ptr<Handle, void (*)(Handle*)>;

class CApiTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(clrt_context_create(&context, nullptr), CLRT_OK) << clrt_error_message();
    ok(clrt_queue_create(context, &queue));
  }

  /// In the order of creation, which is the least natural one.
  ~CApiTest() override {
    clrt_context_release(context);
    clrt_queue_release(queue);
    clrt_kernel_release(kernel);
    for (clrt_buffer* buffer : buffers) clrt_buffer_release(buffer);
  }

  template <class T>
  clrt_buffer* put(clrt_type type, const std::vector<T>& values) {
    clrt_buffer*& buffer = buffers.emplace_back();
    ok(clrt_buffer_create(queue, type, values.size(), &buffer));
    ok(clrt_upload(queue, values.data(), values.size(), buffer));
    return buffer;
  }

  template <class T = int>
  std::vector<T> get(const clrt_buffer* buffer) {
    std::vector<T> values(clrt_buffer_size(buffer));
    ok(clrt_download(queue, buffer, values.data(), values.size()));
    return values;
  }

  clrt_context* context = nullptr;
  clrt_queue* queue = nullptr;
  clrt_kernel* kernel = nullptr;
  std::vector<clrt_buffer*> buffers;
};

}  // namespace clrt::test
