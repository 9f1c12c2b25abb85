#pragma once

#include "join/table/policy.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::test {

using detail::Slicing;

inline void force(const Context& context, std::optional<Slicing> slicing) {
  detail::table_policy(context).forced_slicing = slicing;
}

}  // namespace clrt::test
