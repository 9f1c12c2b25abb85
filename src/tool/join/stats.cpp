#include "tool/join/stats.hpp"

#include <iomanip>
#include <sstream>
#include <string>

#include "tool/device_queue.hpp"

namespace clrt::tool {
namespace {

std::string fixed(double value, int decimals) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value;
  return text.str();
}

std::string duration(double seconds) {
  return seconds < 1 ? fixed(seconds * 1e3, 1) + " ms" : fixed(seconds, 2) + " s";
}

std::string rate(std::size_t rows, double seconds) {
  const double per_second = static_cast<double>(rows) / seconds;
  return (per_second < 1e6 ? fixed(per_second, 0) : fixed(per_second / 1e6, 1) + " million") +
         " input rows/s";
}

std::string skipped(const JoinStats& stats) {
  if (stats.left.empty_rows + stats.right.empty_rows == 0) return {};
  return "empty:  " + std::to_string(stats.left.empty_rows) + " left, " +
         std::to_string(stats.right.empty_rows) + " right, skipped\n";
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const JoinStats& stats) {
  const std::size_t rows = stats.left.rows + stats.right.rows;
  const double total =
      stats.read_seconds + stats.key_seconds + stats.join_seconds + stats.write_seconds;
  return stream << "device: " << describe(stats.device) << '\n'
                << "rows:   " << stats.left.rows << " left, " << stats.right.rows << " right, "
                << stats.joined_rows << " joined\n"
                << skipped(stats) << "keys:   " << stats.key_types << '\n'
                << "time:   " << duration(total) << " (read " << duration(stats.read_seconds)
                << ", keys " << duration(stats.key_seconds) << ", join "
                << duration(stats.join_seconds) << ", write " << duration(stats.write_seconds)
                << ")\n"
                << "rate:   " << rate(rows, stats.join_seconds) << " in the join, "
                << rate(rows, total) << " overall\n";
}

}  // namespace clrt::tool
