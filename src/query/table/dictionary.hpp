#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrt/runtime/async_transfer.hpp"

namespace clrt::detail {

/// A small array that kernels read. It goes to the device on first use, and stays. Thread-safe.
class HostConstant {
 public:
  template <class T>
  explicit HostConstant(std::span<const T> elements)
      : bytes_(std::as_bytes(elements).begin(), std::as_bytes(elements).end()),
        element_size_(sizeof(T)) {}
  template <class T>
  explicit HostConstant(const std::vector<T>& elements) : HostConstant(std::span{elements}) {}

  /// Does not block.
  RawView on_device(Queue& queue) const;

 private:
  std::vector<std::byte> bytes_;
  std::size_t element_size_;
  mutable std::mutex mutex_;
  mutable RawView copy_;
  mutable Transfer<std::vector<std::byte>> upload_;
};

/// Different strings, in ascending order, so that their codes compare as they do.
class Dictionary {
 public:
  /// Sorts them, and drops those that repeat.
  explicit Dictionary(std::vector<std::string> words);

  const std::vector<std::string>& words() const noexcept { return words_; }
  /// The number of words before this one, which is its code if it is here.
  std::uint32_t rank_of(std::string_view word) const noexcept;
  std::vector<std::uint32_t> ranks_of(const std::vector<std::string>& words) const;
  bool contains(std::string_view word) const noexcept;

  /// All the words' bytes, and a span of those for each code (see query/text.cl), at least one.
  View<const char> text(Queue& queue) const { return View<const char>{text_->on_device(queue)}; }
  RawView spans(Queue& queue) const { return spans_->on_device(queue); }

 private:
  std::vector<std::string> words_;
  std::optional<HostConstant> text_;
  std::optional<HostConstant> spans_;
};

}  // namespace clrt::detail
