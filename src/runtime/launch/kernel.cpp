#include "clrt/runtime/kernel.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "runtime/base/opencl.hpp"
#include "runtime/base/text.hpp"
#include "runtime/launch/kernel_state.hpp"
#include "runtime/launch/launch_turns.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/queue/queue_state.hpp"

namespace clrt {
namespace detail {
namespace {

template <class T>
const T& object_of(const Argument& argument) {
  return *static_cast<const T*>(argument.object);
}

/// The buffer that an argument names, or null.
const RawView* view_of(const Parameter& parameter, const Argument& argument) {
  if (parameter.kind == Parameter::step) return object_of<StepGuard>(argument).flag;
  if (parameter.kind != Parameter::global) return nullptr;
  const auto& view = object_of<RawView>(argument);
  return view.size != 0 ? &view : nullptr;
}

std::size_t count_of(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

/// Apart, so that the code that binds each argument stays small enough to inline.
[[noreturn, gnu::noinline]] void fail_to_bind(cl_int status, std::string_view kernel,
                                              const Parameter& parameter) {
  fail(status, concat(kernel, ", parameter '", parameter.name, "'"));
}

/// Throws for the statuses by which a driver turns down the kernel itself.
[[gnu::noinline]] void check_refusal(cl_int status, std::string_view kernel) try {
  for (const cl_int refusal : {CL_OUT_OF_RESOURCES, CL_INVALID_KERNEL_ARGS, CL_INVALID_BINARY,
                               CL_INVALID_PROGRAM_EXECUTABLE}) {
    if (status == refusal) fail(status, kernel);
  }
} catch (const Error& error) {
  throw KernelRefused{error};
}

}  // namespace

KernelState::KernelState(cl_program program, std::uint64_t context, const Device& device,
                         std::string name)
    : name_(std::move(name)),
      context_(context),
      on_cpu_(device.type == DeviceType::cpu),
      turns_(needs_launch_turns(device) ? &LaunchTurns::of(name_) : nullptr) {
  cl_int status = CL_SUCCESS;
  handle_ = own(clCreateKernel(program, name_.c_str(), &status));
  check_refusal(status, name_);
  check(status, name_);
  signature_ = read_signature(handle_.get());
  if (signature_.size() == 1 && signature_.front().name == spare_parameter) {
    check(clSetKernelArg(handle_.get(), 0, 1, ""), name_);
    signature_.clear();
  }
  for (const Parameter& parameter : signature_) steps_ = std::max(steps_, parameter.steps);
  if (!signature_.empty()) {
    bindings_ = {handle_.get(), signature_.back().index + Parameter::most_parts};
  }

  const auto ask = [&](cl_kernel_work_group_info what, auto& answer) {
    check(clGetKernelWorkGroupInfo(handle_.get(), device.native, what, sizeof answer, &answer,
                                   nullptr),
          name_);
  };
  cl_ulong declared = 0;
  cl_ulong available = 0;
  ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, required_group_);
  ask(CL_KERNEL_WORK_GROUP_SIZE, largest_group_);
  ask(CL_KERNEL_LOCAL_MEM_SIZE, declared);
  check(clGetDeviceInfo(device.native, CL_DEVICE_LOCAL_MEM_SIZE, sizeof available, &available,
                        nullptr),
        name_);
  free_local_bytes_ = available - std::min(declared, available);
}

void KernelState::launch(Queue& queue, const Range& work, std::span<const Argument> arguments) {
  const RawRange& range = raw_of(work);
  if (state_of(queue.context()).serial != context_) {
    throw InvalidArgument(name_, "the kernel belongs to another context than the queue");
  }
  check_arguments(arguments);
  if (std::ranges::find(range.items, 0U) != range.items.end()) return;
  QueueState& state = state_of(queue);
  if (turns_ == nullptr) return submit(state, range, arguments, nullptr);
  turns_->take(state, range.items, [&] {
    Event end;
    submit(state, range, arguments, &end);
    return end;
  });
}

void KernelState::submit(QueueState& queue, const RawRange& range,
                         std::span<const Argument> arguments, Event* end) {
  const Extent group = group_for(range);
  std::array<Use, 16> few;
  std::vector<Use> many(arguments.size() > few.size() ? arguments.size() : 0);
  Use* const uses = many.empty() ? few.data() : many.data();
  std::size_t used = 0;
  Command command{CommandKind::launch, name_};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = signature_[i];
    const RawView* view = view_of(parameter, arguments[i]);
    if (view == nullptr) continue;
    if (parameter.kind == Parameter::step) {
      command.step = &object_of<StepGuard>(arguments[i]);  // only the loop's queue uses its flag
    } else {
      uses[used++] = {view->allocation.get(), parameter.read_only ? Access::read : Access::write};
    }
  }
  command.uses = {uses, used};

