// Compiles only if libclrt's own declarations of CUDA's driver API agree with cuda.h.
#if __has_include(<cuda.h>)
#include <cuda.h>

#include <type_traits>

#include "runtime/memory/cuda/driver.hpp"

namespace clrt::detail::cuda {

static_assert(success == CUDA_SUCCESS && out_of_memory == CUDA_ERROR_OUT_OF_MEMORY &&
              not_supported == CUDA_ERROR_NOT_SUPPORTED);
static_assert(pinned_allocation == CU_MEM_ALLOCATION_TYPE_PINNED &&
              posix_file_descriptor == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR &&
              device_location == CU_MEM_LOCATION_TYPE_DEVICE &&
              read_and_write == CU_MEM_ACCESS_FLAGS_PROT_READWRITE &&
              minimum_granularity == CU_MEM_ALLOC_GRANULARITY_MINIMUM);
static_assert(offsetof(Location, device) == offsetof(CUmemLocation, id) &&
              offsetof(Permission, flags) == offsetof(CUmemAccessDesc, flags) &&
              offsetof(Properties, location) == offsetof(CUmemAllocationProp, location) &&
              offsetof(Properties, exportable_as) ==
                  offsetof(CUmemAllocationProp, requestedHandleTypes));

/// Numbers of one size, or pointers to things of one size. We see a context as `void`.
template <class Ours, class Theirs>
constexpr bool is_passed_alike() {
  if constexpr (!std::is_pointer_v<Ours> || !std::is_pointer_v<Theirs>) {
    return std::is_pointer_v<Ours> == std::is_pointer_v<Theirs> && sizeof(Ours) == sizeof(Theirs);
  } else if constexpr (std::is_same_v<Ours, Theirs> || std::is_same_v<Theirs, CUcontext>) {
    return true;
  } else {
    return is_passed_alike<std::remove_pointer_t<Ours>, std::remove_pointer_t<Theirs>>();
  }
}

template <class... Ours, class... Theirs>
constexpr bool agree(Function<Ours...> Driver::* /*ours*/, CUresult (* /*theirs*/)(Theirs...)) {
  return (is_passed_alike<Ours, Theirs>() && ...);
}

static_assert(agree(&Driver::init, cuInit) && agree(&Driver::error_name, cuGetErrorName) &&
              agree(&Driver::count_devices, cuDeviceGetCount) &&
              agree(&Driver::get_device, cuDeviceGet) &&
              agree(&Driver::get_uuid, cuDeviceGetUuid_v2));
static_assert(agree(&Driver::retain_context, cuDevicePrimaryCtxRetain) &&
              agree(&Driver::release_context, cuDevicePrimaryCtxRelease_v2) &&
              agree(&Driver::push_context, cuCtxPushCurrent_v2) &&
              agree(&Driver::pop_context, cuCtxPopCurrent_v2) &&
              agree(&Driver::wait_for_context, cuCtxSynchronize) &&
              agree(&Driver::wait_for_stream, cuStreamSynchronize));
static_assert(agree(&Driver::get_granularity, cuMemGetAllocationGranularity) &&
              agree(&Driver::create, cuMemCreate) && agree(&Driver::release, cuMemRelease) &&
              agree(&Driver::reserve, cuMemAddressReserve) &&
              agree(&Driver::unreserve, cuMemAddressFree) && agree(&Driver::map, cuMemMap) &&
              agree(&Driver::unmap, cuMemUnmap) && agree(&Driver::permit, cuMemSetAccess) &&
              agree(&Driver::export_as, cuMemExportToShareableHandle));

}  // namespace clrt::detail::cuda
#endif
