#pragma once

#include <optional>
#include <span>
#include <vector>

#include "query/lower/lowering.hpp"

namespace clrt::detail {

/// New columns that share a few arrays of words, each of at most 64 bits. A random read costs the
/// same for a word as for a byte, and so does a row's place in a partition.
class Records {
 public:
  struct Word {
    RawView array;
    Value value;
  };

  enum Widths : std::uint8_t {
    by_type,
    by_range,       ///< A column takes only the bytes that its range needs. Finding that may block.
    plain_if_wide,  ///< Numbers of 4 or 8 bytes without nulls are columns that a result can share.
  };

  /// Room for `rows` of the cells that are not empty.
  Records(Lowering& lowering, std::span<const Cell> cells, std::size_t rows, Widths widths);

  const std::vector<Word>& words() const noexcept { return words_; }
  const Relation& relation() const noexcept { return relation_; }
  /// Adds lines to a batch.
  void store(Glue& glue, Value place) const;

 private:
  std::vector<Word> words_;
  Relation relation_;
};

/// The bytes that a row has in each of the arrays that hold these columns.
std::vector<std::size_t> row_bytes_by_array(const Relation& relation);

}  // namespace clrt::detail
