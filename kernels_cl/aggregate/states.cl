// The states of all groups: ulong table[words][slots], in global memory. Atomics there are slow
// where many rows share a group, so each work-group keeps a cache in local memory, and adds it to
// the table at its end. The cache is one of these:
//
//   private   Each work-item has a place for every slot, and needs no atomics.
//   shared    A slot's low bits pick a place, which the first slot to ask for it keeps. The others
//             go to the table. So few groups all hit, and of many the hot ones probably do.
#ifndef CLRT_AGGREGATE_STATES_CL
#define CLRT_AGGREGATE_STATES_CL

#include "clrt/aggregate/words.cl"

#define NO_PLACE 0xffffffffu

// All members but the pointers and `slots` are constants.
typedef struct {
  global ulong* table;
  uint slots;
  global uint* locks;
  local ulong* cache;  // [cached words][places]
  local uint* tags;    // of a shared cache: one more than each place's slot, or 0
  uint places;
  uint group_size;
  bool is_private;  // then a slot has a row of places, one for each work-item
} States;

INLINE States states_of(global ulong* table, uint slots, global uint* locks, local ulong* cache,
                        local uint* tags, uint places, uint group_size, bool is_private) {
  const States states = {table, slots, locks, cache, tags, places, group_size, is_private};
  return states;
}

// Where an operation's words are. One that has an excess keeps it in the next word of the table;
// only a rounding error, which is never 0 for long, has a cached word too.
typedef struct {
  uint operation;
  uint word;
  uint cached_word;
} Accumulator;

INLINE Accumulator accumulator_of(uint operation, uint word, uint cached_word) {
  const Accumulator accumulator = {operation, word, cached_word};
  return accumulator;
}

INLINE uint places_in_use(States states) {
  return min(states.slots * (ulong)(states.is_private ? states.group_size : 1),
             (ulong)states.places);
}

// A barrier must follow.
INLINE void clear_cache(States states, uint cached_words) {
  for (uint place = item(); place < places_in_use(states); place += states.group_size) {
    if (!states.is_private) states.tags[place] = 0;
    for (uint word = 0; word < cached_words; ++word) states.cache[word * states.places + place] = 0;
  }
}

INLINE uint place_of(States states, uint slot, uint work_item) {
  if (states.is_private) return slot * states.group_size + work_item;
  const uint place = slot % states.places;
  uint tag = PEEK_32(states.tags + place);
  if (tag == 0) tag = atomic_cmpxchg(states.tags + place, 0, slot + 1);
  return tag == 0 || tag == slot + 1 ? place : NO_PLACE;
}

INLINE global ulong* word_of(States states, uint word, uint slot) {
  return states.table + (ulong)word * states.slots + slot;
}

INLINE ulong update(States states, uint operation, uint word, uint cached_word, uint slot,
                    uint place, ulong value) {
  const bool is_own = states.is_private || states.group_size == 1;
  if ((!states.is_private && place == NO_PLACE) || !(is_own || can_update_local(operation))) {
    return update_global(operation, word_of(states, word, slot), value, states.locks);
  }
  local ulong* cached = states.cache + cached_word * states.places + place;
  return is_own ? update_own(operation, cached, value) : update_local(operation, cached, value);
}

// `excess` is what an earlier sum of the value has left over.
INLINE void accumulate(States states, Accumulator to, uint slot, uint place, ulong value,
                       ulong excess) {
  const ulong more = update(states, to.operation, to.word, to.cached_word, slot, place, value);
  if (to.operation == ADD_EXACT) {
    update_global(ADD, word_of(states, to.word + 1, slot), more, states.locks);
  }
  if (to.operation == ADD_PRECISE) {
    update(states, ADD_REAL, to.word + 1, to.cached_word + 1, slot, place,
           combined(ADD_REAL, excess, more));
  }
}

INLINE void move_place(States from, States to, Accumulator accumulator, uint slot, uint source,
                       uint destination) {
  local const ulong* word = from.cache + accumulator.cached_word * from.places + source;
  accumulate(to, accumulator, slot, destination, *word,
             accumulator.operation == ADD_PRECISE ? word[from.places] : 0);
}

// One round of a tree that adds up the work-items' private places. A barrier must come before it.
INLINE void fold_cache(States states, Accumulator accumulator, uint remaining) {
  const uint slots = item() < remaining ? states.slots : 0;
  for (uint slot = 0; slot < slots; ++slot) {
    const uint place = place_of(states, slot, item());
    move_place(states, states, accumulator, slot, place + remaining, place);
  }
}

// Adds the cache to the table. A barrier must come before it.
INLINE void flush_cache(States states, Accumulator accumulator) {
  States table = states;
  table.is_private = false;
  const uint count = states.is_private ? states.slots : places_in_use(states);
  for (uint i = item(); i < count; i += states.group_size) {
    const uint tag = states.is_private ? i + 1 : states.tags[i];
    const uint place = states.is_private ? i * states.group_size : i;
    if (tag != 0) move_place(states, table, accumulator, tag - 1, place, NO_PLACE);
  }
}

#endif
