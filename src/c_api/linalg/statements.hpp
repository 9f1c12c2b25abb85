#pragma once

#include <cstddef>
#include <vector>

#include "c_api/boundary.hpp"
#include "clrt/linalg/expression.hpp"

namespace clrt::c_api {

/// Refuses terms that are not whole statements.
std::vector<Statement> statements_of(const clrt_term* terms, std::size_t count);

}  // namespace clrt::c_api
