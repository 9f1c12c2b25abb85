#include "join/keys/key_codec.hpp"

#include "clrt/runtime/error.hpp"
#include "join/probe/entries.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::detail {
namespace {

bool may_be_null(const Column& column) { return !column.validity().bits.empty(); }

const LibraryKernel& encode_kernel(const Queue& queue, std::string_view name, ColumnType type,
                                   std::size_t code_bytes, ColumnType build_type) {
  const bool floating = type == ColumnType::float32 || type == ColumnType::float64;
  return library_kernel(queue,
                        {"join/keys/encode.cl",
                         {{"VALUE_BYTES", element_size(type)},
                          {"BUILD_BYTES", element_size(build_type)},
                          {"FLOATING", floating},
                          {"STRINGS", is_string(type)},
                          {"KEY_BYTES", code_bytes}}},
                        name);
}

/// Launches a kernel whose first parameters are a COLUMN.
template <class... Arguments>
void launch_on_column(Queue& queue, const LibraryKernel& kernel, const Column& column,
                      const Arguments&... arguments) {
  kernel(queue, groups_for_rows(column.size()), raw_of(column), column.bytes(),
         column.validity().bits, column.validity().offset, arguments...);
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
  const bool plain = fields_.size() == 1 && first.type < ColumnType::float32 && !first.nulls_match;
  return plain ? &first.type : nullptr;
}

bool KeyCodec::is_its_own_code() const noexcept {
  return plain_integer() != nullptr && bits_ >= 32;
}

bool KeyCodec::is_two_halves() const noexcept {
  const auto is_half = [](const Field& field) {
    return field.bits() == 32 && field.type < ColumnType::float32;
  };
  return fields_.size() == 2 && is_half(fields_[0]) && is_half(fields_[1]);
}

bool KeyCodec::signed_codes() const noexcept {
  return is_its_own_code() && fields_.front().type <= ColumnType::int64;
}

RawView KeyCodec::encode(Queue& queue, const Keys& keys) const {
  if (is_its_own_code()) return raw_of(keys.columns().front());
  RawView codes = allocate(queue, keys.size(), bits_ <= 32 ? 4 : 8);
  std::size_t shift = 0;
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const Column& column = keys.columns()[i];
    const Field& field = fields_[i];
    const LibraryKernel& kernel =
        encode_kernel(queue, fingerprints() ? "fingerprint_column" : "pack_column", column.type(),
                      codes.element_size, column.type());
    if (fingerprints()) {
      launch_on_column(queue, kernel, column, codes.size, i,
                       profile_of(queue.context()).fingerprint_mask, codes);
    } else {
      const std::uint64_t null_code =
          field.nulls_match ? std::uint64_t{1} << field.value_bits() : 0;
      launch_on_column(queue, kernel, column, codes.size, shift, null_code, codes);
      shift += field.bits();
    }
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
    launch_on_column(queue, encode_kernel(queue, "verify_column", column.type(), 8, other.type()),
                     column, raw_of(other), other.bytes(), other.validity().bits,
                     other.validity().offset, entries.size(), groups.offsets, groups.rows, entries);
  }
}

}  // namespace clrt::detail
