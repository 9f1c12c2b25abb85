#include "join/keys/key_codec.hpp"

#include "clrt/runtime/error.hpp"
#include "codegen/column_input.hpp"
#include "join/probe/entries.hpp"
#include "join/table/policy.hpp"
#include "primitives/key_range.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

bool may_be_null(const Column& column) { return !column.validity().bits.empty(); }

/// A row's String, or bits that are equal where numbers are.
Value key_at(const Column& column, Value row) {
  const Value bits = bits_at(column, row, "keys");
  if (!is_floating(column.type())) return bits;
  Graph& graph = row.graph();
  return graph.call(ty::u64, "canonical_float",
                    {bits, graph.constant(ty::i32, element_size(column.type()))});
}

/// Puts the column into a code from bit `shift`, above the columns before it.
Value packed(Value earlier, const Column& column, Value row, std::size_t shift,
             std::uint64_t null_code) {
  Graph& graph = row.graph();
  const ClType code = earlier.type();
  const Value field =
      choose(has_value_if_any_bits(column.validity(), row), key_at(column, row).as(code),
             graph.number(null_code, "null_code").as(code));
  return earlier | field << graph.number(shift, "shift").as(code);
}

/// Mixes the column into a fingerprint, so that equal or swapped columns do not cancel.
Value mixed(Value earlier, const Column& column, Value row, std::size_t index, std::uint64_t seed) {
  constexpr std::uint64_t null_digest = 0x9e3779b97f4a7c15;  // any rare value
  Graph& graph = row.graph();
  const Value salt = graph.number(seed + index, "salt");
  const Value key = key_at(column, row);
  const Value digest = is_string(column.type()) ? graph.call(ty::u64, "string_digest", {key, salt})
                                                : key.as(ty::u64);
  const Value valid = has_value_if_any_bits(column.validity(), row);
  return graph.call(ty::u64, "stir",
                    {earlier + choose(valid, digest, salt.like(null_digest)) + salt});
}

}  // namespace

KeyCodec::KeyCodec(const Keys& build, bool nulls_equal) {
  for (const Column& column : build.columns()) {
    fields_.push_back({column.type(), nulls_equal && may_be_null(column)});
    bits_ += is_string(column.type()) ? 65 : fields_.back().bits();
  }
}

void KeyCodec::check(const Keys& probe) const {
  const std::vector<Column>& columns = probe.columns();
  bool agree = columns.size() == fields_.size();
  for (std::size_t i = 0; agree && i < columns.size(); ++i) {
    const ColumnType type = columns[i].type();
    agree = type == fields_[i].type || (is_string(type) && is_string(fields_[i].type));
  }
  if (agree) return;
  std::string ours;
  std::string theirs;
  for (const Field& field : fields_) ours += (ours.empty() ? "" : ", ") + to_string(field.type);
  for (const Column& column : columns)
    theirs += (theirs.empty() ? "" : ", ") + to_string(column.type());
  throw InvalidArgument("probe a lookup table",
                        concat("the table's keys are ", ours, " and the probe's are ", theirs));
}

const ColumnType* KeyCodec::plain_integer() const noexcept {
  const Field& first = fields_.front();
  const bool plain = fields_.size() == 1 && is_integer(first.type) && !first.nulls_match;
  return plain ? &first.type : nullptr;
}

bool KeyCodec::is_its_own_code() const noexcept {
  return plain_integer() != nullptr && bits_ >= 32;
}

bool KeyCodec::is_two_halves() const noexcept {
  const auto is_half = [](const Field& field) {
    return field.bits() == 32 && is_integer(field.type);
  };
  return fields_.size() == 2 && is_half(fields_[0]) && is_half(fields_[1]);
}

bool KeyCodec::signed_codes() const noexcept {
  return is_its_own_code() && is_signed_integer(fields_.front().type);
}

bool KeyCodec::seed_fingerprints(std::uint64_t seed) noexcept {
  return !std::exchange(seed_, seed).has_value();
}

RawView KeyCodec::encode(Queue& queue, const Keys& keys) const {
  if (is_its_own_code()) return raw_of(keys.columns().front());
  RawView codes = allocate(queue, keys.size(), bits_ <= 32 ? 4 : 8);
  std::size_t shift = 0;
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const Column& column = keys.columns()[i];
    const Field& field = fields_[i];
    Graph graph;
    const Module::Setting key = key_setting(codes.element_size);
    const Value row = graph.variable(ty::u64, "row");
    Value code = graph.variable(key.type, "earlier");
    if (fingerprints()) {
      code = mixed(code, column, row, i, seed_.value_or(0)) &
             graph.number(table_policy(queue.context()).fingerprint_mask, "mask");
    } else {
      code = packed(code, column, row, shift,
                    field.nulls_match ? std::uint64_t{1} << field.value_bits() : 0);
      shift += field.bits();
    }
    Glue glue{graph};
    glue.include("join/keys/codes.cl");
    glue.define("INLINE Key with_column(Inputs in, Key earlier, ulong row)", code);
    library_kernel(queue, {"join/keys/encode.cl", {key}, 0, &glue}, "encode_column")(
        queue, groups_for_rows(codes.size), codes.size, i, codes);
  }
  return codes;
}

bool KeyCodec::has_dead_nulls(const Keys& keys) const noexcept {
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    if (may_be_null(keys.columns()[i]) && !fields_[i].nulls_match) return true;
  }
  return false;
}

void KeyCodec::drop_dead_nulls(Queue& queue, const Keys& keys, const View<RowId>& entries) const {
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const Column& column = keys.columns()[i];
    if (!may_be_null(column) || fields_[i].nulls_match) continue;
    for_each_entry(queue, "drop_nulls", entries.size(), column.validity().bits,
                   column.validity().offset, entries);
  }
}

void verify_entries(Queue& queue, const Keys& keys, const Keys& build, const KeyGroups& groups,
                    const View<RowId>& entries) {
  for (std::size_t i = 0; i < keys.columns().size(); ++i) {
    const Column& column = keys.columns()[i];
    const Column& other = build.columns()[i];
    Graph graph;
    const Value row = graph.variable(ty::u64, "row");
    const Value build_row = graph.variable(ty::u64, "build_row");
    const Value valid = has_value_if_any_bits(column.validity(), row);
    const Value one = key_at(column, row);
    const Value two = key_at(other, build_row);
    const Value equal = is_string(column.type())
                            ? graph.call(ty::boolean, "strings_equal", {one, two})
                            : one == two;
    Glue glue{graph};
    glue.include("join/keys/codes.cl");
    glue.define("INLINE bool keys_agree(Inputs in, ulong row, ulong build_row)",
                choose(has_value_if_any_bits(other.validity(), build_row), valid & equal, !valid));
    library_kernel(queue, {"join/keys/verify.cl", {}, 0, &glue}, "verify_column")(
        queue, groups_for_rows(entries.size()), entries.size(), groups.offsets, groups.rows,
        entries);
  }
}

}  // namespace clrt::detail
