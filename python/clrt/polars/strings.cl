// What Polars has for strings, and a query does not.

ulong bytes_in(String string) { return string.size; }

ulong characters_in(String string) {
  ulong count = 0;
  for (ulong i = 0; i < string.size; ++i) count += (string.bytes[i] & 0xc0) != 0x80;
  return count;
}

// The regular expression `a.*b.*c`, whose dots match no line break. So `parts` has a line for each
// of a, b and c. The first place of each part leaves the most room for those after it.
bool has_parts_in_a_line(String string, String parts) {
  ulong first = 0;  // of the part that is looked for
  for (ulong place = 0; place < string.size;) {
    ulong end = first;
    ulong next = place;
    for (; end < parts.size && parts.bytes[end] != '\n'; ++end, ++next) {
      if (next == string.size || string.bytes[next] != parts.bytes[end]) break;
    }
    if (end == parts.size) return true;
    if (parts.bytes[end] == '\n') {
      first = end + 1;
      place = next;
    } else if (string.bytes[place++] == '\n') {
      first = 0;
    }
  }
  return false;
}
