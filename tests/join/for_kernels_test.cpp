#include <limits>

#include "join/layouts.hpp"
#include "join/reference.hpp"

namespace clrt::test {
namespace {

class ForKernels : public ShapeTest {
 protected:
  /// Probes with 64-bit keys, some of which the table's type cannot hold.
  template <class Key>
  void check(const std::vector<Key>& build) {
    const std::vector<std::int64_t> wide(build.begin(), build.end());
    std::vector<std::int64_t> probe{0, -1, 77, std::numeric_limits<std::int64_t>::min()};
    for (const std::int64_t key : wide) {
      probe.insert(probe.end(), {key, key ^ 1, key ^ 0x100, key ^ 0x100000000});
    }
    std::vector<std::uint32_t> expected;
    for (const std::vector<RowId>& rows : ReferenceJoin{wide, probe}.matches) {
      expected.push_back(0);
      for (const RowId row : rows) expected.back() = 31 * expected.back() + row + 1;
    }
    const Buffer<std::uint32_t> digests{queue, probe.size()};
    digest(queue, probe.size(), LookupTable{queue, upload(queue, build)}.for_kernels(queue),
           upload(queue, probe), digests);
    EXPECT_EQ(download(queue, digests), expected);
  }

  Kernel digest = Program{context, R"(
    #include "clrt/join/lookup.cl"
    kernel void digest(global const uint* table, global const long* keys, global uint* digests) {
      const clrt_matches matches = clrt_find(table, keys[get_global_id(0)]);
      uint digest = 0;
      for (uint i = 0; i < matches.count; ++i) digest = 31 * digest + clrt_matched_row(matches, i) + 1;
      digests[get_global_id(0)] = digest;
    })"}
                      .kernel("digest");
};
CLRT_TEST_EACH_SHAPE(ForKernels);

TEST_P(ForKernels, UsersKernelsFindWhatTheTableDoes) {
  check<int>({});
  check<std::int8_t>({-128, -1, 0, 127, -1});
  check<std::uint32_t>({0, 0xffffffff, 5});
  for (const Slicing slicing : {Slicing::none, Slicing::local}) {
    force(context, slicing);
    check(counting(3000, -1500));
    check(counting<std::int64_t>(3000, -1500));
    std::vector<std::uint64_t> scattered(3000);
    for (std::uint64_t& key : scattered) key = random() % 2000 * 0x9e3779b97f4a7c15;
    check(scattered);
    check(std::vector<int>(scattered.begin(), scattered.end()));
  }
}

TEST_P(ForKernels, OtherKeysAreRefused) {
  const LookupTable table{queue, upload(queue, std::vector{1.0F})};
  EXPECT_THAT(error_of<InvalidArgument>([&] { table.for_kernels(queue); }),
              mentions("one column of integers"));
}

}  // namespace
}  // namespace clrt::test
