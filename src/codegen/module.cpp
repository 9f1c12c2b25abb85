#include "codegen/module.hpp"

#include <array>
#include <set>

#include "codegen/printer.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {

std::pmr::string Module::key() const {
  std::pmr::string key{glue != nullptr ? glue->graph().memory() : std::pmr::get_default_resource()};
  key.reserve(384 + glue_key.size());
  // Each launch makes a key, so it takes few appends.
  append_to_key(key, std::array{file.size(), group_size, most_registers});
  key.append(file);
  for (const auto& [name, value, type] : settings) {
    append_to_key(key, std::array{name.size(), value, type.name.size()});
    key.append(name);
    if (!type.name.empty()) key.append(type.name);
  }
  key.append(glue_key);
  if (glue != nullptr && glue_key.empty()) glue->append_key(key);
  return key;
}

std::string kernel_suffix(std::span<const Module> modules, std::size_t index) {
  return modules.size() > 1 && modules[index].file.empty() ? concat('_', index + 1) : "";
}

std::string source_of(std::span<const Module> modules, GroupShape shape) {
  std::set<std::string_view> seen;
  std::string users_code;
  std::string includes;
  std::string body;
  const auto include = [](std::string_view file) {
    return concat("#include \"clrt/", file, "\"\n");
  };
  for (std::size_t index = 0; index < modules.size(); ++index) {
    const Module& module = modules[index];
    if (module.glue != nullptr) {
      for (const std::string_view code : module.glue->users_code()) {
        if (seen.insert(code).second) users_code.append(code) += '\n';
      }
      for (const std::string_view file : module.glue->includes()) {
        if (seen.insert(file).second) includes += include(file);
      }
      body += print(*module.glue, kernel_suffix(modules, index));
    }
    if (!module.file.empty()) body += '\n' + include(module.file);
  }

  std::string source =
      "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n";
  source += concat(users_code, "#define GROUP_SIZE ", shape.group_size, "\n#define WARP_SIZE ",
                   shape.warp_size, '\n');
  for (const Module::Setting& setting : modules.front().settings) {
    source += setting.type.name.empty()
                  ? concat("enum { ", setting.name, " = ", setting.value, " };\n")
                  : concat("typedef ", setting.type.name, ' ', setting.name, ";\n");
  }
  return source + includes + body;
}

}  // namespace clrt::detail
