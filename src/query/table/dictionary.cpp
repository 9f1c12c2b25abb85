#include "query/table/dictionary.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {

RawView HostConstant::on_device(Queue& queue) const {
  if (bytes_.empty()) return {.element_size = element_size_};
  const std::scoped_lock lock{mutex_};
  if (!copy_.allocation ||
      Internals::pointer(copy_.allocation->context()) != Internals::pointer(queue.context())) {
    const Buffer<std::byte> copy{queue, bytes_.size()};
    upload_ = upload_async(queue, std::vector{bytes_}, copy);
    copy_ = as_units(raw_of(copy), element_size_);
  }
  return copy_;
}

Dictionary::Dictionary(std::vector<std::string> words) : words_(std::move(words)) {
  std::ranges::sort(words_);
  words_.erase(std::unique(words_.begin(), words_.end()), words_.end());
  std::string text;
  std::vector<std::uint64_t> spans(std::max<std::size_t>(words_.size(), 1));
  for (std::size_t code = 0; code < words_.size(); ++code) {
    spans[code] = text.size() | words_[code].size() << 32U;
    text += words_[code];
  }
  if (text.size() > INT32_MAX) throw InvalidArgument("make a dictionary", "its words pass 2 GiB");
  text_.emplace(std::span<const char>{text});
  spans_.emplace(spans);
}

std::uint32_t Dictionary::rank_of(std::string_view word) const noexcept {
  return static_cast<std::uint32_t>(std::lower_bound(words_.begin(), words_.end(), word) -
                                    words_.begin());
}

std::vector<std::uint32_t> Dictionary::ranks_of(const std::vector<std::string>& words) const {
  std::vector<std::uint32_t> ranks(std::max<std::size_t>(words.size(), 1));
  std::ranges::transform(words, ranks.begin(), [&](const auto& word) { return rank_of(word); });
  return ranks;
}

bool Dictionary::contains(std::string_view word) const noexcept {
  return std::binary_search(words_.begin(), words_.end(), word);
}

}  // namespace clrt::detail
