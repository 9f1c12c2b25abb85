// Strings in a pipeline. One travels as a span: 63 bits that say where in a Text it starts and how
// long it is. So it is stored, joined and grouped like a number, and its bytes stay where they are.
#ifndef CLRT_QUERY_TEXT_CL
#define CLRT_QUERY_TEXT_CL

#include "clrt/join/keys/codes.cl"

typedef struct {
  global const char* bytes;
  ulong size;
  uint start_bits;  // of a span; the length has the rest
} Text;

static Text text_of(global const char* bytes, ulong size) {
  const Text text = {bytes, size, max(64 - (uint)clz(size), 32u)};
  return text;
}

// A span that a failed kernel has left unwritten still lies within the text.
static String string_of(Text text, ulong span) {
  const ulong start = span & ((1ul << text.start_bits) - 1);
  return string_between(start, start + (span << 1 >> 1 >> text.start_bits), text.bytes, text.size);
}

static ulong start_in(Text text, String string) { return string.bytes - text.bytes; }
static ulong end_in(Text text, String string) { return start_in(text, string) + string.size; }
static bool has_span(Text text, String string) {
  return string.size >> (63 - text.start_bits) == 0;
}

static ulong span_of(Text text, String string) {
  return start_in(text, string) | string.size << text.start_bits;
}

static String string_in(Text text, long start, long end) {
  return string_between(start, end, text.bytes, text.size);
}

// The same string in the copy of its text that lies `shift` bytes into another.
static String string_moved(Text from, String string, Text to, ulong shift) {
  const String moved = {to.bytes + shift + start_in(from, string), string.size};
  return moved;
}

// Negative, 0 or positive.
static int compare_strings(String one, String other) {
  for (ulong i = 0; i < min(one.size, other.size); ++i) {
    const int difference = (uchar)one.bytes[i] - (uchar)other.bytes[i];
    if (difference != 0) return difference;
  }
  return (one.size > other.size) - (one.size < other.size);
}

static bool has_part_at(String string, String part, ulong place) {
  const String there = {string.bytes + place, part.size};
  return strings_equal(there, part);
}

static bool string_starts_with(String string, String part) {
  return part.size <= string.size && has_part_at(string, part, 0);
}

static bool string_ends_with(String string, String part) {
  return part.size <= string.size && has_part_at(string, part, string.size - part.size);
}

// Tries eight places at a time, by the part's first and last bytes. The last eight may overlap.
static bool string_contains(String string, String part) {
  if (part.size == 0 || part.size > string.size) return part.size == 0;
  const ulong ones = 0x0101010101010101ul;
  const ulong firsts = ones * (uchar)part.bytes[0];
  const ulong lasts = ones * (uchar)part.bytes[part.size - 1];
  const ulong places = string.size - part.size + 1;
  for (ulong next = 0; next < places; next += 8) {
    const ulong start = min(next, max(places, 8ul) - 8);
    const ulong differences =
        (word_at(string, start) ^ firsts) | (word_at(string, start + part.size - 1) ^ lasts);
    // The top bit of each byte that is 0, and maybe of some after it.
    for (ulong hits = (differences - ones) & ~differences & ones << 7; hits != 0;
         hits &= hits - 1) {
      const ulong place = start + popcount(~hits & (hits - 1)) / 8;
      if (place < places && has_part_at(string, part, place)) return true;
    }
  }
  return false;
}

// Where the character after the one at `place` starts, in UTF-8.
static ulong next_character(String string, ulong place) {
  do {
    ++place;
  } while (place < string.size && (string.bytes[place] & 0xc0) == 0x80);
  return place;
}

static ulong skip_characters(String string, ulong place, ulong count) {
  for (; count != 0 && place < string.size; --count) place = next_character(string, place);
  return place;
}

static String substring_of(String string, ulong first, ulong count) {
  const ulong start = skip_characters(string, 0, first);
  const String part = {string.bytes + start, skip_characters(string, start, count) - start};
  return part;
}

// After a mismatch only the latest % need take more, so this is at worst the product of the sizes.
static bool string_like(String string, String pattern) {
  ulong place = 0;
  ulong next = 0;
  ulong after_percent = 0;  // in the pattern; 0 before the first
  ulong percent_end = 0;    // in the string
  while (place < string.size) {
    const bool has_next = next < pattern.size;
    const char wanted = has_next ? pattern.bytes[next] : 0;
    if (has_next && wanted == '%') {
      after_percent = ++next;
      percent_end = place;
    } else if (has_next && (wanted == '_' || wanted == string.bytes[place])) {
      place = wanted == '_' ? next_character(string, place) : place + 1;
      ++next;
    } else if (after_percent != 0) {
      place = percent_end = next_character(string, percent_end);
      next = after_percent;
    } else {
      return false;
    }
  }
  while (next < pattern.size && pattern.bytes[next] == '%') ++next;
  return next == pattern.size;
}

// These two search a sorted list.
static bool is_listed(global const long* list, uint size, long value) {
  uint low = 0;
  for (uint count = size; count > 1; count -= count / 2) {
    if (list[low + count / 2] <= value) low += count / 2;
  }
  return size != 0 && list[low] == value;
}

static bool string_is_listed(global const ulong* spans, uint size, Text text, String string) {
  uint low = 0;
  for (uint count = size; count > 1; count -= count / 2) {
    if (compare_strings(string_of(text, spans[low + count / 2]), string) <= 0) low += count / 2;
  }
  return size != 0 && strings_equal(string_of(text, spans[low]), string);
}

#endif
