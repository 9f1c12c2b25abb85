#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "tool/csv/scanner.hpp"

namespace clrt::tool {

/// Walks the cells of one row from left to right. The caller knows how many there are.
class CellCursor {
 public:
  /// The length byte of a cell whose real length follows in eight more.
  static constexpr unsigned char long_cell = 255;

  explicit CellCursor(const char* first_cell) : position_(first_cell) {}

  void prefetch() const { __builtin_prefetch(position_); }

  std::string_view next() {
    std::uint64_t size = static_cast<unsigned char>(*position_++);
    if (size == long_cell) {
      std::memcpy(&size, position_, sizeof size);
      position_ += sizeof size;
    }
    const std::string_view cell{position_, size};
    position_ += size;
    return cell;
  }

 private:
  const char* position_;
};

/// Rows of text cells in one block, each cell behind its length. The length takes the place of the
/// delimiter, so a table needs about its file's size, plus 8 bytes a row, however wide it is.
class PackedRows {
 public:
  /// Makes room for all the rows in a text of this size.
  void reserve_for(std::size_t text_bytes) {
    cells_.reserve(text_bytes + text_bytes / CellCursor::long_cell * sizeof(std::uint64_t) + 1);
  }

  void push_back(const std::vector<CsvField>& fields) {
    starts_.push_back(cells_.size());
    for (const CsvField& field : fields) {
      append_length(field.value_size());
      field.append_value_to(cells_);
    }
  }

  std::size_t size() const { return starts_.size(); }
  CellCursor operator[](std::size_t row) const { return CellCursor{&cells_[starts_[row]]}; }

 private:
  void append_length(std::uint64_t size) {
    if (size < CellCursor::long_cell) {
      cells_ += static_cast<char>(size);
    } else {
      cells_ += static_cast<char>(CellCursor::long_cell);
      cells_.append(reinterpret_cast<const char*>(&size), sizeof size);
    }
  }

  std::string cells_;
  std::vector<std::size_t> starts_;
};

}  // namespace clrt::tool
