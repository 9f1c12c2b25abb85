// What a lookup finds for a probe row is an entry, or NO_ROW. An entry is a group of build rows,
// rows[offsets[entry]] up to rows[offsets[entry + 1]]; or, where `offsets` is null, one row itself.
#include "clrt/codegen/memory.cl"
#include "clrt/primitives/rows.cl"

// Writes the number of build rows in each entry, and `if_missing` for NO_ROW. Entries past `count`
// are not there, and get 0. `begins` gets the place of each one's first row. Either output may be
// `entries` itself, and `count` and `begins` may be null.
GROUP_KERNEL void measure_entries(global const uint* entries, ulong entries_offset,
                                  ulong entries_size, global const ulong* count, ulong count_offset,
                                  global const uint* restrict offsets, uint if_missing,
                                  global uint* sizes, global uint* begins) {
  const ulong present = count ? count[count_offset] : entries_size;
  for (ulong i = first_row(); i < end_row(entries_size); i += GROUP_SIZE) {
    const uint entry = i < present ? entries[entries_offset + i] : NO_ROW;
    if (GROUP_SIZE == 1 && offsets && i + 32 < present)
      prefetch_line(offsets + entries[entries_offset + i + 32]);
    const bool grouped = offsets && entry != NO_ROW;
    const uint begin = grouped ? offsets[entry] : entry;
    sizes[i] =
        grouped ? offsets[entry + 1] - begin : entry != NO_ROW || (i < present && if_missing);
    if (begins) begins[i] = begin;
  }
}

// Replaces each entry by its lowest row.
GROUP_KERNEL void take_first_rows(global uint* restrict entries, ulong entries_offset,
                                  ulong entries_size, global const uint* restrict offsets,
                                  global const uint* restrict rows) {
  entries += entries_offset;
  for (ulong i = first_row(); i < end_row(entries_size); i += GROUP_SIZE) {
    if (entries[i] != NO_ROW) entries[i] = rows[offsets[entries[i]]];
  }
}

GROUP_KERNEL void flag_found(global const uint* restrict entries, ulong entries_offset,
                             ulong entries_size, global uchar* restrict flags) {
  for (ulong i = first_row(); i < end_row(entries_size); i += GROUP_SIZE) {
    flags[i] = entries[entries_offset + i] != NO_ROW;
  }
}

// All writers of one mark write the same value.
GROUP_KERNEL void mark_entries(global const uint* restrict entries, ulong entries_offset,
                               ulong entries_size, global uchar* restrict marks) {
  for (ulong i = first_row(); i < end_row(entries_size); i += GROUP_SIZE) {
    const uint entry = entries[entries_offset + i];
    if (entry != NO_ROW) marks[entry] = 1;
  }
}

// Writes each marked entry's own number, and NO_ROW for the others.
GROUP_KERNEL void list_marks(global const uchar* restrict marks, ulong marks_offset,
                             ulong marks_size, global uint* restrict entries) {
  for (ulong i = first_row(); i < end_row(marks_size); i += GROUP_SIZE) {
    entries[i] = marks[marks_offset + i] ? (uint)i : NO_ROW;
  }
}

GROUP_KERNEL void drop_nulls(VALIDITY(validity), global uint* restrict entries,
                             ulong entries_offset, ulong entries_size) {
  for (ulong i = first_row(); i < end_row(entries_size); i += GROUP_SIZE) {
    if (!IS_VALID(validity, i)) entries[entries_offset + i] = NO_ROW;
  }
}

// Moves each row that found nothing on to its key's next code.
GROUP_KERNEL void advance_codes(global const uint* restrict entries, ulong entries_offset,
                                ulong entries_size, global ulong* restrict codes) {
  for (ulong i = first_row(); i < end_row(entries_size); i += GROUP_SIZE) {
    codes[i] += entries[entries_offset + i] == NO_ROW;
  }
}

GROUP_KERNEL void add_to_rows(global uint* rows, ulong rows_offset, ulong rows_size, uint amount) {
  for (ulong i = first_row(); i < end_row(rows_size); i += GROUP_SIZE) {
    rows[rows_offset + i] += amount;
  }
}

GROUP_KERNEL void report_size(global const ulong* size, ulong size_offset, ulong room,
                              global ulong* count, ulong count_offset, global uint* overflow,
                              ulong overflow_offset) {
  if (item() != 0) return;
  count[count_offset] = size[size_offset];
  overflow[overflow_offset] = size[size_offset] > room;
}
