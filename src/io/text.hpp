// Small operations on UTF-8 text. Bytes that are not UTF-8 pass through all of them unchanged.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace clrt::io {

/// Without the white space at either end, no-break spaces included.
std::string_view trim(std::string_view text);

/// One spelling for texts that differ only in letter case. Each letter maps to one letter.
std::string fold_case(std::string_view text);

/// For a message: in single quotes, with control characters spelled out, and cut short if long.
std::string quote(std::string_view text);

/// For a message: "1 row", "2 rows".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace clrt::io