  const auto enqueue = [&](cl_command_queue native, cl_event* event) {
    const std::scoped_lock lock{mutex_};
    for (std::size_t i = 0; i < arguments.size(); ++i) bind(signature_[i], arguments[i]);
    const cl_int status =
        clEnqueueNDRangeKernel(native, handle_.get(), range.dimensions, nullptr, range.items.data(),
                               group[0] != 0 ? group.data() : nullptr, 0, nullptr, event);
    if (status != CL_SUCCESS) check_refusal(status, name_);
    return status;
  };
  queue.submit(command, enqueue, end);
  if (steps_ != StepKind::single) note_launch_of_steps();
}

void KernelState::check_arguments(std::span<const Argument> arguments) const {
  if (arguments.size() != signature_.size()) {
    std::string parameters;
    for (const Parameter& parameter : signature_) {
      parameters += (parameters.empty() ? "" : ", ") + parameter.declaration;
      if (parameter.takes_offset) parameters += " as a view";
    }
    const std::string missing = arguments.size() < signature_.size()
                                    ? concat("; '", signature_[arguments.size()].name, "' has none")
                                    : "";
    throw InvalidArgument(name_,
                          concat("got ", arguments.size(), " arguments for the ", signature_.size(),
                                 " parameters (", parameters, ")", missing));
  }
  std::size_t free_local_bytes = free_local_bytes_;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    std::string problem = mismatch(signature_[i], arguments[i]);
    if (problem.empty() && arguments[i].kind == Argument::local) {
      const std::size_t size = object_of<std::size_t>(arguments[i]);
      const std::size_t most = free_local_bytes / arguments[i].type.size;
      if (size == 0 || size > most)
        problem = concat("got ", size, " elements; 1 to ", most, " fit");
      free_local_bytes -= size * arguments[i].type.size;
    }
    if (!problem.empty()) {
      throw InvalidArgument(name_, concat("parameter '", signature_[i].declaration, "' ", problem));
    }
  }
}

void KernelState::bind(const Parameter& parameter, const Argument& argument) {
  cl_uint index = parameter.index;
  const auto checked = [&](cl_int status) {
    if (status != CL_SUCCESS) fail_to_bind(status, name_, parameter);
  };
  const auto set = [&](std::size_t bytes, const void* value) {
    checked(bindings_.set_value(index++, bytes, value));
  };

  if (parameter.kind == Parameter::global || parameter.kind == Parameter::step) {
    const RawView* view = view_of(parameter, argument);
    const Block* block = view != nullptr ? &view->allocation->block() : nullptr;
    if (parameter.by_address) {
      const cl_ulong address = block != nullptr ? block->device_address : 0;
      set(sizeof address, &address);
    } else {
      checked(bindings_.set_memory(index++, block));
    }
    const cl_ulong offset = view != nullptr ? view->offset : 0;
    const cl_ulong size = view != nullptr ? view->size : 0;
    if (parameter.takes_offset) checked(bindings_.set_word(index++, offset));
    if (parameter.takes_size) checked(bindings_.set_word(index++, size));
    if (parameter.kind == Parameter::step) {
      const auto& guard = object_of<StepGuard>(argument);
      const cl_ulong4 steps{{guard.first, guard.count, guard.most_members, guard.patience}};
      set(sizeof(cl_ulong) << static_cast<unsigned>(guard.kind), &steps);  // 1, 2 or 4 of them
    }
  } else if (parameter.kind == Parameter::local) {
    set(object_of<std::size_t>(argument) * argument.type.size, nullptr);
  } else if (needs_conversion(parameter, argument)) {
    const std::uint64_t number = convert(parameter, argument);
    set(parameter.type.size, &number);
  } else {
    set(argument.type.size, argument.object);
  }
}

/// All zero leaves the choice to the driver.
Extent KernelState::group_for(const RawRange& range) const {
  for (const std::size_t items : range.items) {
    if (items > std::numeric_limits<std::size_t>::max() / 2) {
      throw InvalidArgument(name_, "the range is too large; was its size negative?");
    }
  }
  const Extent& asked = range.group[0] != 0 ? range.group : required_group_;
  if (steps_ == StepKind::grid && range.dimensions != 1) {
    throw InvalidArgument(name_, "the range of run_grid has one dimension");
  }
  if (steps_ == StepKind::fused) {
    if (asked[0] == 0 || asked == range.items) return range.items;
    throw InvalidArgument(
        name_, concat("fused steps run in one work-group, but the range has ",
                      count_of(range.items), " work-items in groups of ", count_of(asked)));
  }
  if (asked[0] != 0 || !on_cpu_) return asked;
  // PoCL compiles a kernel again for each size of group, so it gets one of five.
  std::size_t size = 256;
  while (size > largest_group_ || range.items[0] % size != 0) size /= 4;
  return {size, 1, 1};
}

}  // namespace detail

void Kernel::launch(Queue& queue, const Range& range,
                    std::initializer_list<detail::Argument> arguments) const {
  detail::state_of(*this).launch(queue, range, {arguments.begin(), arguments.size()});
}

void Kernel::launch(Queue& queue, const Range& range, const ArgumentList& arguments) const {
  detail::state_of(*this).launch(queue, range, detail::raw_of(arguments));
}

}  // namespace clrt
