// Many steps of a solver in one launch. A step is PASSES operations, and the team of flow/team.cl
// meets after each. Its members play the groups that the operation's own launch would have had, so
// every sum is made in the same order.
//
// Each member keeps the SCALARS in local memory. After a meeting each adds up the partial sums and
// runs the statements for itself, with the same result, which saves a second meeting. More glue:
//
//   Pass pass_at(Inputs, uint index)
//   void load_scalars(Inputs, local Real* scalars)
#include "clrt/flow/grid.cl"
#include "clrt/linalg/multiply_block.cl"
#include "clrt/linalg/update_tile.cl"

typedef struct {
  ProductMemory memory;
  Real scalars[SCALARS];
  clrt_team team;
  uint stopped;
} Member;

void sync_group(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

INLINE void play_groups(Inputs in, Site site, Pass pass, local Member* self,
                        global Real* partials) {
  const Product a = pass.product;
  const uint members = self->team.members;
  for (uint group = members != 0 ? self->team.rank : pass.groups; group < pass.groups;
       group += members) {
    Real sums[SLOTS] = {0};
    for (ulong tile = group; tile * VECTOR_TILE < pass.size; tile += pass.groups) {
      update_tile(in, site, tile * VECTOR_TILE, pass.size, sums);
    }
    for (uint index = group; index < a.block_count; index += pass.groups) {
      multiply_block(in, site, a.blocks[index], a.row_ends, a.columns, a.values, a.x, a.width,
                     a.pieces, a.y, self->memory.products, sums);
    }
    group_barrier();  // the products are no longer needed
    total_sums(sums, pass.sums, &self->memory.table);
    write_partials(&self->memory.table, pass.sums, partials, group, pass.groups);
    group_barrier();  // the table is free again
  }
}

// A group that has left the team still passes every barrier, but touches no global memory.
INLINE void finish_pass(Inputs in, Site site, Pass pass, local Member* self,
                        global const Real* partials) {
  const bool is_member = self->team.members != 0;
  total_partials(partials, pass.sums, is_member ? pass.groups : 0, &self->memory.table);
  group_barrier();  // the totals are written
  if (item() == 0 && is_member) {
    Real sums[SLOTS];
    read_totals(&self->memory.table, pass.sums, sums);
    site.publishes = self->team.rank == 0;
    self->stopped |= run_statements(in, site, sums);
  }
  group_barrier();  // the scalars are set
}

bool goes_on(local const Member* self) {
  sync_group();
  return (self->team.members != 0) & !self->stopped;
}

#if CLRT_PTX  // a stated size of group would lift the limit on registers
#undef GROUP_KERNEL
#define GROUP_KERNEL kernel
#endif

// `partials` has two halves, since a member may start a pass while others still finish the last.
GROUP_KERNEL void resident_steps(CLRT_GRID_STEPS, global Real* partials, ulong half_size INPUTS) {
  local Member self;
  const Inputs in = THE_INPUTS;
  const ulong first = clrt_steps_of_grid.x;
  const uint patience = (uint)clrt_steps_of_grid.w;
  global clrt_roll* roll = CLRT_ROLL_OF(clrt_flag);
  if (item() == 0) {
    self.stopped = self.team.members = 0;
    if (!clrt_is_past_the_stop(clrt_flag, first)) {
      clrt_join(&self.team, roll, (uint)clrt_steps_of_grid.z);
    }
    if (self.team.members != 0) load_scalars(in, self.scalars);
  }

  ulong slot = 0;
  for (; goes_on(&self) & (slot < clrt_steps_of_grid.y); ++slot) {
#if CLRT_PTX || GROUP_SIZE == 1  // PoCL takes minutes over so many barriers of a real group
#pragma unroll
#endif
    for (uint index = 0; index < PASSES; ++index) {
      const Site site = {index, self.scalars, false, slot};
      const Pass pass = pass_at(in, index);
      global Real* sums = partials + (slot * PASSES + index) % 2 * half_size;
      play_groups(in, site, pass, &self, sums);
      sync_group();  // the first work-item publishes the writes of all
      if (item() == 0) clrt_meet(&self.team, roll, 0, patience);
      sync_group();  // and all see what it has seen
      finish_pass(in, site, pass, &self, sums);
    }
  }
  if (item() == 0 && self.stopped) clrt_raise(clrt_flag, first + slot - 1, false, 0);
}
