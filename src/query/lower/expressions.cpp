#include <algorithm>
#include <array>
#include <bit>

#include "clrt/runtime/error.hpp"
#include "query/lower/lowering.hpp"
#include "query/lower/numbers.hpp"
#include "query/run/execution.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {

/// One expression over one row's cells.
class Lowering::Expressions {
 public:
  /// What holds for a part of the expression.
  struct Scope {
    Value guard;
    bool wraps = false;

    Scope where(Value condition) const { return {guard & condition, wraps}; }
  };

  Expressions(Lowering& lowering, const Schema& schema, std::span<const Cell> cells)
      : lowering_(lowering), graph_(lowering.graph_), schema_(schema), cells_(cells) {}

  Cell lower(const Syntax& syntax, Scope scope) {
    if (syntax.op == Op::column) return cells_[index_of(schema_, syntax.name, "run")];
    if (syntax.op == Op::literal) return literal(syntax, syntax.type);
    if (syntax.op == Op::scalar) return scalar(syntax);
    if (syntax.op == Op::wrapping) return lower(*syntax.operands.front(), {scope.guard, true});

    std::vector<Cell> operands = lower_operands(syntax, scope);
    std::vector<Type> types(operands.size());
    std::ranges::transform(operands, types.begin(), &Cell::type);
    adapt_literals(syntax, types);
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (types[i] != operands[i].type) operands[i] = literal(*syntax.operands[i], types[i]);
    }
    const Type type = result_type(syntax, types, "run");
    lowering_.require_support(type);

