#include "arrow/type.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <string_view>
#include <utility>

#include "arrow/bits.hpp"
#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"

namespace clrt::detail {
namespace {

struct KnownFormat {
  std::string_view format;
  std::string_view name;
  ArrowFamily family = ArrowFamily::other;
  ArrowStorage storage;
  ArrowUnit unit;
};

/// A format that ends in a colon is a prefix.
constexpr auto known_formats = [] {
  using enum ArrowFamily;
  using enum ArrowLayout;
  constexpr ArrowStorage int32{signed_integers, 4};
  constexpr ArrowStorage int64{signed_integers, 8};
  return std::to_array<KnownFormat>({
      {"c", "int8", integer, {signed_integers, 1}},
      {"s", "int16", integer, {signed_integers, 2}},
      {"i", "int32", integer, int32},
      {"l", "int64", integer, int64},
      {"C", "uint8", integer, {unsigned_integers, 1}},
      {"S", "uint16", integer, {unsigned_integers, 2}},
      {"I", "uint32", integer, {unsigned_integers, 4}},
      {"L", "uint64", integer, {unsigned_integers, 8}},
      {"f", "float32", floating, {floats, 4}},
      {"g", "float64", floating, {floats, 8}},
      {"u", "string", bytes, {offsets, 4}},
      {"U", "large_string", bytes, {offsets, 8}},
      {"z", "binary", bytes, {offsets, 4}},
      {"Z", "large_binary", bytes, {offsets, 8}},
      {"vu", "string_view", bytes, {views, 16}},
      {"vz", "binary_view", bytes, {views, 16}},
      {"w:", "fixed_size_binary", bytes, {fixed_bytes}},
      {"d:", "decimal", decimal},
      {"n", "null", null},
      {"b", "bool", boolean, {bits}},
      {"tdD", "date32", local_time, int32, {2, 864}},
      {"tdm", "date64", local_time, int64, {-3}},
      {"tss:", "timestamp[s]", local_time, int64},
      {"tsm:", "timestamp[ms]", local_time, int64, {-3}},
      {"tsu:", "timestamp[us]", local_time, int64, {-6}},
      {"tsn:", "timestamp[ns]", local_time, int64, {-9}},
      {"tts", "time32[s]", time_of_day, int32},
      {"ttm", "time32[ms]", time_of_day, int32, {-3}},
      {"ttu", "time64[us]", time_of_day, int64, {-6}},
      {"ttn", "time64[ns]", time_of_day, int64, {-9}},
      {"tDs", "duration[s]", duration, int64},
      {"tDm", "duration[ms]", duration, int64, {-3}},
      {"tDu", "duration[us]", duration, int64, {-6}},
      {"tDn", "duration[ns]", duration, int64, {-9}},
      {"e", "float16"},
      {"tiM", "month_interval"},
      {"tiD", "day_time_interval"},
      {"tin", "month_day_nano_interval"},
      {"+l", "list"},
      {"+L", "large_list"},
      {"+vl", "list_view"},
      {"+vL", "large_list_view"},
      {"+w:", "fixed_size_list"},
      {"+s", "struct"},
      {"+m", "map"},
      {"+ud:", "dense_union"},
      {"+us:", "sparse_union"},
      {"+r", "run_end_encoded"},
  });
}();

[[noreturn]] void refuse_format(std::string_view format) {
  throw InvalidArgument("ArrowColumn", concat("the format '", format, "' is malformed"));
}

/// Takes the next of a format's comma-separated numbers from `rest`.
int take_parameter(std::string_view& rest, std::string_view format) {
  const std::string_view text = rest.substr(0, rest.find(','));
  std::int32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) refuse_format(format);
  rest.remove_prefix(std::min(text.size() + 1, rest.size()));
  return value;
}

void parse_decimal(ArrowType& type, std::string_view parameters) {
  constexpr int digits_in_64_bits = 18;
  constexpr int absurd_scale = 1 << 20;
  const int precision = take_parameter(parameters, type.format);
  const int scale = take_parameter(parameters, type.format);
  const int bits = parameters.empty() ? 128 : take_parameter(parameters, type.format);
  if ((bits != 32 && bits != 64 && bits != 128 && bits != 256) || scale < -absurd_scale ||
      scale > absurd_scale) {
    refuse_format(type.format);
  }
  type.name += concat(bits, '(', precision, ", ", scale, ')');
  type.precision = precision;
  type.unit.exponent = -scale;
  type.storage = {ArrowLayout::signed_integers, static_cast<std::size_t>(bits / 8)};
  if (bits == 256) type.family = ArrowFamily::wide_decimal;
  type.flat = type.storage;
  if (bits == 128 && precision <= digits_in_64_bits) type.flat.width = 8;
}

ArrowType parse_format(std::string_view format) {
  const auto known = std::ranges::find_if(known_formats, [&](const KnownFormat& entry) {
    return entry.format.ends_with(':') ? format.starts_with(entry.format) : format == entry.format;
  });
  if (known == known_formats.end()) return {concat('\'', format, '\'')};

  ArrowType type{std::string{known->name}, known->family, known->storage, known->unit,
                 std::string{format},      known->storage};
  std::string_view parameters = format.substr(known->format.size());
  if (type.family == ArrowFamily::decimal) {
    parse_decimal(type, parameters);
  } else if (type.storage.layout == ArrowLayout::fixed_bytes) {
    const int width = take_parameter(parameters, format);
    if (width < 0) refuse_format(format);
    type.storage.width = width;
    type.name += concat('[', width, ']');
  } else if (type.family == ArrowFamily::local_time && !parameters.empty()) {
    type.family = ArrowFamily::instant;
    type.name.insert(type.name.size() - 1, concat(", tz=", parameters));
  } else if (type.storage.layout <= ArrowLayout::bits) {
    type.flat = {ArrowLayout::unsigned_integers, 1};
  }
  return type;
}

/// Metadata is a count of pairs, then each key and each value behind its length.
std::string metadata_value(const char* metadata, std::string_view key) {
  if (metadata == nullptr) return {};
  const auto take_count = [&] {
    return std::max(element_at<std::int32_t>(std::exchange(metadata, metadata + 4), 0), 0);
  };
  const auto take_text = [&] {
    const std::size_t size = take_count();
    return std::string_view{std::exchange(metadata, metadata + size), size};
  };
  for (int pairs = take_count(); pairs > 0; --pairs) {
    const bool wanted = take_text() == key;
    const std::string_view value = take_text();
    if (wanted) return std::string{value};
  }
  return {};
}

/// Makes `type` the extension type that the schema names, if it names one.
void extend(ArrowType& type, const ArrowSchema& schema) {
  std::string extension = metadata_value(schema.metadata, "ARROW:extension:name");
  if (extension.empty()) return;
  extension += metadata_value(schema.metadata, "ARROW:extension:metadata");
  type.name = concat(extension, '<', type.name, '>');
  type.extension += extension;
}

}  // namespace

