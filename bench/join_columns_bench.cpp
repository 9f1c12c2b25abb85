// Joins through `query` that give the key and two 4-byte columns of each side. The keys are drawn
// anew for each run, so the clock also covers finding their range and whether they repeat.
#include <numeric>

#include "host_data.hpp"
#include "join_data.hpp"

namespace bench {
namespace {

using namespace clrt::query;
using Unsigned = clrt::View<const std::uint32_t>;

/// What a side's second column holds, where the first holds the row's number.
constexpr std::uint32_t tag_factor = 2'654'435'761;

/// The two columns of a side, to which each draw adds its keys.
class Side {
 public:
  Side(Run& run, std::size_t size) {
    Numbers rows(size);
    std::iota(rows.begin(), rows.end(), 0);
    rows_ = clrt::upload(run.queue, rows);
    for (std::uint32_t& row : rows) row *= tag_factor;
    tags_ = clrt::upload(run.queue, rows);
  }

  Query with(const clrt::Column& keys) const {
    return from({{"key", keys}, {"row", rows_}, {"tag", tags_}});
  }

 private:
  Unsigned rows_;
  Unsigned tags_;
};

/// Returns the keys that the rows must have.
Unsigned verify_rows(Run& run, JoinData<std::uint32_t>& data, const Table& joined) {
  const auto words = [&](const char* name) { return joined[name].column().values<clrt::RowId>(); };
  const clrt::Matches pairs{clrt::duplicate(run.queue, words("row")),
                            clrt::duplicate(run.queue, words("row_right"))};
  data.check(pairs);
  const auto wrong = clrt::select(run.queue, "a != row * f || b != other * f",
                                  {{"row", pairs.probe_rows},
                                   {"other", pairs.build_rows},
                                   {"a", words("tag")},
                                   {"b", words("tag_right")},
                                   {"f", tag_factor}});
  verify(wrong.empty(), "a row has another row's columns");
  return clrt::gather(run.queue, data.probe, pairs.probe_rows);
}

void verify_keys(Run& run, const Field& found, const clrt::Column& wanted) {
  const Query wrong = from({found, {"wanted", wanted}}).filter(col("key") != col("wanted"));
  verify(wrong.run(run.queue).size() == 0, "a row has another row's key");
}

Body join_with_columns(const Workload& workload, bool as_strings = false) {
  return [=](Run& run) {
    JoinData<std::uint32_t> data{run, workload.scaled(run)};
    const Side left{run, data.probe.size()};
    const Side right{run, data.build.size()};
    const auto form_of = [&](const Unsigned& keys) {
      return as_strings ? spelled(run, keys) : clrt::Column{keys};
    };
    const std::size_t key_bytes = as_strings ? 20 : 4;
    const std::size_t input_bytes = (key_bytes + 8) * (data.build.size() + data.probe.size());
    std::size_t peak_bytes = 0;
    run.report_median([&] {
      data.draw();
      const Query query =
          left.with(form_of(data.probe)).join(right.with(form_of(data.build)), on("key"));
      std::optional<Table> joined;
      // The first run gives the peak, without the memory that drawing and checking take.
      if (peak_bytes == 0) run.context.trim();
      const std::size_t held = run.context.memory().used_bytes;
      const double seconds = run.time([&] { joined = query.run(run.queue); });
      if (peak_bytes == 0) peak_bytes = run.context.memory().peak_bytes - held + input_bytes;
      verify_keys(run, (*joined)["key"], form_of(verify_rows(run, data, *joined)));
      return seconds;
    });
    const std::size_t bytes = input_bytes + (key_bytes + 16) * data.pairs();
    run.report("peak/data", static_cast<double>(peak_bytes) / static_cast<double>(bytes));
  };
}

}  // namespace

void add_join_columns_benchmarks(const Add& add) {
  const auto add_one = [&](const Workload& workload) {
    add(std::string{"join_columns/"} + workload.name, benchmark::kMillisecond,
        join_with_columns(workload));
  };
  for (const Workload& workload : headline_workloads) add_one(workload);
  add_one(skewed_workloads.front());
  add("join_columns/strings", benchmark::kMillisecond, join_with_columns(string_keys, true));
}

}  // namespace bench
