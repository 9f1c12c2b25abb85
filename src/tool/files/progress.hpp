#pragma once

#include <chrono>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace clrt::tool {

/// Where progress appears, and how long work must last before it does.
struct ProgressDisplay {
  std::ostream* stream = nullptr;  ///< Null shows nothing.
  std::chrono::milliseconds delay{500};

  /// Standard error if that is a terminal, and otherwise nowhere.
  static ProgressDisplay terminal();
};

/// One line that is redrawn in place, and erased when the object dies.
class StatusLine {
 public:
  explicit StatusLine(const ProgressDisplay& display = ProgressDisplay::terminal());
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  /// False where nothing is displayed, and until the delay and the last text's `hold` are over.
  bool is_due() const;
  /// Does nothing unless it is due.
  void show(const std::string& text, std::chrono::milliseconds hold = {});

 private:
  std::ostream* stream_;
  std::chrono::steady_clock::time_point due_from_;
  bool drawn_ = false;
};

/// A status line with a label and a percentage.
class Progress {
 public:
  /// Shows nothing if `total` is 0.
  Progress(std::string label, std::uint64_t total,
           const ProgressDisplay& display = ProgressDisplay::terminal());

  /// Cheap enough to call for every row.
  void update(std::uint64_t done) {
    if (done >= next_draw_) draw(done);
  }

 private:
  void draw(std::uint64_t done);

  std::string label_;
  std::uint64_t total_;
  std::uint64_t next_draw_;
  StatusLine line_;
};

}  // namespace clrt::tool
