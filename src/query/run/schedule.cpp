#include "query/run/schedule.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "clrt/primitives/fill.hpp"
#include "clrt/runtime/error.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

constexpr std::string_view running = "run a query";

/// As in query/scan.cl. Faults have the codes after it.
constexpr std::uint32_t must_retry = 1;

/// One fill clears this for the status and for all of a query's small tables.
constexpr std::size_t zero_block_bytes = 512 * kib;
constexpr std::size_t zero_alignment = 128;

Module module_of(const Schedule::Work& work) {
  return {.file = work.file,
          .settings = work.settings,
          .group_size = work.group_size,
          .glue = &work.glue};
}

std::string message_of(const Fault& fault) {
  switch (fault.kind) {
    case Fault::overflow:
      return concat(text_of(*fault.expression), " overflows ", to_string(fault.type),
                    "; cast to a wider type first");
    case Fault::division_by_zero:
      return text_of(*fault.expression) + " divides by zero";
    case Fault::too_many_digits:
      return concat("column '", fault.column, "' has a value with more digits than ",
                    to_string(fault.type));
    case Fault::code_outside_dictionary:
      return concat("column '", fault.column, "' has a code that is outside its dictionary");
    case Fault::long_string:
      break;
  }
  return "a string is too long: its length times its column's bytes passes 2^62";
}

/// A year has 365.2425 days on average, and no day lies a year from where that puts it.
KeyRange years_of(KeyRange days) {
  const auto year = [](std::uint64_t day) {
    return static_cast<std::int64_t>(
               std::floor(static_cast<double>(static_cast<std::int64_t>(day)) / 365.2425)) +
           1970;
  };
  const std::int64_t first = year(days.lowest) - 1;
  return {static_cast<std::uint64_t>(first),
          static_cast<std::uint64_t>(year(days.lowest + days.span) + 1 - first)};
}

}  // namespace

Schedule::Schedule(Queue& queue, std::string* log)
    : queue_(queue),
      profile_(profile_of(queue.context())),
      log_(log),
      status_(zeros(2, sizeof(std::uint32_t))) {}

RawView Schedule::zeros(std::size_t size, std::size_t element_size) {
  const std::size_t bytes = round_up(size * element_size, zero_alignment);
  RawView memory;
  if (bytes <= spare_zeros_.size) {
    memory = spare_zeros_;
  } else {
    const std::size_t block = std::min(zero_block_bytes, queue_.context().memory().budget_bytes /
                                                             64 / zero_alignment * zero_alignment);
    const Buffer<std::uint64_t> words{
        queue_, std::max(bytes, spare_zeros_.allocation ? 0 : block) / sizeof(std::uint64_t)};
    clrt::fill(queue_, words, 0);
    memory = as_units(raw_of(words), 1);
  }
  if (!spare_zeros_.allocation || memory.allocation == spare_zeros_.allocation)
    spare_zeros_ = memory.slice(bytes);
  return as_units(memory.slice(0, bytes), element_size).slice(0, size);
}

std::size_t Schedule::free_bytes() const {
  const MemoryStats memory = queue_.context().memory();
  return memory.budget_bytes - memory.used_bytes;
}

void Schedule::add(Work work) {
  if (work.glue.argument_bytes() > profile_.argument_bytes) {
    throw InvalidArgument(
        running, concat("one step reads more columns and literals than the device's ",
                        profile_.argument_bytes,
                        " bytes of kernel arguments hold; use is_in, or run a part of it first"));
  }
  has_unreported_work_ |= std::ranges::any_of(work.glue.used_nodes(), [&](std::uint32_t id) {
    return work.glue.graph()[id].symbol == "check";
  });
  if (!work.settings.empty()) {  // with which it can share no program
    const Module module = module_of(work);
    return work.launch(queue_, library_kernel(queue(), module, work.kernel), module);
  }
  if (postponed_.empty()) {
    const Module module = module_of(work);
    if (const auto kernel = kernel_if_compiled(queue_, module, work.kernel))
      return work.launch(queue_, *kernel, module);
  }
  const auto has_file = [](const Work& one) { return !one.file.empty(); };
  if (has_file(work) && std::ranges::any_of(postponed_, has_file)) launch_postponed();
  postponed_.push_back(std::move(work));
}

void Schedule::launch_postponed() {
  const std::deque<Work> works = std::exchange(postponed_, {});
  std::vector<Module> modules(works.size());
  std::ranges::transform(works, modules.begin(), module_of);
  try {
    compile_together(queue_, modules);
  } catch (const BuildError& error) {
    throw BuildError("compile a query's functions", error.log(), error.code());
  }
  for (std::size_t i = 0; i < works.size(); ++i) {
    works[i].launch(queue_, library_kernel(queue_, modules[i], works[i].kernel), modules[i]);
  }
}

Queue& Schedule::queue() {
  if (!postponed_.empty()) launch_postponed();
  return queue_;
}

std::uint32_t Schedule::code_of(const Fault& fault) {
  const auto index =
      static_cast<std::uint32_t>(std::ranges::find(faults_, fault) - faults_.begin());
  if (index == faults_.size()) faults_.push_back(fault);
  return must_retry + 1 + index;
}

Schedule::Status Schedule::wait(std::string_view reason) {
  note("wait for ", reason);
  std::array<std::uint32_t, 2> words{};
  download(queue(), status_, words.data(), words.size());
  has_unreported_work_ = false;
  const auto [code, counted] = words;
  if (code > must_retry)
    throw InvalidArgument(running, message_of(faults_.at(code - must_retry - 1)));
  if (code == must_retry) clrt::fill(queue_, View<std::uint32_t>{status_.slice(0, 1)}, 0);
  return {code == must_retry, counted - std::exchange(counted_, counted)};
}

void Schedule::finish() {
  if (has_unreported_work_) wait("errors");
  queue();
}

std::optional<KeyRange> Schedule::range_of(const Origin& origin) {
  if (!origin.column) return origin.range;
  if (explains() && !origin.column->knows_range())
    note("wait for a column's range, which stays known");
  const KeyRange range = origin.column->range(origin.is_computed ? queue() : queue_);
  return origin.is_year ? years_of(range) : range;
}

bool Schedule::is_unique(const Origin& origin) {
  if (origin.uniqueness != Origin::as_the_column || !origin.column)
    return origin.uniqueness == Origin::unique;
  if (explains() && !origin.column->knows_if_unique())
    note("wait for whether a column repeats, which stays known");
  return origin.column->is_unique(origin.is_computed ? queue() : queue_);
}

}  // namespace clrt::detail
