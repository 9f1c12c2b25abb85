#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "query/run/pipeline.hpp"

namespace clrt::detail {

/// The keys of a group-by as numbers, and back. Where every key has a known range, they are the
/// digits of one code. Otherwise their bits are packed into the words of query/groups.cl.
class GroupKeys {
 public:
  struct Word {
    Value bits;
    std::optional<View<const char>> text;  ///< If it is a span, which is compared by its bytes.
  };

  /// May block, for ranges that are not known yet.
  GroupKeys(Pipeline& pipeline, std::vector<Cell> keys);

  /// How many codes there are, if there are codes.
  std::optional<std::uint64_t> codes() const noexcept { return codes_; }
  Value code(ClType type) const;
  /// The code is one word.
  std::vector<Word> words() const;

  /// The keys, in another graph, from the code or from each word.
  std::vector<Cell> decode(Graph& graph, const std::function<Value(std::size_t)>& word) const;

 private:
  /// Some bits of a key, or its null, and where in the words they lie.
  struct Piece {
    Value bits;
    std::size_t width;
    std::size_t word = 0;
    std::size_t shift = 0;
  };

  void cut_into_pieces(const Cell& key);
  void add_piece(Value bits, std::size_t width);
  std::uint64_t radix_of(std::size_t key) const noexcept;
  Cell from_digit(std::size_t key, Value digit) const;

  Graph& graph_;
  std::vector<Cell> keys_;
  std::vector<KeyRange> ranges_;
  std::optional<std::uint64_t> codes_;
  std::vector<Piece> pieces_;
  std::vector<Word> words_;
  std::size_t used_bits_ = 0;  // of the last word
};

}  // namespace clrt::detail
