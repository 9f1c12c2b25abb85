#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clrt::detail {

/// The build writes these two functions: the text of a file under kernels_cl/, or nothing; and the
/// files that users may include.
std::string_view embedded_source(std::string_view name);
std::vector<std::string_view> public_sources();

/// Throws InvalidArgument if a user's source includes a file under clrt/ that is not public.
void check_includes(std::string_view source, std::string_view operation);

/// Replaces each line `#include "clrt/NAME"`, or `<clrt/NAME>`, with that embedded file. The
/// compiler's messages keep their own file names and line numbers.
std::string expand_includes(std::string_view source, std::string_view file_name);

/// NVIDIA's compiler ignores #line, and writes "<kernel>:N:" for line N of all that it was given.
/// This rewrites those places in its log by the #line directives in that `text`.
std::string relocate_messages(std::string_view log, std::string_view text);

}  // namespace clrt::detail
