#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "runtime/base/handle.hpp"
#include "runtime/memory/pool.hpp"

namespace clrt::detail {

/// The arguments that an OpenCL kernel holds. A loop launches a kernel again with most of them
/// unchanged, and those are not sent to the driver again. Functions return an OpenCL status.
class Bindings {
 public:
  Bindings() = default;
  /// For a kernel with at most `count` OpenCL parameters.
  Bindings(cl_kernel kernel, std::size_t count) : kernel_(kernel), held_(count) {}

  int set_value(unsigned index, std::size_t bytes, const void* value) {
    if (value == nullptr || bytes > sizeof(std::uint64_t)) return send(index, {}, bytes, value);
    std::uint64_t bits = 0;
    std::memcpy(&bits, value, bytes);
    return set(index, {bytes, bits}, value);
  }

  /// The same for a ulong, as most are, without a call to copy it.
  int set_word(unsigned index, std::uint64_t word) {
    return set(index, {sizeof word, word}, &word);
  }

  /// `block` may be null. A new one may get a released one's handle, but never its serial number.
  int set_memory(unsigned index, const Block* block) {
    cl_mem memory = block != nullptr ? block->memory.get() : nullptr;
    return set(index, {sizeof(cl_mem), block != nullptr ? block->serial : 0}, &memory);
  }

 private:
  struct Identity {
    std::size_t bytes = 0;  // 0 where the argument is unknown
    std::uint64_t bits = 0;

    bool operator==(const Identity&) const = default;
  };

  int set(unsigned index, Identity identity, const void* value) {
    return identity == held_[index] ? 0 : send(index, identity, identity.bytes, value);
  }
  int send(unsigned index, Identity identity, std::size_t bytes, const void* value);

  cl_kernel kernel_ = nullptr;
  std::vector<Identity> held_;
};

}  // namespace clrt::detail
