// Fetches the rows of flat Arrow columns. Buffers are pyarrow's, both ways: its pool reuses memory
// that is already touched, and to fault in fresh pages would take longer than to fill them.
#include <nanobind/stl/pair.h>

#include <algorithm>
#include <array>
#include <clrt/columns/column.hpp>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <vector>

#include "binding.hpp"

namespace {

/// The elements of a buffer that the caller keeps alive. They need not be aligned.
template <class T>
class Elements {
 public:
  explicit Elements(nb::handle buffer) {
    Py_buffer view;
    if (PyObject_GetBuffer(buffer.ptr(), &view, PyBUF_SIMPLE) != 0) throw nb::python_error();
    bytes_ = static_cast<std::byte*>(view.buf);
    size_ = static_cast<std::size_t>(view.len) / sizeof(T);
    PyBuffer_Release(&view);
  }

  std::size_t size() const noexcept { return size_; }
  std::byte* address(std::size_t index) const noexcept { return bytes_ + index * sizeof(T); }
  T operator[](std::size_t index) const noexcept {
    T value;
    std::memcpy(&value, address(index), sizeof value);
    return value;
  }
  void set(std::size_t index, T value) const noexcept {
    std::memcpy(address(index), &value, sizeof value);
  }

 private:
  std::byte* bytes_;
  std::size_t size_;
};

/// A row past the end of a column, as `no_row` is, gives a null. The loops read some other row for
/// it, which takes no branch; so a column has at least one.
using Rows = Elements<clrt::RowId>;

std::size_t last_of(std::size_t size) {
  if (size == 0) throw std::invalid_argument("the column has no rows");
  return size - 1;
}

nb::object allocate(std::size_t bytes, bool resizable = false) {
  return nb::module_::import_("pyarrow").attr("allocate_buffer")(bytes, nb::none(), resizable);
}

template <class Value>
nb::object take_elements(nb::handle source, const Rows rows) {
  const Elements<Value> values{source};
  const std::size_t last = last_of(values.size());
  nb::object result = allocate(rows.size() * sizeof(Value));
  without_gil([=, taken = Elements<Value>{result}] {
    const std::size_t size = rows.size();
#pragma GCC unroll 4
    for (std::size_t i = 0; i < size; ++i) {
      taken.set(i, values[std::min<std::size_t>(rows[i], last)]);
    }
  });
  return result;
}

nb::object take_values(nb::handle values, std::size_t width, nb::handle rows) {
  if (width == 1) return take_elements<std::uint8_t>(values, Rows{rows});
  if (width == 2) return take_elements<std::uint16_t>(values, Rows{rows});
  if (width == 4) return take_elements<std::uint32_t>(values, Rows{rows});
  if (width == 8) return take_elements<std::uint64_t>(values, Rows{rows});
  if (width == 16) return take_elements<std::array<std::uint64_t, 2>>(values, Rows{rows});
  throw std::invalid_argument("a value has 1, 2, 4, 8 or 16 bytes");
}

/// Packs `bit_of(row)` for each row.
template <class BitOf>
void pack_bits(const Rows rows, const Elements<std::uint8_t> packed, const BitOf bit_of) {
  const auto byte_from = [=](std::size_t start, std::size_t count) {
    unsigned byte = 0;
#pragma GCC unroll 8
    for (std::size_t i = count; i != 0; --i) byte = 2 * byte + bit_of(rows[start + i - 1]);
    return static_cast<std::uint8_t>(byte);
  };
  const std::size_t whole = rows.size() / 8;
  for (std::size_t i = 0; i < whole; ++i) packed.set(i, byte_from(8 * i, 8));
  if (rows.size() % 8 != 0) packed.set(whole, byte_from(8 * whole, rows.size() % 8));
}

/// A byte for each of the first `size` bits, and then a zero.
std::vector<std::uint8_t> unpacked(const Elements<std::uint8_t> bits, std::size_t size) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::vector<std::uint8_t> bytes(size + 8);
  for (std::size_t i = 0; i < size; i += 8) {
    const std::uint64_t own_bits = bits[i / 8] * ones & 0x8040201008040201;
    const std::uint64_t eight = (own_bits + 0x7f * ones) >> 7U & ones;
    std::memcpy(&bytes[i], &eight, sizeof eight);
  }
  bytes[size] = 0;
  return bytes;
}

/// The column is `size` bits from bit `first`. A byte takes a third of a bit's work to fetch, so a
/// column that is read densely is unpacked first.
nb::object take_bits(nb::handle source, std::size_t first, std::size_t size, nb::handle row_ids) {
  const Rows rows{row_ids};
  const Elements<std::uint8_t> bits{source};
  const std::size_t last = last_of(size);
  nb::object result = allocate((rows.size() + 7) / 8);
  without_gil([=, taken = Elements<std::uint8_t>{result}] {
    if (first + size > 4 * rows.size()) {
      return pack_bits(rows, taken, [=](std::size_t row) {
        const std::size_t bit = first + std::min(row, last);
        return bits[bit / 8] >> bit % 8 & static_cast<unsigned>(row <= last);
      });
    }
    const std::vector<std::uint8_t> bytes = unpacked(bits, first + size);
    pack_bits(rows, taken,
              [size, own = &bytes[first]](std::size_t row) { return own[std::min(row, size)]; });
  });
  return result;
}

/// The strings of a column, at the rows that are wanted.
template <class Offset>
class WantedStrings {
 public:
  /// A short string is copied as a whole block, whose excess the next one overwrites.
  static constexpr std::size_t block = 32;

