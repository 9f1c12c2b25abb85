// Stands between this program and the real driver. It defines each OpenCL function that libclrt
// calls, fails the calls that it is told to, and keeps its own count of references. One thread.
//
// To keep thousands of runs quick, a device's context and a source's program are made only once.
#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <cstdint>
#include <string>

namespace clrt::test::shim {

struct Fault {
  /// In `times`: the device stops, and every later call fails.
  static constexpr std::size_t for_ever = SIZE_MAX;

  cl_int status;
  std::size_t call = 0;  ///< The first to fail, from 0.
  std::size_t times = 1;
  bool needing_memory = false;  ///< Only calls that make or use a buffer count.
  std::string function;         ///< If it is given, only its calls count.
};

/// What the driver is made to seem.
struct Disguise {
  bool without_int64_atomics = false;  ///< Source that uses them does not compile, either.
  bool with_twins = false;             ///< Each device is listed twice.
};

void wear(const Disguise& disguise);

void arm(const Fault& fault);
void disarm();
/// The function that failed first since `arm`, or nothing.
const std::string& victim();

/// Releases and unmappings that failed. They take effect all the same.
std::uint64_t refused_releases();
/// The references that this program holds, to one object or to all.
std::size_t references(const void* object);
std::size_t references();
/// Calls that were given an object to which this program held no reference.
std::size_t dangling_uses();
/// Transfers that may still touch host memory.
std::size_t transfers_in_flight();

}  // namespace clrt::test::shim
