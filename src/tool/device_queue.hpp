#pragma once

#include <cstdlib>
#include <string>

#include "clrt/runtime/context.hpp"
#include "clrt/runtime/queue.hpp"
#include "tool/options.hpp"

namespace clrt::tool {

/// Throws DeviceNotFound.
inline Queue open_queue(const DeviceOptions& options) {
  return Queue{
      Context{ContextOptions{.device = options.selector, .trace_file = options.trace_file}}};
}

/// For a report: the name, the kind and the platform.
inline std::string describe(const Device& device) {
  return device.name + " (" + std::string{to_string(device.type)} + ", " + device.platform + ')';
}

/// Where the trace went and what took the time. Empty if the work was not traced.
inline std::string trace_report(Queue& queue, const DeviceOptions& options) {
  const Context& context = queue.context();
  if (context.trace_file().empty()) return {};
  queue.finish();
  const char* variable = std::getenv("CLRT_TRACE");
  const std::string wanted = options.trace_file.empty() && variable ? variable : options.trace_file;
  const std::string note =
      context.trace_file() == wanted ? "" : " (" + wanted + " exists, and is not replaced)";
  return "trace:  " + context.trace_file() + note + '\n' + context.trace_summary();
}

}  // namespace clrt::tool
