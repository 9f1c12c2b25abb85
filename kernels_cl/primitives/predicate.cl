// All that a user's predicate sees of the library, so every name here is public.
#include "clrt/columns/string.cl"

bool starts_with(String string, String prefix) {
  if (string.size < prefix.size) return false;
  for (ulong i = 0; i < prefix.size; ++i) {
    if (string.bytes[i] != prefix.bytes[i]) return false;
  }
  return true;
}

bool equals(String one, String other) { return one.size == other.size && starts_with(one, other); }