ColumnType ArrowType::column_type() const noexcept {
  if (holds_bytes() || flat.width > 8) return ColumnType::large_string;
  if (flat.layout == ArrowLayout::floats) return type_with(TypeFamily::floating, flat.width);
  if (flat.layout != ArrowLayout::signed_integers) return unsigned_type(flat.width);
  return type_with(TypeFamily::signed_integer, flat.width);
}

ArrowType parse_arrow_type(const ArrowSchema& schema) {
  const ArrowSchema& values = schema.dictionary != nullptr ? *schema.dictionary : schema;
  if (schema.format == nullptr || values.format == nullptr) refuse_format("");
  ArrowType type = parse_format(values.format);
  if (schema.dictionary != nullptr) {
    const ArrowType indices = parse_format(schema.format);
    if (indices.family != ArrowFamily::integer) {
      throw InvalidArgument("ArrowColumn", concat("a dictionary has indices of ", indices.name));
    }
    if (values.dictionary != nullptr) type = {"dictionary"};
    extend(type, values);
    type.indices = indices.storage;
    type.name = concat("dictionary<", type.name, '>');
  }
  extend(type, schema);
  return type;
}

ArrowType arrow_type_of(ColumnType type) { return parse_format(traits_of(type).arrow_format); }

bool comparable(const ArrowType& a, const ArrowType& b) noexcept {
  using enum ArrowFamily;
  if (!a.extension.empty() && !b.extension.empty() && a.extension != b.extension) return false;
  const auto [low, high] = std::minmax(a.family, b.family);
  if (high == other) return false;
  if (low == null) return true;
  if (high == wide_decimal) return low != boolean && low != floating && a.unit == b.unit;
  return low == integer ? high <= decimal : low == high;
}

}  // namespace clrt::detail
