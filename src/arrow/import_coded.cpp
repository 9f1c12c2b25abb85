// Equal strings mostly have equal views: short ones hold their bytes, and a reader of Parquet
// points the long ones into a page's dictionary. So a row's code is found from its view alone.
#include <algorithm>
#include <unordered_map>

#include "arrow/bits.hpp"
#include "arrow/column_state.hpp"
#include "clrt/arrow/arrow_table.hpp"
#include "runtime/base/internals.hpp"

namespace clrt {
namespace detail {
namespace {

class ViewCoder {
 public:
  explicit ViewCoder(const ArrowChunks& column) : column_(column) {}

  /// Returns false if there are too many words, or too many different views of them.
  bool add(const ArrowChunk& chunk, std::size_t row, std::uint16_t* codes, Bitmap& validity) {
    forget_views();  // another chunk has other buffers
    const void* bits = validity_of(*chunk.array);
    const auto* views = static_cast<const char*>(chunk.array->buffers[1]);
    for (std::size_t i = chunk.first; i < chunk.first + chunk.size; ++i, ++row) {
      if (bits != nullptr && !bit_at(bits, i)) {
        validity.clear(row);
        codes[row] = 0;
        continue;
      }
      const auto view = element_at<RawStringView>(views, i);
      std::size_t slot = (view.low * spread + view.high) * spread >> (64U - slot_bits);
      while (entries_[slot].code != unused && entries_[slot].view != view)
        slot = (slot + 1) % slots;
      if (entries_[slot].code != unused) {
        codes[row] = entries_[slot].code;
        continue;
      }
      codes[row] = code_of(viewed_bytes(column_, *chunk.array, views + i * sizeof view));
      if (words_.size() > most_words || ++misses_ > most_words + row / 16) return false;
      entries_[slot] = {view, codes[row]};
      if (++filled_ == slots / 2) forget_views();
    }
    return true;
  }

  std::vector<std::string> take_words() noexcept { return std::move(words_); }

 private:
  struct RawStringView {
    std::uint64_t low;
    std::uint64_t high;

    bool operator==(const RawStringView&) const = default;
  };
  struct Entry {
    RawStringView view{};
    std::uint16_t code = unused;
  };

  static constexpr std::uint16_t unused = UINT16_MAX;
  static constexpr std::size_t most_words = 1024;
  static constexpr unsigned slot_bits = 12;
  static constexpr std::size_t slots = std::size_t{1} << slot_bits;
  static constexpr std::uint64_t spread = 0x9e3779b97f4a7c15;

  void forget_views() {
    if (std::exchange(filled_, 0) != 0) std::ranges::fill(entries_, Entry{});
  }

  std::uint16_t code_of(std::string_view word) {
    const auto [entry, is_new] =
        codes_.try_emplace(word, static_cast<std::uint16_t>(words_.size()));
    if (is_new) words_.emplace_back(word);
    return entry->second;
  }

  const ArrowChunks& column_;
  std::vector<Entry> entries_{slots};
  std::size_t filled_ = 0;
  std::size_t misses_ = 0;
  std::unordered_map<std::string_view, std::uint16_t> codes_;
  std::vector<std::string> words_;
};

}  // namespace
}  // namespace detail

std::optional<query::Field> import_coded(const ArrowColumn& column) {
  using namespace detail;
  const ArrowChunks& chunks = state_of(column).chunks;
  const ArrowType& type = chunks.type;
  if (!type.holds_text() || type.storage.layout != ArrowLayout::views || type.indices ||
      !type.extension.empty() || chunks.size == 0)
    return {};

  HostBytes codes{chunks.size * sizeof(std::uint16_t)};
  Bitmap validity{chunks.size};
  ViewCoder coder{chunks};
  std::size_t row = 0;
  for (const ArrowChunk& chunk : chunks.list) {
    if (!coder.add(chunk, row, codes.data<std::uint16_t>(), validity)) return {};
    row += chunk.size;
  }
  const auto owner =
      std::make_shared<std::pair<HostBytes, HostBytes>>(std::move(codes), validity.release());
  const HostColumn host{ColumnType::uint16,
                        chunks.size,
                        owner->first.data(),
                        {},
                        {owner->second.data<std::uint8_t>()}};
  return query::Field{chunks.name, Internals::attach(host, owner)}.with_dictionary(
      coder.take_words());
}

}  // namespace clrt
