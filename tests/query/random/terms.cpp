#include <algorithm>
#include <cmath>

#include "draw.hpp"

namespace clrt::test {
namespace {

using Kind = Type::Kind;

/// Floats stay eighths below this, so that their sums are exact in any order.
constexpr double largest_real = 1 << 20;

bool is_unsigned(const Type& type) { return sql_type(type).starts_with('U'); }

std::string as_wide(const Term& term, int scale) {
  return sql_cast(term.sql, Type::decimal(38, scale));
}

class Terms {
 public:
  Terms(Dice& dice, const query::Query& source, const std::vector<Term>& atoms)
      : dice_(dice), source_(source), atoms_(atoms) {}

  Term draw(Family family, int depth) {
    if (depth <= 0) return leaf(family);
    if (dice_.one_in(6)) return alternatives(family, depth - 1);
    switch (family) {
      case Family::boolean:
        return condition(depth - 1);
      case Family::exact:
        return dice_.one_in(3) ? conversion(depth - 1) : arithmetic(depth - 1);
      case Family::real:
        return real(depth - 1);
      case Family::time:
        return time(depth - 1);
      case Family::string:
        break;
    }
    const Term whole = draw(family, depth - 1);
    const std::size_t first = dice_.below(3);
    const std::size_t count = dice_.below(4);
    return make(whole.expr.substring(first, count),
                joined("substring(", whole.sql, ", ", first + 1, ", ", count, ')'));
  }

  Term rounded() {
    const Term a = draw(dice_.one_in(2) ? Family::real : Family::exact, 1);
    const Term b = draw(Family::real, 0);
    const std::string x = sql_cast(a.sql, ColumnType::float64);
    const std::string y = sql_cast(b.sql, ColumnType::float64);
    Term term = dice_.one_of<Term>({make(a.expr * b.expr, joined(x, " * ", y)),
                                    make(a.expr / b.expr, joined(x, " / ", y)),
                                    make(round(b.expr, 1), joined("round(", y, ", 1)"))});
    term.is_rounded = true;
    return term;
  }

 private:
  /// The library says which type it has, and DuckDB checks that this holds the value.
  Term make(const Expr& expr, const std::string& sql, double bound = 0) const {
    const Type type = source_.select({expr}).columns().front().second;
    return {expr, sql_cast(sql, type), type, bound};
  }

  Family any_family() { return dice_.one_of(atoms_).family(); }

  Term literal(Family family) {
    const int number = static_cast<int>(dice_.below(dice_.one_in(2) ? 8 : 60)) - 3;
    switch (family) {
      case Family::boolean:
        return make(number > 2, number > 2 ? "true" : "false");
      case Family::exact:
        if (const std::string digits = joined(number, ".25"); dice_.one_in(3))
          return make(query::decimal(digits), digits, std::abs(number) + 1);
        return make(number, joined(number), std::abs(number));
      case Family::real:
        return make(number / 2.0, joined(number / 2.0), std::abs(number));
      case Family::time:
        return make(query::date(1970, 1, 1) + number, joined("DATE '1970-01-01' + ", number));
      case Family::string:
        break;
    }
    const std::string word = word_for(std::abs(number));
    return make(word, joined('\'', word, '\''));
  }

  Term leaf(Family family) {
    std::vector<Term> fitting;
    for (const Term& atom : atoms_) {
      if (atom.family() == family && !atom.is_rounded) fitting.push_back(atom);
    }
    if (fitting.empty() || dice_.one_in(8)) return literal(family);
    Term term = dice_.one_of(fitting);
    return dice_.one_in(60) ? make(query::null().cast(term.type), "NULL") : term;
  }

  Term second_operand(Family family, int depth) {
    return dice_.one_in(3) ? literal(family) : draw(family, depth);
  }

  Term alternatives(Family family, int depth) {
    const Term test = draw(Family::boolean, 1);
    Term a = draw(family, depth);
    const Term b = second_operand(family, depth);
    const double bound = std::max(a.bound, b.bound);
    const Type type = make(query::coalesce({a.expr, b.expr}), "").type;
    if (!holds(type, bound) && a.type != b.type) return a;
    const std::string x = sql_cast(a.sql, type);
    const std::string y = sql_cast(b.sql, type);
    const std::string start = joined("CASE WHEN ", test.sql, " THEN ", x);
    return dice_.one_of<Term>(
        {make(query::coalesce({a.expr, b.expr}), joined("coalesce(", x, ", ", y, ')'), bound),
         make(when(test.expr, a.expr, b.expr), joined(start, " ELSE ", y, " END"), bound),
         make(when(test.expr, a.expr), start + " END", bound)});
  }