  WantedStrings(nb::handle offsets, nb::handle text, nb::handle rows)
      : offsets_(offsets), text_(text), rows_(rows), last_(last_of(last_of(offsets_.size()))) {}

  std::size_t size() const noexcept { return rows_.size(); }

  /// The bytes of every `stride`-th string from `first`.
  std::size_t bytes(std::size_t first, std::size_t stride) const noexcept {
    std::size_t sum = 0;
    for (std::size_t i = first; i < size(); i += stride) sum += within_text(at(i)).length;
    return sum;
  }

  /// Appends strings from `first` until `text` is full, and returns the first that did not fit.
  std::size_t copy(std::size_t first, Elements<Offset> starts, Elements<char> text) const noexcept {
    constexpr std::size_t cached_rows = 1U << 15U;
    return last_ < cached_rows ? copy_rows<false>(*this, first, starts, text)
                               : copy_rows<true>(*this, first, starts, text);
  }

 private:
  struct Span {
    std::size_t start;
    std::size_t length;
  };

  Span at(std::size_t i) const noexcept {
    const std::size_t kept = rows_[i] <= last_ ? ~std::size_t{0} : 0;
    const auto start = static_cast<std::size_t>(offsets_[rows_[i] & kept]);
    return {start, (static_cast<std::size_t>(offsets_[(rows_[i] & kept) + 1]) - start) & kept};
  }

  /// Offsets that fall, or pass the text, are cut to lie within it.
  Span within_text(Span span) const noexcept {
    const std::size_t end = std::min(span.start + span.length, text_.size());
    const std::size_t start = std::min(span.start, end);
    return {start, end - start};
  }

  /// `self` is a copy, which no write of text can change.
  template <bool Prefetches>
  static std::size_t copy_rows(const WantedStrings self, std::size_t i,
                               const Elements<Offset> starts, const Elements<char> text) noexcept {
    constexpr std::size_t ahead = 16;
    const std::size_t room = text.size() - block;
    const std::size_t whole_blocks = self.text_.size() - std::min(block, self.text_.size());
    for (auto end = static_cast<std::size_t>(starts[i]); i < self.size(); ++i) {
      if (Prefetches && i + 2 * ahead < self.size()) {
        const auto row = [&](std::size_t j) {
          return std::min<std::size_t>(self.rows_[j], self.last_);
        };
        __builtin_prefetch(self.offsets_.address(row(i + 2 * ahead)));
        __builtin_prefetch(self.text_.address(self.offsets_[row(i + ahead)]));
      }
      Span span = self.at(i);
      if (span.length <= block && span.start < whole_blocks && end + span.length <= room)
          [[likely]] {
        std::memcpy(text.address(end), self.text_.address(span.start), block);
      } else {
        span = self.within_text(span);
        if (end + span.length > room) break;
        std::copy_n(self.text_.address(span.start), span.length, text.address(end));
      }
      end += span.length;
      starts.set(i + 1, static_cast<Offset>(end));
    }
    return i;
  }

  Elements<Offset> offsets_;
  Elements<char> text_;
  Rows rows_;
  std::size_t last_;
};

/// The offsets and the text. To measure short strings takes as long as to copy them, so a sample
/// sizes the text, and only what then does not fit is measured.
template <class Offset>
std::pair<nb::object, nb::object> take_strings(nb::handle offsets, nb::handle text,
                                               nb::handle rows) {
  constexpr std::size_t block = WantedStrings<Offset>::block;
  constexpr std::size_t stride = 127;
  const WantedStrings<Offset> wanted{offsets, text, rows};
  const nb::object starts_buffer = allocate((wanted.size() + 1) * sizeof(Offset));
  const Elements<Offset> starts{starts_buffer};
  starts.set(0, 0);

  const std::size_t guess = without_gil([&] { return wanted.bytes(0, stride) * (stride + 8); });
  const bool are_short = guess <= std::min<std::size_t>(2 * block * wanted.size(), INT32_MAX);
  const nb::object text_buffer = allocate((are_short ? guess : 0) + block, /*resizable=*/true);
  const auto copy_from = [&](std::size_t first) {
    return without_gil(
        [&, taken = Elements<char>{text_buffer}] { return wanted.copy(first, starts, taken); });
  };
  if (const std::size_t rest = copy_from(0); rest < wanted.size()) {
    const std::size_t size = starts[rest] + without_gil([&] { return wanted.bytes(rest, 1); });
    if (size > std::numeric_limits<Offset>::max()) {
      throw std::overflow_error("the strings are more than their offsets can count");
    }
    text_buffer.attr("resize")(size + block);
    copy_from(rest);
  }
  return {starts_buffer, text_buffer.attr("slice")(0, starts[wanted.size()])};
}

/// The least step from a row to the next, from -1 to 1.
int least_step(nb::handle row_ids) {
  const Rows rows{row_ids};
  constexpr std::size_t stretch = 1024;  // has no branch within it, so it is vectorised
  unsigned falls = 0;
  unsigned stays = 0;
  for (std::size_t first = 1; first < rows.size() && falls == 0; first += stretch) {
    for (std::size_t i = first; i < std::min(first + stretch, rows.size()); ++i) {
      falls |= static_cast<unsigned>(rows[i] < rows[i - 1]);
      stays |= static_cast<unsigned>(rows[i] == rows[i - 1]);
    }
  }
  return falls != 0 ? -1 : 1 - static_cast<int>(stays);
}

}  // namespace

void bind_takes(nb::module_& module) {
  module.def("take_values", take_values);
  module.def("take_bits", take_bits);
  module.def("take_strings", take_strings<std::int32_t>);
  module.def("take_large_strings", take_strings<std::int64_t>);
  module.def("least_step", least_step);
}
