#pragma once

#include <utility>

namespace clrt::detail {

/// Releases an ArrowSchema, an ArrowArray or an ArrowArrayStream, unless it has been moved away.
template <class Struct>
struct ArrowOwned {
  ArrowOwned() = default;
  explicit ArrowOwned(Struct* source) noexcept {
    if (source == nullptr) return;
    value = *source;
    source->release = nullptr;
  }
  ArrowOwned(ArrowOwned&& other) noexcept : ArrowOwned(&other.value) {}
  ArrowOwned& operator=(ArrowOwned&&) = delete;
  ~ArrowOwned() {
    if (live()) value.release(&value);
  }

  bool live() const noexcept { return value.release != nullptr; }
  Struct release() noexcept { return std::exchange(value, {}); }

  Struct value{};
};

}  // namespace clrt::detail
