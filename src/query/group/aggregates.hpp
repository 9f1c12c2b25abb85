// Each aggregate is made of parts, which can be updated by a row, combined with those of other
// rows, and finished. A part is a cell, so those of several pipelines are combined by another
// group-by.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "aggregate/group_states.hpp"
#include "query/run/pipeline.hpp"

namespace clrt::detail {

inline Type units_type() { return Type::decimal(most_digits, 0); }

struct Part {
  enum Kind : std::uint8_t {
    count,  ///< Of the rows with a value.
    wrapping_sum,
    exact_sum,  ///< Gives decimal(38, 0), in the stored units.
    real_sum,
    spread,  ///< As in query/groups.cl, in a wide decimal. The part before it counts its values.
    lowest,
    highest,
  };

  Kind kind;
  Cell input;
  const Syntax* aggregate;

  /// The part that combines such parts.
  Part combining(Cell part) const {
    return {kind == count ? wrapping_sum : kind, std::move(part), aggregate};
  }
};

/// What a row with this `argument` gives the aggregate's parts.
std::vector<Part> parts_of(Lowering& lowering, const Syntax& aggregate, const Cell& argument);
/// The aggregate's result. It takes its parts off the front of `parts`.
Cell finish(Lowering& lowering, const Syntax& aggregate, const Type& argument, const Type& result,
            std::span<const Cell>& parts);

/// Parts in the words of a table.
class PartWords {
 public:
  /// Reads a word of the group that a row stands for.
  using Reader = std::function<Value(std::uint32_t word)>;

  /// A group that `may_be_empty` has no rows behind it.
  PartWords(Lowering& lowering, std::vector<Part> parts, bool may_be_empty);

  GroupStates& states() noexcept { return states_; }
  /// The words that most rows update.
  std::size_t busy_words() const noexcept { return busy_words_; }
  /// Makes sure that a group with a row has a word that is not 0, and returns those to look at.
  std::vector<std::uint32_t> add_witness();

  void write_updates(Glue& glue, Value table, Value slots, Value slot, Value locks);
  std::vector<Cell> read(Lowering& lowering, const Reader& word) const;

 private:
  struct Place {
    std::uint32_t word = 0;
    std::optional<std::uint32_t> high_word;  // of a sum of wide values
    std::optional<std::uint32_t> any_word;   // which is not 0 if there has been a value
    bool has_excess = false;
  };

  Place place_sum(const Cell& input);
  Place place_extreme(const Part& part);
  Place place_spread();
  void define_spread(std::size_t index, Value table, Value pivot_place, Value locks);
  Cell read_sum(Lowering& lowering, const Part& part, const Place& place, const Reader& word) const;
  Cell read_extreme(Graph& graph, const Part& part, const Place& place, const Reader& word) const;

  Lowering& lowering_;
  std::vector<Part> parts_;
  std::vector<Place> places_;
  GroupStates states_;
  std::size_t busy_words_ = 0;
};

}  // namespace clrt::detail
