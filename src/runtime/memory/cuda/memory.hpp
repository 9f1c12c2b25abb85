#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "runtime/memory/cuda/driver.hpp"

namespace clrt::detail::cuda {

/// CUDA's side of a shared buffer: memory that can be exported, mapped on the device with a given
/// UUID. It works in that device's primary context, which is the CUDA runtime's, and leaves the
/// thread's current one as it was.
class Memory {
 public:
  Memory(std::string_view operation, const Uuid& uuid, std::size_t bytes);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  /// Waits for the context's work, as cudaFree does.
  ~Memory();

  Address address() const noexcept { return address_; }
  /// What was asked for, rounded up to whole pages of the device.
  std::size_t bytes() const noexcept { return bytes_; }

  /// A new file descriptor of the memory, which the caller owns.
  int descriptor(std::string_view operation) const;
  void wait_for(std::string_view operation, CUstream_st* stream) const;

 private:
  explicit Memory(std::string_view operation);

  template <class Work>
  void in_context(std::string_view operation, const Work& work) const;

  const Driver driver_;
  const int process_;

  // Each of these is set once its step has succeeded, and then has to be undone.
  Ordinal device_ = 0;
  void* context_ = nullptr;
  std::optional<Storage> storage_;
  Address address_ = 0;
  bool mapped_ = false;
  std::size_t bytes_ = 0;
};

}  // namespace clrt::detail::cuda