    switch (syntax.op) {
      case Op::both:
      case Op::either:
        return logic(syntax.op == Op::either, operands[0], operands[1]);
      case Op::when:
      case Op::coalesce:
        return alternatives(syntax, type, operands, scope);
      case Op::is_null:
        return {type, !operands[0].valid, graph_.truth(true)};
      default:
        return strict(syntax, type, operands, scope);
    }
  }

 private:
  /// Each is guarded by what those before it leave open.
  std::vector<Cell> lower_operands(const Syntax& syntax, Scope scope) {
    std::vector<Cell> cells;
    cells.reserve(syntax.operands.size());
    Scope inner = scope;
    for (const Syntax::Pointer& operand : syntax.operands) {
      const Cell& cell = cells.emplace_back(lower(*operand, inner));
      if (cells.size() == syntax.operands.size()) break;
      if (syntax.op == Op::both) inner = scope.where((!cell.valid) | cell.value.as(ty::boolean));
      if (syntax.op == Op::either) inner = scope.where(!holds(cell));
      if (syntax.op == Op::coalesce) inner = inner.where(!cell.valid);
      if (syntax.op == Op::when)
        inner = scope.where(cells.size() == 1 ? holds(cell) : !holds(cells[0]));
    }
    return cells;
  }

  /// An expression that is used twice has the same arguments, and so is computed once.
  Cell literal(const Syntax& syntax, const Type& type) {
    for (const auto& [known, cell] : lowering_.literals_) {
      if (known == &syntax && cell.type == type) return cell;
    }
    return lowering_.literals_.emplace_back(&syntax, new_literal(syntax, type)).second;
  }

  Cell new_literal(const Syntax& syntax, const Type& type) {
    lowering_.require_support(type);
    if (type.kind() == Kind::null) return null_cell(graph_, type);
    if (syntax.words) return {type, graph_.constant(ty::u32, 0), graph_.truth(true), syntax.words};
    auto bits = static_cast<std::uint64_t>(syntax.integer);
    if (type == ColumnType::float64) bits = std::bit_cast<std::uint64_t>(syntax.real);
    if (type == ColumnType::float32)
      bits = std::bit_cast<std::uint32_t>(static_cast<float>(syntax.real));
    const Value number = graph_.number(type.number(), bits, "literal");
    if (!is_wide(type)) return {type, number.as(held_as(type)), graph_.truth(true)};
    const Value high = graph_.number(static_cast<std::int64_t>(syntax.integer >> 64U), "literal");
    return {type, graph_.call(ty::wide, "wide", {number, high}), graph_.truth(true)};
  }

  Cell scalar(const Syntax& syntax) {
    const Relation& result = lowering_.execution_.result_of(*syntax.subquery);
    if (result.rows > 1) {
      throw InvalidArgument("run a query",
                            concat("the scalar '", syntax.name, "' has ", result.rows, " rows"));
    }
    if (result.rows == 0) return null_cell(graph_, syntax.type);
    Cell cell = lowering_.load(*result.columns.front(), graph_.constant(ty::u32, 0), syntax.name);
    cell.origin.uniqueness = Origin::may_repeat;
    return cell;
  }

  /// One side that is `decisive` settles it, even if the other is null.
  Cell logic(bool decisive, const Cell& left, const Cell& right) {
    const Value a = left.value.as(ty::boolean);
    const Value b = right.value.as(ty::boolean);
    const Value settled = (left.valid & (decisive ? a : !a)) | (right.valid & (decisive ? b : !b));
    return {Type::boolean(), decisive ? settled : !settled, (left.valid & right.valid) | settled};
  }

  Cell alternatives(const Syntax& syntax, const Type& type, std::span<Cell> operands, Scope scope) {
    if (operands.empty()) return null_cell(graph_, type);
    const bool is_when = syntax.op == Op::when;
    const std::span<Cell> options = operands.subspan(is_when ? 1 : 0);
    std::vector<Value> chosen;  // unless an earlier one is
    std::vector<StringSource> sources;
    for (const Cell& option : options) {
      chosen.push_back(is_when && chosen.empty() ? holds(operands[0])
                       : is_when                 ? graph_.truth(true)
                                                 : option.valid);
      if (!option.valid.is_constant(0)) sources.push_back({option.dictionary, option.text});
    }
    const bool of_strings = type.kind() == Kind::string;
    const StringHome home = of_strings ? lowering_.home_for(sources) : StringHome{};
    for (std::size_t i = 0; i < options.size(); ++i) {
      options[i] = of_strings ? lowering_.moved_to(home, options[i])
                              : result(syntax, type, convert(options[i], type), options[i].valid,
                                       scope.where(chosen[i]));
      scope = scope.where(!chosen[i]);
    }
    Cell cell{type, options.back().value, options.back().valid, home.dictionary, home.text};
    for (std::size_t i = options.size() - 1; i-- != 0;) {
      cell.value = choose(chosen[i], options[i].value, cell.value);
      cell.valid =
          is_when ? choose(chosen[i], options[i].valid, cell.valid) : chosen[i] | cell.valid;
    }
    return cell;
  }

  /// An operation that gives null if any operand is.
  Cell strict(const Syntax& syntax, const Type& type, std::span<const Cell> operands, Scope scope) {
    Value valid = graph_.truth(true);
    for (const Cell& operand : operands) valid = valid & operand.valid;
    if (valid.is_constant(0)) return null_cell(graph_, type);
    const auto exact = [&](Checked value) { return result(syntax, type, value, valid, scope); };
    const auto plain = [&](Value value) { return Cell{type, value, valid}; };
    if (syntax.op == Op::call) return plain(call(syntax, operands, scope.guard & valid));

    const Cell& a = operands.front();
    const Cell& b = operands.back();
    const bool is_real = type.kind() == Kind::floating;
    if (operands.size() == 2) lowering_.require_support(common_type(a.type, b.type).value_or(type));
    switch (syntax.op) {
      case Op::divide:
      case Op::quotient:
      case Op::remainder: {
        Checked quotient = syntax.op == Op::quotient ? divide(a, b, type, syntax.rounding)
                                                     : calculate(syntax.op, a, b, type);
        if (is_real) return exact(quotient);
        const Value defined = (!Exact{b}.is_zero()) | !(scope.guard & valid);
        quotient.value =
            lowering_.checked(quotient.value, defined, {Fault::division_by_zero, &syntax});
        return exact(quotient);
      }
      case Op::negate:
        return is_real ? plain(-a.value) : exact((-Exact{a}).as(type));
      case Op::abs:
        return is_real ? plain(graph_.call(a.value.type(), "fabs", {a.value}))
                       : exact(Exact{a}.magnitude().as(type));
      case Op::round:
        if (is_real) return plain(round_real(syntax, a));
        if (a.type == type) return a;
        return exact(
            Exact{a}.over(power_of_ten(a.type.scale() - type.scale()), syntax.rounding).as(type));
      case Op::cast:
        if (a.type == type) return a;
        if (a.type.kind() == Kind::floating && is_exact(type))
          lowering_.require_support(ColumnType::float64);
        return exact(convert(a, type));
      case Op::equal:
        return plain(lowering_.are_equal(a, b));
      case Op::not_equal:
        return plain(!lowering_.are_equal(a, b));
      case Op::less:
        return plain(lowering_.is_less(a, b));
      case Op::less_equal:
        return plain(!lowering_.is_less(b, a));
      case Op::greater:
        return plain(lowering_.is_less(b, a));
      case Op::greater_equal:
        return plain(!lowering_.is_less(a, b));
      case Op::opposite:
        return plain(!a.value);
      case Op::is_in:
        return is_in(syntax, a);
      case Op::year:
      case Op::month:
      case Op::day:
        return part_of_date(syntax, a, scope);
      case Op::starts_with:
      case Op::ends_with:
      case Op::contains:
      case Op::like:
        return plain(graph_.call(ty::boolean, string_test(syntax.op),
                                 {lowering_.string_of(a), lowering_.string_of(b)}));
      case Op::substring:
        return substring(syntax, lowering_.as_span(a));
      default:
        return exact(calculate(syntax.op, a, b, type));
    }
  }

  Cell result(const Syntax& syntax, const Type& type, Checked value, Value valid, Scope scope) {
    if (scope.wraps) return {type, value.value, valid};
    const Value ok = value.fits | !(scope.guard & valid);
    return {type, lowering_.checked(value.value, ok, {Fault::overflow, &syntax, {}, type}), valid};
  }

  static std::string_view string_test(Op op) {
    if (op == Op::starts_with) return "string_starts_with";
    if (op == Op::ends_with) return "string_ends_with";
    return op == Op::contains ? "string_contains" : "string_like";
  }

  Value round_real(const Syntax& syntax, const Cell& cell) {
    constexpr std::array functions{"round", "rint", "floor", "trunc"};
    const std::string_view function = functions.at(static_cast<std::size_t>(syntax.rounding));
    const auto digits = static_cast<int>(syntax.integer);
    if (digits == 0) return graph_.call(cell.value.type(), function, {cell.value});
    lowering_.require_support(ColumnType::float64);
    const Value scale = graph_.number(
        ColumnType::float64,
        std::bit_cast<std::uint64_t>(static_cast<double>(power_of_ten(digits))), "scale");
    const Value rounded = graph_.call(ty::f64, function, {cell.value.as(ty::f64) * scale}) / scale;
    const Value is_finite = graph_.call(ty::i32, "isfinite", {rounded}).as(ty::boolean);
    return choose(is_finite, rounded.as(cell.value.type()), cell.value);
  }

  Cell is_in(const Syntax& syntax, const Cell& cell) {
    Value found = graph_.truth(false);
    if (syntax.words) {
      found = lowering_.string_is_listed(cell, *syntax.words);
    } else if (syntax.type.kind() != Kind::null) {
      // The list has the low 64 bits of its type.
      const auto [listed, fits] = lowering_.exactly_as(cell, syntax.type);
      const bool is_real = syntax.type.kind() == Kind::floating;
      const Value bits = is_real ? identity_bits(listed).as(ty::i64) : Exact{listed}.as_long();
      found = fits & lowering_.list_contains(syntax.list->values, bits);
      if (is_wide(syntax.type)) found = found & Exact{listed}.equals(Exact{bits});
    }
    return {Type::boolean(), found, syntax.list->has_null ? cell.valid & found : cell.valid};
  }

  Cell part_of_date(const Syntax& syntax, const Cell& time, Scope scope) {
    lowering_.include("query/calendar.cl");
    const bool is_date = time.type.kind() == Kind::date;
    const Exact days =
        is_date ? Exact{time} : Exact{time}.over(units_in_day(time.type), Rounding::down);
    const Value day = graph_.call({"Day"}, "day_of", {days.as_long()});
    const Type type = ColumnType::int32;
    if (syntax.op != Op::year) {
      const bool is_month = syntax.op == Op::month;
      return {.type = type,
              .value = graph_.call(ty::i32, is_month ? "month_in" : "day_in", {day}),
              .valid = time.valid,
              .origin = {.range = KeyRange{1, is_month ? 11U : 30U}}};
    }
    const Value year = graph_.call(ty::i64, "year_in", {day});
    if (!is_date) return result(syntax, type, Exact{year}.as(type), time.valid, scope);
    return {
        .type = type,
        .value = year.as(ty::i32),
        .valid = time.valid,
        .origin = {
            .column = time.origin.column, .is_year = true, .is_computed = time.origin.is_computed}};
  }

  Cell substring(const Syntax& syntax, const Cell& whole) {
    const Value part =
        graph_.call(ty::string, "substring_of",
                    {lowering_.string_of(whole),
                     graph_.number(static_cast<std::uint64_t>(syntax.integer), "first"),
                     graph_.number(syntax.count, "count")});
    return {whole.type, lowering_.span_of(whole.text, part), whole.valid, nullptr, whole.text};
  }

  Value call(const Syntax& syntax, std::span<const Cell> operands, Value wanted) {
    lowering_.functions_.push_back(syntax.source);
    std::vector<Value> arguments;
    for (const Cell& operand : operands) {
      arguments.push_back(operand.type.kind() == Kind::string ? lowering_.string_of(operand)
                                                              : operand.value);
    }
    // It is called for each row, so that no row means no call.
    const Value for_row = wanted & graph_.variable(ty::boolean, "true");
    const Value value = graph_.call(held_as(syntax.type), syntax.symbol, arguments)
                            .only_if(for_row)
                            .named(syntax.name);
    if (syntax.type.kind() != Kind::decimal) return value;
    return lowering_.checked(value, Exact{value}.as(syntax.type).fits,
                             {Fault::overflow, &syntax, {}, syntax.type});
  }

  Lowering& lowering_;
  Graph& graph_;
  const Schema& schema_;
  std::span<const Cell> cells_;
};

