#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "draw.hpp"

namespace clrt::test {
namespace {

using query::Field;
using query::TimeUnit;
__extension__ using Int128 = __int128;

/// A column before it has a type: a small number, or a null, in each row.
using Numbers = std::vector<std::optional<std::int64_t>>;

Numbers draw_numbers(Dice& dice, std::size_t rows, bool is_unique) {
  const auto range = dice.one_of<std::size_t>({1, 3, 7, 40, 300, 5000, 30'000});
  const bool is_skewed = dice.one_in(3);
  const auto nulls_in_100 = dice.one_of<std::size_t>({0, 0, 0, 3, 10, 40});
  const bool is_all_null = dice.one_in(40);
  Numbers numbers(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    if (is_all_null || dice.below(100) < nulls_in_100) continue;
    numbers[row] = is_unique ? row : dice.below(is_skewed ? 1 + dice.below(range) / 8 : range);
  }
  if (dice.one_in(2)) dice.shuffle(numbers);
  return numbers;
}

template <class T, class Make>
Field field_of(const Numbers& numbers, const std::optional<Type>& type, const Make& make) {
  std::vector<std::optional<T>> values;
  std::vector<T> plain;
  for (const std::optional<std::int64_t>& number : numbers) {
    values.emplace_back();
    if (number) plain.push_back(values.back().emplace(static_cast<T>(make(*number))));
  }
  return plain.size() == values.size() ? Field{"", plain, type} : Field{"", values, type};
}

/// Narrow, half sparse, or with the ends of the type's range.
template <class T>
Field integers(Dice& dice, const Numbers& numbers) {
  using Limits = std::numeric_limits<T>;
  const bool is_sparse = sizeof(T) >= 4 && dice.one_in(3);
  const bool has_ends = dice.one_in(5);
  return field_of<T>(numbers, {}, [&](std::int64_t number) {
    if (has_ends && number % 50 < 2) return number % 50 == 0 ? Limits::max() : Limits::min();
    const std::int64_t stride = is_sparse && number % 2 != 0 ? 20'011 : 1;
    return static_cast<T>((number - (Limits::is_signed ? 2 : 0)) * stride);
  });
}

/// Eighths, whose sums are exact.
template <class T>
Field reals(Dice& dice, const Numbers& numbers) {
  using Limits = std::numeric_limits<T>;
  const std::vector<T> odd{Limits::quiet_NaN(),  -T{0}, Limits::infinity(),
                           -Limits::quiet_NaN(), T{0},  -Limits::infinity()};
  const bool has_odd = dice.one_in(3);
  const T unit = dice.one_in(2) ? 1 : 0.125;
  return field_of<T>(numbers, {}, [&](std::int64_t number) {
    const auto index = static_cast<std::size_t>(number % 40);
    return has_odd && index < odd.size() ? odd[index] : static_cast<T>(number - 2) * unit;
  });
}

Field decimals(Dice& dice, const Numbers& numbers) {
  const std::int64_t step = dice.one_in(2) ? 100 : 25;
  const auto cents = [&](std::int64_t number) { return (number - 2) * step; };
  if (dice.one_in(4)) return field_of<std::int32_t>(numbers, Type::decimal(9, 2), cents);
  if (dice.one_in(2)) {
    return field_of<std::int64_t>(numbers, Type::decimal(dice.one_in(3) ? 25 : 15, 4),
                                  [&](std::int64_t number) { return 100 * cents(number); });
  }
  const bool is_large = dice.one_in(2);
  const Type type = Type::decimal(is_large ? 38 : dice.one_of<int>({12, 20}), 2);
  return field_of<query::Decimal128>(numbers, type, [&](std::int64_t number) {
    const Int128 units = Int128{cents(number)} * (is_large ? 7'000'000'000'000'000'003 : 1);
    return query::Decimal128{static_cast<std::uint64_t>(units),
                             static_cast<std::int64_t>(units >> 64U)};
  });
}

Field times(Dice& dice, const Numbers& numbers) {
  if (dice.one_in(2)) {
    return field_of<std::int32_t>(numbers, Type::date(),
                                  [](std::int64_t number) { return number - 20; });
  }
  const std::size_t unit = dice.below(4);
  const auto in_second = static_cast<std::int64_t>(std::pow(1000, unit));
  return field_of<std::int64_t>(
      numbers, Type::timestamp(static_cast<TimeUnit>(unit)), [&](std::int64_t number) {
        return (number - 40) * 43'200 * in_second - (number % 3 == 2 ? in_second / 1000 : 0);
      });
}

Field strings(Dice& dice, const Numbers& numbers) {
  if (dice.one_in(5)) {
    std::vector<std::string> words;  // out of order, and some twice
    words.reserve(100);
    for (std::size_t code = 0; code < 100; ++code) words.push_back(word_for(code % 90));
    return field_of<std::int8_t>(numbers, {}, [](std::int64_t number) { return number % 100; })
        .with_dictionary(words);
  }
  const Field plain = field_of<std::string>(numbers, {}, word_for);
  return dice.one_in(3) ? plain.dictionary_coded() : plain;
}

Field booleans(Dice&, const Numbers& numbers) {
  return field_of<bool>(numbers, {}, [](std::int64_t number) { return number % 2; });
}

Term term_of(const Field& field) {
  Term term{query::col(field.name()), field.name(), field.type()};
  std::map<std::optional<std::string>, std::size_t> counts;
  term.repeats = 0;
  for (const auto& text : field.values<std::optional<std::string>>())
    term.repeats = std::max(term.repeats, ++counts[text]);
  if (term.family() != Family::exact && term.family() != Family::real) return term;
  for (const auto& value : field.values<std::optional<double>>()) {
    if (value) term.bound = std::isnan(*value) ? HUGE_VAL : std::max(term.bound, std::abs(*value));
  }
  return term;
}

}  // namespace

std::string word_for(std::size_t number) {
  const std::vector<std::string> syllables{"a", "b", "ab", "ö", "%", "B ", "a rather long part, "};
  std::string word;
  for (; number != 0; number = (number - 1) / syllables.size())
    word += syllables[(number - 1) % syllables.size()];
  return word;
}

DrawnTable draw_table(Dice& dice, const std::string& prefix, std::size_t rows) {
  const std::vector<Field (*)(Dice&, const Numbers&)> makers{integers<std::int32_t>,
                                                             integers<std::int64_t>,
                                                             integers<std::uint32_t>,
                                                             integers<std::uint64_t>,
                                                             integers<std::int8_t>,
                                                             integers<std::uint8_t>,
                                                             integers<std::int16_t>,
                                                             integers<std::uint16_t>,
                                                             reals<float>,
                                                             reals<double>,
                                                             decimals,
                                                             decimals,
                                                             decimals,
                                                             times,
                                                             times,
                                                             strings,
                                                             strings,
                                                             strings,
                                                             strings,
                                                             booleans};
  // A slice has its validity start within a byte, and its strings within their text.
  const std::size_t skipped = dice.one_in(3) ? dice.below(20) : 0;
  std::vector<Field> fields;
  for (std::size_t i = 0; i < 7; ++i) {
    const Numbers numbers = draw_numbers(dice, skipped + rows, i == 0 || dice.one_in(4));
    const auto make = i == 0 ? makers[dice.below(4)] : dice.one_of(makers);
    fields.push_back(make(dice, numbers).renamed(joined(prefix, '_', i)));
  }
  DrawnTable drawn{query::Table{fields}.slice(skipped, rows), {}};
  for (const Field& field : drawn.table.fields()) drawn.columns.push_back(term_of(field));
  return drawn;
}

}  // namespace clrt::test
