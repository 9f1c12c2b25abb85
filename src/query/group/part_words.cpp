#include <algorithm>

#include "query/group/aggregates.hpp"
#include "query/lower/numbers.hpp"

namespace clrt::detail {
namespace {

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;

/// 0, which changes no word, stands for a null.
Value unless_null(const Cell& cell, Value value) {
  return choose(cell.valid, value.as(ty::u64), value.graph().constant(ty::u64, 0));
}

/// The bits to flip, so that the wanted extreme is the highest unsigned integer.
std::uint64_t flip_of(const Part& part) {
  const bool is_signed = !part.input.dictionary && is_signed_integer(part.input.type.number());
  const std::uint64_t flip = is_signed ? sign_bit : 0;
  return part.kind == Part::lowest ? ~flip : flip;
}

Value flipped(const Part& part, Value bits) { return bits ^ bits.like(flip_of(part)); }

Value flipped_wide(const Part& part, Value low, Value high) {
  return low.graph().call(
      ty::wide, "wide",
      {low ^ low.like(part.kind == Part::lowest ? ~std::uint64_t{0} : 0), flipped(part, high)});
}

Value low_of(Value wide) { return wide.graph().call(ty::u64, "wide_low", {wide}); }
Value high_of(Value wide) { return wide.graph().call(ty::i64, "wide_high", {wide}).as(ty::u64); }

Value bytes_of(const Cell& cell) {
  return cell.graph().constant(ty::i32, element_size(cell.type.number()));
}

}  // namespace

PartWords::PartWords(Lowering& lowering, std::vector<Part> parts, bool may_be_empty)
    : lowering_(lowering), parts_(std::move(parts)) {
  Graph& graph = lowering.graph();
  lowering.include("query/groups.cl");
  const bool counts = std::ranges::count(parts_, Part::count, &Part::kind) != 0;
  for (const Part& part : parts_) {
    const Cell& input = part.input;
    Place place;
    switch (part.kind) {
      case Part::count:
        place.word = states_.accumulate(GroupStates::add, input.valid.as(ty::u64));
        break;
      case Part::wrapping_sum:
        place.word = states_.accumulate(GroupStates::add, unless_null(input, input.value));
        break;
      case Part::exact_sum:
        place = place_sum(input);
        break;
      case Part::real_sum:
        place.word =
            states_.accumulate(GroupStates::add_real,
                               unless_null(input, graph.call(ty::u64, "as_ulong", {input.value})));
        break;
      case Part::spread:
        place = place_spread();
        break;
      case Part::lowest:
      case Part::highest:
        place = place_extreme(part);
    }
    // A count, if there are any, is probably there anyway.
    if (part.kind != Part::count && part.kind != Part::spread &&
        (may_be_empty || input.may_be_null())) {
      place.any_word = states_.accumulate(counts ? GroupStates::add : GroupStates::maximum,
                                          input.valid.as(ty::u64));
    }
    places_.push_back(place);
    busy_words_ += place.high_word ? 2 : 1;
  }
}

// A pipeline has fewer than 2^32 rows, so a word holds the sum of values of 32 bits. A wide value
// is two longs, the higher of which counts 2^64 times.
PartWords::Place PartWords::place_sum(const Cell& input) {
  const Exact value{input};
  const Value low = value.as_long();
  if (value.bound() <= 1U << 31U || input.type == ColumnType::uint32)
    return {states_.accumulate(GroupStates::add, unless_null(input, low))};
  Place place{.word = states_.accumulate(GroupStates::add_exact, unless_null(input, low)),
              .has_excess = true};
  if (value.is_wide()) {
    const Value borrowed = (low < low.like(0)).as(ty::u64);
    place.high_word = states_.accumulate(GroupStates::add_exact,
                                         unless_null(input, high_of(value.as_wide()) + borrowed));
  }
  return place;
}

PartWords::Place PartWords::place_extreme(const Part& part) {
  const Cell& input = part.input;
  if (is_span(input) || is_wide(input.type)) return {states_.reserve(is_span(input) ? 1 : 3)};
  Value bits = input.value.as(ty::u64);
  if (input.type.kind() == Kind::floating) {
    const bool is_single = input.type == ColumnType::float32;
    Graph& graph = input.graph();
    bits = graph.call(ty::u64, "float_rank",
                      {graph.call(is_single ? ty::u32 : ty::u64, is_single ? "as_uint" : "as_ulong",
                                  {input.value}),
                       bytes_of(input)});
  }
  return {states_.accumulate(GroupStates::maximum, unless_null(input, flipped(part, bits)))};
}

// The pivot, and then two words for each sum.
PartWords::Place PartWords::place_spread() {
  const Place place{states_.reserve(1)};
  states_.declare(GroupStates::add_precise);
  states_.declare(GroupStates::add_precise);
  return place;
}

void PartWords::define_spread(std::size_t index, Value table, Value pivot_place, Value locks) {
  Graph& graph = table.graph();
  const Cell& input = parts_[index].input;
  const Part& counted = parts_[index - 1];
  const Value count =
      counted.kind == Part::count ? graph.constant(ty::f64, 1) : counted.input.value.as(ty::f64);
  const Value pivot = graph.call(ty::f64, "pivot_of", {table, pivot_place, input.value, locks})
                          .only_if(input.valid)
                          .named("pivot");
  std::uint32_t word = places_[index].word + 1;
  for (const std::string_view function : {"distances_of", "squares_of"}) {
    const Value sum = graph.call(ty::wide, function, {count, input.value, pivot});
    states_.define(word, unless_null(input, low_of(sum)), unless_null(input, high_of(sum)));
    word += 2;
  }
}

// A second atomic for each row would halve the speed of a large table. But a sum of positive values
// is its own witness, so only the other rows need leave one.
std::vector<std::uint32_t> PartWords::add_witness() {
  Graph& graph = lowering_.graph();
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (parts_[i].kind == Part::count && !parts_[i].input.may_be_null()) return {places_[i].word};
  }
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const Place& place = places_[i];
    if (parts_[i].kind != Part::exact_sum || place.high_word || place.any_word) continue;
    const Value value = Exact{parts_[i].input}.as_long();
    const std::uint32_t witness =
        states_.accumulate(GroupStates::maximum, (value <= value.like(0)).as(ty::u64));
    return place.has_excess ? std::vector{place.word, place.word + 1, witness}
                            : std::vector{place.word, witness};
  }
  return {states_.accumulate(GroupStates::maximum, graph.constant(ty::u64, 1))};
}

