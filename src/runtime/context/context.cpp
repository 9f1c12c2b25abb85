#include "clrt/runtime/context.hpp"

#include <unistd.h>

#include <algorithm>

#include "runtime/base/environment.hpp"
#include "runtime/base/opencl.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/device/device_choice.hpp"
#include "runtime/device/profile_choice.hpp"

namespace clrt {
namespace detail {
namespace {

Handle<cl_context> create_context(const Device& device) {
  cl_int status = CL_SUCCESS;
  auto handle = own(clCreateContext(nullptr, 1, &device.native, nullptr, nullptr, &status));
  check(status, "create a context on " + device.name);
  return handle;
}

std::size_t host_memory_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
}

std::size_t default_staging_threads() {
  return std::min(std::thread::hardware_concurrency() / 2, 8U);
}

std::shared_ptr<ContextState> make_context_state(Device device, cl_context adopted,
                                                 const ContextOptions& options) {
  return {new ContextState{std::move(device), adopted, options}, [](const ContextState* state) {
            // A forked child has no threads to join, and the trace is its parent's to finish.
            if (!state->forked()) delete state;
          }};
}

}  // namespace

std::uint64_t next_serial() noexcept {
  static constinit std::atomic<std::uint64_t> last = 0;
  return ++last;
}

ContextState::ContextState(Device chosen, cl_context adopted, const ContextOptions& options)
    : device(std::move(chosen)),
      profiles(choose_profiles(hardware_of(device), or_environment({}, "CLRT_KERNELS"))),
      handle(adopted != nullptr ? retain(adopted, "adopt a context") : create_context(device)),
      device_pool("allocate device memory", options.memory_budget.value_or(device.memory_bytes),
                  device.max_allocation_bytes),
      pinned_pool("allocate pinned memory", options.pinned_budget.value_or(host_memory_bytes() / 4),
                  device.max_allocation_bytes),
      workers(options.staging_threads.value_or(default_staging_threads())) {
  const std::string trace_file = or_environment(options.trace_file, "CLRT_TRACE");
  if (!trace_file.empty()) tracer.emplace(trace_file, device.name);
}

}  // namespace detail

using detail::state_of;

Context::Context(const ContextOptions& options)
    : state_(detail::make_context_state(find_device(options.device), nullptr, options)) {}

Context::Context(cl_context adopted, cl_device_id device, const ContextOptions& options) {
  if (!options.device.empty()) {
    throw InvalidArgument("adopt a context", "options.device cannot choose among its devices");
  }
  state_ = detail::make_context_state(detail::describe_adopted(adopted, device), adopted, options);
}

const Device& Context::device() const { return state_of(*this).device; }

KernelProfile Context::profile() const { return state_of(*this).profiles.describe(); }

MemoryStats Context::memory() const { return state_of(*this).device_pool.stats(); }

MemoryStats Context::pinned_memory() const { return state_of(*this).pinned_pool.stats(); }

void Context::trim() const {
  state_of(*this).check_process("trim a context");
  state_of(*this).device_pool.trim();
  state_of(*this).pinned_pool.trim();
}

Counters Context::counters() const { return state_of(*this).tally.read(); }

std::string Context::trace_file() const {
  const auto& tracer = state_of(*this).tracer;
  return tracer ? tracer->path() : "";
}

std::string Context::trace_summary() const {
  auto& tracer = state_of(*this).tracer;
  if (!tracer) {
    throw InvalidArgument("summarise a trace",
                          "tracing is off; set ContextOptions::trace_file or CLRT_TRACE");
  }
  return tracer->summary();
}

cl_context Context::native() const { return state_of(*this).handle.get(); }

}  // namespace clrt
