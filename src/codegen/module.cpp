#include "codegen/module.hpp"

#include <set>

#include "codegen/printer.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {

std::pmr::string Module::key() const {
  std::pmr::string key{glue != nullptr ? glue->graph().memory() : std::pmr::get_default_resource()};
  key.reserve(256 + glue_key.size());
  append_to_key(key, file);
  append_to_key(key, group_size);
  append_to_key(key, most_registers);
  for (const Setting& setting : settings) {
    append_to_key(key, setting.name);
    append_to_key(key, setting.value);
    append_to_key(key, setting.type.name);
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
