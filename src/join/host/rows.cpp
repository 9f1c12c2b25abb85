#include "join/host/rows.hpp"

#include <string>

#include "join/host/cells.hpp"
#include "runtime/base/arithmetic.hpp"

namespace clrt::detail {
namespace {

Validity upload_listed_validity(Queue& queue, const HostColumn& column, const HostRows& rows) {
  if (column.validity().bits == nullptr) return {};
  std::vector<std::uint8_t> bits(divide_up(rows.size(), 8));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    bits[i / 8] |= static_cast<std::uint8_t>(has_value(column, rows[i]) ? 1U << i % 8 : 0U);
  }
  return {clrt::upload(queue, bits)};
}

template <class Bits>
Column upload_listed_numbers(Queue& queue, const HostColumn& column, const HostRows& rows) {
  std::vector<Bits> values(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) values[i] = host_element<Bits>(column, rows[i]);
  return {column.type(), raw_of(clrt::upload(queue, values)), View<const char>{},
          upload_listed_validity(queue, column, rows)};
}

Column upload_listed_strings(Queue& queue, const HostColumn& column, const HostRows& rows) {
  std::vector<std::int64_t> offsets(rows.size() + 1);
  std::string bytes;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    bytes += string_at(column, rows[i]);
    offsets[i + 1] = std::ssize(bytes);
  }
  return {clrt::upload(queue, offsets), clrt::upload(queue, bytes),
          upload_listed_validity(queue, column, rows)};
}

Column upload_listed(Queue& queue, const HostColumn& column, const HostRows& rows) {
  if (is_string(column.type())) return upload_listed_strings(queue, column, rows);
  switch (element_size(column.type())) {
    case 1:
      return upload_listed_numbers<std::uint8_t>(queue, column, rows);
    case 2:
      return upload_listed_numbers<std::uint16_t>(queue, column, rows);
    case 4:
      return upload_listed_numbers<std::uint32_t>(queue, column, rows);
    default:
      return upload_listed_numbers<std::uint64_t>(queue, column, rows);
  }
}

}  // namespace

HostRows HostRows::listed(std::span<const RowId> rows) const {
  HostRows others{*keys_};
  others.list_ = rows.data();
  others.size_ = rows.size();
  return others;
}

HostRows HostRows::slice(std::size_t first, std::size_t count) const {
  HostRows part = *this;
  part.first_ += first;
  part.size_ = count;
  return part;
}

std::size_t HostRows::key_bytes() const {
  std::size_t bytes = 0;
  for (const HostColumn& column : keys_->columns()) {
    if (!is_string(column.type())) {
      bytes += size_ * element_size(column.type());
      continue;
    }
    bytes += size_ * sizeof(std::int64_t);
    if (list_ != nullptr) {
      for (std::size_t i = 0; i < size_; ++i) bytes += string_at(column, (*this)[i]).size();
    } else if (size_ != 0) {
      const std::size_t start = string_offset(column, first_);
      bytes += std::max(start, string_offset(column, first_ + size_)) - start;
    }
  }
  return bytes;
}

Keys HostRows::to_device(Queue& queue) const {
  if (list_ == nullptr) return clrt::borrow(queue, keys_->slice(first_, size_));
  std::vector<Column> columns;
  columns.reserve(keys_->columns().size());
  for (const HostColumn& column : keys_->columns()) {
    columns.push_back(upload_listed(queue, column, *this));
  }
  return columns;
}

std::uint64_t HostRows::hash(std::size_t i, std::uint64_t seed) const noexcept {
  std::uint64_t hash = seed;
  for (const HostColumn& column : keys_->columns()) {
    const HostCell cell = cell_at(column, (*this)[i]);
    hash = stir_bits(hash ^ (cell.present ? cell.bits : ~seed));
    for (std::size_t first = 0; first < cell.text.size(); first += sizeof hash) {
      std::uint64_t word = 0;
      std::memcpy(&word, &cell.text[first], std::min(sizeof word, cell.text.size() - first));
      hash = stir_bits(hash ^ word);
    }
  }
  return hash;
}

bool HostRows::same_key(std::size_t i, const HostRows& other, std::size_t j) const noexcept {
  return std::ranges::equal(keys_->columns(), other.keys_->columns(),
                            [&](const HostColumn& ours, const HostColumn& theirs) {
                              return cell_at(ours, (*this)[i]) == cell_at(theirs, other[j]);
                            });
}

bool HostRows::has_null(std::size_t i) const noexcept {
  return !std::ranges::all_of(
      keys_->columns(), [&](const HostColumn& column) { return has_value(column, (*this)[i]); });
}

}  // namespace clrt::detail
