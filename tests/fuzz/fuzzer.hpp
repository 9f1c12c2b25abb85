// libFuzzer's entry point. The one source file of each fuzzer defines `fuzz`.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace clrt::test {

void fuzz(std::string_view input);

/// Ends the run, so that libFuzzer saves the input, unless a property holds.
inline void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "It does not hold that %s.\n", property);
  std::abort();
}

}  // namespace clrt::test

// NOLINTNEXTLINE(misc-definitions-in-headers,readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  clrt::test::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
