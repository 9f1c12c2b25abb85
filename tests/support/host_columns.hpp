// Columns as the host sees them: vectors of optional numbers or strings.
#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "support/device_test.hpp"

namespace clrt::test {

template <class T>
using Cells = std::vector<std::optional<T>>;

/// The column is a slice of a longer one, whose parts start inside their buffers, so that every
/// offset matters. It has validity bits only if it has a null. A null hides a value that is not 0.
template <class Offset = std::int32_t, class T>
Column upload_cells(Queue& queue, Cells<T> cells) {
  constexpr std::size_t skipped = 11;
  const bool has_nulls = std::count(cells.begin(), cells.end(), std::nullopt) != 0;
  cells.insert(cells.begin(), skipped, std::nullopt);
  std::vector<std::uint8_t> bits(cells.size() / 8 + 2);
  for (std::size_t i = 0; i < cells.size(); ++i)
    bits[1 + i / 8] |= static_cast<std::uint8_t>((cells[i] ? 1U : 0U) << i % 8);
  const Validity validity = has_nulls ? Validity{upload(queue, bits).slice(1)} : Validity{};
  const std::size_t size = cells.size() - skipped;

  if constexpr (std::is_same_v<T, std::string>) {
    std::string bytes = "?";
    std::vector<Offset> offsets{0};
    for (const auto& cell : cells) {
      bytes += cell.value_or("hidden");
      offsets.push_back(static_cast<Offset>(bytes.size() - 1));
    }
    return Column{upload(queue, offsets), upload(queue, bytes).slice(1), validity}.slice(skipped,
                                                                                         size);
  } else {
    std::vector<T> values;
    values.reserve(cells.size());
    for (const auto& cell : cells) values.push_back(cell.value_or(T{77}));
    return Column{upload(queue, values), validity}.slice(skipped, size);
  }
}

template <class T, class Offset = std::int32_t>
Cells<T> download_cells(Queue& queue, const Column& column) {
  Cells<T> cells;
  if constexpr (std::is_same_v<T, std::string>) {
    const auto offsets = download(queue, column.offsets<Offset>());
    const auto bytes = download(queue, column.bytes());
    for (std::size_t i = 1; i < offsets.size(); ++i) {
      cells.emplace_back(std::in_place, bytes.begin() + offsets[i - 1], bytes.begin() + offsets[i]);
    }
  } else {
    const auto values = download(queue, column.values<T>());
    cells.assign(values.begin(), values.end());
  }
  const auto bits = download(queue, column.validity().bits);
  for (std::size_t i = 0; i < cells.size() && !bits.empty(); ++i) {
    const std::size_t bit = column.validity().offset + i;
    if ((bits.at(bit / 8) >> bit % 8 & 1) == 0) cells[i].reset();
  }
  return cells;
}

/// `size` results of `draw`, of which about `null_percent` in a hundred are replaced by nulls.
template <class Draw>
auto random_cells(std::mt19937_64& random, std::size_t size, unsigned null_percent, Draw draw) {
  Cells<decltype(draw())> cells(size);
  for (auto& cell : cells) {
    if (random() % 100 >= null_percent) cell = draw();
  }
  return cells;
}

}  // namespace clrt::test
