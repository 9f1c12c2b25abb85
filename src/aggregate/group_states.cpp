#include "aggregate/group_states.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "runtime/base/arithmetic.hpp"

namespace clrt::detail {

std::uint32_t GroupStates::accumulate(Operation operation, Value value) {
  for (const Accumulator& known : accumulators_) {
    if (known.operation == operation && known.value.id() == value.id()) return known.word;
  }
  const std::uint32_t word = declare(operation);
  define(word, value, value.like(0));
  return word;
}

std::uint32_t GroupStates::declare(Operation operation) {
  const bool has_excess = operation == add_exact || operation == add_precise;
  accumulators_.push_back({operation, {}, {}, reserve(has_excess ? 2 : 1), cached_words_});
  cached_words_ += operation == add_precise ? 2 : 1;
  return accumulators_.back().word;
}

void GroupStates::define(std::uint32_t word, Value value, Value excess) {
  Accumulator& accumulator = *std::ranges::find(accumulators_, word, &Accumulator::word);
  accumulator.value = value;
  accumulator.excess = excess;
}

std::uint32_t GroupStates::reserve(std::uint32_t words) {
  return std::exchange(words_, words_ + words);
}

GroupStates::Cache GroupStates::cache_for(const Profile& profile, std::size_t slots, bool is_exact,
                                          std::size_t cached_words, std::size_t group_size,
                                          std::size_t free_local_bytes) {
  // On a GPU, a larger cache would leave too few groups on a compute unit to keep memory busy.
  constexpr std::size_t most_private_bytes = 96 * kib;
  constexpr std::size_t most_private_slots = 32;
  const std::size_t most_shared_bytes = profile.cpu_shaped() ? 128 * kib : 20 * kib;
  const std::size_t place_bytes = cached_words * sizeof(std::uint64_t);
  const std::size_t places = std::bit_floor(
      std::max<std::size_t>(std::min(most_shared_bytes, free_local_bytes) / (place_bytes + 4), 1));
  if (profile.cpu_shaped()) return {places, is_exact && slots <= places};
  const std::size_t private_places = (slots == 1 ? 1 : round_up(slots, 2)) * group_size;
  const bool is_private =
      is_exact && slots <= most_private_slots &&
      private_places * place_bytes <= std::min(most_private_bytes, free_local_bytes);
  return {is_private ? private_places : places, is_private};
}

void GroupStates::plan(const Profile& profile, std::size_t slots, bool is_exact,
                       std::size_t group_size, std::size_t free_local_bytes) {
  group_size_ = group_size;
  cache_ = cache_for(profile, slots, is_exact, cached_words_, group_size, free_local_bytes);
}

std::size_t GroupStates::local_bytes() const noexcept {
  return accumulators_.empty() ? 0
                               : cache_.places * (cached_words_ * sizeof(std::uint64_t) +
                                                  (cache_.is_private ? 0 : 4));
}

std::string_view GroupStates::strategy() const noexcept {
  if (accumulators_.empty()) return "no cache";
  return cache_.is_private ? "sums for each work-item" : "a cache for each work-group";
}

Value GroupStates::value_of(const Accumulator& accumulator) const {
  constexpr std::array<std::string_view, 5> names{"ADD", "ADD_EXACT", "ADD_REAL", "ADD_PRECISE",
                                                  "MAXIMUM"};
  Graph& graph = states_.graph();
  return graph
      .call({"Accumulator"}, "accumulator_of",
            {graph.symbol(ty::u32, names.at(accumulator.operation)),
             graph.constant(ty::i32, accumulator.word),
             graph.constant(ty::i32, accumulator.cached_word)})
      .named("accumulator");
}

void GroupStates::write_start(Glue& glue, Value table, Value slots, Value locks) {
  glue.include("aggregate/states.cl");
  if (accumulators_.empty()) return;
  Graph& graph = table.graph();
  states_ = graph
                .call({"States"}, "states_of",
                      {table, slots, locks,
                       graph.local_array(ty::u64, cached_words_ * cache_.places, "cache"),
                       cache_.is_private ? graph.constant(ty::i32, 0)
                                         : graph.local_array(ty::u32, cache_.places, "tags"),
                       graph.constant(ty::i32, cache_.places), graph.constant(ty::i32, group_size_),
                       graph.truth(cache_.is_private)})
                .named("states");
  glue.line("clear_cache($, $);", states_, graph.constant(ty::i32, cached_words_));
}

void GroupStates::write_updates(Glue& glue, Value slot) const {
  if (accumulators_.empty()) return;
  std::vector values{slot};
  for (const Accumulator& accumulator : accumulators_) values.push_back(accumulator.value);
  glue.prepare(values);
  const Value place =
      slot.graph()
          .call(ty::u32, "place_of", {states_, slot, slot.graph().variable(ty::u32, "item()")})
          .named("place");
  for (const Accumulator& accumulator : accumulators_) {
    glue.line("EACH_ROW accumulate($, $, $, $, $, $);", states_, value_of(accumulator), slot, place,
              accumulator.value, accumulator.excess);
  }
}

void GroupStates::write_end(Glue& glue) const {
  if (accumulators_.empty()) return;
  if (cache_.is_private && group_size_ > 1) {
    glue.block("for (uint remaining = $; remaining > 0; remaining /= 2)",
               states_.graph().constant(ty::i32, group_size_ / 2));
    glue.line("group_barrier();  // the round before has written both halves");
    for (const Accumulator& accumulator : accumulators_)
      glue.line("fold_cache($, $, remaining);", states_, value_of(accumulator));
    glue.end();
  }
  glue.line("group_barrier();  // the cache is complete");
  for (const Accumulator& accumulator : accumulators_)
    glue.line("flush_cache($, $);", states_, value_of(accumulator));
}

}  // namespace clrt::detail
