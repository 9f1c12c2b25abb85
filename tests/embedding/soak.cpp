// clrt-soak [SECONDS]: each kind of work, from eight threads on one context. Fails unless
// every result is right and memory stays flat.
#include <malloc.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <future>
#include <iomanip>
#include <iostream>

#include "support/sanitized.hpp"
#include "support/workloads.hpp"

namespace {

using namespace clrt::test;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr int threads = 8;
constexpr int periods = 6;
constexpr double mebibyte = 1 << 20;

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error(what);
}

/// In MiB, while no thread works.
struct Footprint {
  explicit Footprint(clrt::Context& context) {
    const clrt::MemoryStats device = context.memory();
    const clrt::MemoryStats pinned = context.pinned_memory();
    in_use = static_cast<double>(device.used_bytes + pinned.used_bytes) / mebibyte;
    pool_peak = static_cast<double>(device.peak_bytes + pinned.peak_bytes) / mebibyte;
    context.trim();  // on a CPU, the pool's cache is host memory too
    malloc_trim(0);
    heap = static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) / mebibyte;
    std::ifstream{"/proc/self/statm"} >> resident >> resident;
    resident *= static_cast<double>(sysconf(_SC_PAGE_SIZE)) / mebibyte;
  }

  double in_use, pool_peak, heap, resident = 0;
};

class Soak {
 public:
  /// Returns the number of jobs done. Each thread does each kind at least once.
  std::uint64_t run_for(Seconds duration) {
    const Clock::time_point start = Clock::now();
    const auto work = [&](int thread, std::uint64_t seed) {
      std::mt19937_64 random{seed};
      clrt::Queue own{context};
      std::uint64_t jobs = 0;
      for (; jobs < kinds || Clock::now() - start < duration; ++jobs) {
        const std::uint64_t kind = (jobs + thread) % kinds;
        require(job_is_right(kind, thread < 2 ? shared_queue_ : own, random),
                "a wrong result in job " + std::to_string(jobs) + ", of kind " +
                    std::to_string(kind) + ", from seed " + std::to_string(seed));
      }
      return jobs;
    };
    std::vector<std::future<std::uint64_t>> workers;
    workers.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) {
      workers.push_back(std::async(std::launch::async, work, thread, random_()));
    }
    std::uint64_t jobs = 0;
    for (auto& worker : workers) jobs += worker.get();
    return jobs;
  }

  clrt::Context context;

 private:
  static constexpr std::uint64_t kinds = 8;

  bool job_is_right(std::uint64_t kind, clrt::Queue& queue, std::mt19937_64& random) const {
    const auto size = static_cast<std::uint32_t>(rows_ + random() % rows_);
    if (kind == 0) return join_is_right(queue, random, size);
    if (kind == 1) return walk_.is_right(queue, random, 1 + random() % 500);
    if (kind == 2) return join_is_right(queue, random, size, /*spacing=*/1);
    if (kind == 3) return pipeline_is_right(queue, random, size);
    if (kind == 4) return query_is_right(queue, random, size);
    if (kind == 5) return sort_is_right(queue, random, size);
    if (kind == 6) return ring_.is_right(queue, random, 1 + random() % 500);
    const auto probe = draw_keys(random, size, 2 * rows_, 77'777);
    return are_the_matches(queue, table_.probe(queue, clrt::upload(queue, probe)), build_, probe);
  }

  const std::uint32_t rows_ = context.device().type == clrt::DeviceType::gpu ? 40'000 : 4'000;
  std::mt19937_64 random_{std::random_device{}()};
  clrt::Queue shared_queue_{context};
  const Walk walk_{context};
  const Ring ring_{context};
  const std::vector<std::uint32_t> build_ = draw_keys(random_, rows_, rows_, 77'777);
  const clrt::LookupTable table_{shared_queue_, clrt::upload(shared_queue_, build_)};
};

}  // namespace

int main(int argc, char** argv) try {
  const Seconds duration{argc == 2 ? std::strtod(argv[1], nullptr) : 180};
  require(argc <= 2 && duration.count() > 0, "usage: clrt-soak [SECONDS]");
  Soak soak;
  std::cout << "on " << soak.context.device().name << "; memory in MiB\n"
            << "      jobs    in use pool peak      heap  resident\n"
            << std::fixed << std::setprecision(2);
  soak.run_for({});  // compiles
  soak.run_for(duration / periods);
  const Footprint warm{soak.context};
  for (int period = 0; period < periods; ++period) {
    std::cout << std::setw(10) << soak.run_for(duration / periods);
    const Footprint now{soak.context};
    for (const double value : {now.in_use, now.pool_peak, now.heap, now.resident}) {
      std::cout << std::setw(10) << value;
    }
    std::cout << '\n' << std::flush;
    require(now.in_use == warm.in_use, "device memory is still in use");
    require(now.pool_peak <= 2 * warm.pool_peak + 16, "the pool has grown");
    // A sanitizer keeps freed memory to itself.
    require(sanitized || (now.heap <= warm.heap + 16 && now.resident <= warm.resident + 64),
            "host memory has grown");
  }
  require(clrt::failed_releases() == 0, "a release failed");
} catch (const std::exception& error) {
  std::cerr << "clrt-soak: " << error.what() << '\n';
  return 1;
}
