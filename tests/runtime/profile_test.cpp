// The choice of profiles, for hardware as its drivers describe it.
#include "runtime/device/profile_choice.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

using detail::Hardware;
using detail::Profile;
using testing::ElementsAre;

constexpr std::size_t kib = 1024;

Hardware gpu(const std::string& extensions = {}) {
  return {.device = {.type = DeviceType::gpu, .compute_units = 10, .has_int64_atomics = true},
          .extensions = extensions,
          .largest_group = 1024,
          .local_bytes = 48 * kib};
}

Hardware card(const std::string& name, unsigned capability, const std::string& driver = "580.95") {
  Hardware hardware = gpu();
  hardware.device.name = name;
  hardware.device.platform = "NVIDIA CUDA";
  hardware.device.driver_version = driver;
  hardware.capability = capability;
  return hardware;
}

Profile first(const Hardware& hardware, std::string_view kernels = {}) {
  return detail::choose_profiles(hardware, kernels).front();
}

std::vector<std::string_view> names(const Hardware& hardware) {
  std::vector<std::string_view> all;
  for (const Profile& profile : detail::choose_profiles(hardware, {})) all.push_back(profile.name);
  return all;
}

TEST(Profile, HoppersLargeLocalMemoryNeedsDriver580) {
  EXPECT_THAT(names(card("H100", 90)), ElementsAre("h100", "hopper", "portable", "plain"));
  EXPECT_EQ(first(card("H100", 90)).local_bytes, 227 * kib);
  const Profile older = first(card("H100", 90, "575.57.08"));
  EXPECT_EQ(older.local_bytes, 48 * kib);
  EXPECT_EQ(older.ptx, 9U);
  EXPECT_FALSE(older.fixed_addresses);
  EXPECT_THAT(older.reason, mentions("9.0", "575", "needs driver 580"));
}

TEST(Profile, EachOtherCardHasItsOwnLimits) {
  const std::vector<std::pair<Hardware, std::string>> cards{
      {card("Tesla T4", 75), "volta"},
      {card("NVIDIA A100-SXM4-40GB", 80), "a100"},
      {card("NVIDIA GeForce RTX 3090", 86), "rtx30"},
      {card("NVIDIA L4", 89), "l4"},
      {card("NVIDIA GeForce RTX 4090", 89), "rtx40"},
      {card("NVIDIA B200", 100), "hopper"},
      {card("NVIDIA GeForce RTX 5090", 120), "rtx40"}};
  for (const auto& [hardware, name] : cards) {
    EXPECT_THAT(names(hardware), ElementsAre(name, "portable", "plain"));
    EXPECT_EQ(first(hardware).local_bytes, 48 * kib) << name;
    EXPECT_EQ(first(card("H100", 90), name).cache_bytes, first(hardware).cache_bytes) << name;
  }
}

TEST(Profile, PtxNeedsNvidiasOwnDriverAndItsVersion) {
  EXPECT_EQ(first(card("A100", 80, "470.57.02")).ptx, 8U);
  EXPECT_EQ(first(card("A100", 80, "460.91.03")).ptx, 7U);
  EXPECT_EQ(first(card("Tesla T4", 75), "a100").ptx, 7U);
  EXPECT_THAT(names(card("GTX 1080", 61)), ElementsAre("portable", "plain"));
  Hardware through_pocl = card("H100", 90, "7.1");
  through_pocl.device.platform = "Portable Computing Language";
  EXPECT_THAT(names(through_pocl), ElementsAre("portable", "plain"));
}

TEST(Profile, SubGroupsAreUsedWhereTheirSizeIsKnown) {
  Hardware intel = gpu("cl_intel_subgroups cl_intel_required_subgroup_size");
  intel.sub_group_sizes = {8, 16, 32};
  EXPECT_THAT(names(intel), ElementsAre("intel", "portable", "plain"));
  EXPECT_EQ(first(intel).warp_size, 16U);
  intel.extensions = "cl_intel_subgroups_short";
  EXPECT_EQ(first(intel).name, "portable");

  Hardware amd = gpu("cl_amd_device_attribute_query cl_khr_subgroups");
  amd.language = 2;
  EXPECT_EQ(first(amd).name, "portable");
  amd.wavefront = 64;
  EXPECT_THAT(names(amd), ElementsAre("amd", "portable", "plain"));
  EXPECT_EQ(first(amd).required_sub_group, 0U);
}

TEST(Profile, TheLastUsesNothingBeyondTheStandard) {
  const Profile last = detail::choose_profiles(card("H100", 90), {}).back();
  EXPECT_EQ(last.ptx, 0U);
  EXPECT_EQ(last.sub_groups, detail::SubGroups::none);
  EXPECT_FALSE(last.int64_atomics || last.fixed_addresses || last.prefetches);
  EXPECT_LE(last.local_bytes, 32 * kib);
}

TEST(Profile, RefusesAnUnknownNameOrOneThatTheDeviceCannotRun) {
  EXPECT_THAT(error_of<InvalidArgument>([] { first(gpu(), "fast"); }),
              mentions("CLRT_KERNELS", "'fast'", "a100", "portable"));
  for (const char* name : {"h100", "intel", "amd"}) {
    EXPECT_THAT(error_of<Unsupported>([&] { first(gpu(), name); }), mentions(name, "the device"));
  }
  Hardware pocl = gpu();
  pocl.miscompiles_barriers = true;
  EXPECT_THAT(error_of<Unsupported>([&] { first(pocl, "portable"); }), mentions("cbs"));
  EXPECT_EQ(first(pocl, "cpu").group_size, 1U);
}

}  // namespace
}  // namespace clrt::test
