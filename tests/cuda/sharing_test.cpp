#include <algorithm>
#include <span>

#include "c_api/fixture.hpp"
#include "cuda/mock.hpp"

namespace clrt::test {
namespace {

using testing::ElementsAre;

constexpr int cuda_out_of_memory = 2;
constexpr int cuda_unknown_error = 999;

using RealDriversTest = DeviceTest;

TEST_F(RealDriversTest, OnlyNvidiasSharesMemory) {
  if (context.device().platform.find("NVIDIA") == std::string::npos) {
    EXPECT_THAT(error_of<Unsupported>([&] { cuda_buffer<int>(context, 1); }), mentions("CUDA"));
    return;
  }
  const Buffer<int> shared = cuda_buffer<int>(context, 1000);
  take_from_cuda(queue, shared);
  upload(queue, counting(1000), shared);
  give_to_cuda(queue, shared);
  take_from_cuda(queue, shared);
  EXPECT_EQ(download(queue, shared), counting(1000));
}

class CudaTest : public DeviceTest {
 protected:
  ~CudaTest() override { queue.finish(); }

  /// The calls since the last time, but for those that push and pop the context.
  std::vector<std::string> calls() {
    std::erase_if(cuda.calls, [](const std::string& name) { return name.starts_with("cuCtxP"); });
    return std::exchange(cuda.calls, {});
  }

