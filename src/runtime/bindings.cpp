#include "runtime/bindings.hpp"

#include <cstring>

#include "runtime/allocation.hpp"
#include "runtime/opencl.hpp"

namespace clrt::detail {

int Bindings::set_value(cl_kernel kernel, unsigned index, std::size_t bytes, const void* value) {
  Identity identity;
  if (value != nullptr && bytes <= sizeof identity.bits) {
    identity.bytes = bytes;
    std::memcpy(&identity.bits, value, bytes);
  }
  return set(kernel, index, identity, bytes, value);
}

int Bindings::set_memory(cl_kernel kernel, unsigned index, const RawView* view) {
  // A new buffer may get a released one's handle, but never its serial number.
  const Block* block = view != nullptr ? &view->allocation->block() : nullptr;
  cl_mem memory = block != nullptr ? block->memory.get() : nullptr;
  return set(kernel, index, {sizeof(cl_mem), block != nullptr ? block->serial : 0}, sizeof(cl_mem),
             &memory);
}

int Bindings::set(cl_kernel kernel, unsigned index, const Identity& identity, std::size_t bytes,
                  const void* value) {
  if (index >= held_.size()) held_.resize(index + 1);
  if (identity.bytes != 0 && identity == held_[index]) return CL_SUCCESS;
  const cl_int status = clSetKernelArg(kernel, index, bytes, value);
  held_[index] = status == CL_SUCCESS ? identity : Identity{};
  return status;
}

}  // namespace clrt::detail
