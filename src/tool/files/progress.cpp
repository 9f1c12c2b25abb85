#include "tool/files/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <limits>
#include <utility>

namespace clrt::tool {
namespace {

constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();
constexpr const char* erase_line = "\r\033[K";

}  // namespace

ProgressDisplay ProgressDisplay::terminal() {
  return {.stream = isatty(STDERR_FILENO) != 0 ? &std::cerr : nullptr};
}

StatusLine::StatusLine(const ProgressDisplay& display)
    : stream_(display.stream), due_from_(std::chrono::steady_clock::now() + display.delay) {}

StatusLine::~StatusLine() {
  if (drawn_) *stream_ << erase_line << std::flush;
}

bool StatusLine::is_due() const {
  return stream_ != nullptr && std::chrono::steady_clock::now() >= due_from_;
}

void StatusLine::show(const std::string& text, std::chrono::milliseconds hold) {
  if (!is_due()) return;
  *stream_ << erase_line + text << std::flush;
  drawn_ = true;
  due_from_ = std::chrono::steady_clock::now() + hold;
}

Progress::Progress(std::string label, std::uint64_t total, const ProgressDisplay& display)
    : label_(std::move(label)),
      total_(total),
      next_draw_(display.stream != nullptr && total > 0 ? 0 : never),
      line_(display) {}

void Progress::draw(std::uint64_t done) {
  const std::uint64_t percent = std::min(done, total_) * 100 / total_;
  next_draw_ = percent == 100 ? never : ((percent + 1) * total_ + 99) / 100;
  line_.show(label_ + ": " + std::to_string(percent) + '%');
}

}  // namespace clrt::tool
