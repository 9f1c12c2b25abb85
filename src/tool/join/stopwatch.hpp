#pragma once

#include <chrono>

namespace clrt::tool {

class Stopwatch {
 public:
  /// The seconds since the last lap, or since the start.
  double lap() {
    const auto previous = last_;
    last_ = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(last_ - previous).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace clrt::tool
