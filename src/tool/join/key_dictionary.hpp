#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clrt::tool {

/// Numbers different strings 0, 1, 2 and so on. It takes 20 bytes a string besides the text, about
/// a quarter of what std::unordered_map does, and it never rehashes.
class KeyDictionary {
 public:
  using Id = std::uint32_t;

  /// It can hold `capacity` different strings.
  explicit KeyDictionary(std::size_t capacity);

  /// The string's id, which is new if the string is.
  Id insert(std::string_view key);
  std::optional<Id> find(std::string_view key) const;
  std::size_t size() const { return starts_.size() - 1; }

 private:
  static constexpr Id vacant = ~Id{0};

  struct Slot {
    std::uint32_t fingerprint = 0;
    Id id = vacant;
  };

  /// The slot that holds `key`, or else the vacant one where it belongs.
  std::size_t locate(std::string_view key, std::uint64_t hash) const;
  std::string_view text_of(Id id) const;

  std::vector<Slot> slots_;
  std::string text_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace clrt::tool
