#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "clrt/runtime/kernel.hpp"
#include "runtime/base/handle.hpp"
#include "runtime/launch/bindings.hpp"
#include "runtime/launch/signature.hpp"

namespace clrt::detail {

class LaunchTurns;

/// Refers to no Context, since a context caches the library's kernels.
class KernelState {
 public:
  KernelState(cl_program program, std::uint64_t context, const Device& device, std::string name);

  void launch(Queue& queue, const Range& work, std::span<const Argument> arguments);

 private:
  void submit(QueueState& queue, const RawRange& range, std::span<const Argument> arguments,
              Event* end);
  void check_arguments(std::span<const Argument> arguments) const;
  void bind(const Parameter& parameter, const Argument& argument);
  Extent group_for(const RawRange& range) const;

  const std::string name_;
  const std::uint64_t context_;  // its serial number
  const bool on_cpu_;
  LaunchTurns* const turns_;  // null unless the driver needs them
  Handle<cl_kernel> handle_;
  std::vector<Parameter> signature_;
  StepKind steps_ = StepKind::single;  // also if it takes none
  Extent required_group_{};
  std::size_t largest_group_ = 0;
  std::size_t free_local_bytes_ = 0;
  std::mutex mutex_;  // an OpenCL kernel holds its arguments from `bind` until it is enqueued
  Bindings bindings_;
};

}  // namespace clrt::detail
