// A barrier across work-groups that cannot hang. No name here is the user's.
//
// OpenCL does not say how many groups of a launch run at once. So each group takes a ticket as it
// starts, and those that hold one by a deadline are the launch's team. They share all its work, and
// any later group has none. The idea is from Sorensen and others (OOPSLA 2016).
//
// Nor does OpenCL say that a group keeps running while another spins. So no wait is needed for the
// result: a member that has waited too long at a meeting gives it up. Then every member leaves once
// it has arrived, but for the last, which does the rest of the launch alone.
//
// One work-item of each group calls these functions, between two of the group's own barriers.
#ifndef CLRT_FLOW_TEAM_CL
#define CLRT_FLOW_TEAM_CL

// `clrt_arrive` publishes all that the group has written. It and `clrt_look` make all that has been
// published visible to the group. Where the compiler has no way to say so, a team has one member.
#if CLRT_PTX

// The group's barriers extend both to its other work-items. An acquire at `gpu` scope also drops
// the multiprocessor's L1 lines, so that plain loads are fresh.
#define CLRT_LARGEST_TEAM 1023u

uint clrt_arrive(global uint* word, uint addend) {
  uint before;
  asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(word), "r"(addend)
               : "memory");
  return before + addend;
}

uint clrt_look(global uint* word) {
  uint seen;
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(word) : "memory");
  return seen;
}

#elif defined(__x86_64__) || defined(__aarch64__)

#define CLRT_LARGEST_TEAM 1023u
#define clrt_arrive(word, addend) __atomic_add_fetch(word, addend, __ATOMIC_ACQ_REL)
#define clrt_look(word) __atomic_load_n(word, __ATOMIC_ACQUIRE)

#else

#define CLRT_LARGEST_TEAM 1u
#define clrt_arrive(word, addend) (atomic_add(word, addend) + (addend))
#define clrt_look(word) atomic_or(word, 0)

#endif

// How long a team waits for groups that are about to start: some tens of microseconds.
#ifndef CLRT_LOOKS_FOR_MEMBERS
#define CLRT_LOOKS_FOR_MEMBERS (CLRT_PTX ? 64u : 65536u)
#endif

// A meeting is one word. Three fields count the members that have arrived, those that stop the
// loop, and those that have a reason to go on.
#define CLRT_ARRIVAL 1u
#define CLRT_VOTE_TO_STOP (1u << 10)
#define CLRT_VOTE_TO_GO_ON (1u << 20)
#define CLRT_GIVEN_UP (1u << 30)
#define CLRT_COUNT(word, field) ((word) / (field) % 1024)

// On the cache line after the loop's flag. The host clears it before each launch.
typedef struct {
  uint tickets;
  uint members;
  uint meetings[3];  // in turn: one is being held, one may still be read, and one is clear
} clrt_roll;

#define CLRT_ROLL_OF(flag) ((global clrt_roll*)((flag) + 32))

// What a group knows of the team.
typedef struct {
  uint members;  // 0 if it is not one of them, or has left
  uint rank;
  uint meeting;
} clrt_team;

void clrt_join(local clrt_team* team, global clrt_roll* roll, uint most_members) {
  const uint wanted = (uint)min((size_t)min(most_members, CLRT_LARGEST_TEAM), get_num_groups(0));
  const uint ticket = atomic_inc(&roll->tickets);
  uint started = ticket + 1;
  for (uint looks = 0; started < wanted && looks < CLRT_LOOKS_FOR_MEMBERS; ++looks) {
    if (clrt_look(&roll->members) != 0) break;
    started = clrt_look(&roll->tickets);
  }
  // The first proposal stands. It counts only groups that have started.
  const uint proposed = min(started, wanted);
  const uint earlier = atomic_cmpxchg(&roll->members, 0, proposed);
  const uint members = earlier != 0 ? earlier : proposed;
  team->members = ticket < members ? members : 0;
  team->rank = ticket;
  team->meeting = 0;
}

// Returns the sum of all members' votes. The team may have changed by then. `patience` is how many
// looks the meeting is worth.
uint clrt_meet(local clrt_team* team, global clrt_roll* roll, uint votes, uint patience) {
  const uint members = team->members;
  if (members <= 1) return votes;
  const uint meeting = team->meeting;
  global uint* word = &roll->meetings[meeting];
  uint seen = clrt_arrive(word, CLRT_ARRIVAL + votes);
  const bool is_last = CLRT_COUNT(seen, CLRT_ARRIVAL) == members;

  // A meeting is given up only while it is incomplete, so all members see the same end. The swap
  // fails only if another has arrived or has given up, which bounds this loop.
  for (uint looks = 0; CLRT_COUNT(seen, CLRT_ARRIVAL) != members && seen < CLRT_GIVEN_UP; ++looks) {
    if (looks >= patience) atomic_cmpxchg(word, seen, seen + CLRT_GIVEN_UP);
    seen = clrt_look(word);
  }

  if (seen >= CLRT_GIVEN_UP) {
    team->members = is_last ? 1 : 0;
    team->rank = 0;
  } else {
    // All have left the meeting before this one. The next arrival publishes its word as clear.
    if (team->rank == 0) atomic_xchg(&roll->meetings[(meeting + 2) % 3], 0);
    team->meeting = (meeting + 1) % 3;
  }
  return seen;
}

#endif
