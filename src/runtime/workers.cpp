#include "runtime/workers.hpp"

#include <algorithm>
#include <cstring>
#include <system_error>

#include "runtime/arithmetic.hpp"

namespace clrt::detail {
namespace {

constexpr std::size_t piece_bytes = 256 * kib;

}  // namespace

void CopyWorkers::copy(void* destination, const void* source, std::size_t bytes) {
  if (wanted_ == 0 || bytes < 4 * piece_bytes) {
    std::memcpy(destination, source, bytes);
    return;
  }
  const std::scoped_lock turn{turn_};
  start();
  std::unique_lock lock{mutex_};
  destination_ = static_cast<std::byte*>(destination);
  source_ = static_cast<const std::byte*>(source);
  unclaimed_ = unfinished_ = bytes;
  posted_.notify_all();
  copy_pieces(lock);
  finished_.wait(lock, [&] { return unfinished_ == 0; });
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
  std::unique_lock lock{mutex_};
  while (posted_.wait(lock, stop, [&] { return unclaimed_ != 0; })) copy_pieces(lock);
}

void CopyWorkers::copy_pieces(std::unique_lock<std::mutex>& lock) {
  while (unclaimed_ != 0) {
    const std::size_t bytes = std::min(piece_bytes, unclaimed_);
    const std::size_t first = unclaimed_ -= bytes;
    lock.unlock();
    std::memcpy(destination_ + first, source_ + first, bytes);
    lock.lock();
    unfinished_ -= bytes;
  }
  if (unfinished_ == 0) finished_.notify_one();
}

}  // namespace clrt::detail
