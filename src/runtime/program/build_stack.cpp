#include "runtime/program/build_stack.hpp"

#include <pthread.h>

#include <algorithm>
#include <new>

namespace clrt::detail {

void with_stack_for(std::string_view source, std::function<void()> build) {
  constexpr std::size_t longest_shallow_statement = 4000;
  constexpr std::size_t stack_bytes = std::size_t{128} << 20U;
  std::size_t length = 0;
  const auto makes_it_long = [&](char next) {
    length = next == ';' ? 0 : length + 1;
    return length > longest_shallow_statement;
  };
  if (std::ranges::none_of(source, makes_it_long)) return build();

  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, start, &build);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::bad_alloc{};
  pthread_join(thread, nullptr);
}

}  // namespace clrt::detail
