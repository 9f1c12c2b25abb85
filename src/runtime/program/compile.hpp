#pragma once

#include <string_view>

#include "clrt/runtime/program.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::detail {

/// A program of the library's own, which may include any file under kernels_cl/.
Program compile(const Context& context, const Profile& profile, std::string_view source,
                const BuildOptions& options);

}  // namespace clrt::detail
