#include <algorithm>
#include <array>
#include <span>
#include <thread>

#include "runtime/context/profile.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

using TransferTest = DeviceTest;

/// Makes a context behave as one on a discrete GPU, with small staging chunks.
Context discrete(const ContextOptions& options) {
  Context context{options};
  detail::profile_of(context).shares_host_memory = false;
  detail::profile_of(context).staging_bytes = (1U << 20U) + 2;
  return context;
}

TEST_F(TransferTest, AHostBufferKeepsItsElementsAsItGrows) {
  const std::vector<int> numbers = counting(3'000'000);
  for (const Context& device : {context, discrete({})}) {
    Queue own{device};
    const auto buffer = upload(own, numbers);
    HostBuffer<int> host;
    for (const std::size_t end : {0, 1, 1000, 600'000, 600'000, 3'000'000})
      host.append(own, buffer.slice(host.size(), end - host.size()));
    EXPECT_TRUE(std::ranges::equal(host, numbers));

    Queue stranger{Context{}};
    EXPECT_THROW(host.append(stranger, buffer), InvalidArgument);
    EXPECT_EQ(host.size(), numbers.size());
  }
}

TEST_F(TransferTest, GoesToAndFromViews) {
  const auto buffer = upload(queue, counting(6));
  upload(queue, std::array{-1, -2}, buffer.slice(3, 2));
  std::array<int, 4> host{};
  download(queue, buffer.slice(2), host);
  EXPECT_EQ(host, (std::array{2, -1, -2, 5}));
  EXPECT_TRUE(download(queue, upload(queue, std::vector<int>{})).empty());
}

TEST_F(TransferTest, SizesMustAgreeAndNothingIsLost) {
  const Buffer<int> buffer{queue, 3};
  auto host = counting(4);
  EXPECT_THAT(error_of<InvalidArgument>([&] { upload(queue, host, buffer); }),
              mentions("upload", "has 4", "has 3"));
  EXPECT_THROW(download(queue, buffer, host), InvalidArgument);
  EXPECT_THROW((void)upload_async(queue, std::move(host), buffer), InvalidArgument);
  EXPECT_EQ(host, counting(4));  // NOLINT(bugprone-use-after-move)
}

TEST_F(TransferTest, PageableMemoryPassesThroughPinnedChunks) {
  Queue own{discrete({.staging_threads = 3})};
  const auto host = counting(1'000'003);
  EXPECT_EQ(download(own, upload(own, host)), host);
  EXPECT_EQ(own.context().counters().uploads, 4U);
  EXPECT_EQ(own.context().counters().download_bytes, host.size() * sizeof(int));
  EXPECT_GT(own.context().pinned_memory().peak_bytes, 0U);
}

TEST_F(TransferTest, ThreadsShareTheStagingWorkers) {
  const Context shared = discrete({.staging_threads = 2});
  std::array<std::jthread, 3> threads;
  for (int i = 0; i < 3; ++i) {
    threads.at(i) = std::jthread{[&, i] {
      Queue own{shared};
      const auto host = counting(2'000'003, i);
      EXPECT_EQ(download(own, upload(own, host)), host);
    }};
  }
}

TEST_F(TransferTest, StagingIsSkippedWhereItCannotHelp) {
  const auto host = counting(1'000'003);
  for (const ContextOptions& options : {ContextOptions{.staging_threads = 0},
                                        ContextOptions{.pinned_budget = 0, .staging_threads = 1}}) {
    Queue own{discrete(options)};
    EXPECT_EQ(download(own, upload(own, host)), host);
    EXPECT_EQ(own.context().counters().uploads, 1U);
  }
  Queue own{discrete({.staging_threads = 1})};
  PinnedBuffer<int> pinned{own.context(), host.size()};
  std::ranges::copy(host, pinned.begin());
  EXPECT_EQ(download(own, upload(own, pinned)), host);
  EXPECT_EQ(own.context().counters().uploads, 1U);
}

TEST_F(TransferTest, AnAsyncTransferOwnsItsHostArray) {
  const Buffer<int> buffer{queue, 100};
  PinnedBuffer<int> sent{context, 100};
  PinnedBuffer<int> received{context, 100};
  std::iota(sent.begin(), sent.end(), 0);

  Stall stall{queue};
  auto up = upload_async(queue, std::move(sent), buffer);
  auto down = download_async(queue, buffer, std::move(received));
  EXPECT_EQ(sent.data(), nullptr);  // NOLINT(bugprone-use-after-move)
  EXPECT_FALSE(up.event().done());
  stall.release();
  EXPECT_TRUE(std::ranges::equal(down.get(), counting(100)));
  EXPECT_EQ(up.get(Wait::sleep).size(), 100U);
}

