#include "query/table/stored.hpp"

#include "clrt/primitives/copy.hpp"
#include "clrt/runtime/zero_copy.hpp"
#include "join/host/cells.hpp"
#include "query/table/narrow_upload.hpp"
#include "runtime/base/value_type.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::detail {

std::shared_ptr<const Stored> Stored::shared(bool is_computed) && {
  origin = {};
  if (!host && is_integer(element) && lanes == 1 && type.kind() != Kind::string) {
    origin = {.column = std::make_shared<Facts>(Column{element, elements, {}, validity}),
              .uniqueness = Origin::as_the_column,
              .is_computed = is_computed};
  }
  return std::make_shared<const Stored>(std::move(*this));
}

Stored Stored::slice(std::size_t first, std::size_t count) const {
  Stored part = *this;
  part.rows = count;
  if (host) {
    part.host = host->slice(first * lanes, count * lanes);
    part.host_validity.offset += first;
  } else {
    const std::size_t closing_offset = elements.size - rows * lanes;
    part.elements = elements.slice(first * lanes, count * lanes + closing_offset);
    part.validity.offset += first;
  }
  return part;
}

Stored Stored::on_device(Queue& queue, bool may_borrow) const {
  Stored copy = *this;
  const std::optional<RawView> widened = upload_narrowed(queue, *host, lanes);
  const Column column = widened ? Column{host->type(), *widened, {}, {}} : borrow(queue, *host);
  copy.elements = raw_of(column);
  copy.text = column.bytes();
  if (host_validity.bits != nullptr) {
    const std::size_t first_bit = host_validity.offset % 8;
    const std::span bytes{host_validity.bits + host_validity.offset / 8,
                          divide_up(first_bit + rows, 8)};
    copy.validity = {clrt::upload(queue, bytes), first_bit};
  }
  copy.host.reset();
  copy.is_borrowed = profile_of(queue.context()).shares_host_memory;
  if (copy.is_borrowed && !may_borrow) {
    copy.elements = allocate(queue, copy.elements.size, copy.elements.element_size);
    detail::copy(queue, raw_of(column), copy.elements);
    copy.text = duplicate(queue, column.bytes());
    copy.is_borrowed = false;
  }
  if (!copy.is_borrowed) copy.owner.reset();
  return copy;
}

std::size_t Stored::host_bytes() const {
  const bool has_text = is_string(element) && rows != 0;
  const std::size_t start = has_text ? string_offset(*host, 0) : 0;
  const std::size_t end = has_text ? std::max(string_offset(*host, rows), start) : 0;
  return rows * lanes * element_size(element) + end - start;
}

Int128 host_integer(const Stored& column, std::size_t row) noexcept {
  if (column.lanes == 2) return host_element<Int128>(*column.host, row);
  const bool is_signed = is_signed_integer(column.element);
  const std::size_t bytes = element_size(column.element);
  const std::uint64_t bits =
      read_integer(static_cast<const std::byte*>(column.host->data()) + row * bytes,
                   {is_signed ? ValueType::signed_integer : ValueType::unsigned_integer, bytes});
  return is_signed ? Int128{static_cast<std::int64_t>(bits)} : Int128{bits};
}

bool host_has_value(const Stored& column, std::size_t row) noexcept {
  const auto [bits, offset] = column.host_validity;
  return bits == nullptr || (bits[(offset + row) / 8] >> (offset + row) % 8 & 1) != 0;
}

}  // namespace clrt::detail
