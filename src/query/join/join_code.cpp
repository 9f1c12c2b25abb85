#include "query/join/join_code.hpp"

#include "join/table/policy.hpp"
#include "query/lower/numbers.hpp"

namespace clrt::detail {
namespace {

/// The bits of a key of this type in a code. More than 64 if it has none.
std::size_t width_of(const Type& type) {
  return type.kind() == Kind::string || is_wide(type) ? 65 : identity_width(Cell{type});
}

}  // namespace

JoinCode::JoinCode(Execution& execution, const Schema& right, std::span<const std::size_t> keys,
                   bool nulls_equal)
    : nulls_equal_(nulls_equal),
      seed_(table_policy(execution.schedule().queue_for_inputs().context()).seed) {
  for (const std::size_t key : keys) {
    types_.push_back(right[key].type);
    bits_ += width_of(types_.back()) + (nulls_equal ? 1 : 0);
  }
}

JoinKey JoinCode::key_of(Lowering& lowering, std::span<const Cell> cells,
                         std::span<const std::size_t> keys) const {
  JoinKey row{.may_match = lowering.graph().truth(true)};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    auto [key, fits] = lowering.exactly_as(cells[keys[i]], types_[i]);
    row.may_match = row.may_match & (nulls_equal_ ? fits : fits & key.valid);
    row.keys.push_back(std::move(key));
  }
  row.code = code_of(lowering, row.keys);
  return row;
}

Cell JoinCode::cell_of(const JoinKey& key) const {
  Cell cell{unsigned_type(bytes()), key.code, key.may_match};
  // A column of integers as wide as the code need not be copied.
  const Cell& only = key.keys.front();
  if (types_.size() == 1 && only.type.kind() == Kind::integer && bits_ == 8 * bytes() &&
      only.stored && only.valid.id() == key.may_match.id()) {
    Stored codes = *only.stored;
    codes.type = codes.element = unsigned_type(bytes());
    codes.origin = {};
    cell.stored = std::make_shared<const Stored>(std::move(codes));
  }
  return cell;
}

Value JoinCode::code_of(Lowering& lowering, std::span<const Cell> keys) const {
  Graph& graph = lowering.graph();
  Value code = is_exact() ? graph.constant(ty::u64, 0) : graph.number(seed_, "seed");
  const auto mix = [&](Value bits) {
    return graph.call(ty::u64, "stir", {code + bits.as(ty::u64)});
  };
  std::size_t shift = 0;
  for (const Cell& key : keys) {
    // Where a null matches nothing, what lies under it does no harm.
    const Value valid = nulls_equal_ ? key.valid : graph.truth(true);
    if (is_exact()) {
      const std::size_t width = width_of(key.type);
      code = code | choose(valid, identity_bits(key), code.like(std::uint64_t{1} << width % 64))
                        << code.like(shift);
      shift += width + (nulls_equal_ ? 1 : 0);
    } else if (key.type.kind() == Kind::string) {
      code = choose(valid, graph.call(ty::u64, "string_digest", {lowering.string_of(key), code}),
                    mix(code.like(1)));
    } else {
      const Value bits = is_wide(key.type) ? mix(graph.call(ty::i64, "wide_high", {key.value})) +
                                                 Exact{key}.as_long().as(ty::u64)
                                           : identity_bits(key);
      code = mix(choose(valid, bits, code));
    }
  }
  return code.as(bytes() == 4 ? ty::u32 : ty::u64).named("code");
}

}  // namespace clrt::detail
