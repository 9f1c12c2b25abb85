#pragma once

namespace clrt::test {

/// Whether this is a build with AddressSanitizer or ThreadSanitizer.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool sanitized = true;
#elif defined(__has_feature)
inline constexpr bool sanitized =
    __has_feature(address_sanitizer) + __has_feature(thread_sanitizer) > 0;
#else
inline constexpr bool sanitized = false;
#endif

}  // namespace clrt::test