  Term arithmetic(int depth) {
    Term a = draw(Family::exact, depth);
    const Term b = second_operand(Family::exact, depth);
    const int scale = std::max(a.type.scale(), b.type.scale());
    if (!holds(Type::decimal(38, scale), a.bound + b.bound)) return a;
    const std::string x = as_wide(a, scale);
    const std::string y = as_wide(b, scale);
    const Term difference = make(a.expr - b.expr, joined(x, " - ", y), a.bound + b.bound);
    const Term term = dice_.one_of<Term>(
        {make(a.expr + b.expr, joined(x, " + ", y), a.bound + b.bound),
         is_unsigned(difference.type) ? a : difference,
         make(a.expr * b.expr,
              joined(as_wide(a, a.type.scale()), " * ", as_wide(b, b.type.scale())),
              a.bound * b.bound),
         make(when(b.expr != 0, a.expr % b.expr), joined(x, " % nullif(", y, ", 0)"), b.bound),
         quotient(a, b)});
    return term.type.scale() <= 10 && holds(term.type, term.bound) ? term : a;
  }

  /// DuckDB divides decimals as floats, so this divides their units.
  Term quotient(const Term& a, const Term& b) const {
    const Expr expr = when(b.expr != 0, a.expr / b.expr);
    if (a.type.kind() == Kind::integer && b.type.kind() == Kind::integer)
      return make(expr, joined(a.sql, "::HUGEINT // nullif(", b.sql, ", 0)::HUGEINT"), a.bound);
    const int scale = make(expr, "").type.scale();
    const std::string factor = '1' + std::string(scale - a.type.scale() + b.type.scale(), '0');
    return make(expr,
                joined("nearest_quotient(units(", a.sql, ") * ", factor, ", nullif(units(", b.sql,
                       "), 0)) * 0.", std::string(scale - 1, '0'), '1'),
                (a.bound + 1) * std::pow(10, b.type.scale()));
  }

