#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "clrt/runtime/argument.hpp"

namespace clrt {

/// Arguments whose number and types are known only at run time. In a launch, a list stands for all
/// that it holds. It keeps a copy of each value, and keeps each view's memory alive.
class ArgumentList {
 public:
  /// Appends anything that a launch takes.
  template <class T>
  ArgumentList& add(const T& argument) {
    detail::Argument described = detail::argument_for(argument);
    if constexpr (detail::is_view<T>) {
      described.object = keep(*static_cast<const detail::RawView*>(described.object));
    } else {
      described = detail::argument_for(*keep(argument));
    }
    raw_.push_back(described);
    return *this;
  }

  ArgumentList& add(ArgumentList others) {
    kept_.insert(kept_.end(), others.kept_.begin(), others.kept_.end());
    raw_.insert(raw_.end(), others.raw_.begin(), others.raw_.end());
    return *this;
  }

  std::size_t size() const noexcept { return raw_.size(); }

 private:
  template <class Typed>
  friend const auto& detail::raw_of(const Typed& object) noexcept;

  template <class T>
  const T* keep(const T& object) {
    return static_cast<const T*>(kept_.emplace_back(std::make_shared<T>(object)).get());
  }

  std::vector<detail::Argument> raw_;
  std::vector<std::shared_ptr<const void>> kept_;  // what those refer to
};

}  // namespace clrt
