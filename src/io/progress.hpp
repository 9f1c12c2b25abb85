#pragma once

#include <chrono>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace clrt::io {

/// Where progress appears, and how long work must last before it does.
struct ProgressDisplay {
  std::ostream* stream = nullptr;  ///< Null shows nothing.
  std::chrono::milliseconds delay{500};

  /// Standard error if that is a terminal, and otherwise nowhere.
  static ProgressDisplay terminal();
};

/// One line with a label and a percentage, which is erased when the object dies.
class Progress {
 public:
  /// Shows nothing if `total` is 0.
  Progress(std::string label, std::uint64_t total,
           const ProgressDisplay& display = ProgressDisplay::terminal());
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Cheap enough to call for every row.
  void update(std::uint64_t done) {
    if (done >= next_draw_) draw(done);
  }

 private:
  void draw(std::uint64_t done);

  std::string label_;
  std::uint64_t total_;
  std::ostream* stream_;
  std::chrono::steady_clock::time_point visible_from_;
  std::uint64_t next_draw_;
  bool drawn_ = false;
};

}  // namespace clrt::io
