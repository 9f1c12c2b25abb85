#include "tool/join/command.hpp"

#include <iostream>

#include "clrt/join/host_join.hpp"
#include "clrt/runtime/zero_copy.hpp"
#include "tool/console.hpp"
#include "tool/device_queue.hpp"
#include "tool/files/file_error.hpp"
#include "tool/files/progress.hpp"
#include "tool/join/key_warnings.hpp"
#include "tool/join/keys.hpp"
#include "tool/join/stats.hpp"
#include "tool/join/stopwatch.hpp"
#include "tool/join/writer.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

KeyedTable read_side(const JoinInput& input, const FileJoinOptions& options) {
  const TextFile file = read_text_file(input.path);
  if (file.malformed_line) {
    warn(location(file.name, *file.malformed_line) +
         ": the text is not UTF-8; its bytes are compared and copied as they are");
  }
  KeyedTable side{CsvTable{file,
                           {.delimiter = options.delimiter,
                            .has_header = options.has_header,
                            .required_columns = input.key_columns}}};
  if (const CsvLayout& layout = side.table.layout(); layout.title_rows > 0) {
    warn(location(file.name, layout.start.line) + ": taking this as the header, and skipping " +
         count_of(layout.title_rows, "row") + " above it");
  }
  for (const std::string& name : input.key_columns) {
    side.key_columns.push_back(side.table.find_column(name));
  }
  return side;
}

void count_rows(Queue& queue, const JoinKeys& keys, JoinKind kind, JoinStats& stats) {
  Progress progress{"Joining", 100};
  const auto show = [&](double done) { progress.update(static_cast<std::uint64_t>(100 * done)); };
  Stopwatch watch;
  stats.joined_rows =
      join(queue, keys.left.view(), keys.right.view(), nullptr, {.kind = kind, .progress = show})
          .size;
  stats.join_seconds = watch.lap();
}

/// Joins and writes by turns, and adds the rows and the time of each to `stats`.
void write_rows(Queue& queue, const JoinKeys& keys, JoinKind kind, JoinWriter& writer,
                const ProgressDisplay& display, JoinStats& stats) {
  constexpr std::size_t chunk_size = 1 << 20;
  // Rows come in the left file's order, and then the unmatched ones in the right file's.
  const bool ends_with_right = kind == JoinKind::right || kind == JoinKind::full;
  Progress progress{"Joining", stats.left_rows + (ends_with_right ? stats.right_rows : 0), display};
  Stopwatch watch;
  const auto write = [&](const Matches& chunk) {
    const Mapping<RowId> left{queue, chunk.probe_rows};
    const Mapping<RowId> right{queue, chunk.build_rows};
    stats.join_seconds += watch.lap();
    for (std::size_t i = 0; i < left.size(); ++i) {
      writer.write_row(left[i], right.size() != 0 ? right[i] : no_row);
      progress.update(left[i] != no_row ? left[i] : stats.left_rows + right[i]);
    }
    stats.write_seconds += watch.lap();
  };
  stats.joined_rows = join(queue, keys.left.view(), keys.right.view(), write,
                           {.kind = kind, .ordered = true, .chunk_size = chunk_size})
                          .size;
  stats.join_seconds += watch.lap();
}

}  // namespace

void run(const FileJoinOptions& options) {
  // What can fail at once comes before the reading, which can be long. The driver loads first, or
  // its signal handlers would displace those that clean up the output.
  Queue queue = open_queue(options.device);
  OutputFile output{options.output};
  JoinStats stats{.device = queue.context().device()};
  Stopwatch watch;

  const KeyedTable left = read_side(options.left, options);
  const KeyedTable right = read_side(options.right, options);
  stats.left_rows = left.table.row_count();
  stats.right_rows = right.table.row_count();
  stats.read_seconds = watch.lap();

  const JoinKeys keys = prepare_keys(left, right, options.key_rules);
  warn_of_text_among_numbers(left, options.key_rules);
  warn_of_text_among_numbers(right, options.key_rules);
  warn_of_near_misses(left, right, options.key_rules, keys.strays);
  stats.key_encoding = keys.encoding;
  stats.key_seconds = watch.lap();

  if (options.count_only) {
    count_rows(queue, keys, options.kind, stats);
    output.write(std::to_string(stats.joined_rows) + '\n');
  } else {
    CsvWriter csv{output, options.escape_formulas};
    JoinWriter writer{csv, left, right, options};
    if (options.has_header) writer.write_header();
    // Rows that scroll by are progress enough, and a progress line would garble them.
    write_rows(queue, keys, options.kind, writer,
               output.is_terminal() ? ProgressDisplay{} : ProgressDisplay::terminal(), stats);
  }
  // A trace that cannot be written is a failure too, so it comes before the output is committed.
  const std::string trace = trace_report(queue);
  Stopwatch commit_watch;
  output.commit();
  stats.write_seconds += commit_watch.lap();

  if (options.stats) std::cerr << stats;
  std::cerr << trace;
}

}  // namespace clrt::tool
