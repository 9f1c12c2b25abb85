#pragma once

#include <set>
#include <string_view>

namespace clrt::detail {

/// The identifiers of an expression in OpenCL C, outside its comments and quotes. Compilers recurse
/// over an expression, so this throws InvalidArgument for one that could overflow their stack.
std::set<std::string_view> names_in_predicate(std::string_view text);

}  // namespace clrt::detail
