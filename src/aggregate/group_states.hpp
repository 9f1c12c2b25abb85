// The host side of aggregate/states.cl: the states of all groups, and the lines with which a
// generated kernel updates them.
#pragma once

#include <cstdint>
#include <vector>

#include "codegen/glue.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::detail {

class GroupStates {
 public:
  /// As in aggregate/words.cl. The second and the fourth keep their excess in the next word.
  enum Operation : std::uint8_t { add, add_exact, add_real, add_precise, maximum };
  /// The uints that aggregate/atomics.cl needs on a device without 64-bit atomics.
  static constexpr std::size_t lock_count = 1024;

  /// Returns the word in which each row's `value`, a ulong, is combined. Equal requests share it.
  std::uint32_t accumulate(Operation operation, Value value);
  /// The same in two steps, for a value that depends on the row's slot, and may have an excess.
  std::uint32_t declare(Operation operation);
  void define(std::uint32_t word, Value value, Value excess);
  /// Words that the caller updates itself.
  std::uint32_t reserve(std::uint32_t words);
  /// Of each group. The table is ulong[words][slots], and starts as zeros.
  std::uint32_t words() const noexcept { return words_; }

  struct Cache {
    std::size_t places = 0;
    bool is_private = false;
  };
  /// For so many slots and words. With `is_exact`, the number of slots does not change with the
  /// run.
  static Cache cache_for(const Profile& profile, std::size_t slots, bool is_exact,
                         std::size_t cached_words, std::size_t group_size,
                         std::size_t free_local_bytes);
  /// Takes that for its own words.
  void plan(const Profile& profile, std::size_t slots, bool is_exact, std::size_t group_size,
            std::size_t free_local_bytes);
  std::size_t local_bytes() const noexcept;
  std::string_view strategy() const noexcept;

  /// Before the first row, and a barrier; in each batch; and after the last row.
  void write_start(Glue& glue, Value table, Value slots, Value locks);
  void write_updates(Glue& glue, Value slot) const;
  void write_end(Glue& glue) const;

 private:
  struct Accumulator {
    Operation operation;
    Value value;
    Value excess;
    std::uint32_t word;
    std::uint32_t cached_word;
  };

  Value value_of(const Accumulator& accumulator) const;

  std::vector<Accumulator> accumulators_;
  std::uint32_t words_ = 0;
  std::uint32_t cached_words_ = 0;
  std::size_t group_size_ = 1;
  Cache cache_;
  Value states_;
};

}  // namespace clrt::detail
