#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "query/plan/syntax.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

using Types = std::span<const Type>;
using Result = std::optional<Type>;

bool is(const Type& type, Kind kind) { return type.kind() == kind || type.kind() == Kind::null; }
bool is_number(const Type& type) { return is_numeric(type) || type.kind() == Kind::null; }
bool are_all(Types types, Kind kind) {
  return std::ranges::all_of(types, [&](const Type& type) { return is(type, kind); });
}
Result if_only(bool holds, const Type& type) { return holds ? Result{type} : Result{}; }

Result common_of(Types types) {
  Result common = Type{};
  for (const Type& type : types) common = common ? common_type(*common, type) : Result{};
  return common;
}

Result decimal_result(Op op, const Type& a, const Type& b) {
  constexpr int least_scale_of_quotient = 6;
  const int whole_a = a.precision() - a.scale();
  const int whole_b = b.precision() - b.scale();
  int scale = std::max(a.scale(), b.scale());
  int whole = std::max(whole_a, whole_b) + (op == Op::remainder ? 0 : 1);
  if (op == Op::multiply) {
    scale = a.scale() + b.scale();
    whole = whole_a + whole_b;
  } else if (op == Op::divide) {
    scale = std::max(scale, least_scale_of_quotient);
    whole = whole_a + b.scale();
    if (scale - a.scale() + b.scale() > most_digits) return {};
  }
  if (scale > most_digits) return {};
  return Type::decimal(std::min(whole + scale, most_digits), scale);
}

Result arithmetic_result(Op op, const Type& a, const Type& b) {
  const bool shifts = op == Op::add || op == Op::subtract;
  if (shifts && a.kind() == Kind::date && is(b, Kind::integer)) return a;
  if (op == Op::add && is(a, Kind::integer) && b.kind() == Kind::date) return b;
  if (op == Op::subtract && is(a, Kind::date) && b.kind() == Kind::date) return ColumnType::int32;
  if (!is_number(a) || !is_number(b)) return {};
  Result common = common_type(a, b);
  if (!common || common->kind() != Kind::decimal || !is_exact(a) || !is_exact(b)) return common;
  if (op == Op::divide && a.kind() == Kind::integer && b.kind() == Kind::integer) return common;
  return decimal_result(op, as_decimal(a), as_decimal(b));
}

Result quotient_result(const Type& a, const Type& b, int digits) {
  if (a.kind() == Kind::null || b.kind() == Kind::null)
    return if_only(is_number(a) && is_number(b), Type{});
  if (!is_exact(a) || !is_exact(b) || digits - a.scale() + b.scale() > most_digits) return {};
  if (a.kind() == Kind::integer && b.kind() == Kind::integer && digits == 0)
    return common_type(a, b);
  const int whole = as_decimal(a).precision() - a.scale() + b.scale() + 1;
  return Type::decimal(std::min(whole + digits, most_digits), digits);
}

bool can_cast(const Type& from, const Type& to) {
  const auto is_countable = [](const Type& type) {
    return is_numeric(type) || type.kind() == Kind::boolean;
  };
  if (from == to || from.kind() == Kind::null) return true;
  if (is_time(from)) return is_time(to) || to.kind() == Kind::integer;
  if (is_time(to)) return from.kind() == Kind::integer;
  return is_countable(from) && is_countable(to);
}

Result sum_result(const Type& type) {
  if (type.kind() == Kind::floating) return ColumnType::float64;
  if (type.kind() == Kind::decimal) return Type::decimal(most_digits, type.scale());
  if (type.kind() == Kind::integer) return type_with(traits_of(type.number()).family, 8);
  return if_only(is(type, Kind::boolean), ColumnType::int64);
}

bool can_pass_to_function(const Type& type) { return !is_wide(type) && type.kind() != Kind::null; }

