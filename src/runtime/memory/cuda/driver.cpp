#include "runtime/memory/cuda/driver.hpp"

#include <dlfcn.h>

#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail::cuda {

Driver::Driver(std::string_view operation) {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Unsupported(operation, "libcuda.so.1 cannot be loaded");
  const auto find = [&]<class... Parameters>(Function<Parameters...>& function) {
    function.address = reinterpret_cast<Result (*)(Parameters...)>(dlsym(library, function.name));
    if (function.address == nullptr) {
      throw Unsupported(operation, concat("CUDA's driver is too old to have ", function.name));
    }
  };
  const auto find_all = [&](auto&... functions) { (find(functions), ...); };
  find_all(init, error_name, count_devices, get_device, get_uuid, retain_context, release_context,
           push_context, pop_context, wait_for_context, wait_for_stream, get_granularity, create,
           release, reserve, unreserve, map, unmap, permit, export_as);
  call(operation, init, 0);
}

void Driver::fail(std::string_view operation, std::string_view function, Result result) const {
  const char* name = nullptr;
  const std::string cause = error_name.address(result, &name) == success
                                ? concat(function, " gave ", name)
                                : concat(function, " gave error ", result);
  if (result == out_of_memory) throw OutOfMemory(operation, cause);
  if (result == not_supported || function == init.name) throw Unsupported(operation, cause);
  throw Error(operation, cause);
}

}  // namespace clrt::detail::cuda
