// The library's own kernels. A context compiles each on first use, and keeps those it used last.
// With CLRT_DUMP_KERNELS set to a folder, it also writes each program's source there.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "clrt/runtime/program.hpp"
#include "codegen/module.hpp"

namespace clrt::detail {

/// A kernel that is launched by its number of work-groups. Its glue's arguments follow the
/// caller's.
class LibraryKernel {
 public:
  LibraryKernel(Kernel kernel, std::size_t group_size, const Glue* glue)
      : kernel_(std::move(kernel)), group_size_(group_size), glue_(glue) {}

  template <class... Arguments>
  void operator()(Queue& queue, std::size_t groups, const Arguments&... arguments) const {
    launch(queue, groups, std::array<Argument, sizeof...(arguments)>{argument_for(arguments)...});
  }
  void launch(Queue& queue, std::size_t groups, std::span<const Argument> arguments) const;

 private:
  Kernel kernel_;
  std::size_t group_size_;
  const Glue* glue_;
};

/// All of these are thread-safe. A thread waits only for the module that it needs.
LibraryKernel library_kernel(const Queue& queue, const Module& module, std::string_view name);
/// The same, if that takes no compiling.
std::optional<LibraryKernel> kernel_if_compiled(const Queue& queue, const Module& module,
                                                std::string_view name);
/// Compiles modules as one program, on the terms of `source_of`. Much of a compile's time does not
/// depend on the program's size.
void compile_together(const Queue& queue, std::span<const Module> modules);

/// How many modules the context keeps. Writable for tests.
std::size_t& kernel_cache_capacity(const Context& context);

}  // namespace clrt::detail
