#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "clrt/runtime/device.hpp"
#include "clrt/runtime/native.hpp"

namespace clrt {

namespace detail {
class ContextState;
struct Internals;
}  // namespace detail

struct ContextOptions {
  /// A selector, as for `find_device`.
  std::string device;
  /// The most device memory that the pool holds, in use or cached. By default, all of it.
  std::optional<std::size_t> memory_budget;
  /// The same for pinned host memory. By default, a quarter of the host's memory.
  std::optional<std::size_t> pinned_budget;
  /// Threads that help to copy pageable memory to and from pinned memory. They start on first
  /// need; 0 starts none. By default, half of the host's cores, and at most 8.
  std::optional<std::size_t> staging_threads;
  /// Where to write a Chrome trace. Empty defers to CLRT_TRACE, and then traces nothing.
  std::string trace_file;
};

struct MemoryStats {
  std::size_t budget_bytes = 0;
  std::size_t used_bytes = 0;    ///< Held by live buffers.
  std::size_t cached_bytes = 0;  ///< Kept for reuse.
  std::size_t peak_bytes = 0;    ///< The most that used and cached memory came to together.
  std::uint64_t reuses = 0;      ///< Requests served from the cache.
};

/// Running totals over all queues of a context. Subtract two readings to see what some code did.
struct Counters {
  std::uint64_t launches = 0;
  std::uint64_t device_copies = 0;  ///< Copies and fills that the driver makes on the device.
  std::uint64_t device_copy_bytes = 0;
  std::uint64_t uploads = 0;
  std::uint64_t upload_bytes = 0;
  std::uint64_t downloads = 0;
  std::uint64_t download_bytes = 0;
  std::uint64_t host_waits = 0;
  std::uint64_t queue_waits = 0;  ///< Times that one queue was made to wait for another.
  std::uint64_t allocations = 0;  ///< OpenCL buffers created; reuse from the pool is not counted.
  std::uint64_t compiles = 0;
};

Counters operator-(const Counters& after, const Counters& before) noexcept;

/// Which form of the library's kernels a context runs. Both texts are for people to read.
struct KernelProfile {
  std::string name;
  std::string reason;
};

/// One device, with its memory pools and compiled kernels. Copies share them, and whatever is made
/// from a context keeps it alive. Thread-safe.
class Context {
 public:
  /// Throws DeviceNotFound; it never falls back to a device that was not asked for.
  Context() : Context(ContextOptions{}) {}
  explicit Context(const ContextOptions& options);
  /// Works in the host app's own context, and retains it. `device` is one of its devices, and may
  /// be null if it has only one. `options.device` must be empty.
  Context(cl_context adopted, cl_device_id device, const ContextOptions& options = {});

  const Device& device() const;
  /// It falls to a plainer one if the driver refuses a tuned kernel.
  KernelProfile profile() const;

  MemoryStats memory() const;
  MemoryStats pinned_memory() const;
  /// Returns all cached memory to the driver, and restarts `peak_bytes` from what is in use.
  void trim() const;

  Counters counters() const;

  /// The file being written, or empty. A name that was taken has gained a number.
  std::string trace_file() const;
  /// A table of calls, time and bytes for each kernel and transfer that has finished.
  /// Throws InvalidArgument if tracing is off, and Error if the file could not be written.
  std::string trace_summary() const;

  /// Not retained for the caller.
  cl_context native() const;

 private:
  friend detail::Internals;
  std::shared_ptr<detail::ContextState> state_;
};

}  // namespace clrt
