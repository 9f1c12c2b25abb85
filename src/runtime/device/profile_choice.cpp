#include "runtime/device/profile_choice.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "clrt/runtime/error.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view choosing = "create a context";

/// The first of NVIDIA's drivers with PTX 7.4, which has all that the kernels use from Ampere on.
constexpr unsigned driver_for_ampere = 470;
/// The first whose assembler lets a kernel for Hopper declare 227 KiB of local memory. It is also
/// the first on which buffers were seen to keep their addresses.
constexpr unsigned driver_for_hopper = 580;

/// A family of NVIDIA's cards, by the limits in its tuning guide. The driver reports none of them.
struct Card {
  std::string_view name;
  unsigned generation;
  std::size_t cache_bytes;      // most of the smallest L2; of one half, where the chip has two
  std::size_t groups_per_unit;  // of 256 work-items
};

constexpr Card hopper{"hopper", 9, 24 * mib, 8};
constexpr Card a100{"a100", 8, 19 * mib, 8};
constexpr Card l4{"l4", 8, 40 * mib, 6};
constexpr Card rtx40{"rtx40", 8, 20 * mib, 6};
constexpr Card rtx30{"rtx30", 8, 3 * mib, 6};
constexpr Card volta{"volta", 7, 4 * mib, 8};
constexpr std::array cards{hopper, a100, l4, rtx40, rtx30, volta};

const Card& card_of(const Hardware& hardware) {
  const unsigned capability = hardware.capability;
  if (capability == 89) return hardware.device.name.starts_with("NVIDIA L4") ? l4 : rtx40;
  if (capability >= 110) return rtx40;
  if (capability >= 90) return hopper;
  if (capability > 80) return rtx30;
  return capability == 80 ? a100 : volta;
}

/// PoCL's back end for CUDA has NVIDIA's queries too, but another compiler.
bool takes_ptx(const Hardware& hardware) {
  return hardware.device.platform == "NVIDIA CUDA" && hardware.capability >= 70;
}

[[noreturn]] void refuse(std::string_view kernels, std::string_view problem) {
  throw Unsupported(choosing, concat("CLRT_KERNELS is '", kernels, "', ", problem));
}

Profile portable(const Hardware& hardware) {
  const Device& device = hardware.device;
  const std::size_t group_size = std::min<std::size_t>(256, std::bit_floor(hardware.largest_group));
  return {.name = "portable",
          .reason = "it has neither NVIDIA's PTX nor sub-groups of a known size",
          .group_size = group_size,
          .warp_size = std::min<std::size_t>(32, group_size),
          .largest_group = group_size,
          .compute_units = device.compute_units,
          .resident_groups = 8 * device.compute_units,
          .local_bytes = std::min(48 * kib, hardware.local_bytes),
          // CPU drivers report the least that OpenCL allows, and take more.
          .argument_bytes = std::max<std::size_t>(hardware.argument_bytes,
                                                  device.type == DeviceType::cpu ? 3840 : 0),
          .cache_bytes = card_of(hardware).cache_bytes,
          .scratch_bytes = device.shares_host_memory ? 1 * mib : 128 * mib,
          .staging_bytes = 8 * mib,
          .shares_host_memory = device.shares_host_memory,
          .fp64 = device.has_fp64,
          .int64_atomics = device.has_int64_atomics};
}

Profile cpu(const Hardware& hardware) {
  Profile profile = portable(hardware);
  profile.name = "cpu";
  profile.reason = "a CPU runs each group as one loop";
  profile.group_size = profile.warp_size = profile.largest_group = 1;
  profile.local_bytes = std::min(256 * kib, hardware.local_bytes);
  profile.prefetches = true;
  return profile;
}

/// On another driver than NVIDIA's, this has the card's limits alone.
Profile nvidia(const Hardware& hardware, const Card& card) {
  const unsigned driver = major_version(hardware.device.driver_version);
  Profile profile = portable(hardware);
  profile.name = card.name;
  profile.cache_bytes = card.cache_bytes;
  profile.resident_groups = card.groups_per_unit * profile.compute_units;
  profile.reason = concat("compute capability ", hardware.capability / 10, '.',
                          hardware.capability % 10, " on NVIDIA's driver ", driver);
  if (takes_ptx(hardware)) {
    profile.ptx =
        driver >= driver_for_ampere ? std::min(card.generation, hardware.capability / 10) : 7;
    profile.fixed_addresses = driver >= driver_for_hopper;
    profile.groups_may_wait = true;  // from Volta on, each started thread makes progress
  }
  return profile;
}

Profile h100(const Hardware& hardware) {
  Profile profile = nvidia(hardware, hopper);
  profile.name = "h100";
  profile.local_bytes = 227 * kib;
  profile.largest_group = std::min<std::size_t>(1024, std::bit_floor(hardware.largest_group));
  return profile;
}

