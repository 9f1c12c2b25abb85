#ifndef CLRT_JOIN_TABLE_TAILS_CL
#define CLRT_JOIN_TABLE_TAILS_CL

#include "clrt/codegen/group.cl"

// The part of a tile's tail (see partition.cl) that this group takes, where `pieces` groups share
// each tile. With null `tails`, all is tail.
typedef struct {
  uint first_row;  // of the tile
  uint begin;
  uint end;
} Piece;

Piece piece_of_tail(global const ushort* tails, ulong size, uint tile, uint pieces) {
  const uint index = (uint)get_group_id(0) / pieces;
  const uint tail = tails ? tails[index] : 0;
  const uint length = piece_length(index * tile, size, tile);
  const uint share = (length - tail + pieces - 1) / pieces;
  const uint begin = tail + (uint)get_group_id(0) % pieces * share;
  const Piece piece = {index * tile, begin, min(begin + share, length)};
  return piece;
}

#endif