Lowering::Lowering(Execution& execution) : execution_(execution) {}

Schedule& Lowering::schedule() const noexcept { return execution_.schedule(); }

void Lowering::include(std::string_view file) {
  if (std::ranges::count(includes_, file) == 0) includes_.push_back(file);
}

void Lowering::add_includes(Glue& glue) const {
  glue.include("query/scan.cl");
  glue.include("query/text.cl");
  glue.include("query/wide.cl");
  for (const std::string_view file : includes_) glue.include(file);
  for (const std::string_view function : functions_) glue.add_users_code(function);
}

void Lowering::require_support(const Type& type) const {
  if (type == ColumnType::float64 && !schedule().profile().fp64) {
    throw Unsupported("run a query", "it needs float64, and the device has no cl_khr_fp64");
  }
}

Cell Lowering::lower(const Syntax& syntax, const Schema& schema, std::span<const Cell> cells,
                     Value guard) {
  return Expressions{*this, schema, cells}.lower(syntax,
                                                 {guard.empty() ? graph_.truth(true) : guard});
}

Value Lowering::checked(Value value, Value ok, const Fault& fault) {
  if (ok.is_true()) return value;
  const Value code = graph_.constant(ty::u32, schedule().code_of(fault));
  const Value passed =
      graph_.call(ty::boolean, "check", {ok, code, graph_.variable(ty::u32, "&fault")});
  return choose(passed, value, value.like(0));
}