Result result_if_any(const Syntax& syntax, Types operands) {
  Type first = operands.empty() ? Type{} : operands.front();
  switch (syntax.op) {
    case Op::column:
    case Op::literal:
    case Op::scalar:
      return syntax.type;
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::divide:
    case Op::remainder:
      return arithmetic_result(syntax.op, first, operands[1]);
    case Op::quotient:
      return quotient_result(first, operands[1], static_cast<int>(syntax.integer));
    case Op::negate:
    case Op::abs:
      return if_only(is_number(first), first);
    case Op::round:
      if (const int digits = static_cast<int>(syntax.integer); digits < first.scale()) {
        return Type::decimal(first.precision() - first.scale() + 1 + digits, digits);
      }
      return if_only(is_number(first), first);
    case Op::wrapping:
    case Op::min:
    case Op::max:
      return first;
    case Op::equal:
    case Op::not_equal:
    case Op::less:
    case Op::less_equal:
    case Op::greater:
    case Op::greater_equal:
      return if_only(common_of(operands).has_value(), Type::boolean());
    case Op::both:
    case Op::either:
    case Op::opposite:
      return if_only(are_all(operands, Kind::boolean), Type::boolean());
    case Op::when:
      return is(first, Kind::boolean) ? common_of(operands.subspan(1)) : Result{};
    case Op::coalesce:
      return common_of(operands);
    case Op::is_null:
      return Type::boolean();
    case Op::is_in:
      return if_only(common_type(first, syntax.type).has_value(), Type::boolean());
    case Op::cast:
      return if_only(can_cast(first, syntax.type), syntax.type);
    case Op::year:
    case Op::month:
    case Op::day:
      return if_only(
          (is_time(first) || first.kind() == Kind::null) &&
              (first.zone().empty() || first.zone() == "UTC" || first.zone() == "+00:00"),
          ColumnType::int32);
    case Op::starts_with:
    case Op::ends_with:
    case Op::contains:
    case Op::like:
      return if_only(are_all(operands, Kind::string), Type::boolean());
    case Op::substring:
      return if_only(is(first, Kind::string), Type::string());
    case Op::call:
      return if_only(std::ranges::all_of(operands, can_pass_to_function), syntax.type);
    case Op::count_rows:
    case Op::count:
    case Op::count_distinct:
      return ColumnType::int64;
    case Op::sum:
      return sum_result(first);
    case Op::wrapping_sum:
      return is(first, Kind::integer) ? sum_result(first) : Result{};
    case Op::mean:
    case Op::variance:
      return if_only(is_number(first), ColumnType::float64);
  }
  return {};
}

}  // namespace

std::size_t index_of(const Schema& schema, std::string_view name, std::string_view operation,
                     std::string_view whose) {
  const auto found = std::ranges::find(schema, name, &NamedType::name);
  if (found != schema.end()) return found - schema.begin();
  std::string names;
  for (const NamedType& column : schema)
    names += concat(names.empty() ? "'" : ", '", column.name, "'");
  throw InvalidArgument(operation, concat("no column is named '", name, "' among ", whose, names));
}

void refuse_bare_name(const Syntax& syntax, const Schema& schema, std::string_view operation) {
  if (syntax.op != Op::literal || !syntax.words || syntax.alias) return;
  if (std::ranges::count(schema, syntax.words->words().front(), &NamedType::name) == 0) return;
  const std::string text = text_of(syntax);
  throw InvalidArgument(operation, concat(text, " is a text; for the column write col(", text,
                                          "), or else name the text with as()"));
}

void adapt_literals(const Syntax& syntax, std::span<Type> operands) {
  const bool mixes = (syntax.op >= Op::add && syntax.op <= Op::remainder) ||
                     syntax.op == Op::when || syntax.op == Op::coalesce;
  if (!mixes) return;
  const bool has_decimal = std::ranges::count(operands, Kind::decimal, &Type::kind) != 0;
  const bool has_uint64 = std::ranges::count(operands, Type{ColumnType::uint64}) != 0;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Syntax& operand = *syntax.operands[i];
    if (operand.op != Op::literal || operands[i].kind() != Kind::integer) continue;
    if (has_decimal) {
      int digits = 1;
      while (operand.integer / power_of_ten(digits) != 0) ++digits;
      operands[i] = Type::decimal(digits, 0);
    } else if (has_uint64 && operand.integer >= 0) {
      operands[i] = ColumnType::uint64;
    }
  }
}

Type result_type(const Syntax& syntax, Types operands, std::string_view operation) {
  if (Result result = result_if_any(syntax, operands)) return std::move(*result);
  std::string types;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    types +=
        concat(i == 0 ? "" : " and ", text_of(*syntax.operands[i]), " is ", to_string(operands[i]));
  }
  if (syntax.op == Op::is_in) types += " and the list is " + to_string(syntax.type);
  throw InvalidArgument(operation, concat("the types do not suit ", text_of(syntax), ": ", types));
}

Type type_of(const Syntax& syntax, const Schema& schema, std::string_view operation) {
  if (syntax.op == Op::column) return schema[index_of(schema, syntax.name, operation)].type;
  std::vector<Type> operands;
  operands.reserve(syntax.operands.size());
  for (const Syntax::Pointer& operand : syntax.operands)
    operands.push_back(type_of(*operand, schema, operation));
  adapt_literals(syntax, operands);
  return result_type(syntax, operands, operation);
}

}  // namespace clrt::detail
