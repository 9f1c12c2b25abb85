// For the kernel of clrt::run_grid.
//
//   kernel void relax(CLRT_GRID_STEPS, ...) {
//     CLRT_EACH_GRID_STEP {
//       cells[clrt_item] = ...;
//     }
//   }
//
// Where a launch runs many steps, the groups that are resident take turns at playing all groups of
// the range. So `clrt_group` and `clrt_item` stand for get_group_id(0) and get_global_id(0).
// `clrt_slot` is the step's place among the records of a StepLog. Those five names are yours to
// use, with `clrt_step`, `clrt_stop` and `clrt_changed` of step.cl.
#ifndef CLRT_FLOW_GRID_CL
#define CLRT_FLOW_GRID_CL

#include "clrt/flow/step.cl"
#include "clrt/flow/team.cl"

// The first step, the number of steps, the most members of the team, and their patience.
#define CLRT_GRID_STEPS global uint *clrt_flag, ulong4 clrt_steps_of_grid

// Stands once, at the kernel's top level. Its body may `continue`, but not `break` or `return`.
// Each step sees all that the step before wrote to global memory, in any group. Private and local
// memory keep nothing from one step to the next, so code outside it should only prepare.
#define CLRT_EACH_GRID_STEP                             \
  local clrt_grid clrt_state;                           \
  local uint* const clrt_signals = clrt_state.signals;  \
  enum { clrt_has_signals = 1 };                        \
  for (ulong clrt_step = 0, clrt_group = CLRT_NO_GROUP; \
       clrt_next_turn(&clrt_step, &clrt_group, &clrt_state, clrt_flag, clrt_steps_of_grid);)

#define clrt_item (clrt_group * get_local_size(0) + get_local_id(0))
#define clrt_slot (clrt_step - clrt_steps_of_grid.x)

#define CLRT_NO_GROUP ULONG_MAX

// Whom this group is to play next.
typedef struct {
  ulong step;
  ulong group;
  ulong stride;
  clrt_team team;
  uint signals[CLRT_SIGNALS];
} clrt_grid;

void clrt_first_turn(local clrt_grid* grid, global uint* flag, ulong4 steps) {
  grid->step = steps.x;
  grid->group = CLRT_NO_GROUP;
  if (clrt_is_past_the_stop(flag, steps.x)) return;
  clrt_clear_signals(grid->signals, flag, steps.x);
  if (steps.y == 1) {  // the end of the launch is the barrier, so each group plays itself
    grid->group = get_group_id(0);
    grid->stride = get_num_groups(0);
    return;
  }
  clrt_join(&grid->team, CLRT_ROLL_OF(flag), (uint)steps.z);
  if (grid->team.members != 0) grid->group = grid->team.rank;
  grid->stride = grid->team.members;
}

void clrt_later_turn(local clrt_grid* grid, global uint* flag, ulong4 steps) {
  const ulong next = grid->step + 1;
  grid->group += grid->stride;
  if (grid->group < get_num_groups(0) || next == steps.x + steps.y) return;

  // The flag has these signals too, but as votes they take no further read.
  const uint votes = (grid->signals[next % 2] != 0 ? CLRT_VOTE_TO_STOP : 0) +
                     (clrt_allows(grid->signals[2 + next % 2], next) ? CLRT_VOTE_TO_GO_ON : 0);
  const uint all = clrt_meet(&grid->team, CLRT_ROLL_OF(flag), votes, (uint)steps.w);
  if (CLRT_COUNT(all, CLRT_VOTE_TO_STOP) != 0 || CLRT_COUNT(all, CLRT_VOTE_TO_GO_ON) == 0) return;
  if (grid->team.members == 0) return;
  grid->step = next;
  grid->group = grid->team.rank;
  grid->stride = grid->team.members;
}

bool clrt_next_turn(ulong* step, ulong* group, local clrt_grid* grid, global uint* flag,
                    ulong4 steps) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // the turn before has ended
  if (get_local_id(0) == 0) {
    if (*group == CLRT_NO_GROUP) {
      clrt_first_turn(grid, flag, steps);
    } else {
      clrt_later_turn(grid, flag, steps);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // all see what the first has seen
  *step = grid->step;
  *group = grid->group;
  return *group < get_num_groups(0);
}

#endif
