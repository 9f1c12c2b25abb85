#include <cstring>
#include <set>

#include "clrt/runtime/error.hpp"
#include "clrt/runtime/host_buffer.hpp"
#include "columns/rows.hpp"
#include "query/table/stored.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/text.hpp"

namespace clrt {
namespace detail {
namespace {

/// Downloads several views into one block of host memory.
class Downloads {
 public:
  /// Returns where in the block the view will be.
  std::size_t add(const RawView& view) {
    views_.push_back(view);
    return std::exchange(bytes_, round_up(bytes_ + view.bytes(), alignment));
  }

  /// A small result comes through pinned memory, so that it takes one wait in all.
  std::shared_ptr<std::byte[]> run(Queue& queue) const {
    const auto memory = std::make_shared<HostBytes>(bytes_);
    std::shared_ptr<std::byte[]> block{memory, memory->data()};
    if (bytes_ > 1 * mib || bytes_ > queue.context().pinned_memory().budget_bytes / 4) {
      for_each_view(block.get(),
                    [&](const RawView& view, void* to) { download(queue, view, to, view.size); });
    } else if (bytes_ != 0) {
      PinnedBuffer<std::byte> pinned{queue.context(), bytes_};
      Event last;
      try {
        for_each_view(pinned.data(), [&](const RawView& view, void* to) {
          last = start_download(queue, view, to, view.size);
        });
        last.wait();
      } catch (...) {
        settle(last);
        throw;
      }
      std::memcpy(block.get(), pinned.data(), bytes_);
    }
    return block;
  }

 private:
  static constexpr std::size_t alignment = 16;

  template <class Transfer>
  void for_each_view(std::byte* block, const Transfer& transfer) const {
    for (const RawView& view : views_) {
      if (view.size != 0) transfer(view, block);
      block += round_up(view.bytes(), alignment);
    }
  }

  std::vector<RawView> views_;
  std::size_t bytes_ = 0;
};

RawView validity_bytes(const Stored& column) {
  const auto& [bits, offset] = column.validity;
  if (bits.empty()) return raw_of(bits);
  return raw_of(bits).slice(offset / 8, divide_up(offset % 8 + column.rows, 8));
}

}  // namespace
}  // namespace detail

namespace query {

using detail::concat;
using detail::state_of;
using detail::Stored;

Table::Table(std::vector<Field> fields) : fields_(std::move(fields)) {
  constexpr std::string_view operation = "make a table";
  if (fields_.empty()) throw InvalidArgument(operation, "it needs at least one column");
  std::set<std::string_view> names;
  for (const Field& field : fields_) {
    if (!names.insert(field.name()).second) {
      throw InvalidArgument(operation, concat("two columns are named '", field.name(), "'"));
    }
    if (field.size() != size()) {
      throw InvalidArgument(operation, concat("'", fields_.front().name(), "' has ", size(),
                                              " rows and '", field.name(), "' has ", field.size()));
    }
    if (field.on_device()) detail::check_rows(operation, size());
  }
}

const Field& Table::operator[](std::string_view name) const {
  std::string names;
  for (const Field& field : fields_) {
    if (field.name() == name) return field;
  }
  for (const Field& field : fields_)
    names += concat(names.empty() ? "'" : ", '", field.name(), "'");
  throw InvalidArgument("read a table", concat("no column is named '", name, "' among ", names));
}

Table Table::slice(std::size_t first, std::size_t count) const {
  if (first > size() || count > size() - first) {
    throw InvalidArgument("slice a table",
                          concat(count, " rows from ", first, " pass its end at ", size()));
  }
  std::vector<Field> parts = fields_;
  for (Field& part : parts)
    part = field_of(part.name(), state_of(part).slice(first, count).shared());
  return parts;
}

Table Table::to_device(Queue& queue) const {
  std::vector<Field> copies = fields_;
  for (Field& field : copies) {
    if (field.on_device()) continue;
    field = field_of(field.name(), state_of(field).on_device(queue, false).shared());
  }
  return copies;
}

Table Table::to_host(Queue& queue) const {
  detail::Downloads downloads;
  std::vector<std::array<std::size_t, 3>> places;
  for (const Field& field : fields_) {
    const Stored& column = state_of(field);
    if (!field.on_device()) continue;
    places.push_back({downloads.add(column.elements), downloads.add(detail::raw_of(column.text)),
                      downloads.add(detail::validity_bytes(column))});
  }
  const std::shared_ptr<std::byte[]> block = downloads.run(queue);

  std::vector<Field> copies = fields_;
  auto place = places.begin();
  for (Field& field : copies) {
    if (!field.on_device()) continue;
    const auto [elements, text, validity] = *place++;
    Stored column = state_of(field);
    column.host =
        HostColumn{column.element,
                   column.rows * column.lanes,
                   block.get() + elements,
                   {reinterpret_cast<const char*>(block.get() + text), column.text.size()}};
    const bool has_nulls = !column.validity.bits.empty();
    column.host_validity = {
        has_nulls ? reinterpret_cast<const std::uint8_t*>(block.get() + validity) : nullptr,
        column.validity.offset % 8};
    column.owner = block;
    column.elements = {};
    column.text = {};
    column.validity = {};
    field = field_of(field.name(), std::move(column).shared());
  }
  return copies;
}

}  // namespace query
}  // namespace clrt
