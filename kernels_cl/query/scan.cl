// The loops of a generated pipeline. Its kernel declares BATCH and `fault`, and reads:
//
//     EACH_TILE(first, end, depth, sieved) {
//       if (tile.is_whole) SIEVE {       // the first test, if it is cheap: one `row` at a time
//         PASS_IF(test);
//       }
//       EACH_BATCH {                     // the rest: `row[i]`, for each i that is still alive
//         ROW_ARRAY(int, x);
//         EACH_ROW x[i] = column[row[i]];
//         KEEP(x[i] < bound);
//       }
//     }
//
// Most rows of most queries fail their first test. The sieve spends a few instructions on each, and
// batches are then made of the others alone. It skips a tile that is cut short, and so needs no
// bounds; the batches of that tile make its test themselves.
#ifndef CLRT_QUERY_SCAN_CL
#define CLRT_QUERY_SCAN_CL

#include "clrt/codegen/group.cl"
#include "clrt/codegen/memory.cl"

// Starts a kernel whose groups are one work-item, so its test never holds. PoCL 7 puts barriers of
// its own into the loops that all work-items take, and may then run the code between two of them
// twice. Behind this test, it cannot tell that they all do.
#define AS_ONE_ITEM \
  if (get_local_id(0) != 0) return

// Each operation on floats rounds by itself, so a result does not depend on what was fused.
#pragma OPENCL FP_CONTRACT OFF

// The one fault that is no error: the host tries again in another way.
enum { MUST_RETRY = 1 };

#if GROUP_SIZE > 1

// A work-item's tile is `depth` rows, at most 32, which are LANES apart, so that a warp's reads
// coalesce. Its masks have the first row's bit on top.
#define LANES 32

typedef struct {
  ulong first;
  uint alive;
  uint unvisited;
  uint visited;  // a count, where there is no sieve
  bool is_whole;
  bool sieved;
} Tile;

INLINE Tile tile_at(ulong first, ulong end, uint depth, bool sieved) {
  const uint rows = min((uint)((sub_sat(end, first) + LANES - 1) / LANES), depth);
  const uint present = rows == 0 ? 0 : ~0u << (32 - rows);
  const Tile tile = {first, sieved && rows == 32 ? 0 : present, present, 0, rows == 32, sieved};
  return tile;
}

#define EACH_TILE(from, end, depth, sieved)                                                        \
  for (Tile tile =                                                                                 \
           tile_at((from) + get_global_id(0) / LANES * LANES * (depth) + get_global_id(0) % LANES, \
                   end, depth, sieved);                                                            \
       tile.unvisited != 0 && fault != MUST_RETRY;                                                 \
       tile = tile_at(tile.first + get_global_size(0) * (depth), end, depth, sieved))

#define SIEVE \
  UNROLL      \
  for (ulong bit = 0, row = tile.first; bit < 32; ++bit, row += LANES)
#define PASS_IF(test) tile.alive = tile.alive << 1 | (test)

// Where most rows have passed the sieve, the others keep their places, and reads stay coalesced.
INLINE bool next_batch(Tile* tile, uint* row, bool* alive, uint batch) {
  if (tile->sieved && tile->visited == 0 && popcount(tile->alive) < 24) {
    tile->unvisited = tile->alive;
  }
  if (tile->unvisited == 0) return false;
  UNROLL
  for (uint i = 0; i < batch; ++i) {
    const uint index = tile->sieved ? clz(tile->unvisited) : tile->visited + i;
    const uint bit = 0x80000000u >> index;  // OpenCL shifts by 32 as by 0
    row[i] = (uint)tile->first + index * LANES;
    alive[i] = tile->alive & tile->unvisited & bit;
    tile->unvisited &= ~bit;
  }
  tile->visited += batch;
  return true;
}

#define EACH_BATCH   \
  uint row[BATCH];   \
  bool alive[BATCH]; \
  while (fault != MUST_RETRY && next_batch(&tile, row, alive, BATCH))

// Left undefined for a dead row, an element would hold its register all round the loop.
#define ROW_ARRAY(Type, name) Type name[BATCH] = {0}

#define EACH_ROW                   \
  UNROLL                           \
  for (uint i = 0; i < BATCH; ++i) \
    if (alive[i])

#define KEEP(test)                                                               \
  {                                                                              \
    bool any_alive = false;                                                      \
    UNROLL                                                                       \
    for (uint i = 0; i < BATCH; ++i) any_alive |= alive[i] = alive[i] && (test); \
    if (!any_alive) continue;                                                    \
  }

