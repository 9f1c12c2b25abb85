#include "query/group/keys.hpp"

#include "query/lower/numbers.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t word_bits = 63;
constexpr std::size_t half = 32;

std::optional<KeyRange> range_of(Schedule& schedule, const Cell& key) {
  if (key.valid.is_constant(0)) return KeyRange{};
  if (key.dictionary)
    return KeyRange{0, std::max<std::size_t>(key.dictionary->words().size(), 1) - 1};
  if (key.type.kind() == Kind::boolean) return KeyRange{0, 1};
  return is_wide(key.type) ? std::nullopt : schedule.range_of(key.origin);
}

}  // namespace

GroupKeys::GroupKeys(Pipeline& pipeline, std::vector<Cell> keys)
    : graph_(pipeline.graph()), keys_(std::move(keys)), codes_(1) {
  constexpr std::uint64_t most_codes = std::uint64_t{1} << 62U;
  for (std::size_t i = 0; i < keys_.size() && codes_; ++i) {
    const std::optional<KeyRange> range = range_of(pipeline.schedule(), keys_[i]);
    if (range && range->span < most_codes / *codes_) {
      ranges_.push_back(*range);
      *codes_ *= radix_of(i);
    } else {
      codes_.reset();
    }
  }
  if (codes_ && *codes_ <= most_codes) return;
  codes_.reset();
  for (const Cell& key : keys_) cut_into_pieces(key);
}

/// A null has the digit after those of the range.
std::uint64_t GroupKeys::radix_of(std::size_t key) const noexcept {
  return ranges_[key].span + (keys_[key].may_be_null() ? 2 : 1);
}

Value GroupKeys::code(ClType type) const {
  Value code = graph_.constant(type, 0);
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const Cell& key = keys_[i];
    const auto number = [&](std::uint64_t value, std::string_view hint) {
      return graph_.number(value, hint).as(type);
    };
    const Value digit =
        key.valid.is_constant(0)
            ? number(1, "null_digit")
            : choose(key.valid, key.value.as(type) - number(ranges_[i].lowest, "lowest"),
                     number(ranges_[i].span + 1, "null_digit"));
    code = i == 0 ? digit : code * number(radix_of(i), "radix") + digit;
  }
  return code;
}

void GroupKeys::add_piece(Value bits, std::size_t width) {
  if (words_.empty() || used_bits_ + width > word_bits) {
    words_.push_back({graph_.constant(ty::u64, 0)});
    used_bits_ = 0;
  }
  pieces_.push_back({bits, width, words_.size() - 1, used_bits_});
  words_.back().bits = words_.back().bits | bits << bits.like(used_bits_);
  used_bits_ += width;
}

void GroupKeys::cut_into_pieces(const Cell& key) {
  const auto add_bits = [&](Value bits, std::size_t width) {
    bits = choose(key.valid, bits, bits.like(0));
    if (width <= word_bits) return add_piece(bits, width);
    add_piece(bits & bits.like(UINT32_MAX), half);
    add_piece(bits >> bits.like(half), half);
  };
  if (key.may_be_null()) add_piece(key.valid.as(ty::u64), 1);
  if (is_span(key)) {
    add_bits(key.value, word_bits);
    words_.back().text = key.text;
  } else if (is_wide(key.type)) {
    add_bits(graph_.call(ty::u64, "wide_low", {key.value}), 2 * half);
    add_bits(graph_.call(ty::i64, "wide_high", {key.value}).as(ty::u64), 2 * half);
  } else {
    add_bits(identity_bits(key), identity_width(key));
  }
}

std::vector<GroupKeys::Word> GroupKeys::words() const {
  return codes_ ? std::vector<Word>{{code(ty::u64)}} : words_;
}

Cell GroupKeys::from_digit(std::size_t key, Value digit) const {
  Graph& graph = digit.graph();
  Cell cell = keys_[key];
  if (cell.valid.is_constant(0)) return null_cell(graph, cell.type);
  cell.value =
      (digit.as(ty::u64) + graph.number(ranges_[key].lowest, "lowest")).as(cell.value.type());
  cell.valid = cell.may_be_null()
                   ? digit.as(ty::u64) <= graph.number(ranges_[key].span, "last_digit")
                   : graph.truth(true);
  return cell;
}

std::vector<Cell> GroupKeys::decode(Graph& graph,
                                    const std::function<Value(std::size_t)>& word) const {
  std::vector<Cell> cells = keys_;
  if (codes_) {
    Value rest = word(0);
    for (std::size_t i = keys_.size(); i-- != 0;) {
      const Value radix = graph.number(radix_of(i), "radix").as(rest.type());
      cells[i] = from_digit(i, i == 0 ? rest : rest % radix);
      rest = rest / radix;
    }
  } else {
    auto piece = pieces_.begin();
    const auto take_piece = [&] {
      const Value all = word(piece->word);
      const Value bits =
          (all >> all.like(piece->shift)) & all.like((std::uint64_t{1} << piece->width) - 1);
      ++piece;
      return bits;
    };
    const auto take_halves = [&] {
      const Value low = take_piece();
      return low | take_piece() << low.like(half);
    };
    for (Cell& cell : cells) {
      const Value valid = cell.may_be_null() ? take_piece().as(ty::boolean) : graph.truth(true);
      if (is_wide(cell.type)) {
        const Value low = take_halves();
        cell.value = graph.call(ty::wide, "wide", {low, take_halves()});
      } else {
        const bool is_whole = is_span(cell) || identity_width(cell) <= word_bits;
        cell.value = from_identity_bits(is_whole ? take_piece() : take_halves(), cell);
      }
      cell.valid = valid;
    }
  }
  for (Cell& cell : cells) {
    cell.stored.reset();
    cell.origin.uniqueness = cells.size() == 1 ? Origin::unique : Origin::may_repeat;
  }
  return cells;
}

}  // namespace clrt::detail
