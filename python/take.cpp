// Fetches the rows of flat Arrow columns. Buffers are pyarrow's, both ways: its pool reuses memory
// that is already touched, and to fault in fresh pages would take longer than to fill them.
#include <nanobind/stl/pair.h>

#include <algorithm>
#include <array>
#include <clrt/columns/column.hpp>
#include <cstring>
#include <limits>
#include <stdexcept>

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

nb::object allocate(std::size_t bytes) {
  return nb::module_::import_("pyarrow").attr("allocate_buffer")(bytes);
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

/// The column is `size` bits from bit `first`.
nb::object take_bits(nb::handle source, std::size_t first, std::size_t size, nb::handle row_ids) {
  const Rows rows{row_ids};
  const Elements<std::uint8_t> bits{source};
  const std::size_t last = last_of(size);
  nb::object result = allocate((rows.size() + 7) / 8);
  without_gil([=, taken = Elements<std::uint8_t>{result}] {
    const auto byte_from = [=](std::size_t start, std::size_t count) {
      unsigned byte = 0;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t row = rows[start + i];
        const std::size_t bit = first + std::min(row, last);
        byte |= (bits[bit / 8] >> bit % 8 & static_cast<unsigned>(row <= last)) << i;
      }
      return static_cast<std::uint8_t>(byte);
    };
    const std::size_t whole = rows.size() / 8;
    for (std::size_t i = 0; i < whole; ++i) taken.set(i, byte_from(8 * i, 8));
    if (rows.size() % 8 != 0) taken.set(whole, byte_from(8 * whole, rows.size() % 8));
  });
  return result;
}

/// The offsets and the text. One pass finds where each string starts, and the next copies them.
template <class Offset>
std::pair<nb::object, nb::object> take_strings(nb::handle source_offsets, nb::handle source_text,
                                               nb::handle row_ids) {
  const Rows rows{row_ids};
  const Elements<Offset> offsets{source_offsets};
  const Elements<char> text{source_text};
  const std::size_t last = last_of(last_of(offsets.size()));
  const nb::object origins_buffer = allocate(rows.size() * sizeof(Offset));
  const nb::object starts_buffer = allocate((rows.size() + 1) * sizeof(Offset));
  const Elements<Offset> origins{origins_buffer};
  const Elements<Offset> starts{starts_buffer};

  const std::size_t size = without_gil([=] {
    std::size_t end = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::size_t kept = rows[i] <= last ? ~std::size_t{0} : 0;
      const std::size_t row = rows[i] & kept;
      // Offsets that fall, or pass the text, are cut to lie within it.
      const std::size_t to = std::min(static_cast<std::size_t>(offsets[row + 1]), text.size());
      const std::size_t from = std::min(static_cast<std::size_t>(offsets[row]), to);
      origins.set(i, static_cast<Offset>(from));
      starts.set(i, static_cast<Offset>(end));
      end += (to - from) & kept;
    }
    starts.set(rows.size(), static_cast<Offset>(end));
    return end;
  });
  if (size > std::numeric_limits<Offset>::max()) {
    throw std::overflow_error("the strings are more than their offsets can count");
  }

  // A short string is copied as a whole block, whose excess the next one overwrites.
  constexpr std::size_t block = 32;
  constexpr std::size_t rows_ahead = 16;
  const nb::object text_buffer = allocate(size + block);
  without_gil([=, taken = Elements<char>{text_buffer}] {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i + rows_ahead < rows.size()) __builtin_prefetch(text.address(origins[i + rows_ahead]));
      const auto from = static_cast<std::size_t>(origins[i]);
      const auto length = static_cast<std::size_t>(starts[i + 1] - starts[i]);
      if (length <= block && from + block <= text.size()) {
        std::memcpy(taken.address(starts[i]), text.address(from), block);
      } else {
        std::copy_n(text.address(from), length, taken.address(starts[i]));
      }
    }
  });
  return {starts_buffer, text_buffer.attr("slice")(0, size)};
}

/// The least step from a row to the next, from -1 to 1.
int least_step(nb::handle row_ids) {
  const Rows rows{row_ids};
  int least = 1;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i] < rows[i - 1]) return -1;
    least &= static_cast<int>(rows[i] != rows[i - 1]);
  }
  return least;
}

}  // namespace

void bind_takes(nb::module_& module) {
  module.def("take_values", take_values);
  module.def("take_bits", take_bits);
  module.def("take_strings", take_strings<std::int32_t>);
  module.def("take_large_strings", take_strings<std::int64_t>);
  module.def("least_step", least_step);
}
