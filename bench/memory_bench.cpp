// Duplicate, shift, rotate and fill beside the device's own limits. Rates count the bytes that the
// operation must read plus those that it must write.
#include <CL/cl.h>

#include <vector>

#include "harness.hpp"
#include "random_source.hpp"

namespace bench {
namespace {

using Words = clrt::Buffer<std::uint32_t>;

constexpr const char* source = R"(
kernel void draw(ulong seed, global uint* words) {
  words[get_global_id(0)] = (uint)random_at(seed, get_global_id(0));
}

// Word i must be the one that was drawn at i - distance; past the ends, 0 unless they `wrap`.
kernel void check(ulong seed, global const uint* words, long distance, int wrap,
                  global uint* wrong) {
  const long size = get_global_size(0);
  const long from = (long)get_global_id(0) - distance;
  const bool drawn = wrap || (from >= 0 && from < size);
  const uint expected = drawn ? (uint)random_at(seed, (from + size) % size) : 0;
  if (words[get_global_id(0)] != expected) atomic_xchg(wrong, 1);
}

// Sums eight random pairs of words; or, with null `pairs`, subtracts what they were drawn as.
kernel void read_randomly(ulong seed, global const uint2* pairs, uint size, global uint* sums) {
  const ulong bits = random_at(~seed, get_global_id(0));
  uint sum = 0;
  for (uint i = 0; i < 8; ++i) {
    const ulong at = mul_hi((uint)bits + i * (uint)(bits >> 32), size);
    sum += pairs ? pairs[at].x ^ pairs[at].y
                 : (uint)(random_at(seed, 2 * at) ^ random_at(seed, 2 * at + 1));
  }
  sums[get_global_id(0)] = pairs ? sum : sums[get_global_id(0)] - sum;
}
)";

/// Random words, and the check of where they have moved.
class Drawn {
 public:
  Drawn(Run& run, std::size_t size)
      : program(run.context, random_source + source), words(run.queue, size), run_(run) {}

  void draw() {
    seed = run_.seed();
    program.kernel("draw")(run_.queue, words.size(), seed, words);
  }

  void check(const Words& moved, std::int64_t distance, bool wrap) {
    const Words wrong = clrt::upload(run_.queue, std::vector{0U});
    program.kernel("check")(run_.queue, moved.size(), seed, moved, distance, wrap, wrong);
    verify(clrt::download(run_.queue, wrong).front() == 0, "a word is in the wrong place");
  }

  const clrt::Program program;
  Words words;
  std::uint64_t seed = 0;

 private:
  Run& run_;
};

/// `move(queue, source, destination)` leaves its result in `destination`.
using Move = std::function<void(clrt::Queue&, Words&, Words&)>;

Body measure_move(std::int64_t distance, bool wrap, const Move& move) {
  return [=](Run& run) {
    const std::size_t size = run.scaled(256 * mebi);
    Drawn data{run, size};
    Words destination{run.queue, size};  // the pool would not reuse one that the raw copy has seen
    const double seconds = run.report_median([&] {
      data.draw();
      const double elapsed = run.time([&] { move(run.queue, data.words, destination); });
      data.check(destination, distance, wrap);
      return elapsed;
    });
    run.report("GB/s", 2e-9 * static_cast<double>(size * sizeof(std::uint32_t)) / seconds);
  };
}

void raw_copy(clrt::Queue& queue, Words& from, Words& to) {
  verify(
      clEnqueueCopyBuffer(queue.native(), from.native(), to.native(), 0, 0,
                          from.size() * sizeof(std::uint32_t), 0, nullptr, nullptr) == CL_SUCCESS,
      "the driver refused the copy");
}

void measure_fill(Run& run) {
  Drawn data{run, run.scaled(256 * mebi)};
  const double seconds = run.report_median([&] {
    data.draw();
    const double elapsed = run.time([&] { clrt::fill(run.queue, data.words, 0); });
    data.check(data.words, static_cast<std::int64_t>(data.words.size()), false);
    return elapsed;
  });
  run.report("GB/s", 1e-9 * static_cast<double>(data.words.size() * 4) / seconds);
}

Body measure_random_reads(std::size_t bytes) {
  return [=](Run& run) {
    const std::size_t pairs = run.scaled(bytes) / 8;
    Drawn data{run, 2 * pairs};
    Drawn sums{run, run.scaled(32 * mebi)};
    const clrt::Kernel read = data.program.kernel("read_randomly");
    const double seconds = run.report_median([&] {
      data.draw();
      const double elapsed = run.time(
          [&] { read(run.queue, sums.words.size(), data.seed, data.words, pairs, sums.words); });
      read(run.queue, sums.words.size(), data.seed, Words{}, pairs, sums.words);
      sums.check(sums.words, static_cast<std::int64_t>(sums.words.size()), false);
      return elapsed;
    });
    run.report("Greads/s", 8e-9 * static_cast<double>(sums.words.size()) / seconds);
  };
}

}  // namespace

void add_memory_benchmarks(const Add& add) {
  constexpr auto unit = benchmark::kMillisecond;
  add("memory/raw_copy", unit, measure_move(0, false, raw_copy));
  add("memory/duplicate", unit, measure_move(0, false, [](auto& queue, auto& from, auto& to) {
        to = {};
        to = clrt::duplicate(queue, from);
      }));
  for (const std::int64_t distance : {1, -1}) {
    const std::string by = distance > 0 ? "_right" : "_left";
    add("memory/shift" + by, unit,
        measure_move(distance, false, [=](auto& queue, auto& from, auto& to) {
          clrt::shift(queue, from, to, distance);
        }));
    add("memory/shift_in_place" + by, unit,
        measure_move(distance, false, [=](auto& queue, auto& from, auto& to) {
          clrt::shift(queue, from, distance);
          std::swap(from, to);
        }));
  }
  add("memory/rotate_in_place", unit, measure_move(1, true, [](auto& queue, auto& from, auto& to) {
        clrt::rotate(queue, from, 1);
        std::swap(from, to);
      }));
  add("memory/fill", unit, measure_fill);
  add("memory/random_read_16MiB", unit, measure_random_reads(16 * mebi));
  add("memory/random_read_1GiB", unit, measure_random_reads(1024 * mebi));
}

}  // namespace bench