  MockCuda cuda;
};

TEST_F(CudaTest, CallsTheDriversInOrderAndOnlyWhenAsked) {
  download(queue, upload(queue, counting(4)));
  EXPECT_THAT(calls(), ElementsAre());

  Buffer<int> shared = cuda_buffer<int>(context, 100'000);
  EXPECT_THAT(calls(), ElementsAre("libcuda.so.1", "cuInit", "cuDeviceGetCount", "cuDeviceGet",
                                   "cuDeviceGetUuid_v2", "cuDeviceGet", "cuDeviceGetUuid_v2",
                                   "cuDevicePrimaryCtxRetain", "cuMemGetAllocationGranularity",
                                   "cuMemCreate", "cuMemAddressReserve", "cuMemMap",
                                   "cuMemSetAccess", "cuMemExportToShareableHandle", "import"));
  take_from_cuda(queue, shared);
  give_to_cuda(queue, shared);
  EXPECT_THAT(calls(), ElementsAre("cuStreamSynchronize"));

  View<int> last = shared.slice(99'999);
  EXPECT_EQ(cuda_pointer(last), cuda_pointer(shared) + 99'999);
  cuda.kernels.emplace(nullptr, [element = cuda_pointer(last)] { *element = 1; });
  shared = {};
  EXPECT_THAT(calls(), ElementsAre());
  last = {};
  EXPECT_THAT(calls(), ElementsAre("cuCtxSynchronize", "cuMemUnmap", "cuMemAddressFree",
                                   "cuMemRelease", "cuDevicePrimaryCtxRelease_v2"));
}

TEST_F(CudaTest, EachSideSeesTheOthersWritesWithoutATransfer) {
  constexpr std::size_t size = 50'000;
  auto* const stream = reinterpret_cast<CUstream_st*>(this);
  const Buffer<int> from = cuda_buffer<int>(context, size);
  const Buffer<int> to = cuda_buffer<int>(context, size);
  Queue other{context};
  const Counters before = context.counters();
  for (int round = 0; round < 20; ++round) {
    cuda.kernels.emplace(stream,
                         [&] { std::iota(cuda_pointer(from), cuda_pointer(from) + size, round); });
    take_from_cuda(queue, from, stream);
    take_from_cuda(queue, to);
    copy(other, from, to);
    give_to_cuda(queue, to);
    ASSERT_TRUE(std::ranges::equal(std::span{cuda_pointer(to), size}, counting(size, round)));
    give_to_cuda(queue, from);
  }
  const Counters used = context.counters() - before;
  EXPECT_EQ(used.uploads + used.downloads, 0U);
}

TEST_F(CudaTest, ACommandOutOfTurnIsRefused) {
  const Buffer<int> shared = cuda_buffer<int>(context, 4);
  const Buffer<int> plain{queue, 4};
  const auto refused = [](const auto& call) { return error_of<InvalidArgument>(call); };
  EXPECT_THAT(refused([&] { copy(queue, shared, plain); }), mentions("take_from_cuda"));
  EXPECT_THAT(refused([&] { give_to_cuda(queue, shared); }), mentions("CUDA's turn"));
  Queue stranger{Context{context.native(), nullptr}};
  EXPECT_THAT(refused([&] { take_from_cuda(stranger, shared); }), mentions("another context"));
  take_from_cuda(queue, shared);
  EXPECT_THAT(refused([&] { take_from_cuda(queue, shared.slice(1)); }), mentions("taken before"));
  EXPECT_THAT(refused([&] { cuda_pointer(plain); }), mentions("not a CUDA buffer"));
  EXPECT_THAT(refused([&] { run_until(queue, 1, [&](Step) { give_to_cuda(queue, shared); }); }),
              mentions("inside a loop's step"));
  give_to_cuda(queue, shared);
  EXPECT_THAT(refused([&] { download(queue, shared); }), mentions("CUDA's turn"));
}

TEST_F(CudaTest, ATurnThatFailsCanBeTakenAgain) {
  const Buffer<int> shared = cuda_buffer<int>(context, 4);
  cuda.failures = {{cuda.calls.size() + 1, cuda_unknown_error}};
  EXPECT_THAT(error_of<Error>([&] { take_from_cuda(queue, shared); }),
              mentions("cuStreamSynchronize", "999"));
  take_from_cuda(queue, shared);
  upload(queue, counting(4), shared);
  give_to_cuda(queue, shared);
  EXPECT_EQ(cuda_pointer(shared)[3], 3);
}

TEST_F(CudaTest, NothingIsLeftWhicheverCallFails) {
  cuda_buffer<int>(context, 4);
  const std::vector<std::string> all = cuda.calls;
  const std::size_t import = std::ranges::find(all, "import") - all.begin();
  ASSERT_GT(import, 10U);
  for (std::size_t call = 1; call <= import; ++call) {
    if (all[call] == "cuCtxPopCurrent_v2") continue;  // which is a release
    SCOPED_TRACE(all[call]);
    cuda.calls.clear();
    cuda.failures = {{call, call == import ? CL_INVALID_VALUE : cuda_unknown_error}};
    EXPECT_THAT(error_of<Error>([&] { cuda_buffer<int>(context, 4); }),
                mentions(call == import ? "CL_INVALID_VALUE" : all[call]));
    EXPECT_EQ(cuda.outstanding(), 0U);
  }

  // A release that fails is counted, and does not stop the others.
  cuda.calls.clear();
  const std::size_t wait = std::ranges::find(all, "cuCtxSynchronize") - all.begin();
  cuda.failures = {{wait, cuda_unknown_error}};
  const std::uint64_t earlier = failed_releases();
  cuda_buffer<int>(context, 4);
  EXPECT_EQ(failed_releases(), earlier + 1);
}

TEST_F(CudaTest, ALackOfMemoryEmptiesThePoolsCacheFirst) {
  cuda_buffer<int>(context, 4);
  const std::size_t create = std::ranges::find(cuda.calls, "cuMemCreate") - cuda.calls.begin();
  upload(queue, counting(4));
  ASSERT_GT(context.memory().cached_bytes, 0U);
  cuda.calls.clear();
  cuda.failures = {{create, cuda_out_of_memory}};
  EXPECT_EQ(cuda_buffer<int>(context, 4).size(), 4U);
  EXPECT_EQ(context.memory().cached_bytes, 0U);

  const auto second =
      std::find(cuda.calls.begin() + static_cast<int>(create) + 1, cuda.calls.end(), "cuMemCreate");
  cuda.failures[second - cuda.calls.begin()] = cuda_out_of_memory;
  cuda.calls.clear();
  EXPECT_THAT(error_of<OutOfMemory>([&] { cuda_buffer<int>(context, 4); }),
              mentions("cuMemCreate gave CUDA_ERROR_OUT_OF_MEMORY"));
  EXPECT_THAT(error_of<OutOfMemory>([&] { cuda_buffer<int>(context, SIZE_MAX / 2); }),
              mentions("largest buffer"));
}

TEST_F(CudaTest, WhatTheMachineLacksIsNamed) {
  const auto refused = [&] { return error_of<Unsupported>([&] { cuda_buffer<int>(context, 4); }); };
  for (const char* name : {"libcuda.so.1", "cuMemExportToShareableHandle", "cl_khr_device_uuid",
                           "cl_khr_external_memory_opaque_fd", "clCreateBufferWithProperties"}) {
    cuda.missing = name;
    EXPECT_THAT(refused(), mentions(name));
  }
  cuda.missing.clear();
  cuda.twin = 2;
  EXPECT_THAT(refused(), mentions("UUID"));
  cuda.failures = {{cuda.calls.size() + 1, cuda_unknown_error}};
  EXPECT_THAT(refused(), mentions("cuInit"));
}

TEST_F(CudaTest, AnEmptyBufferNeedsNoTurns) {
  const Buffer<int> empty = cuda_buffer<int>(context, 0);
  take_from_cuda(queue, empty);
  give_to_cuda(queue, empty);
  EXPECT_EQ(cuda_pointer(empty), nullptr);
  EXPECT_THAT(calls(), ElementsAre());
}

TEST_F(CApiTest, SharesABufferWithCuda) {
  MockCuda cuda;
  auto* const stream = reinterpret_cast<CUstream_st*>(this);
  clrt_buffer* shared = nullptr;
  void* pointer = nullptr;
  ASSERT_EQ(clrt_cuda_buffer_create(context, CLRT_INT16, 2, &shared), CLRT_OK);
  const Owner<clrt_buffer> owner{shared, clrt_buffer_release};
  ok(clrt_cuda_pointer(shared, &pointer));
  auto* const elements = static_cast<std::int16_t*>(pointer);
  cuda.kernels.emplace(stream, [&] { elements[1] = 7; });
  ok(clrt_take_from_cuda(queue, shared, stream));
  EXPECT_THAT(get<std::int16_t>(shared), ElementsAre(0, 7));
  ok(clrt_copy(queue, put<std::int16_t>(CLRT_INT16, {8, 9}), shared));
  ok(clrt_give_to_cuda(queue, shared));
  EXPECT_EQ(elements[1], 9);
  EXPECT_THAT(refusal(clrt_cuda_pointer(buffers.back(), &pointer)), mentions("not a CUDA buffer"));
}

#ifdef CLRT_WITH_FORTRAN
extern "C" int take_turns_in_fortran(CUstream_st* stream, int** elements);

TEST(FortranTest, SharesABufferWithCuda) {
  MockCuda cuda;
  auto* const stream = reinterpret_cast<CUstream_st*>(this);
  int* elements = nullptr;
  cuda.kernels.emplace(stream, [&] { elements[1] = 7; });
  EXPECT_EQ(take_turns_in_fortran(stream, &elements), 14);
}
#endif

}  // namespace
}  // namespace clrt::test
