#include "runtime/transfer/workers.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <system_error>

#include "runtime/base/arithmetic.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t piece_bytes = 256 * kib;

/// A transfer's chunks follow one another sooner than a sleeping thread wakes.
constexpr std::chrono::microseconds stay_awake{300};

}  // namespace

void CopyWorkers::copy(void* destination, const void* source, std::size_t bytes) {
  share(bytes, 1, [=](std::size_t first, std::size_t count) {
    std::memcpy(static_cast<std::byte*>(destination) + first,
                static_cast<const std::byte*>(source) + first, count);
  });
}

void CopyWorkers::share(std::size_t size, std::size_t element_bytes, const Work& work) {
  const std::size_t piece = piece_bytes / element_bytes;
  if (wanted_ == 0 || size < 4 * piece) return work(0, size);
  Job job{work, piece, size, size};
  std::unique_lock lock{mutex_};
  start();
  jobs_.push_back(&job);
  has_jobs_ = true;
  posted_.notify_all();
  while (job.unclaimed != 0) do_piece(job, lock);
  lock.unlock();
  while (job.unfinished != 0) std::this_thread::yield();  // for the pieces that workers still hold
}

void CopyWorkers::start() {
  try {
    while (threads_.size() < wanted_) {
      threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    }
  } catch (const std::system_error&) {
    return;  // the system allows no more threads, so those that exist do the copy
  }
}

void CopyWorkers::work(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  std::unique_lock lock{mutex_};
  while (posted_.wait(lock, stop, [&] { return !jobs_.empty(); })) {
    while (!jobs_.empty()) do_piece(*jobs_.front(), lock);
    lock.unlock();
    const Clock::time_point bedtime = Clock::now() + stay_awake;
    while (!has_jobs_ && Clock::now() < bedtime) std::this_thread::yield();
    lock.lock();
  }
}

void CopyWorkers::do_piece(Job& job, std::unique_lock<std::mutex>& lock) {
  const std::size_t count = std::min(job.piece, job.unclaimed);
  const std::size_t first = job.unclaimed -= count;
  if (first == 0) {
    std::erase(jobs_, &job);
    has_jobs_ = !jobs_.empty();
  }
  lock.unlock();
  job.work(first, count);
  job.unfinished -= count;  // after which its owner may end the job
  lock.lock();
}

}  // namespace clrt::detail