void PartWords::write_updates(Glue& glue, Value table, Value slots, Value slot, Value locks) {
  const auto index_of = [&](const Place& place) {
    return slots.as(ty::u64) * table.like(place.word) + slot.as(ty::u64);
  };
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (parts_[i].kind == Part::spread) define_spread(i, table, index_of(places_[i]), locks);
  }
  states_.write_updates(glue, slot);
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const Part& part = parts_[i];
    const Cell& input = part.input;
    if (part.kind != Part::lowest && part.kind != Part::highest) continue;
    const Value index = index_of(places_[i]);
    if (is_span(input)) {
      glue.line(part.kind == Part::lowest
                    ? "EACH_ROW if ($) keep_extreme_string($ + $, $, $, -1, $);"
                    : "EACH_ROW if ($) keep_extreme_string($ + $, $, $, 1, $);",
                input.valid, table, index, input.value, lowering_.text_of(input.text), locks);
    } else if (is_wide(input.type)) {
      glue.line("EACH_ROW if ($) keep_highest_wide($ + $, $, $, $);", input.valid, table, index,
                slots, flipped_wide(part, low_of(input.value), high_of(input.value)), locks);
    }
  }
}

Cell PartWords::read_sum(Lowering& lowering, const Part& part, const Place& place,
                         const Reader& word) const {
  Graph& graph = lowering.graph();
  const auto total_at = [&](std::uint32_t first) {
    const Value low = word(first).as(ty::i64);
    return graph.call(ty::wide, "wide", {low, word(first + 1).as(ty::i64) + (low >> low.like(63))});
  };
  const Value low = word(place.word);
  if (!place.has_excess) {
    return {units_type(), part.input.type == ColumnType::uint32
                              ? Exact{Cell{ColumnType::uint64, low}}.as_wide()
                              : Exact{low.as(ty::i64)}.as_wide()};
  }
  if (!place.high_word) return {units_type(), total_at(place.word)};
  const Value lower = total_at(place.word);
  const auto [high, high_fits] =
      (Exact{total_at(*place.high_word)} + Exact{high_of(lower).as(ty::i64)}).as(ColumnType::int64);
  const auto [total, fits] = Exact{graph.call(ty::wide, "wide", {low, high})}.as(units_type());
  return {units_type(), lowering.checked(total, fits & high_fits,
                                         {Fault::overflow,
                                          part.aggregate,
                                          {},
                                          Type::decimal(most_digits, part.input.type.scale())})};
}

Cell PartWords::read_extreme(Graph& graph, const Part& part, const Place& place,
                             const Reader& word) const {
  Cell cell = part.input;
  cell.stored.reset();
  cell.origin.uniqueness = Origin::may_repeat;
  if (is_span(cell)) {
    cell.value = word(place.word) & graph.constant(ty::u64, ~sign_bit);
  } else if (is_wide(cell.type)) {
    cell.value = flipped_wide(part, word(place.word + 1), word(place.word));
  } else {
    Value bits = flipped(part, word(place.word));
    if (cell.type.kind() == Kind::floating) {
      bits = graph.call(ty::u64, "float_of_rank",
                        {bits, graph.constant(ty::i32, element_size(cell.type.number()))});
    }
    cell.value = from_identity_bits(bits, cell);
  }
  return cell;
}

std::vector<Cell> PartWords::read(Lowering& lowering, const Reader& word) const {
  Graph& graph = lowering.graph();
  lowering.include("aggregate/order.cl");
  std::vector<Cell> cells;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const Part& part = parts_[i];
    const Place& place = places_[i];
    switch (part.kind) {
      case Part::count:
      case Part::wrapping_sum:
        cells.push_back({ColumnType::int64, word(place.word).as(ty::i64)});
        break;
      case Part::exact_sum:
        cells.push_back(read_sum(lowering, part, place, word));
        break;
      case Part::real_sum:
        cells.push_back(
            {ColumnType::float64, graph.call(ty::f64, "as_double", {word(place.word)})});
        break;
      case Part::spread: {
        lowering.include("query/groups.cl");
        const Value count = cells.back().value;
        const auto sum_at = [&](std::uint32_t first) {
          return graph.call(ty::wide, "wide", {word(first), word(first + 1)});
        };
        const Value spread = graph.call(
            ty::wide, "spread_of",
            {count.as(ty::f64), word(place.word), sum_at(place.word + 1), sum_at(place.word + 3)});
        cells.push_back({units_type(), spread, count.as(ty::boolean)});
        continue;
      }
      case Part::lowest:
      case Part::highest:
        cells.push_back(read_extreme(graph, part, place, word));
    }
    cells.back().valid = place.any_word ? word(*place.any_word).as(ty::boolean) : graph.truth(true);
  }
  return cells;
}

}  // namespace clrt::detail
