#include <algorithm>
#include <unordered_map>

#include "clrt/runtime/error.hpp"
#include "join/host/cells.hpp"
#include "query/table/stored.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/memory/views.hpp"

namespace clrt {
namespace detail {
namespace {

[[noreturn]] void refuse_field(std::string_view operation, const std::string& name,
                               std::string_view fault) {
  throw InvalidArgument(operation, concat("column '", name, "' ", fault));
}

/// Gives the column the type that the user says it is stored for.
std::shared_ptr<const Stored> typed(Stored column, const std::string& name,
                                    const std::optional<Type>& type) {
  const Type& wanted = type ? *type : column.type;
  const bool can_hold_decimals =
      column.element == ColumnType::int32 || column.element == ColumnType::int64;
  const bool fits =
      wanted == column.type ||
      (wanted.kind() == Kind::decimal
           ? can_hold_decimals
           : column.lanes == 1 && column.element == wanted.number() && wanted.kind() != Kind::null);
  if (!fits) {
    refuse_field("make a table", name,
                 concat("holds ", to_string(column.type), ", which is not how ", to_string(wanted),
                        " is stored"));
  }
  column.type = Type{wanted};
  return std::move(column).shared();
}

Stored stored_on_host(const HostColumn& column) {
  return {.type = column.type(),
          .rows = column.size(),
          .element = column.type(),
          .host = HostColumn{column.type(), column.size(), column.data(), column.bytes()},
          .host_validity = column.validity(),
          .owner = std::make_shared<HostColumn>(column)};
}

Stored stored_on_host(FieldData given) {
  const auto data = std::make_shared<FieldData>(std::move(given));
  const std::size_t lanes = data->element_size == sizeof(query::Decimal128) ? 2 : 1;
  const ColumnType element =
      data->type.kind() == Kind::string ? ColumnType::large_string : data->type.number();
  return {.type = data->type,
          .rows = data->rows,
          .element = element,
          .lanes = lanes,
          .host = HostColumn{element, data->rows * lanes, data->elements.get(), data->text},
          .host_validity = {data->validity.empty() ? nullptr : data->validity.data()},
          .owner = data};
}

const Stored& on_device_only(const query::Field& field) {
  if (!field.on_device()) {
    refuse_field("read a column", field.name(), "is in host memory; use values(), or to_device()");
  }
  return state_of(field);
}

}  // namespace

query::Field field_of(std::string name, std::shared_ptr<const Stored> column) {
  return Internals::wrap<query::Field>(std::move(column)).renamed(std::move(name));
}

}  // namespace detail

namespace query {

using detail::concat;
using detail::refuse_field;
using detail::state_of;
using detail::Stored;

Field::Field(std::string name, const Column& column, const std::optional<Type>& type)
    : name_(std::move(name)),
      state_(detail::typed(Stored{.type = column.type(),
                                  .rows = column.size(),
                                  .element = column.type(),
                                  .elements = detail::raw_of(column),
                                  .text = column.bytes(),
                                  .validity = column.validity(),
                                  .is_users = true},
                           name_, type)) {}

Field::Field(std::string name, const View<const Decimal128>& values, const Type& type,
             const Validity& validity)
    : name_(std::move(name)) {
  const detail::RawView halves = as_units(detail::raw_of(values), sizeof(std::int64_t));
  const Column checked{ColumnType::int64, halves.slice(0, values.size()), {}, validity};
  state_ = detail::typed(Stored{.type = Type::decimal(detail::most_digits, 0),
                                .rows = values.size(),
                                .element = ColumnType::int64,
                                .lanes = 2,
                                .elements = halves,
                                .validity = checked.validity(),
                                .is_users = true},
                         name_, type);
}

Field::Field(std::string name, const HostColumn& column, const std::optional<Type>& type)
    : name_(std::move(name)), state_(detail::typed(detail::stored_on_host(column), name_, type)) {}

Field::Field(detail::FieldData data, std::string name, const std::optional<Type>& type)
    : name_(std::move(name)),
      state_(detail::typed(detail::stored_on_host(std::move(data)), name_, type)) {}

Field Field::renamed(std::string name) const {
  Field copy = *this;
  copy.name_ = std::move(name);
  return copy;
}

Field Field::with_dictionary(std::vector<std::string> words) const {
  if (type().kind() != Type::Kind::integer) {
    refuse_field("add a dictionary", name_, concat("holds ", to_string(type()), ", not integers"));
  }
  Stored coded = state_of(*this);
  coded.type = Type::string();
  coded.is_checked = false;
  coded.dictionary = std::make_shared<detail::Dictionary>(words);
  if (coded.dictionary->words() != words) {
    coded.recoding = std::make_shared<detail::Recoding>(std::move(words), *coded.dictionary);
  }
  return field_of(name_, std::move(coded).shared());
}

Field Field::dictionary_coded() const {
  if (type().kind() != Type::Kind::string) {
    refuse_field("make a dictionary", name_, concat("holds ", to_string(type()), ", not strings"));
  }
  Field host = in_host_memory();
  const Stored& strings = state_of(host);
  if (strings.dictionary) return host;
  std::unordered_map<std::string_view, std::int32_t> known;
  std::vector<std::string> words;
  std::vector<std::int32_t> codes(size());
  for (std::size_t row = 0; row < size(); ++row) {
    if (host.is_null(row)) continue;
    const auto [entry, is_new] = known.try_emplace(detail::string_at(*strings.host, row),
                                                   static_cast<std::int32_t>(words.size()));
    if (is_new) words.emplace_back(entry->first);
    codes[row] = entry->second;
  }
  const detail::Dictionary sorted{words};
  const std::vector<std::uint32_t> ranks = sorted.ranks_of(words);
  for (std::int32_t& code : codes) code = static_cast<std::int32_t>(ranks[code]);
  detail::FieldData data = detail::field_data(std::move(codes));
  if (strings.host_validity.bits != nullptr) data.validity.resize(detail::divide_up(size(), 8));
  for (std::size_t row = 0; row < size() && !data.validity.empty(); ++row) {
    data.validity[row / 8] |= static_cast<std::uint8_t>((host.is_null(row) ? 0U : 1U) << row % 8);
  }
  return Field{std::move(data), name_, {}}.with_dictionary(sorted.words());
}

const Type& Field::type() const { return state_of(*this).type; }
std::size_t Field::size() const { return state_of(*this).rows; }
bool Field::on_device() const { return !state_of(*this).host; }

std::vector<std::string> Field::dictionary() const {
  const Stored& stored = state_of(*this);
  return stored.dictionary ? stored.words() : std::vector<std::string>{};
}

Column Field::column() const {
  const Stored& stored = detail::on_device_only(*this);
  if (stored.lanes != 1) refuse_field("read a column", name_, "has 128 bits; use wide_decimals()");
  return {stored.element, stored.elements, stored.text, stored.validity};
}

View<const Decimal128> Field::wide_decimals() const {
  const Stored& stored = detail::on_device_only(*this);
  if (stored.lanes != 2)
    refuse_field("read a column", name_, "has no 128-bit decimals; use column()");
  return View<const Decimal128>{as_units(stored.elements, sizeof(Decimal128))};
}

const Validity& Field::validity() const { return detail::on_device_only(*this).validity; }

Field Field::in_host_memory() const {
  const Stored& stored = state_of(*this);
  if (stored.host) return *this;
  if (stored.rows == 0) {
    Stored empty = stored;
    empty.host = HostColumn{stored.element, 0, nullptr};
    return field_of(name_, std::move(empty).shared());
  }
  Queue queue{stored.elements.allocation->context()};
  return Table{*this}.to_host(queue).fields().front();
}

}  // namespace query
}  // namespace clrt
