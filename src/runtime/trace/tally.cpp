#include "runtime/trace/tally.hpp"

#include <array>

namespace clrt {
namespace {

constexpr std::array fields{
    &Counters::launches,       &Counters::device_copies, &Counters::device_copy_bytes,
    &Counters::uploads,        &Counters::upload_bytes,  &Counters::downloads,
    &Counters::download_bytes, &Counters::host_waits,    &Counters::queue_waits,
    &Counters::allocations,    &Counters::compiles};
static_assert(sizeof(Counters) == fields.size() * sizeof(std::uint64_t), "a field is not listed");

}  // namespace

Counters operator-(const Counters& after, const Counters& before) noexcept {
  Counters difference;
  for (const auto field : fields) difference.*field = after.*field - before.*field;
  return difference;
}

void detail::Tally::add(const Command& command) noexcept {
  if (command.blocks) add(&Counters::host_waits);
  switch (command.kind) {
    case CommandKind::launch:
      add(&Counters::launches);
      break;
    case CommandKind::device_copy:
      add(&Counters::device_copies);
      add(&Counters::device_copy_bytes, command.bytes);
      break;
    case CommandKind::upload:
      add(&Counters::uploads);
      add(&Counters::upload_bytes, command.bytes);
      break;
    case CommandKind::download:
      add(&Counters::downloads);
      add(&Counters::download_bytes, command.bytes);
      break;
    case CommandKind::bookkeeping:
      break;
  }
}

Counters detail::Tally::read() noexcept {
  Counters now;
  for (const auto field : fields) {
    now.*field = std::atomic_ref{counters_.*field}.load(std::memory_order_relaxed);
  }
  return now;
}

}  // namespace clrt
