#include "join/matches.hpp"

#include "clrt/runtime/error.hpp"
#include "runtime/text.hpp"

namespace clrt::detail {

Matches allocate_matches(Queue& queue, std::uint64_t pairs) {
  try {
    return {{queue, pairs}, {queue, pairs}};
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(
        "probe a lookup table",
        concat("the result has ", pairs,
               " pairs, which do not fit; probe fewer rows at a time, or use count() (",
               error.what(), ")"),
        error.code());
  }
}

}  // namespace clrt::detail
