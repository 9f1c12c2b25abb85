// Where kernels write pairs. Either column may be null, and pairs past the room are dropped.
#ifndef CLRT_JOIN_PROBE_OUTPUT_CL
#define CLRT_JOIN_PROBE_OUTPUT_CL

#include "clrt/codegen/memory.cl"

typedef struct {
  global uint* probe_rows;
  global uint* build_rows;
  ulong room;
} Output;

// A kernel's parameters for one, and the Output that they make.
#define OUTPUT                                                               \
  global uint *probe_rows, ulong probe_rows_offset, global uint *build_rows, \
      ulong build_rows_offset, ulong room
#define THE_OUTPUT ((Output){probe_rows + probe_rows_offset, build_rows + build_rows_offset, room})

void write_pair(Output output, ulong pair, uint probe_row, uint build_row) {
  if (output.probe_rows && pair < output.room) store_once(output.probe_rows + pair, probe_row);
  if (output.build_rows && pair < output.room) store_once(output.build_rows + pair, build_row);
}

#endif
