// What the user writes for each kind of loop.
#pragma once

#include <array>
#include <string_view>

#include "clrt/runtime/argument.hpp"

namespace clrt::detail {

struct StepNames {
  StepKind kind;
  std::string_view loop;
  std::string_view parameter;
  std::string_view guard;
};

inline constexpr std::array step_names{
    StepNames{StepKind::single, "run_until", "CLRT_STEP", "CLRT_STEP_GUARD"},
    StepNames{StepKind::fused, "run_fused", "CLRT_FUSED_STEPS", "CLRT_EACH_STEP"},
    StepNames{StepKind::grid, "run_grid", "CLRT_GRID_STEPS", "CLRT_EACH_GRID_STEP"}};

constexpr const StepNames& names_of(StepKind kind) noexcept {
  return step_names[static_cast<std::size_t>(kind)];
}

}  // namespace clrt::detail
