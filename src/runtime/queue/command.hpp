// What the runtime is told about each command, so that it can order, count and trace it.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace clrt::detail {

class Allocation;
struct StepGuard;

enum class Access { read, write };

struct Use {
  Allocation* allocation;
  Access access;
};

enum class CommandKind {
  launch,
  device_copy,
  upload,
  download,
  bookkeeping,  // moves none of the caller's data
};

struct Command {
  CommandKind kind;
  std::string_view name;
  std::size_t bytes = 0;
  std::span<const Use> uses;
  bool blocks = false;              // it is a transfer whose OpenCL call is blocking
  const StepGuard* step = nullptr;  // the step of a loop that it belongs to
};

}  // namespace clrt::detail
