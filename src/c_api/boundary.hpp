// What every function of the C API does at its edge: check what C cannot, and let no exception out.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "clrt/clrt.h"
#include "clrt/columns/column.hpp"
#include "clrt/flow/run_until.hpp"
#include "clrt/join/matches.hpp"
#include "clrt/runtime/error.hpp"
#include "clrt/runtime/queue.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct clrt_context : clrt::Context {};
struct clrt_queue : clrt::Queue {};
struct clrt_step : clrt::Step {};
struct clrt_buffer {
  clrt::detail::RawView view;
  clrt::ColumnType type;
  bool read_only = false;
};
// NOLINTEND(readability-identifier-naming)

namespace clrt::c_api {

/// Carries a callback's status out through the library.
struct CallbackFailure {
  clrt_status status;
  std::string message;
};

/// An error that a plan's `function` has left for a later call to report.
struct DeferredFailure {
  std::exception_ptr error;
  const char* function;
};

/// The status of the exception being handled, whose message becomes the thread's. One that is about
/// the arguments names the `function`, if that is of the API.
clrt_status current_failure(std::string_view function = {}) noexcept;
/// How often that has happened on this thread.
std::uint64_t failures_so_far() noexcept;

template <class Call>
clrt_status status_of(const Call& call, const char* function = __builtin_FUNCTION()) noexcept {
  try {
    call();
    return CLRT_OK;
  } catch (...) {
    return current_failure(function);
  }
}

[[noreturn]] void refuse(std::string_view cause);

template <class T>
T& required(T* pointer, std::string_view parameter) {
  if (pointer == nullptr) refuse("'" + std::string{parameter} + "' is null");
  return *pointer;
}

inline std::string required_text(const char* text, std::string_view parameter) {
  return &required(text, parameter);
}

/// What `convert` makes of each item of a list, which may be null if it is empty.
template <class Item, class Convert>
auto converted(const Item* items, std::size_t count, std::string_view parameter,
               const Convert& convert) {
  if (count != 0) required(items, parameter);
  std::vector<std::decay_t<decltype(convert(*items))>> results;
  results.reserve(count);
  for (const Item& item : std::span{items, count}) results.push_back(convert(item));
  return results;
}

/// Sets `*output` to a new copy of what `make` returns.
template <class T, class Make>
clrt_status create(T** output, std::string_view parameter, const Make& make,
                   const char* function = __builtin_FUNCTION()) {
  const auto make_one = [&] {
    T*& checked = required(output, parameter);
    checked = new T{make()};
  };
  return status_of(make_one, function);
}

/// Copies as much of the caller's options as both sides know into `known`, which is zeroed.
void copy_options(const void* given, std::size_t given_size, void* known, std::size_t known_size,
                  std::size_t first_size);

/// The caller's options, whose structure may be that of an earlier or a later version. When it
/// gains a field, pass the size that it had in 0.1. No structure may end in padding, where a later
/// field would find garbage.
template <class Options>
Options options_or_defaults(const Options* given, std::size_t first_size = sizeof(Options)) {
  Options known{};
  if (given != nullptr) copy_options(given, given->struct_size, &known, sizeof known, first_size);
  return known;
}

/// What a C constant stands for. `meanings` are those of `first` and the constants after it, so the
/// numbers that C programs are compiled with do not depend on the order of a C++ enum.
template <class Enum>
Enum enumerator(std::int32_t constant, std::string_view type, std::int32_t first,
                std::initializer_list<Enum> meanings) {
  if (constant < first || constant - first >= std::ssize(meanings)) {
    refuse(std::to_string(constant).append(" is no ").append(type));
  }
  return std::data(meanings)[constant - first];
}

ColumnType column_type(clrt_type type);
JoinKind join_kind(clrt_join_kind kind);
Wait wait_of(clrt_wait wait);
/// None for 0.
std::optional<std::chrono::steady_clock::duration> timeout_of(double seconds);

/// Refuses a buffer that is null or read-only.
const detail::RawView& writable(const clrt_buffer* buffer, std::string_view parameter);

}  // namespace clrt::c_api
