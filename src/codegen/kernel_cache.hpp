// The library's own kernels, compiled on first use and kept for the life of the context.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "clrt/runtime/program.hpp"

namespace clrt::detail {

/// A file under kernels_cl/ and the macros that it is compiled with. GROUP_SIZE and WARP_SIZE are
/// always defined.
struct Module {
  struct Macro {
    std::string_view name;  // a literal
    std::size_t value;

    bool operator==(const Macro&) const = default;
  };

  std::string_view file;  // a literal
  std::vector<Macro> macros;
  std::size_t group_size = 0;  // 0 takes the profile's
  std::string preamble;        // whole lines that go before the macros and the file

  bool operator==(const Module&) const = default;
};

/// A kernel that is launched by its number of work-groups.
class LibraryKernel {
 public:
  LibraryKernel(Kernel kernel, std::size_t group_size)
      : kernel_(std::move(kernel)), group_size_(group_size) {}

  template <class... Arguments>
  void operator()(Queue& queue, std::size_t groups, const Arguments&... arguments) const {
    launch(queue, groups, std::array<Argument, sizeof...(arguments)>{argument_for(arguments)...});
  }
  void launch(Queue& queue, std::size_t groups, std::span<const Argument> arguments) const;

 private:
  Kernel kernel_;
  std::size_t group_size_;
};

class KernelCache {
 public:
  const LibraryKernel& get(const Context& context, const Module& module, std::string_view name);

 private:
  struct Compiled {
    Program program;
    std::map<std::string, LibraryKernel, std::less<>> kernels;
  };

  struct Hash {
    std::size_t operator()(const Module& module) const noexcept;
  };

  std::mutex mutex_;
  std::unordered_map<Module, Compiled, Hash> modules_;
};

/// Valid for the life of the queue's context. Thread-safe.
const LibraryKernel& library_kernel(const Queue& queue, const Module& module,
                                    std::string_view name);

}  // namespace clrt::detail
