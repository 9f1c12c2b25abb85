// Gathering numbers and strings by row ids in random order.
#include "host_data.hpp"

namespace bench {
namespace {

Body measure_gather(std::size_t source_rows) {
  return [=](Run& run) {
    const Numbers host = draw_below(run, run.scaled(source_rows), UINT32_MAX);
    Numbers expected = draw_below(run, run.scaled(64 * mebi), host.size());
    const auto source = clrt::upload(run.queue, host);
    const auto rows = clrt::upload(run.queue, expected);
    const auto result =
        run.time_rows(rows.size(), [&] { return clrt::gather(run.queue, source, rows); });
    for (std::uint32_t& row : expected) row = host[row];
    verify(clrt::download(run.queue, result) == expected, "the wrong elements were gathered");
  };
}

/// The strings have 0 to 32 bytes.
void measure_gather_strings(Run& run) {
  std::vector offsets{0};
  for (const std::uint32_t length : draw_below(run, run.scaled(mebi), 33)) {
    offsets.push_back(offsets.back() + static_cast<int>(length));
  }
  const Numbers letters = draw_below(run, offsets.back(), 128);
  const std::vector<char> bytes(letters.begin(), letters.end());
  const Numbers host_rows = draw_below(run, run.scaled(16 * mebi), offsets.size() - 1);
  const clrt::Column source{clrt::upload(run.queue, offsets), clrt::upload(run.queue, bytes)};
  const auto rows = clrt::upload(run.queue, host_rows);
  const clrt::Column result =
      run.time_rows(rows.size(), [&] { return clrt::gather(run.queue, source, rows); });

  std::vector expected_offsets{0};
  std::vector<char> expected;
  for (const clrt::RowId row : host_rows) {
    expected.insert(expected.end(), bytes.begin() + offsets[row], bytes.begin() + offsets[row + 1]);
    expected_offsets.push_back(static_cast<int>(expected.size()));
  }
  verify(clrt::download(run.queue, result.offsets()) == expected_offsets &&
             clrt::download(run.queue, result.bytes()) == expected,
         "the wrong strings were gathered");
}

}  // namespace

void add_gather_benchmarks(const Add& add) {
  add("gather/from_1Mi", benchmark::kMillisecond, measure_gather(mebi));
  add("gather/from_64Mi", benchmark::kMillisecond, measure_gather(64 * mebi));
  add("gather/strings", benchmark::kMillisecond, measure_gather_strings);
}

}  // namespace bench
