#include "codegen/kernel_cache.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <future>
#include <map>
#include <mutex>
#include <unordered_map>

#include "runtime/base/environment.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/launch/kernel_state.hpp"
#include "runtime/program/compile.hpp"

namespace clrt::detail {
namespace {

/// One module, which some thread has begun to compile.
class CachedModule {
 public:
  CachedModule(std::shared_future<Program> program, std::string suffix)
      : program_(std::move(program)), suffix_(std::move(suffix)) {}

  /// Waits for the compile, and throws what that threw.
  Kernel kernel(std::string_view name) {
    const std::scoped_lock lock{mutex_};
    auto found = kernels_.find(name);
    if (found == kernels_.end()) {
      found = kernels_.emplace(name, program_.get().kernel(concat(name, suffix_))).first;
    }
    return found->second;
  }

  std::uint64_t last_use = 0;  // under the cache's lock

 private:
  std::mutex mutex_;
  std::shared_future<Program> program_;
  std::string suffix_;
  std::map<std::string, Kernel, std::less<>> kernels_;
};

class KernelCache {
 public:
  std::shared_ptr<CachedModule> find(std::string_view key) {
    const std::scoped_lock lock{mutex_};
    const auto found = modules_.find(key);
    if (found == modules_.end()) return nullptr;
    found->second->last_use = ++clock_;
    return found->second;
  }

  /// Returns the key's module, which is another if some thread was quicker.
  std::shared_ptr<CachedModule> add(std::string key, const std::shared_ptr<CachedModule>& module) {
    std::shared_ptr<CachedModule> evicted;  // is released outside the lock
    const std::scoped_lock lock{mutex_};
    if (modules_.size() >= capacity && !modules_.contains(key)) {
      const auto oldest = std::ranges::min_element(
          modules_, {}, [](const auto& entry) { return entry.second->last_use; });
      evicted = std::move(oldest->second);
      modules_.erase(oldest);
    }
    module->last_use = ++clock_;
    return modules_.try_emplace(std::move(key), module).first->second;
  }

  void forget(const std::string& key) {
    const std::scoped_lock lock{mutex_};
    modules_.erase(key);
  }

  std::size_t capacity = 512;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<CachedModule>, Hash, std::equal_to<>> modules_;
  std::uint64_t clock_ = 0;
};

KernelCache& cache_of(const Context& context) {
  return state_of(context).attachments.get<KernelCache>();
}

std::pmr::string key_of(const Context& context, const Module& module) {
  std::pmr::string key = module.key();
  key.append(profile_of(context).name);
  return key;
}

BuildOptions options_for(const Profile& profile, const Module& module) {
  BuildOptions options;
  options.flag("-w");  // PoCL prints the number of warnings
  if (profile.sub_groups == SubGroups::khronos) options.flag("-cl-std=CL2.0");
  if (profile.ptx != 0 && module.most_registers != 0) {
    options.flag(concat("-cl-nv-maxrregcount=", module.most_registers));
  }
  return options;
}

std::size_t group_size_of(const Context& context, const Module& module) {
  return module.group_size != 0 ? module.group_size : profile_of(context).group_size;
}

/// A generated kernel states its own.
std::size_t launch_size_of(const Context& context, const Module& module) {
  if (!module.file.empty()) return group_size_of(context, module);
  const Glue& glue = *module.glue;
  return glue.graph()[glue.values(glue.lines().front()).front()].bits;
}

const Glue* bound_glue(const Module& module) {
  return module.glue_key.empty() ? module.glue : nullptr;
}

void dump_if_asked(const Module& module, const std::string& source) {
  const std::filesystem::path folder = or_environment({}, "CLRT_DUMP_KERNELS");
  if (folder.empty()) return;
  const std::filesystem::path title =
      module.file.empty() ? module.glue->lines().front().text : module.file;
  std::error_code ignored;  // the write then fails
  std::filesystem::create_directories(folder, ignored);
  std::ofstream file{folder / concat(title.stem().string(), '-', std::hex,
                                     std::hash<std::string>{}(source), ".cl")};
  if (!(file << source << std::flush)) {
    throw InvalidArgument("write a kernel's source",
                          concat("CLRT_DUMP_KERNELS is '", folder.string(),
                                 "', which is not a folder that can be written"));
  }
}

/// Enters the modules in the cache, and compiles those that were not there. Returns the first.
std::shared_ptr<CachedModule> compile_missing(const Context& context,
                                              std::span<const Module> modules) {
  KernelCache& cache = cache_of(context);
  std::promise<Program> promise;
  const std::shared_future<Program> program = promise.get_future();
  std::shared_ptr<CachedModule> first;
  std::vector<std::string> ours;
  try {
    for (std::size_t index = 0; index < modules.size(); ++index) {
      const auto fresh = std::make_shared<CachedModule>(program, kernel_suffix(modules, index));
      const auto cached = cache.add(ours.emplace_back(key_of(context, modules[index])), fresh);
      if (cached != fresh) ours.pop_back();
      if (index == 0) first = cached;
    }
    if (ours.empty()) return first;
    const Profile& profile = profile_of(context);
    const std::string source =
        source_of(modules, {group_size_of(context, modules.front()), profile.warp_size});
    dump_if_asked(modules.front(), source);
    promise.set_value(compile(context, profile, source, options_for(profile, modules.front())));
  } catch (...) {
    for (const std::string& key : ours) cache.forget(key);
    promise.set_exception(std::current_exception());
    throw;
  }
  return first;
}

}  // namespace

void LibraryKernel::launch(Queue& queue, std::size_t groups,
                           std::span<const Argument> arguments) const {
  const Range range = Range{groups * group_size_}.in_groups_of(group_size_);
  if (glue_ == nullptr) return state_of(kernel_).launch(queue, range, arguments);
  std::pmr::vector<Argument> all{glue_->graph().memory()};
  all.reserve(arguments.size() + glue_->used_nodes().size());
  all.assign(arguments.begin(), arguments.end());
  glue_->append_arguments(all);
  state_of(kernel_).launch(queue, range, all);
}

std::optional<LibraryKernel> kernel_if_compiled(const Queue& queue, const Module& module,
                                                std::string_view name) {
  const auto cached = cache_of(queue.context()).find(key_of(queue.context(), module));
  if (!cached) return {};
  return LibraryKernel{cached->kernel(name), launch_size_of(queue.context(), module),
                       bound_glue(module)};
}

LibraryKernel library_kernel(const Queue& queue, const Module& module, std::string_view name) {
  if (auto kernel = kernel_if_compiled(queue, module, name)) return std::move(*kernel);
  return {compile_missing(queue.context(), {&module, 1})->kernel(name),
          launch_size_of(queue.context(), module), bound_glue(module)};
}

void compile_together(const Queue& queue, std::span<const Module> modules) {
  std::vector<Module> distinct;
  std::vector<std::string> keys;
  for (const Module& module : modules) {
    std::string key{key_of(queue.context(), module)};
    if (std::ranges::count(keys, key) != 0 || cache_of(queue.context()).find(key)) continue;
    keys.push_back(std::move(key));
    distinct.push_back(module);
  }
  if (!distinct.empty()) compile_missing(queue.context(), distinct);
}

std::size_t& kernel_cache_capacity(const Context& context) { return cache_of(context).capacity; }

}  // namespace clrt::detail
