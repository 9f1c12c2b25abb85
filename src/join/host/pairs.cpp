#include <span>

#include "join/host/partitions.hpp"
#include "join/host/sizes.hpp"

namespace clrt::detail {
namespace {

/// Collects pairs on the host, and hands each full chunk over on the device.
class HostChunks {
 public:
  HostChunks(Queue& queue, HostOutput& output, bool with_build_rows)
      : queue_(queue),
        output_(output),
        with_build_rows_(with_build_rows),
        chunk_(BatchSizes{queue.context(), 0, output.options().chunk_size}.chunk()) {}

  void add(RowId probe_row, std::span<const RowId> build_rows) {
    if (output_.only_counts()) return output_.count(build_rows.size());
    for (const RowId build_row : build_rows) {
      probe_rows_.push_back(probe_row);
      if (with_build_rows_) build_rows_.push_back(build_row);
      if (probe_rows_.size() == chunk_) flush();
    }
  }

  void flush() {
    output_.deliver({clrt::upload(queue_, probe_rows_), clrt::upload(queue_, build_rows_)});
    output_.advance(0);
    probe_rows_.clear();
    build_rows_.clear();
  }

 private:
  Queue& queue_;
  HostOutput& output_;
  bool with_build_rows_;
  std::size_t chunk_;
  std::vector<RowId> probe_rows_;
  std::vector<RowId> build_rows_;
};

}  // namespace

void deliver_match_runs(Queue& queue, const MatchRuns& matches, HostOutput& output) {
  constexpr std::size_t rows_ahead = 32;  // the runs lie all over memory
  HostChunks chunks{queue, output, matches.has_build_rows};
  for (RowId row = 0; row < matches.runs.size(); ++row) {
    if (row + rows_ahead < matches.runs.size()) {
      __builtin_prefetch(matches.build_rows.data() + matches.runs[row + rows_ahead].first);
    }
    const auto [first, size] = matches.runs[row];
    chunks.add(row, std::span{matches.build_rows}.subspan(first, size));
    if ((row + 1) % host_stride == 0) output.advance(host_stride);
  }
  chunks.add(no_row, matches.unmatched);
  chunks.flush();
}

}  // namespace clrt::detail