/// The size of sub-group to ask Intel's compiler for, or 0. At 32 its GPUs run short of registers.
std::size_t intel_size(const Hardware& hardware) {
  if (!hardware.has("cl_intel_subgroups")) return 0;
  for (const std::size_t size : {16, 32, 8}) {
    if (std::ranges::count(hardware.sub_group_sizes, size) != 0) return size;
  }
  return 0;
}

Profile intel(const Hardware& hardware) {
  Profile profile = portable(hardware);
  profile.name = "intel";
  profile.sub_groups = SubGroups::shuffling;
  profile.warp_size = profile.required_sub_group = intel_size(hardware);
  profile.reason = concat("it has Intel's sub-groups, of ", profile.warp_size, " work-items");
  return profile;
}

bool has_wavefronts(const Hardware& hardware) {
  return (hardware.wavefront == 32 || hardware.wavefront == 64) && hardware.language == 2 &&
         hardware.has("cl_khr_subgroups");
}

/// A wavefront holds one warp or two. Intel's sub-groups can stand in for it.
Profile amd(const Hardware& hardware) {
  Profile profile = portable(hardware);
  profile.name = "amd";
  profile.sub_groups = SubGroups::khronos;
  profile.required_sub_group = has_wavefronts(hardware) ? 0 : 64;
  profile.reason = concat("it has AMD's wavefronts, of ", hardware.wavefront, " work-items");
  return profile;
}

/// What `profile` falls to.
Profile below(Profile profile, const Hardware& hardware) {
  if (profile.name == "h100") return nvidia(hardware, hopper);
  if (profile.ptx != 0 || profile.sub_groups != SubGroups::none) {
    profile.name = "portable";
  } else {
    profile.name = profile.cpu_shaped() ? "plain-cpu" : "plain";
    profile.int64_atomics = profile.prefetches = false;
    profile.group_size = profile.largest_group = std::min<std::size_t>(profile.group_size, 64);
    profile.local_bytes = std::min(profile.local_bytes, 32 * kib);  // what OpenCL 1.2 guarantees
  }
  profile.ptx = 0;
  profile.fixed_addresses = profile.groups_may_wait = false;
  profile.sub_groups = SubGroups::none;
  profile.required_sub_group = 0;
  return profile;
}

Profile best(const Hardware& hardware) {
  if (hardware.device.type == DeviceType::cpu) return cpu(hardware);
  if (has_wavefronts(hardware)) return amd(hardware);
  if (intel_size(hardware) != 0) return intel(hardware);
  if (!takes_ptx(hardware)) return portable(hardware);
  Profile profile = nvidia(hardware, card_of(hardware));
  if (hardware.capability != 90) return profile;
  if (major_version(hardware.device.driver_version) >= driver_for_hopper) return h100(hardware);
  profile.reason += concat("; h100 needs driver ", driver_for_hopper);
  return profile;
}

Profile named(const Hardware& hardware, std::string_view kernels) {
  if (kernels == "cpu") return cpu(hardware);
  if (kernels == "plain-cpu") return below(cpu(hardware), hardware);
  if (kernels == "portable") return portable(hardware);
  if (kernels == "plain") return below(portable(hardware), hardware);
  if (kernels == "h100") {
    if (hardware.local_bytes >= 232 * kib || takes_ptx(hardware)) return h100(hardware);
    refuse(kernels, "and the device has too little local memory");
  }
  if (kernels == "intel") {
    if (intel_size(hardware) != 0) return intel(hardware);
    refuse(kernels, "and the device lacks Intel's sub-groups");
  }
  if (kernels == "amd") {
    const bool stands_in =
        intel_size(hardware) != 0 && std::ranges::count(hardware.sub_group_sizes, 64U) != 0;
    if (has_wavefronts(hardware) || stands_in) return amd(hardware);
    refuse(kernels, "and the device has no sub-groups like AMD's");
  }
  std::string names = "h100";
  for (const Card& card : cards) {
    if (card.name == kernels) return nvidia(hardware, card);
    names += concat(", ", card.name);
  }
  throw InvalidArgument(choosing, concat("CLRT_KERNELS is '", kernels, "'; it takes ", names,
                                         ", amd, intel, portable, plain, cpu or plain-cpu"));
}

}  // namespace

std::vector<Profile> choose_profiles(const Hardware& hardware, std::string_view kernels) {
  std::vector<Profile> profiles{kernels.empty() ? best(hardware) : named(hardware, kernels)};
  if (hardware.miscompiles_barriers && !profiles.front().cpu_shaped()) {
    refuse(kernels, "whose barriers this PoCL miscompiles unless POCL_WORK_GROUP_METHOD is cbs");
  }
  if (!kernels.empty()) profiles.front().reason = "CLRT_KERNELS asks for it";
  while (!profiles.back().name.starts_with("plain")) {
    profiles.push_back(below(profiles.back(), hardware));
  }
  return profiles;
}

}  // namespace clrt::detail