// Gives the live rows places from `*counter` on. On NVIDIA the lanes that are here together make
// one atomic of it, and their writes coalesce.
INLINE void take_places(global uint* counter, const bool* alive, uint* place, uint batch) {
#if CLRT_PTX
  uint lanes;
  asm volatile("activemask.b32 %0;" : "=r"(lanes));
  uint count = 0;
  UNROLL
  for (uint i = 0; i < batch; ++i) {
    uint takers;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                 : "=r"(takers)
                 : "r"((uint)alive[i]), "r"(lanes));
    place[i] = count + lanes_before(takers);
    count += popcount(takers);
  }
  const uint leader = 31 - clz(lanes);
  uint first = lane() == leader ? atomic_add(counter, count) : 0;
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(first) : "r"(leader), "r"(lanes));
  UNROLL
  for (uint i = 0; i < batch; ++i) place[i] += first;
#else
  for (uint i = 0; i < batch; ++i) place[i] = alive[i] ? atomic_inc(counter) : 0;
#endif
}

#define TAKE_PLACES(counter, place) take_places(counter, alive, place, BATCH)

#else

// On a CPU a tile is one batch, and a list has its live rows.
typedef struct {
  ulong first;
  uint size;
  bool is_whole;
  bool sieved;
} Tile;

INLINE Tile tile_at(ulong first, ulong end, uint batch, bool sieved) {
  const uint size = piece_length(first, end, batch);
  const Tile tile = {first, size, size == batch, sieved && size == batch};
  return tile;
}

// Each group takes one stretch of `depth` tiles, which the hardware prefetches.
#define EACH_TILE(from, end, depth, sieved)                                    \
  uchar verdicts[BATCH] __attribute__((aligned(64)));                          \
  const ulong stretch = (from) + get_group_id(0) * (ulong)(depth)*BATCH;       \
  const ulong stretch_end = min(stretch + (ulong)(depth)*BATCH, (ulong)(end)); \
  for (Tile tile = tile_at(stretch, stretch_end, BATCH, sieved);               \
       tile.size != 0 && fault != MUST_RETRY;                                  \
       tile = tile_at(tile.first + BATCH, stretch_end, BATCH, sieved))

// This loop has no branch and no dependency between rows, so that it becomes vector code.
#define SIEVE for (ulong place = 0, row = tile.first; place < BATCH; ++place, ++row)
#define PASS_IF(test) verdicts[place] = (test)

// Returns the length of the list. A multiplication gathers eight verdicts into a byte.
INLINE uint list_live_rows(Tile tile, const uchar* verdicts, uint* row, ushort* live) {
  for (uint i = 0; i < tile.size; ++i) row[i] = (uint)tile.first + i;
  if (!tile.sieved) {
    for (uint i = 0; i < tile.size; ++i) live[i] = (ushort)i;
    return tile.size;
  }
  uint count = 0;
  for (uint first = 0; first < tile.size; first += 64) {
    ulong mask = 0;
    for (uint byte = 0; byte < 64; byte += 8) {
      mask |= as_ulong(vload8(0, verdicts + first + byte)) * 0x0102040810204080ul >> 56 << byte;
    }
    for (; mask != 0; mask &= mask - 1)
      live[count++] = (ushort)(first + popcount(~mask & (mask - 1)));
  }
  return count;
}

#define EACH_BATCH    \
  uint row[BATCH];    \
  ushort live[BATCH]; \
  for (uint lives = list_live_rows(tile, verdicts, row, live); lives != 0; lives = 0)

#define ROW_ARRAY(Type, name) Type name[BATCH]

// As vector code these loops would be gathers and scatters, which are slower, and slow to compile.
#define EACH_ROW                                                                         \
  _Pragma("clang loop vectorize(disable) interleave(disable)") for (uint k = 0, i;       \
                                                                    k < lives &&         \
                                                                    (i = live[k], true); \
                                                                    ++k)

#define KEEP(test)                           \
  {                                          \
    uint kept = 0;                           \
    EACH_ROW live[kept] = i, kept += (test); \
    lives = kept;                            \
  }

#define TAKE_PLACES(counter, place)                \
  {                                                \
    const uint first = atomic_add(counter, lives); \
    EACH_ROW place[i] = first + k;                 \
  }

#endif

// The host reads the first fault of a run.
static void report_fault(global uint* status, uint fault) {
  if (fault != 0) atomic_cmpxchg(status, 0, fault);
}

// A value's null is `ok`, and so is a value that a condition guards.
INLINE bool check(bool ok, uint code, uint* fault) {
  *fault = ok || *fault != 0 ? *fault : code;
  return ok;
}

INLINE bool expect(bool passes, uint* fault) { return check(passes, MUST_RETRY, fault); }

// Validity bits start as ones.
static void write_null(global uint* validity, uint row) {
  atomic_and(validity + row / 32, ~(1u << row % 32));
}

#endif
