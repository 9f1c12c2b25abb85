// The few types, constants and functions of CUDA's driver API that sharing needs. Where the toolkit
// is present, tests/cuda checks them against cuda.h.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "clrt/runtime/cuda.hpp"

namespace clrt::detail::cuda {

using Result = int;
using Ordinal = int;
using Address = std::uint64_t;
using Storage = std::uint64_t;  ///< Physical memory, which has no address until it is mapped.
using Flags = std::uint64_t;
using Uuid = std::array<std::uint8_t, 16>;

constexpr Result success = 0;
constexpr Result out_of_memory = 2;
constexpr Result not_supported = 801;

constexpr int pinned_allocation = 1;
constexpr int posix_file_descriptor = 1;
constexpr int device_location = 1;
constexpr int read_and_write = 3;
constexpr int minimum_granularity = 0;

struct Location {
  int type = device_location;
  Ordinal device = 0;
};

struct Properties {
  int type = pinned_allocation;
  int exportable_as = posix_file_descriptor;
  Location location;
  void* windows_security = nullptr;
  std::uint64_t hints = 0;
};

struct Permission {
  Location location;
  int flags = read_and_write;
};

template <class... Parameters>
struct Function {
  const char* name;
  Result (*address)(Parameters...) = nullptr;
};

/// The functions of libcuda.so.1, which then stays loaded.
class Driver {
 public:
  /// Throws Unsupported if the library is missing or too old, or does not start.
  explicit Driver(std::string_view operation);

  /// Throws the exception that fits a failure, with the names of the function and of its result.
  template <class... Parameters>
  void call(std::string_view operation, const Function<Parameters...>& function,
            Exactly<Parameters>... arguments) const {
    const Result result = function.address(arguments...);
    if (result != success) fail(operation, function.name, result);
  }

  Function<unsigned> init{"cuInit"};
  Function<Result, const char**> error_name{"cuGetErrorName"};
  Function<int*> count_devices{"cuDeviceGetCount"};
  Function<Ordinal*, int> get_device{"cuDeviceGet"};
  Function<Uuid*, Ordinal> get_uuid{"cuDeviceGetUuid_v2"};

  Function<void**, Ordinal> retain_context{"cuDevicePrimaryCtxRetain"};
  Function<Ordinal> release_context{"cuDevicePrimaryCtxRelease_v2"};
  Function<void*> push_context{"cuCtxPushCurrent_v2"};
  Function<void**> pop_context{"cuCtxPopCurrent_v2"};
  Function<> wait_for_context{"cuCtxSynchronize"};
  Function<CUstream_st*> wait_for_stream{"cuStreamSynchronize"};

  Function<std::size_t*, const Properties*, int> get_granularity{"cuMemGetAllocationGranularity"};
  Function<Storage*, std::size_t, const Properties*, Flags> create{"cuMemCreate"};
  Function<Storage> release{"cuMemRelease"};
  Function<Address*, std::size_t, std::size_t, Address, Flags> reserve{"cuMemAddressReserve"};
  Function<Address, std::size_t> unreserve{"cuMemAddressFree"};
  Function<Address, std::size_t, std::size_t, Storage, Flags> map{"cuMemMap"};
  Function<Address, std::size_t> unmap{"cuMemUnmap"};
  Function<Address, std::size_t, const Permission*, std::size_t> permit{"cuMemSetAccess"};
  Function<void*, Storage, int, Flags> export_as{"cuMemExportToShareableHandle"};

 private:
  [[noreturn]] void fail(std::string_view operation, std::string_view function,
                         Result result) const;
};

}  // namespace clrt::detail::cuda
