// What one of the library's programs is made of.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/glue.hpp"

namespace clrt::detail {

/// A file under kernels_cl/ is a template. Its comment names the constants and types that it takes,
/// and the functions that it expects of its glue. All strings here are literals.
struct Module {
  /// `enum { name = value }`, or a typedef.
  struct Setting {
    Setting(std::string_view constant, std::size_t number) : name(constant), value(number) {}
    Setting(std::string_view alias, ClType aliased) : name(alias), type(aliased) {}

    std::string_view name;
    std::size_t value = 0;
    ClType type;
  };

  std::string_view file;  ///< Empty if the glue has the kernel.
  std::vector<Setting> settings;
  std::size_t group_size = 0;  ///< GROUP_SIZE; 0 takes the profile's.
  const Glue* glue = nullptr;
  /// For a work-item, on NVIDIA, whose compiler ignores it for a kernel that states its group size.
  std::size_t most_registers = 0;

  /// If given, it stands for the glue, which is then needed only to compile. The caller passes the
  /// glue's arguments.
  std::string_view glue_key;

  /// Equal for two modules only if their programs are. It may be in the memory of the glue's graph.
  std::pmr::string key() const;
};

/// The size of a group and of a warp, which the files of kernels_cl/codegen/ are written over.
struct GroupShape {
  std::size_t group_size;
  std::size_t warp_size;
};

/// One program. Several modules may share it if they have the same settings and at most one has a
/// file. Their generated kernels then end in `kernel_suffix`.
std::string source_of(std::span<const Module> modules, GroupShape shape);
std::string kernel_suffix(std::span<const Module> modules, std::size_t index);

}  // namespace clrt::detail
