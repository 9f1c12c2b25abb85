#include "io/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <limits>
#include <utility>

namespace clrt::io {
namespace {

constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();
constexpr const char* erase_line = "\r\033[K";

}  // namespace

ProgressDisplay ProgressDisplay::terminal() {
  return {.stream = isatty(STDERR_FILENO) != 0 ? &std::cerr : nullptr};
}

Progress::Progress(std::string label, std::uint64_t total, const ProgressDisplay& display)
    : label_(std::move(label)),
      total_(total),
      stream_(display.stream),
      visible_from_(std::chrono::steady_clock::now() + display.delay),
      next_draw_(stream_ != nullptr && total > 0 ? 0 : never) {}

Progress::~Progress() {
  if (drawn_) *stream_ << erase_line << std::flush;
}

void Progress::draw(std::uint64_t done) {
  const std::uint64_t percent = std::min(done, total_) * 100 / total_;
  next_draw_ = percent == 100 ? never : ((percent + 1) * total_ + 99) / 100;
  if (std::chrono::steady_clock::now() < visible_from_) return;
  *stream_ << erase_line + label_ + ": " + std::to_string(percent) + '%' << std::flush;
  drawn_ = true;
}

}  // namespace clrt::io
