#include <algorithm>
#include <array>
#include <cmath>

#include "draw.hpp"

namespace clrt::test {
namespace {

using query::Aggregate;
using query::Query;

/// A query, and the table that DuckDB makes for it. That has one more column, `place`, which gives
/// the order of the rows if they have one.
struct Rows {
  Query query;
  std::string name;
  std::vector<Term> columns;
  std::size_t most;
  bool is_ordered;
};

std::string names_of(const std::vector<Term>& columns) {
  std::string names;
  for (const Term& column : columns) names += (names.empty() ? "" : ", ") + column.sql;
  return names;
}

std::vector<Term> unrounded(std::vector<Term> columns) {
  std::erase_if(columns, [](const Term& column) { return column.is_rounded; });
  return columns;
}

Term named(Term term, const std::string& name) {
  term.expr = query::col(name);
  term.sql = name;
  return term;
}

class Planner {
 public:
  Planner(Dice& dice, Queue& queue, bool is_tight)
      : dice_(dice), queue_(queue), is_tight_(is_tight), most_rows_(is_tight ? 15'000 : 100'000) {}

  DrawnPlan draw() {
    const std::vector<std::size_t> sizes{33, 700, 2049, 5000, 9000, 20'000, 40'000};
    const Rows rows =
        steps(scan(is_tight_ ? 12'000 : size_from(sizes)), 2 + static_cast<int>(dice_.below(3)));
    statements_.push_back(
        joined("SELECT ", names_of(rows.columns), " FROM ", rows.name, " ORDER BY place"));
    return {tables_, statements_, rows.query, rows.is_ordered};
  }

 private:
  std::string fresh_name(char kind) { return joined(kind, ++names_); }

  /// No rows are rare, as they leave the later steps nothing to get wrong.
  std::size_t size_from(const std::vector<std::size_t>& usual) {
    return dice_.one_in(12) ? dice_.below(2) : dice_.one_of(usual);
  }

  /// Has DuckDB make the rows.
  Rows stated(Rows rows, const std::string& select) {
    rows.name = fresh_name('s');
    statements_.push_back(joined("CREATE TABLE ", rows.name, " AS SELECT ", select));
    const auto types = rows.query.columns();
    for (std::size_t i = 0; i < types.size(); ++i) {
      rows.columns.at(i).type = types[i].second;
      rows.columns[i].repeats = std::min(rows.columns[i].repeats, rows.most);
    }
    return earlier_.emplace_back(std::move(rows));
  }

  Rows scan(std::size_t size) {
    const std::string name = fresh_name('t');
    const auto [table, columns] = draw_table(dice_, name, size);
    tables_.emplace_back(name, table);
    std::vector<query::Field> fields = table.fields();
    const std::size_t in_host = is_tight_ ? fields.size() : dice_.one_of<std::size_t>({0, 0, 0, 3});
    for (std::size_t i = in_host; i < fields.size(); ++i)
      fields[i] = query::Table{fields[i]}.to_device(queue_).fields().front();
    return stated({query::from(fields), {}, columns, size, true}, "* FROM " + name);
  }

  /// A small table after a step or none, or else rows that the plan uses already.
  Rows other_side() {
    if (dice_.one_in(5)) return dice_.one_of(earlier_);
    return steps(scan(size_from({5, 60, 60, 400, 3000})), static_cast<int>(dice_.below(2)));
  }

  Rows steps(Rows rows, int count) {
    for (; count != 0; --count) {
      const auto step = dice_.one_of<Rows (Planner::*)(const Rows&)>(
          {&Planner::filter, &Planner::filter, &Planner::compute, &Planner::compute, &Planner::join,
           &Planner::join, &Planner::join, &Planner::join, &Planner::cross_join, &Planner::group,
           &Planner::group, &Planner::group, &Planner::distinct, &Planner::concatenate,
           &Planner::sort, &Planner::limit});
      rows = (this->*step)(rows);
    }
    return rows;
  }

  /// One to `most` of the columns that are not rounded. There is always one.
  std::vector<Term> some_of(const Rows& rows, std::size_t most) {
    std::vector<Term> columns = unrounded(rows.columns);
    dice_.shuffle(columns);
    const std::size_t count = std::min(1 + dice_.below(most), columns.size());
    return {columns.begin(), columns.begin() + static_cast<std::ptrdiff_t>(count)};
  }

  /// What expressions are made of: the columns, and at times a scalar.
  std::vector<Term> atoms_of(const Rows& rows) {
    std::vector<Term> atoms = unrounded(rows.columns);
    if (!dice_.one_in(5)) return atoms;
    const Rows source = dice_.one_of(earlier_);
    Term scalar = some_of(source, 1).front();
    scalar.expr = source.query.aggregate({max(scalar.expr)}).scalar();
    scalar.sql = joined("(SELECT max(", scalar.sql, ") FROM ", source.name, ')');
    scalar.repeats = SIZE_MAX;
    atoms.insert(atoms.end(), 2, scalar);
    return atoms;
  }

  /// These terms, by the `names` that are given and then by new ones.
  Rows select(const Rows& from, const std::vector<Term>& terms,
              std::vector<std::string> names = {}) {
    Rows rows = from;
    rows.columns.clear();
    std::vector<Expr> expressions;
    std::string sql;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (i == names.size()) names.push_back(fresh_name('c'));
      expressions.push_back(terms[i].expr.as(names[i]));
      sql += joined(terms[i].sql, " AS ", names[i], ", ");
      rows.columns.push_back(named(terms[i], names[i]));
    }
    rows.query = from.query.select(expressions);
    return stated(rows, joined(sql, "place FROM ", from.name));
  }

  Rows filter(const Rows& from) {
    const Term test = draw_term(dice_, from.query, atoms_of(from), Family::boolean,
                                1 + static_cast<int>(dice_.below(2)));
    // Many a random test passes no row, so most filters have a second chance.
    const Term other = draw_term(dice_, from.query, unrounded(from.columns), Family::boolean, 1);
    const bool is_alone = dice_.one_in(3);
    const Expr condition = is_alone ? test.expr : test.expr || !other.expr;
    const std::string sql = is_alone ? test.sql : joined(test.sql, " OR NOT ", other.sql);
    Rows rows = from;
    rows.query = from.query.filter(condition);
    return stated(rows, joined("* FROM ", from.name, " WHERE ", sql));
  }

  Rows compute(const Rows& from) {
    const std::vector<Term> atoms = atoms_of(from);
    std::vector<Term> terms = some_of(from, 3);
    while (terms.size() < 7) {
      const Family family = dice_.one_in(4) ? Family::boolean : dice_.one_of(atoms).family();
      terms.push_back(
          draw_term(dice_, from.query, atoms, family, static_cast<int>(dice_.below(4))));
    }
    terms.push_back(draw_rounded_term(dice_, from.query, atoms));
    return select(from, terms);
  }

  /// Columns of each side that can be equal, and make no more pairs than a step may have.
  std::pair<std::vector<Term>, std::vector<Term>> draw_keys(const Rows& left, const Rows& right) {
    const std::size_t wanted = dice_.one_in(4) ? 2 : 1;
    std::vector<Term> lefts;
    std::vector<Term> rights;
    for (int attempt = 0; attempt < 40 && lefts.size() < wanted; ++attempt) {
      const Term a = some_of(left, 1).front();
      const Term b = dice_.one_in(4) ? right.columns.front() : some_of(right, 1).front();
      const auto is_number = [](const Term& key) {
        return key.type.kind() == Type::Kind::integer || key.family() == Family::real;
      };
      const bool are_numbers = is_number(a) && is_number(b);
      const bool meet = a.family() == b.family() || (are_numbers && dice_.one_in(3));
      if (!meet || b.is_rounded || !sql_comparison(a, "=", b)) continue;
      if (lefts.empty() && std::min(left.most * b.repeats, right.most * a.repeats) > most_rows_)
        continue;
      lefts.push_back(a);
      rights.push_back(b);
    }
    return {lefts, rights};
  }

  Rows join(const Rows& first) {
    const Rows other = other_side();
    auto [lefts, rights] = draw_keys(first, other);
    if (lefts.empty()) return filter(first);
    const std::size_t key_count = lefts.size();
    const std::size_t left_repeats = lefts.front().repeats;
    const std::size_t right_repeats = rights.front().repeats;
    for (const Term& column : some_of(first, 4)) lefts.push_back(column);
    for (const Term& column : some_of(other, 4)) rights.push_back(column);
    const Rows left = select(first, lefts);
    Rows right = select(other, rights);

    query::JoinKeys keys{{}, {}, dice_.one_in(5)};
    std::string on = "true";
    for (std::size_t i = 0; i < key_count; ++i) {
      keys.left.push_back(left.columns[i].sql);
      keys.right.push_back(right.columns[i].sql);
      on +=
          " AND " + sql_comparison(left.columns[i], keys.nulls_equal ? "IS NOT DISTINCT FROM" : "=",
                                   right.columns[i])
                        .value_or("");
    }
    if (dice_.one_in(5)) right.query = right.query.build(queue_, keys);

    Rows rows = side_by_side(left, right, right_repeats, left_repeats);
    std::optional<Expr> residual;
    if (dice_.one_in(3)) {
      const Term test = draw_term(dice_, rows.query, rows.columns, Family::boolean, 1);
      residual = test.expr;
      on += " AND " + test.sql;
    }
    constexpr std::array kinds{"INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"};
    const std::size_t kind = dice_.one_in(6) ? 0 : dice_.below(kinds.size());
    rows.query = left.query.join(right.query, keys, static_cast<JoinKind>(kind), residual);
    rows.most = std::min(left.most * right_repeats, right.most * left_repeats);
    if (kind != 0) {
      rows.most += left.most + right.most;
      for (Term& column : rows.columns) column.repeats = SIZE_MAX;
    }
    if (rows.query.columns().size() == left.columns.size())
      rows = {rows.query, {}, left.columns, left.most, false};
    return stated(rows, joined(names_of(rows.columns), ", 0 AS place FROM ", left.name, ' ',
                               kinds.at(kind), " JOIN ", right.name, " ON ", on));
  }

  /// Each row of the left is there `left_times` at most, and likewise the right.
  static Rows side_by_side(const Rows& left, const Rows& right, std::size_t left_times,
                           std::size_t right_times) {
    Rows rows{left.query.cross_join(right.query), {}, left.columns, left.most * right.most, false};
    for (Term& column : rows.columns) column.repeats *= left_times;
    for (const Term& column : right.columns)
      rows.columns.emplace_back(column).repeats *= right_times;
    return rows;
  }

  Rows cross_join(const Rows& first) {
    const Rows other = other_side();
    if (first.most * other.most > most_rows_) return compute(first);
    const Rows left = select(first, some_of(first, 5));
    const Rows right = select(other, some_of(other, 3));
    const Rows rows = side_by_side(left, right, right.most, left.most);
    return stated(
        rows, joined(names_of(rows.columns), ", 0 AS place FROM ", left.name, ", ", right.name));
  }

  /// The term has the aggregate's SQL.
  std::pair<Aggregate, Term> draw_aggregate(const Rows& from, const std::vector<Term>& atoms) {
    const Term value =
        draw_term(dice_, from.query, atoms, dice_.one_of(atoms).family(), dice_.one_in(4) ? 1 : 0);
    const auto rows = static_cast<double>(from.most);
    std::vector<std::pair<Aggregate, Term>> choices;
    const auto add = [&](const Aggregate& aggregate, const std::string& sql, double bound,
                         bool is_rounded = false) {
      const Type type = from.query.aggregate({aggregate}).columns().front().second;
      if (holds(type, bound) || bound == value.bound)
        choices.emplace_back(aggregate, Term{0, sql_cast(sql, type), type, bound, is_rounded});
    };
    const std::string argument = joined('(', value.sql, ')');
    add(min(value.expr), "min" + argument, value.bound);
    add(max(value.expr), "max" + argument, value.bound);
    if (dice_.one_in(2)) add(count(value.expr), "count" + argument, rows);
    if (dice_.one_in(4)) add(count_distinct(value.expr), "count(DISTINCT " + argument + ')', rows);
    if (value.family() == Family::real || value.family() == Family::exact) {
      if (holds(Type::decimal(38, value.type.scale()), value.bound * rows) ||
          value.family() == Family::real) {
        add(sum(value.expr), "sum" + argument, value.bound * rows + 1,
            value.family() == Family::real);
        add(mean(value.expr), "avg" + argument, 0, true);
      }
      if (value.bound < 1e9) add(variance(value.expr), "var_samp" + argument, 0, true);
    }
    if (value.type == ColumnType::uint64) {
      choices.emplace_back(wrapping_sum(value.expr),
                           Term{0, joined("(sum", argument, " % 18446744073709551616)::UBIGINT"),
                                value.type, 0x1p64});
    }
    return dice_.one_of(choices);
  }

  Rows group(const Rows& from) {
    const std::vector<Term> atoms = atoms_of(from);
    Rows rows{from.query, {}, {}, 1, false};
    if (!dice_.one_in(5)) rows = {from.query, {}, some_of(from, 3), from.most, false};
    const std::string key_names = names_of(rows.columns);
    std::vector<std::string> keys;
    keys.reserve(rows.columns.size());
    for (const Term& key : rows.columns) keys.push_back(key.sql);
    if (keys.size() == 1) rows.columns.front().repeats = 1;

    std::vector<Aggregate> aggregates;
    std::string sql = keys.empty() ? "" : key_names + ", ";
    const auto add = [&](const Aggregate& aggregate, const Term& term) {
      const std::string name = fresh_name('c');
      aggregates.push_back(aggregate.as(name));
      rows.columns.push_back(named(term, name));
      sql += joined(term.sql, " AS ", name, ", ");
    };
    if (keys.empty() || dice_.one_in(2))
      add(query::count(), {0, "count(*)", {}, static_cast<double>(from.most)});
    for (std::size_t count = 1 + dice_.below(5); count != 0; --count)
      std::apply(add, draw_aggregate(from, atoms));
    rows.query = from.query.group_by(keys, aggregates);
    return stated(rows, joined(sql, "0 AS place FROM ", from.name, keys.empty() ? "" : " GROUP BY ",
                               key_names));
  }

  Rows distinct(const Rows& from) {
    const Rows some = select(from, some_of(from, 4));
    return stated({some.query.distinct(), {}, some.columns, some.most, false},
                  joined("DISTINCT ", names_of(some.columns), ", 0 AS place FROM ", some.name));
  }

  Rows concatenate(const Rows& first) {
    const Rows other = other_side();
    if (first.most + other.most > most_rows_) return filter(first);
    const Rows top = select(first, some_of(first, 7));
    Rows rows{
        top.query, {}, top.columns, top.most + other.most, top.is_ordered && other.is_ordered};
    std::vector<Term> terms;
    std::vector<std::string> names;
    for (Term& column : rows.columns) {
      Term term = draw_term(dice_, other.query, other.columns, column.family(), 0);
      if (!sql_comparison(column, "=", term))
        term = {query::null(), sql_cast("NULL", column.type), column.type};
      column.bound = std::max(column.bound, term.bound);
      column.repeats += other.most;
      names.push_back(column.sql);
      terms.push_back(term);
    }
    const Rows bottom = select(other, terms, names);
    earlier_.pop_back();  // it may have columns of no type
    rows.query = query::concatenate({top.query, bottom.query});
    std::string columns;
    for (const auto& [name, type] : rows.query.columns())
      columns += joined(sql_cast(name, type), " AS ", name, ", ");
    return stated(rows, joined(names_of(rows.columns),
                               ", row_number() OVER (ORDER BY part, place) AS place FROM (SELECT ",
                               columns, "place, 0 AS part FROM ", top.name, " UNION ALL SELECT ",
                               columns, "place, 1 FROM ", bottom.name, ')'));
  }

  /// Rows that had no order are sorted by all their columns.
  Rows sort(const Rows& input) {
    const Rows from = input.is_ordered ? input : select(input, some_of(input, 6));
    std::vector<query::SortKey> keys;
    std::string order;
    for (const Term& key : from.is_ordered ? some_of(from, 3) : from.columns) {
      const bool descends = dice_.one_in(2);
      const bool nulls_lead = dice_.one_in(2);
      keys.emplace_back(key.sql, descends, nulls_lead ? query::Nulls::first : query::Nulls::last);
      order +=
          joined(key.sql, descends ? " DESC" : "", " NULLS ", nulls_lead ? "FIRST" : "LAST", ", ");
    }
    return stated({from.query.sort(keys), {}, from.columns, from.most, true},
                  joined(names_of(from.columns), ", row_number() OVER (ORDER BY ", order,
                         "place) AS place FROM ", from.name));
  }

  Rows limit(const Rows& input) {
    Rows rows = input.is_ordered && dice_.one_in(2) ? input : sort(input);
    const std::size_t count = size_from({10, 100, 2048, 3000, 7000});
    rows.query = rows.query.limit(count);
    rows.most = std::min(rows.most, count);
    return stated(rows, joined("* FROM ", rows.name, " ORDER BY place LIMIT ", count));
  }

  Dice& dice_;
  Queue& queue_;
  bool is_tight_;
  std::size_t most_rows_;
  std::size_t names_ = 0;
  std::vector<Rows> earlier_;
  decltype(DrawnPlan::tables) tables_;
  std::vector<std::string> statements_;
};

}  // namespace

DrawnPlan draw_plan(Dice& dice, Queue& queue, bool is_tight) {
  return Planner{dice, queue, is_tight}.draw();
}

}  // namespace clrt::test