TEST_F(TransferTest, ADroppedTransferOfATemporaryStillArrives) {
  const Buffer<int> buffer{queue, 100'000};
  { const auto dropped = upload_async(queue, counting(100'000), buffer); }
  const std::vector<int> in_its_place(100'000, -1);
  EXPECT_EQ(download_async(queue, buffer, std::vector<int>(100'000)).get(), counting(100'000));
}

TEST_F(TransferTest, BorrowAndMapCopyOnlyWhereTheyMust) {
  const auto host = counting(1000);
  const View<const int> borrowed = borrow(queue, host);
  const auto copy = duplicate(queue, borrowed.slice(1));
  EXPECT_TRUE(std::ranges::equal(Mapping{queue, copy}, counting(999, 1)));

  const bool shared = context.device().shares_host_memory;
  EXPECT_EQ(context.counters().upload_bytes, shared ? 0 : 4000U);
  EXPECT_EQ(context.counters().download_bytes, shared ? 0 : 3996U);
  EXPECT_EQ((Mapping{queue, borrowed}.data() == host.data()), shared);
}

TEST_F(TransferTest, ABorrowedArrayIsNeverWritten) {
  const auto host = counting(4);
  View<int> writable;
  static_cast<View<const int>&>(writable) = borrow(queue, host);
  if (context.device().shares_host_memory) {
    EXPECT_THAT(error_of<InvalidArgument>([&] { fill(queue, writable, 7); }), mentions("borrowed"));
  } else {
    fill(queue, writable, 7);  // a copy
  }
  queue.finish();
  EXPECT_EQ(host, counting(4));
}

TEST_F(TransferTest, AMappedBufferCannotBeWritten) {
  const auto buffer = upload(queue, counting(4));
  {
    const Mapping mapping{queue, buffer};
    EXPECT_THAT(error_of<InvalidArgument>([&] { fill(queue, buffer, 7); }), mentions("Mapping"));
    EXPECT_EQ(mapping[3], 3);
  }
  fill(queue, buffer, 7);
  EXPECT_EQ(download(queue, buffer), std::vector(4, 7));
}

TEST_F(TransferTest, ADeviceOnlyScopeForbidsTransfersAndWaits) {
  const auto buffer = upload(queue, counting(4));
  Queue other{context};
  {
    const DeviceOnlyScope outer{context};
    { const DeviceOnlyScope inner{context}; }
    EXPECT_THAT(error_of<InvalidArgument>([&] { download(other, buffer); }),
                mentions("download", "DeviceOnlyScope"));
    EXPECT_THROW(upload(queue, counting(4, 9), buffer), InvalidArgument);
    EXPECT_THROW((Mapping{queue, buffer}), InvalidArgument);
    EXPECT_THROW(queue.finish(), InvalidArgument);
    EXPECT_THROW(queue.record().wait(), InvalidArgument);
    std::thread{[&] { EXPECT_EQ(download(other, buffer), counting(4)); }}.join();
  }
  EXPECT_EQ(download(queue, buffer), counting(4));
}

TEST_F(TransferTest, NoHostMemoryIsWrappedTwice) {
  const auto host = counting(1000);
  const auto part = [&](std::size_t first, std::size_t size) {
    const std::span<const int> range{host.data() + first, size};
    View<const int> view = borrow(queue, range);
    EXPECT_EQ(download(queue, view), counting(size, static_cast<int>(first)));
    return view;
  };
  const auto is_wrapped = [](const View<const int>& view) {
    void* wrapped = nullptr;
    clGetMemObjectInfo(view.native(), CL_MEM_HOST_PTR, sizeof wrapped, &wrapped, nullptr);
    return wrapped != nullptr;
  };
  const bool shared = context.device().shares_host_memory;
  {
    const View<const int> middle = part(400, 200);
    EXPECT_EQ(part(400, 200).native() == middle.native(), shared);
    for (const auto& [first, size] : {std::pair{0, 401}, {599, 2}, {400, 1}, {0, 1000}}) {
      EXPECT_FALSE(is_wrapped(part(first, size))) << size << " from " << first;
    }
    EXPECT_EQ(is_wrapped(part(0, 400)), shared);
    EXPECT_EQ(is_wrapped(part(600, 400)), shared);
  }
  EXPECT_EQ(is_wrapped(part(0, 1000)), shared);
}

TEST_F(TransferTest, AHostColumnKeepsATemporaryArrayOrString) {
  const auto strings = [](char letter) {
    return HostColumn{std::array{0, 1, 100}, std::string(100, letter)};
  };
  const auto numbers = [](int last) { return HostKeys{std::array{1, 2, last}}; };
  const Column text = borrow(queue, strings('a').slice(1, 1));
  const Keys keys = borrow(queue, numbers(3));
  const std::pair in_their_place{strings('b'), numbers(4)};
  EXPECT_EQ(download(queue, text.bytes()), std::vector(99, 'a'));
  EXPECT_EQ(download(queue, keys.columns().front().values<int>()), (std::vector{1, 2, 3}));
}

}  // namespace
}  // namespace clrt::test
