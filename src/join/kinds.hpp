// What each kind of join keeps.
#pragma once

#include <string_view>

#include "clrt/join/matches.hpp"
#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {

constexpr bool has_build_rows(JoinKind kind) noexcept {
  return kind != JoinKind::semi && kind != JoinKind::anti;
}

constexpr bool keeps_unmatched_probe_rows(JoinKind kind) noexcept {
  return kind == JoinKind::left || kind == JoinKind::full || kind == JoinKind::anti;
}

constexpr bool keeps_unmatched_build_rows(JoinKind kind) noexcept {
  return kind == JoinKind::right || kind == JoinKind::full;
}

inline void check_kind(std::string_view operation, JoinKind kind) {
  if (kind > JoinKind::anti) {
    throw InvalidArgument(operation, concat(static_cast<int>(kind), " is no kind of join"));
  }
}

}  // namespace clrt::detail
