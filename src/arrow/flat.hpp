#pragma once

#include <cstdint>
#include <string_view>

#include "arrow/chunks.hpp"
#include "clrt/join/host_keys.hpp"
#include "clrt/runtime/host_buffer.hpp"

namespace clrt::detail {

/// A host column, and whatever of its memory is not the imported array's.
struct FlatColumn {
  HostColumn host;
  HostBytes values;
  HostBytes offsets;
  HostBytes validity;
};

/// The column in the flat storage of a type that it is comparable with. A value that this type
/// cannot hold becomes null, and sets its row's byte in `misfits`, if there are any.
FlatColumn flatten(const ArrowChunks& column, const ArrowType& type,
                   std::uint8_t* misfits = nullptr);

/// The bytes of one of an array's views. Throws InvalidArgument if they lie outside its buffers.
std::string_view viewed_bytes(const ArrowChunks& column, const ArrowArray& array, const char* view);

/// Whether it holds strings or binaries, of which none has more than seven bytes.
bool has_only_short_strings(const ArrowChunks& column);
/// Such a string becomes a 64-bit word of its own, and all longer ones become one other word.
FlatColumn strings_as_words(const ArrowChunks& column);

}  // namespace clrt::detail
