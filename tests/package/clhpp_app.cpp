// An app that configures CLHPP unlike libclrt: for OpenCL 3.0, and with exceptions. Unoptimised,
// its inline functions become symbols, and the linker keeps the first of each name that it sees.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#define CL_HPP_ENABLE_EXCEPTIONS

#include <CL/opencl.hpp>
#include <clrt/clrt.hpp>
#include <iostream>

namespace {

bool clhpp_throws() {
  try {
    cl::Device{}.getInfo<CL_DEVICE_NAME>();
  } catch (const cl::Error& error) {
    return error.err() == CL_INVALID_DEVICE;
  }
  return false;
}

}  // namespace

int main() try {
  const clrt::Device device = clrt::find_device();
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);  // libclrt calls this too
  if (cl::Device{device.native, true}.getInfo<CL_DEVICE_NAME>() != device.name) {
    throw std::runtime_error("CLHPP and libclrt disagree on the device's name");
  }
  if (!clhpp_throws()) throw std::runtime_error("the app got a CLHPP that does not throw");
} catch (const clrt::DeviceNotFound&) {
  return 2;  // expected with no driver, where the app's CLHPP would throw an error of its own
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
