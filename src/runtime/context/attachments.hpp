#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace clrt::detail {

/// What the layers above keep for a context: one object of each type, made on first use. None may
/// hold a Context, a queue or a buffer, which would make a cycle. Thread-safe.
class Attachments {
 public:
  template <class T>
  T& get() {
    static constexpr char tag = 0;  // its address stands for T
    const std::scoped_lock lock{mutex_};
    for (const auto& [type, object] : objects_) {
      if (type == &tag) return *static_cast<T*>(object.get());
    }
    return *static_cast<T*>(objects_.emplace_back(&tag, std::make_shared<T>()).second.get());
  }

 private:
  std::mutex mutex_;
  std::vector<std::pair<const void*, std::shared_ptr<void>>> objects_;
};

}  // namespace clrt::detail
