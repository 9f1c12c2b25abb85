// Arrow arrays made from plain buffers, as another library would export them.
#pragma once

#include <algorithm>
#include <cerrno>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/device_test.hpp"

namespace clrt::test {

template <class T>
std::string packed(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// "101" has bits 0 and 2 set.
inline std::string bitmap(const std::string& digits) {
  std::string bits((digits.size() + 7) / 8, '\0');
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (digits[i] == '1') bits[i / 8] = static_cast<char>(bits[i / 8] | 1 << i % 8);
  }
  return bits;
}

/// An empty buffer is exported as a null pointer.
struct Sample {
  std::string format;
  std::int64_t length = 0;
  std::vector<std::string> buffers;
  std::int64_t offset = 0;
  std::string name;
  std::vector<Sample> children;
  std::vector<Sample> dictionary;  ///< None or one.
};

template <class T>
Sample numbers(const std::string& format, const std::vector<T>& values,
               const std::string& valid = {}) {
  return {format, std::ssize(values), {bitmap(valid), packed(values)}};
}

inline Sample strings(const std::vector<std::string>& values, const std::string& valid = {}) {
  std::vector<std::int32_t> offsets{0};
  std::string bytes;
  for (const std::string& value : values) {
    bytes += value;
    offsets.push_back(static_cast<std::int32_t>(bytes.size()));
  }
  return {"u", std::ssize(values), {bitmap(valid), packed(offsets), bytes}};
}

inline Sample string_views(const std::vector<std::string>& values) {
  std::string views;
  std::string bytes;
  for (const std::string& value : values) {
    std::string view = packed<std::int32_t>({static_cast<std::int32_t>(value.size())}) + value;
    if (value.size() > 12) {
      view = view.substr(0, 8) + packed<std::int32_t>({0, static_cast<std::int32_t>(bytes.size())});
      bytes += value;
    }
    view.resize(16);
    views += view;
  }
  return {"vu", std::ssize(values), {"", views, bytes, packed<std::int64_t>({std::ssize(bytes)})}};
}

inline Sample sliced(Sample sample, std::int64_t first, std::int64_t count) {
  sample.offset += first;
  sample.length = count;
  return sample;
}

inline Sample encoded(Sample indices, const Sample& values) {
  indices.dictionary = {values};
  return indices;
}

/// Counts what it has handed out and not got back. A second release would be a double free.
class Producer {
 public:
  Producer() = default;
  Producer(const Producer&) = delete;
  Producer& operator=(const Producer&) = delete;
  ~Producer() { EXPECT_EQ(outstanding, 0); }

  template <class Struct>
  Struct make(const Sample& sample) {
    auto* held = new Held<Struct>{sample, this};
    for (const Sample& child : sample.children) held->nested.push_back(make<Struct>(child));
    for (const Sample& values : sample.dictionary) held->nested.push_back(make<Struct>(values));
    for (Struct& child : held->nested) held->pointers.push_back(&child);

    Struct result{};
    if constexpr (std::is_same_v<Struct, ArrowSchema>) {
      result.format = held->sample.format.c_str();
      result.name = held->sample.name.c_str();
    } else {
      for (const std::string& buffer : held->sample.buffers) {
        held->buffers.push_back(buffer.empty() ? nullptr : buffer.data());
      }
      result = {sample.length,       -1, sample.offset, std::ssize(held->buffers), 0,
                held->buffers.data()};
    }
    result.n_children = std::ssize(sample.children);
    result.children = held->pointers.data();
    result.dictionary = sample.dictionary.empty() ? nullptr : &held->nested.back();
    result.private_data = held;
    result.release = [](Struct* self) {
      const std::unique_ptr<Held<Struct>> parts{static_cast<Held<Struct>*>(self->private_data)};
      for (Struct& child : parts->nested) child.release(&child);
      --parts->producer->outstanding;
      self->release = nullptr;
    };
    ++outstanding;
    return result;
  }

  ArrowColumn column(const Sample& sample) {
    auto schema = make<ArrowSchema>(sample);
    auto array = make<ArrowArray>(sample);
    return {&schema, &array};
  }

  /// With a `failure`, the stream reports that in place of its end.
  ArrowColumn chunked(const std::vector<Sample>& chunks, const char* failure = nullptr) {
    struct State {
      Producer& producer;
      const std::vector<Sample>& chunks;
      const char* failure;
      std::size_t next = 0;

      static State& of(ArrowArrayStream* self) { return *static_cast<State*>(self->private_data); }
    } state{*this, chunks, failure};
    ArrowArrayStream stream{
        [](ArrowArrayStream* self, ArrowSchema* schema) {
          *schema = State::of(self).producer.make<ArrowSchema>(State::of(self).chunks.front());
          return 0;
        },
        [](ArrowArrayStream* self, ArrowArray* array) {
          State& own = State::of(self);
          array->release = nullptr;
          if (own.next == own.chunks.size()) return own.failure != nullptr ? EIO : 0;
          *array = own.producer.make<ArrowArray>(own.chunks[own.next++]);
          return 0;
        },
        [](ArrowArrayStream* self) { return State::of(self).failure; },
        [](ArrowArrayStream* self) {
          --State::of(self).producer.outstanding;
          self->release = nullptr;
        },
        &state};
    ++outstanding;
    return ArrowColumn{&stream};
  }

  int outstanding = 0;

 private:
  template <class Struct>
  struct Held {
    Sample sample;
    Producer* producer;
    std::vector<Struct> nested;
    std::vector<Struct*> pointers;
    std::vector<const void*> buffers;
  };
};

/// What libclrt exported.
struct Exported {
  Exported() = default;
  Exported(const Exported&) = delete;
  Exported& operator=(const Exported&) = delete;
  ~Exported() {
    if (schema.release != nullptr) schema.release(&schema);
    if (array.release != nullptr) array.release(&array);
  }

  ArrowSchema schema{};
  ArrowArray array{};
};

inline bool is_valid(const void* bits, std::size_t index) {
  return bits == nullptr ||
         (static_cast<const std::uint8_t*>(bits)[index / 8] >> index % 8 & 1) != 0;
}

template <class T>
using Cells = std::vector<std::optional<T>>;

template <class T>
Cells<T> cells_of(const HostColumn& column) {
  Cells<T> cells(column.size());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (!is_valid(column.validity().bits, column.validity().offset + row)) continue;
    if constexpr (std::is_same_v<T, std::string>) {
      const auto offset = [&](std::size_t i) -> std::size_t {
        if (column.type() == ColumnType::string)
          return static_cast<const std::int32_t*>(column.data())[i];
        return static_cast<const std::int64_t*>(column.data())[i];
      };
      cells[row] = column.bytes().substr(offset(row), offset(row + 1) - offset(row));
    } else {
      EXPECT_EQ(column.type(), detail::number_type<T>());
      cells[row] = static_cast<const T*>(column.data())[row];
    }
  }
  return cells;
}

template <class T>
Cells<T> cells_of(const ArrowArray& array) {
  const auto* values = static_cast<const T*>(array.buffers[1]);
  Cells<T> cells(array.length);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (is_valid(array.buffers[0], array.offset + row)) cells[row] = values[array.offset + row];
  }
  EXPECT_EQ(array.null_count, std::count(cells.begin(), cells.end(), std::nullopt));
  return cells;
}

}  // namespace clrt::test
