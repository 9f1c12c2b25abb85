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
  if (wanted_ == 0 || bytes < 4 * piece_bytes) {
    std::memcpy(destination, source, bytes);
    return;
  }
  Job job{static_cast<std::byte*>(destination), static_cast<const std::byte*>(source), bytes,
          bytes};
  std::unique_lock lock{mutex_};
  start();
  jobs_.push_back(&job);
  has_jobs_ = true;
  posted_.notify_all();
  while (job.unclaimed != 0) copy_piece(job, lock);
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
    while (!jobs_.empty()) copy_piece(*jobs_.front(), lock);
    lock.unlock();
    const Clock::time_point bedtime = Clock::now() + stay_awake;
    while (!has_jobs_ && Clock::now() < bedtime) std::this_thread::yield();
    lock.lock();
  }
}

void CopyWorkers::copy_piece(Job& job, std::unique_lock<std::mutex>& lock) {
  const std::size_t bytes = std::min(piece_bytes, job.unclaimed);
  const std::size_t first = job.unclaimed -= bytes;
  if (first == 0) {
    std::erase(jobs_, &job);
    has_jobs_ = !jobs_.empty();
  }
  lock.unlock();
  std::memcpy(job.destination + first, job.source + first, bytes);
  job.unfinished -= bytes;  // after which its owner may end the job
  lock.lock();
}

}  // namespace clrt::detail
