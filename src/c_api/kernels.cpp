#include "c_api/boundary.hpp"
#include "clrt/runtime/program.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/launch/kernel_state.hpp"

using namespace clrt;
using namespace clrt::c_api;

struct clrt_kernel : Kernel {};  // NOLINT(readability-identifier-naming)

namespace {

using detail::Argument;
using detail::ValueType;

ValueType value_type_of(ColumnType type) {
  const std::size_t size = detail::element_size(type);
  if (detail::is_floating(type)) return {ValueType::floating, size};
  return {detail::is_signed_integer(type) ? ValueType::signed_integer : ValueType::unsigned_integer,
          size};
}

Argument argument_of(const clrt_argument& given) {
  if ((given.buffer != nullptr) + (given.step != nullptr) + (given.value != nullptr) +
          (given.local_size != 0) !=
      1) {
    refuse("each clrt_argument takes exactly one of a buffer, a step, a value and a local size");
  }
  if (given.step != nullptr) return detail::argument_for<Step>(*given.step);
  if (given.value != nullptr) {
    return {Argument::value, value_type_of(column_type(given.type)), given.value};
  }
  if (given.local_size != 0) {
    return {Argument::local, value_type_of(column_type(given.type)), &given.local_size};
  }
  return {given.buffer->read_only ? Argument::read_only_view : Argument::view,
          value_type_of(given.buffer->type), &given.buffer->view};
}

}  // namespace

clrt_status clrt_kernel_create(const clrt_context* context, const char* source, const char* name,
                               clrt_kernel** kernel) {
  return create(kernel, "kernel", [&] {
    required(source, "source");
    required(name, "name");
    return Program{required(context, "context"), source}.kernel(name);
  });
}

clrt_status clrt_launch(clrt_queue* queue, const clrt_kernel* kernel, size_t work_items,
                        size_t group_size, const clrt_argument* arguments, size_t argument_count) {
  return status_of([&] {
    const auto described = converted(arguments, argument_count, "arguments", argument_of);
    const Range range{work_items};
    detail::state_of<Kernel>(required(kernel, "kernel"))
        .launch(required(queue, "queue"), group_size != 0 ? range.in_groups_of(group_size) : range,
                described);
  });
}

void clrt_kernel_release(clrt_kernel* kernel) { delete kernel; }
