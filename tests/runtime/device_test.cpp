#include "support/device_test.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "runtime/base/status.hpp"
#include "runtime/device/device_choice.hpp"

namespace clrt::test {
namespace {

using detail::select_device;

const std::vector<Device> machine{{.index = 0,
                                   .type = DeviceType::cpu,
                                   .name = "cpu-skylake",
                                   .platform = "Portable Computing Language",
                                   .memory_bytes = 900,
                                   .shares_host_memory = true},
                                  {.index = 1,
                                   .type = DeviceType::gpu,
                                   .name = "Iris Xe",
                                   .platform = "Intel",
                                   .memory_bytes = 800,
                                   .shares_host_memory = true},
                                  {.index = 2,
                                   .type = DeviceType::gpu,
                                   .name = "NVIDIA RTX 4090",
                                   .platform = "NVIDIA CUDA",
                                   .memory_bytes = 24},
                                  {.index = 3,
                                   .type = DeviceType::gpu,
                                   .name = "NVIDIA H100",
                                   .platform = "NVIDIA CUDA",
                                   .memory_bytes = 80}};

TEST(Selection, PrefersTheLargestGpuWithItsOwnMemory) {
  EXPECT_EQ(select_device(machine, "").index, 3U);
  EXPECT_EQ(select_device(machine, "GPU").index, 3U);
}

TEST(Selection, PrefersADeviceWith64BitAtomicsToAnotherOfItsType) {
  std::vector<Device> twins = machine;
  twins[0].has_int64_atomics = true;
  EXPECT_EQ(select_device(twins, "").index, 3U);
  twins[2].has_int64_atomics = true;
  EXPECT_EQ(select_device(twins, "").index, 2U);
}

TEST(Selection, TakesATypeAnIndexOrPartOfAName) {
  EXPECT_EQ(select_device(machine, "cpu").index, 0U);
  EXPECT_EQ(select_device(machine, "1").index, 1U);
  EXPECT_EQ(select_device(machine, "rtx").index, 2U);
  EXPECT_EQ(select_device(machine, "4090").index, 2U);
  EXPECT_EQ(select_device(machine, "portable").index, 0U);
}

TEST(Selection, NeverFallsBack) {
  EXPECT_THAT(error_of<DeviceNotFound>([] { select_device({machine[0]}, "gpu"); }),
              mentions("'gpu'", "0: cpu-skylake", "nvidia-opencl-icd"));
  EXPECT_THROW(select_device(machine, "4"), DeviceNotFound);
  EXPECT_THAT(error_of<DeviceNotFound>([] { select_device({}, ""); }),
              mentions("no OpenCL device", "pocl-opencl-icd"));
}

TEST(Selection, AnOptionOverridesTheEnvironment) {
  const Device best = find_device();
  const char* before = std::getenv("CLRT_DEVICE");
  const std::string saved = before != nullptr ? before : "";
  setenv("CLRT_DEVICE", "no such device", 1);
  EXPECT_THAT(error_of<DeviceNotFound>([] { Context{}; }), mentions("no such device", best.name));
  EXPECT_EQ(Context{{.device = std::to_string(best.index)}}.device().name, best.name);
  setenv("CLRT_DEVICE", saved.c_str(), 1);
}

TEST(Errors, NameTheOperationTheCodeAndTheCause) {
  EXPECT_EQ(error_of<OutOfMemory>([] { detail::check(CL_MEM_OBJECT_ALLOCATION_FAILURE, "copy"); }),
            "copy: the device is out of memory (CL_MEM_OBJECT_ALLOCATION_FAILURE, -4)");
  EXPECT_THROW(detail::check(-9999, "copy"), DeviceLost);
  EXPECT_THAT(error_of<Error>([] { detail::check(-1234, "copy"); }), mentions("unknown", "-1234"));
}

TEST_F(DeviceTest, AForkedChildGetsAnErrorAtOnce) {
  auto buffer = upload(queue, counting(10));
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    EXPECT_THROW(download(queue, buffer), Unsupported);
    EXPECT_THROW(context.trim(), Unsupported);
    EXPECT_THROW(Context{}, Unsupported);
    buffer = {};
    { const Queue destroyed = std::move(queue); }
    _exit(HasFailure() ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(download(queue, buffer), counting(10));
}

}  // namespace
}  // namespace clrt::test
