#include "codegen/kernel_cache.hpp"

#include "runtime/base/text.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/launch/kernel_state.hpp"
#include "runtime/program/compile.hpp"

namespace clrt::detail {
namespace {

std::string source_of(const Module& module, std::size_t group_size, std::size_t warp_size) {
  BuildOptions sizes;
  sizes.define("GROUP_SIZE", group_size).define("WARP_SIZE", warp_size);
  for (const Module::Macro& macro : module.macros) sizes.define(macro.name, macro.value);
  return concat(module.preamble, raw_of(sizes).macros, "#include \"clrt/", module.file, '"');
}

}  // namespace

void LibraryKernel::launch(Queue& queue, std::size_t groups,
                           std::span<const Argument> arguments) const {
  state_of(kernel_).launch(queue, Range{groups * group_size_}.in_groups_of(group_size_), arguments);
}

std::size_t KernelCache::Hash::operator()(const Module& module) const noexcept {
  std::size_t hash =
      std::hash<std::string_view>{}(module.preamble.empty() ? module.file : module.preamble);
  for (const Module::Macro& macro : module.macros) hash = 31 * hash + macro.value;
  return hash;
}

const LibraryKernel& KernelCache::get(const Context& context, const Module& module,
                                      std::string_view name) {
  const Profile& profile = profile_of(context);
  const std::size_t group_size = module.group_size != 0 ? module.group_size : profile.group_size;

  const std::scoped_lock lock{mutex_};
  auto compiled = modules_.find(module);
  if (compiled == modules_.end()) {
    const BuildOptions quiet = BuildOptions{}.flag("-w");  // PoCL prints the number of warnings
    Program program = compile(context, source_of(module, group_size, profile.warp_size), quiet);
    compiled = modules_.emplace(module, Compiled{std::move(program)}).first;
  }

  auto& [program, kernels] = compiled->second;
  auto kernel = kernels.find(name);
  if (kernel == kernels.end()) {
    kernel = kernels.emplace(name, LibraryKernel{program.kernel(name), group_size}).first;
  }
  return kernel->second;
}

const LibraryKernel& library_kernel(const Queue& queue, const Module& module,
                                    std::string_view name) {
  return state_of(queue.context()).library.get(queue.context(), module, name);
}

}  // namespace clrt::detail
