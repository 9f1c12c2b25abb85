#include "tool/join/key_dictionary.hpp"

#include <functional>

namespace clrt::tool {
namespace {

std::uint64_t hash_of(std::string_view key) { return std::hash<std::string_view>{}(key); }
std::uint32_t fingerprint_of(std::uint64_t hash) { return static_cast<std::uint32_t>(hash >> 32); }

}  // namespace

// At least a third of the slots stay vacant, so every search ends, and ends soon.
KeyDictionary::KeyDictionary(std::size_t capacity) : slots_(capacity + capacity / 2 + 1) {
  starts_.reserve(capacity + 1);
}

KeyDictionary::Id KeyDictionary::insert(std::string_view key) {
  const std::uint64_t hash = hash_of(key);
  Slot& slot = slots_[locate(key, hash)];
  if (slot.id == vacant) {
    slot = {fingerprint_of(hash), static_cast<Id>(size())};
    text_ += key;
    starts_.push_back(text_.size());
  }
  return slot.id;
}

std::optional<KeyDictionary::Id> KeyDictionary::find(std::string_view key) const {
  const Id id = slots_[locate(key, hash_of(key))].id;
  if (id == vacant) return std::nullopt;
  return id;
}

std::size_t KeyDictionary::locate(std::string_view key, std::uint64_t hash) const {
  for (std::size_t index = hash % slots_.size();; ++index) {
    if (index == slots_.size()) index = 0;
    const Slot& slot = slots_[index];
    if (slot.id == vacant) return index;
    if (slot.fingerprint == fingerprint_of(hash) && text_of(slot.id) == key) return index;
  }
}

std::string_view KeyDictionary::text_of(Id id) const {
  return std::string_view{text_}.substr(starts_[id], starts_[id + 1] - starts_[id]);
}

}  // namespace clrt::tool
