#include "tool/join/command.hpp"

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "tool/console.hpp"
#include "tool/device_queue.hpp"
#include "tool/files/progress.hpp"
#include "tool/join/input.hpp"
#include "tool/join/keys/warnings.hpp"
#include "tool/join/pairs.hpp"
#include "tool/join/stats.hpp"
#include "tool/join/stopwatch.hpp"
#include "tool/join/writer.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

/// Refuses a result over the user's limit. With no limit, warns of one that dwarfs the inputs.
void check_size(const Pairs& pairs, const KeyedTable& left, const KeyedTable& right,
                std::optional<std::uint64_t> limit) {
  const std::uint64_t input_rows = left.table.row_count() + right.table.row_count();
  if (pairs.size() <= limit.value_or(std::max<std::uint64_t>(10 * input_rows, 1'000'000))) return;

  std::string text = "the join has " + count_of(pairs.size(), "row") + ", from " +
                     std::to_string(input_rows) + " in both files";
  if (const Pairs::Fan fan = pairs.widest_fan(); fan.matches > 1) {
    text += ": for one, " + left.describe_key(fan.left_row) + " matches " +
            count_of(fan.matches, "right row");
  }
  if (limit) throw std::runtime_error(text + "; check the key columns, or raise --max-rows");
  warn(text + "; to refuse so many, add --max-rows");
}

/// Adds the time of the writing, and of any joining between, to `stats`.
void write_rows(const Pairs& pairs, JoinWriter& writer, const ProgressDisplay& display,
                JoinStats& stats) {
  Progress progress{"Writing " + count_of(pairs.size(), "row"), pairs.size(), display};
  std::uint64_t written = 0;
  Stopwatch watch;
  pairs.for_each_chunk([&](std::span<const RowId> left, std::span<const RowId> right) {
    stats.join_seconds += watch.lap();
    for (std::size_t i = 0; i < left.size(); ++i) {
      constexpr std::size_t batch = 64;
      if (i % batch == 0 && i < right.size())
        writer.prefetch(right.subspan(i, std::min(batch, right.size() - i)));
      writer.write_row(left[i], right.empty() ? no_row : right[i]);
      progress.update(++written);
    }
    stats.write_seconds += watch.lap();
  });
}

}  // namespace

void run(const FileJoinOptions& options) {
  // What can fail at once comes before the reading, which can be long. The driver loads first, or
  // its signal handlers would displace those that clean up the output.
  Queue queue = open_queue(options.device);
  OutputFile output{options.output};
  warn_of_packed_name(options.output);
  JoinStats stats{.device = queue.context().device()};
  Stopwatch watch;

  const KeyedTable left = read_input(options.left, options);
  const KeyedTable right = read_input(options.right, options);
  stats.left = {left.table.row_count(), left.table.empty_rows().count};
  stats.right = {right.table.row_count(), right.table.empty_rows().count};
  stats.read_seconds = watch.lap();

  const JoinKeys keys = prepare_keys(left, right, options.key_rules);
  stats.key_types = describe_types(keys.left);
  stats.key_seconds = watch.lap();

  const Pairs pairs{queue, keys, options.kind};
  queue.context().trim();  // On a CPU, the table's memory is the host's.
  stats.joined_rows = pairs.size();
  stats.join_seconds = watch.lap();

  warn_of_keys(queue, left, right, options.key_rules, keys.left, pairs.matched());
  stats.key_seconds += watch.lap();

  if (options.count_only) {
    output.write(std::to_string(pairs.size()) + '\n');
  } else {
    check_size(pairs, left, right, options.max_rows);
    CsvWriter csv{output, options.escape_formulas};
    JoinWriter writer{csv, left, right, options};
    if (options.has_header) writer.write_header();
    // Rows that scroll by are progress enough, and a progress line would garble them.
    write_rows(pairs, writer,
               output.is_terminal() ? ProgressDisplay{} : ProgressDisplay::terminal(), stats);
  }
  // A trace that cannot be written is a failure too, so it comes before the output is committed.
  const std::string trace = trace_report(queue, options.device);
  Stopwatch commit_watch;
  output.commit();
  stats.write_seconds += commit_watch.lap();

  if (options.stats) std::cerr << stats;
  std::cerr << trace;
}

}  // namespace clrt::tool