Value Lowering::are_equal(const Cell& left, const Cell& right) {
  if (left.valid.is_constant(0) || right.valid.is_constant(0)) return graph_.truth(false);
  return left.type.kind() == Kind::string ? strings_equal(left, right) : numbers_equal(left, right);
}

Value Lowering::is_less(const Cell& left, const Cell& right) {
  if (left.valid.is_constant(0) || right.valid.is_constant(0)) return graph_.truth(false);
  return left.type.kind() == Kind::string ? string_is_less(left, right)
                                          : number_is_less(left, right);
}

std::pair<Cell, Value> Lowering::exactly_as(const Cell& cell, const Type& type) {
  if (cell.type == type) return {cell, graph_.truth(true)};
  if (cell.type.kind() == Kind::null || type.kind() == Kind::null) {
    Cell null = null_cell(graph_, type);
    null.valid = cell.valid;
    return {null, !cell.valid};
  }
  require_support(common_type(cell.type, type).value_or(type));
  const auto [value, fits] = convert(cell, type);
  const Cell converted{type, value, cell.valid};
  const bool only_widens = cell.type.kind() == Kind::integer && type.kind() == Kind::integer;
  return {converted, (only_widens ? fits : fits & numbers_equal(cell, converted)) | !cell.valid};
}

Value Lowering::list_contains(const HostConstant& list, Value bits) {
  const RawView values = list.on_device(schedule().queue_for_inputs());
  return graph_.call(ty::boolean, "is_listed",
                     {graph_.input(ty::i64, values, "list"),
                      graph_.number(static_cast<std::uint32_t>(values.size), "list_size"), bits});
}

}  // namespace clrt::detail
