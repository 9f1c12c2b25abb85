// Draws tables and plans from a seed, and says each in SQL too. No plan overflows or divides by
// zero, and each has one right result: what may be rounded is only ever passed on.
#pragma once

#include <clrt/clrt.hpp>
#include <cstdint>
#include <optional>
#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace clrt::test {

using query::Expr;
using query::Type;

template <class... Parts>
std::string joined(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t end) { return engine_() % end; }
  bool one_in(std::size_t chances) { return below(chances) == 0; }
  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

/// Types whose values mix freely.
enum class Family : std::uint8_t { boolean, exact, real, time, string };
Family family_of(const Type& type);

/// An expression, in both languages. That of a column is its name.
struct Term {
  Expr expr;
  std::string sql;
  Type type;
  double bound = 0;                ///< Of a number's magnitude. Infinite if it may be NaN.
  bool is_rounded = false;         ///< Engines may differ in its last digits.
  std::size_t repeats = SIZE_MAX;  ///< No value is in more rows.

  Family family() const { return family_of(type); }
};

std::string sql_type(const Type& type);
std::string sql_cast(const std::string& sql, const Type& type);
/// Whether the type holds every number up to `bound`, with some digits to spare in a decimal.
bool holds(const Type& type, double bound);
/// A comparison in SQL, unless DuckDB has no type that holds both sides exactly.
std::optional<std::string> sql_comparison(const Term& left, const std::string& symbol,
                                          const Term& right);

// tables.cpp
struct DrawnTable {
  query::Table table;  ///< In host memory.
  std::vector<Term> columns;
};

/// The columns' names start with `prefix`. Their values meet those of any other table.
DrawnTable draw_table(Dice& dice, const std::string& prefix, std::size_t rows);
/// The string for a number.
std::string word_for(std::size_t number);

// terms.cpp
/// An expression over `atoms`, which are columns of `source` or scalars.
Term draw_term(Dice& dice, const query::Query& source, const std::vector<Term>& atoms,
               Family family, int depth);
/// A product, a quotient or the like, of floats.
Term draw_rounded_term(Dice& dice, const query::Query& source, const std::vector<Term>& atoms);

// plans.cpp
struct DrawnPlan {
  std::vector<std::pair<std::string, query::Table>> tables;
  std::vector<std::string> statements;  ///< The last one selects the result.
  query::Query query;
  bool is_ordered = false;
};

/// With `is_tight`, the tables stay in host memory, and no step has many rows.
DrawnPlan draw_plan(Dice& dice, Queue& queue, bool is_tight);

}  // namespace clrt::test
