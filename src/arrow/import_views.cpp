// String views as a query's strings: codes if few differ, and otherwise a copy.
#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <numeric>
#include <unordered_map>

#include "arrow/bits.hpp"
#include "arrow/column_state.hpp"
#include "clrt/arrow/arrow_table.hpp"
#include "runtime/base/internals.hpp"

namespace clrt {
namespace detail {
namespace {

struct RawStringView {
  std::uint64_t low;
  std::uint64_t high;

  bool operator==(const RawStringView&) const = default;
};

/// Some rows of one chunk.
struct Stretch {
  const ArrowArray* array;
  std::size_t first;
  std::size_t size;
  std::size_t row;  ///< Of the first, in the column.

  /// Calls `visit(row, view)`, with a null view for a null, while that returns true.
  template <class Visit>
  void for_each_view(const Visit& visit) const {
    const void* bits = validity_of(*array);
    const auto* views = static_cast<const char*>(array->buffers[1]);
    for (std::size_t i = first, end = first + size, own = row; i < end; ++i, ++own) {
      if (!visit(own,
                 bits == nullptr || bit_at(bits, i) ? views + i * sizeof(RawStringView) : nullptr))
        return;
    }
  }
};

/// The words of a column, which all threads share.
class Words {
 public:
  static constexpr std::size_t most = 1024;

  std::uint16_t code_of(std::string_view word) {
    const std::scoped_lock lock{mutex_};
    const auto [entry, is_new] = codes_.try_emplace(word, static_cast<std::uint16_t>(all.size()));
    if (is_new) all.emplace_back(word);
    if (all.size() > most) are_too_many = true;
    return entry->second;
  }

  std::vector<std::string> all;
  std::atomic<bool> are_too_many = false;  ///< Or their different views are.

 private:
  std::mutex mutex_;
  std::unordered_map<std::string_view, std::uint16_t> codes_;
};

/// Equal strings mostly have equal views: short ones hold their bytes, and a reader of Parquet
/// points the long ones into a page's dictionary. So a row's code is found from its view alone.
void code_stretch(const ArrowChunks& column, const Stretch& stretch, Words& words,
                  std::uint16_t* codes) {
  constexpr std::uint16_t unused = UINT16_MAX;
  constexpr unsigned slot_bits = 12;
  constexpr std::size_t slots = std::size_t{1} << slot_bits;
  constexpr std::uint64_t spread = 0x9e3779b97f4a7c15;
  struct Entry {
    RawStringView view{};
    std::uint16_t code = unused;
  };

  if (words.are_too_many) return;
  std::vector<Entry> entries(slots);
  std::size_t misses = 0;
  stretch.for_each_view([&](std::size_t row, const char* place) {
    codes[row] = 0;
    if (place == nullptr) return true;
    const auto view = element_at<RawStringView>(place, 0);
    std::size_t slot = (view.low * spread + view.high) * spread >> (64U - slot_bits);
    while (entries[slot].code != unused && entries[slot].view != view) slot = (slot + 1) % slots;
    if (entries[slot].code != unused) {
      codes[row] = entries[slot].code;
      return true;
    }
    codes[row] = words.code_of(viewed_bytes(column, *stretch.array, place));
    entries[slot] = {view, codes[row]};
    if (++misses % (slots / 2) == 0) std::ranges::fill(entries, Entry{});
    if (misses > Words::most + (row - stretch.row) / 16) words.are_too_many = true;
    return !words.are_too_many;
  });
}

class ViewImport {
 public:
  ViewImport(const ArrowChunks& column, unsigned threads) : column_(column), threads_(threads) {
    constexpr std::size_t longest = std::size_t{1} << 18U;
    Bitmap validity{column.size};
    std::size_t row = 0;
    for (const auto& [array, first, size] : column.list) {
      for (std::size_t done = 0; done < size; done += longest)
        stretches_.push_back({array, first + done, std::min(longest, size - done), row + done});
      const void* bits = validity_of(*array);
      for (std::size_t i = 0; bits != nullptr && i < size; ++i) {
        if (!bit_at(bits, first + i)) validity.clear(row + i);
      }
      row += size;
    }
    memory_->bits = validity.release();
  }

  std::optional<query::Field> coded() {
    memory_->values = HostBytes{column_.size * sizeof(std::uint16_t)};
    Words words;
    for_each_stretch([&](std::size_t index) {
      code_stretch(column_, stretches_[index], words, memory_->values.data<std::uint16_t>());
    });
    if (words.are_too_many) return {};
    return field(ColumnType::uint16).with_dictionary(words.all);
  }

  query::Field copied() {
    std::vector<std::size_t> starts(stretches_.size() + 1);
    for_each_stretch([&](std::size_t index) {
      std::size_t bytes = 0;
      for_each_string(index, [&](std::size_t, std::string_view text) { bytes += text.size(); });
      starts[index + 1] = bytes;
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());

    memory_->values = HostBytes{(column_.size + 1) * sizeof(std::uint64_t)};
    memory_->text = HostBytes{starts.back()};
    auto* const offsets = memory_->values.data<std::uint64_t>();
    char* const bytes = memory_->text.data<char>();
    for_each_stretch([&](std::size_t index) {
      for_each_string(index,
                      [=, end = starts[index]](std::size_t row, std::string_view text) mutable {
                        offsets[row] = end;
                        end += text.copy(bytes + end, text.size());
                      });
    });
    offsets[column_.size] = starts.back();
    return field(ColumnType::large_string);
  }

 private:
  struct Memory {
    HostBytes values;
    HostBytes text;
    HostBytes bits;
  };

  template <class Visit>
  void for_each_stretch(const Visit& visit) const {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t index = next++; index < stretches_.size(); index = next++) visit(index);
    };
    constexpr std::size_t rows_worth_a_thread = 100'000;
    std::vector<std::future<void>> others;
    while (others.size() + 1 < std::min<std::size_t>(threads_, column_.size / rows_worth_a_thread))
      others.push_back(std::async(std::launch::async | std::launch::deferred, work));
    work();
    for (std::future<void>& other : others) other.get();
  }

  template <class Visit>
  void for_each_string(std::size_t index, Visit visit) const {
    const Stretch& stretch = stretches_[index];
    stretch.for_each_view([&](std::size_t row, const char* view) {
      visit(row,
            view != nullptr ? viewed_bytes(column_, *stretch.array, view) : std::string_view{});
      return true;
    });
  }

  query::Field field(ColumnType type) const {
    const HostColumn host{type,
                          column_.size,
                          memory_->values.data(),
                          {memory_->text.data<char>(), memory_->text.size()},
                          {memory_->bits.data<std::uint8_t>()}};
    return {column_.name, Internals::attach(host, memory_)};
  }

  const ArrowChunks& column_;
  unsigned threads_;
  std::vector<Stretch> stretches_;
  std::shared_ptr<Memory> memory_ = std::make_shared<Memory>();
};

}  // namespace
}  // namespace detail

query::Field import_coded(const ArrowColumn& column, unsigned threads) {
  using namespace detail;
  const ArrowChunks& chunks = state_of(column).chunks;
  const ArrowType& type = chunks.type;
  if (!type.holds_text() || type.storage.layout != ArrowLayout::views || type.indices ||
      !type.extension.empty() || chunks.size == 0)
    return import_field(column);
  ViewImport views{chunks, threads};
  std::optional<query::Field> coded = views.coded();
  return coded ? std::move(*coded) : views.copied();
}

}  // namespace clrt