  Term conversion(int depth) {
    const Family family = dice_.one_in(2) ? Family::exact : any_family();
    const Term a = draw(family == Family::string ? Family::boolean : family, depth);
    if (family == Family::time) {
      return dice_.one_of<Term>(
          {make(year(a.expr), joined("year(", a.sql, ')'), 2300),
           make(month(a.expr), joined("month(", a.sql, ')'), 12),
           make(day(a.expr), joined("day(", a.sql, ')'), 31),
           make(a.expr.cast(Type::date()) - query::date(1971, 2, 3),
                sql_cast(a.sql, Type::date()) + " - DATE '1971-02-03'", 100'000)});
    }
    const auto type = dice_.one_of<Type>({ColumnType::int16, ColumnType::int32, ColumnType::int64,
                                          Type::decimal(12, 1), Type::decimal(38, 3)});
    // DuckDB rounds a float's halves to even, unless it is asked to round.
    const std::string rounded = joined("round(", a.sql, "::DOUBLE, ", type.scale(), ')');
    std::vector choices{
        make(a.expr.cast(type), family == Family::real ? rounded : a.sql, a.bound + 1)};
    if (family == Family::exact) {
      const std::string wide = as_wide(a, a.type.scale());
      choices.push_back(make(abs(a.expr), joined("abs(", wide, ')'), a.bound));
      choices.push_back(make(round(a.expr, 1), joined("round(", wide, ", 1)"), a.bound + 1));
      if (!is_unsigned(a.type)) choices.push_back(make(-a.expr, '-' + wide, a.bound));
    }
    const Term term = dice_.one_of(choices);
    return holds(term.type, term.bound) ? term : leaf(Family::exact);
  }

  Term real(int depth) {
    Term a = draw(Family::real, depth);
    Term b = second_operand(dice_.one_in(3) ? Family::exact : Family::real, depth);
    if (b.family() == Family::exact) {
      if (b.type.scale() != 0 || b.bound > largest_real) return a;
      b = make(b.expr.cast(ColumnType::float32), b.sql, b.bound);
    }
    const double bound = a.bound + b.bound;
    return dice_.one_of<Term>({make(a.expr + b.expr, joined(a.sql, " + ", b.sql), bound),
                               make(a.expr - b.expr, joined(a.sql, " - ", b.sql), bound),
                               make(-a.expr, '-' + a.sql, bound),
                               make(abs(a.expr), joined("abs(", a.sql, ')'), bound),
                               make(round(a.expr), joined("round(", a.sql, ')'), bound + 1)});
  }

  Term time(int depth) {
    const Term a = draw(Family::time, depth);
    const std::size_t days = dice_.below(400);
    return dice_.one_of<Term>(
        {make(a.expr.cast(Type::date()) - days, joined(sql_cast(a.sql, Type::date()), " - ", days)),
         make(a.expr.cast(Type::timestamp(query::TimeUnit::microseconds)), a.sql)});
  }

  Term condition(int depth) {
    if (depth > 0 && dice_.one_in(2)) {
      const Term a = draw(Family::boolean, depth);
      const Term b = draw(Family::boolean, depth);
      return dice_.one_of<Term>({make(a.expr && b.expr, joined(a.sql, " AND ", b.sql)),
                                 make(a.expr || b.expr, joined(a.sql, " OR ", b.sql)),
                                 make(!a.expr || b.expr, joined("NOT ", a.sql, " OR ", b.sql))});
    }
    const Term a = draw(any_family(), depth);
    if (dice_.one_in(12)) return make(a.expr.is_null(), a.sql + " IS NULL");
    if (dice_.one_in(6)) return membership(a);
    if (a.family() == Family::string && dice_.one_in(2)) return match(a);
    Family other = a.family();
    if ((other == Family::exact || other == Family::real) && dice_.one_in(4))
      other = other == Family::exact ? Family::real : Family::exact;
    const Term b = second_operand(other, depth);
    const auto [expr, symbol] =
        dice_.one_of<std::pair<Expr, std::string>>({{a.expr == b.expr, "="},
                                                    {a.expr != b.expr, "<>"},
                                                    {a.expr < b.expr, "<"},
                                                    {a.expr <= b.expr, "<="},
                                                    {a.expr > b.expr, ">"},
                                                    {a.expr >= b.expr, ">="}});
    const std::optional<std::string> sql = sql_comparison(a, symbol, b);
    return sql ? make(expr, *sql) : make(!a.expr.is_null(), a.sql + " IS NOT NULL");
  }

  Term membership(const Term& a) {
    std::vector<Expr> list;
    std::string sql = "false";
    for (std::size_t count = 1 + dice_.below(6); count != 0; --count) {
      Term item = literal(a.family());
      if (a.family() == Family::time) {
        const int day = 1 + static_cast<int>(dice_.below(9));
        item = make(query::date(1970, 1, day), joined("'1970-01-0", day, '\''));
      }
      if (dice_.one_in(12)) item = {query::null(), "NULL", a.type};
      const std::optional<std::string> equal = sql_comparison(a, "=", item);
      if (!equal) return make(a.expr.is_null(), a.sql + " IS NULL");
      list.push_back(item.expr);
      sql += " OR " + *equal;
    }
    return make(a.expr.is_in(list), sql);
  }

  Term match(const Term& a) {
    const Term b = second_operand(Family::string, 0);
    const std::string both = joined('(', a.sql, ", ", b.sql, ')');
    std::string pattern;
    for (std::size_t count = dice_.below(5); count != 0; --count)
      pattern += dice_.one_of<std::string>({"%", "%", "_", "a", "b", "ö"});
    return dice_.one_of<Term>(
        {make(a.expr.starts_with(b.expr), "starts_with" + both),
         make(a.expr.ends_with(b.expr), "ends_with" + both),
         make(a.expr.contains(b.expr), "contains" + both),
         make(a.expr.like(b.expr), joined(a.sql, " LIKE ", b.sql)),
         make(a.expr.like(pattern), joined(a.sql, " LIKE '", pattern, '\''))});
  }

  Dice& dice_;
  const query::Query& source_;
  const std::vector<Term>& atoms_;
};

}  // namespace

Family family_of(const Type& type) {
  if (type.kind() == Kind::boolean) return Family::boolean;
  if (type.kind() == Kind::floating) return Family::real;
  if (type.kind() == Kind::string) return Family::string;
  return type.kind() == Kind::date || type.kind() == Kind::timestamp ? Family::time : Family::exact;
}

std::string sql_type(const Type& type) {
  if (type.kind() == Kind::timestamp) return "TIMESTAMP_NS";
  if (type.kind() == Kind::floating) return type == ColumnType::float32 ? "FLOAT" : "DOUBLE";
  if (type.kind() != Kind::integer) return to_string(type);
  const std::string name = to_string(type);
  const std::string size = name.ends_with("64")   ? "BIGINT"
                           : name.ends_with("32") ? "INTEGER"
                           : name.ends_with("16") ? "SMALLINT"
                                                  : "TINYINT";
  return name.starts_with('u') ? 'U' + size : size;
}

std::string sql_cast(const std::string& sql, const Type& type) {
  return joined("CAST(", sql, " AS ", sql_type(type), ')');
}

bool holds(const Type& type, double bound) {
  if (type.kind() == Kind::decimal)
    return bound * 1.001 < std::pow(10, std::min(type.precision(), 36) - type.scale());
  if (type.kind() != Kind::integer) return true;
  const int bits = static_cast<int>(8 * detail::element_size(type.number()));
  return bound * 1.001 < std::ldexp(1, is_unsigned(type) ? bits : bits - 1);
}

std::optional<std::string> sql_comparison(const Term& left, const std::string& symbol,
                                          const Term& right) {
  Type type = left.type.kind() == Kind::date ? right.type : left.type;
  if (left.family() == Family::real || right.family() == Family::real) {
    type = ColumnType::float64;
    for (const Term* side : {&left, &right}) {
      const double units = side->bound * std::pow(10, side->type.scale());
      if (side->family() == Family::exact && units > 0x1p52) return {};
    }
  } else if (left.family() == Family::exact) {
    type = Type::decimal(38, std::max(left.type.scale(), right.type.scale()));
    if (!holds(type, std::max(left.bound, right.bound))) return {};
  }
  return joined('(', sql_cast(left.sql, type), ' ', symbol, ' ', sql_cast(right.sql, type), ')');
}

Term draw_term(Dice& dice, const query::Query& source, const std::vector<Term>& atoms,
               Family family, int depth) {
  return Terms{dice, source, atoms}.draw(family, depth);
}

Term draw_rounded_term(Dice& dice, const query::Query& source, const std::vector<Term>& atoms) {
  return Terms{dice, source, atoms}.rounded();
}

}  // namespace clrt::test
