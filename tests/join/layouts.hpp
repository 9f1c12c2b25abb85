#pragma once

#include "runtime/profile.hpp"

namespace clrt::test {

using detail::Slicing;

inline void force(const Context& context, std::optional<Slicing> slicing) {
  detail::profile_of(context).forced_slicing = slicing;
}

}  // namespace clrt::test
