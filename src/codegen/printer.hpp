#pragma once

#include <string>
#include <string_view>

#include "codegen/glue.hpp"

namespace clrt::detail {

/// The glue's functions as OpenCL C, without its includes. A kernel's name gets `suffix`.
std::string print(const Glue& glue, std::string_view suffix = {});

}  // namespace clrt::detail
