#pragma once

#include "runtime/context/profile.hpp"

namespace clrt::test {

using detail::Slicing;

inline void force(const Context& context, std::optional<Slicing> slicing) {
  detail::profile_of(context).forced_slicing = slicing;
}

}  // namespace clrt::test
