// The device's side of one run of a query: its launches, its waits and its faults.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "codegen/kernel_cache.hpp"
#include "query/plan/syntax.hpp"
#include "query/table/facts.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/profile.hpp"

namespace clrt::detail {

/// Something that a kernel may find wrong. What it refers to outlives the run.
struct Fault {
  enum Kind : std::uint8_t {
    overflow,
    division_by_zero,
    too_many_digits,
    code_outside_dictionary,
    long_string
  };

  Kind kind;
  const Syntax* expression = nullptr;
  std::string_view column;
  Type type;

  bool operator==(const Fault&) const = default;
};

class Schedule {
 public:
  /// Generated code, and how to launch its kernels.
  struct Work {
    std::shared_ptr<const void> graph;
    Glue glue;
    std::string_view file;
    std::string_view kernel;
    std::function<void(Queue&, const LibraryKernel&, const Module&)> launch;
    std::vector<Module::Setting> settings;
    std::size_t group_size = 0;
  };

  /// What kernels have reported.
  struct Status {
    bool must_retry;
    std::uint32_t appended;  ///< The places that `counter` has given out since the last wait.
  };

  /// `log`, if there is one, gets a line for each thing that is done.
  Schedule(Queue& queue, std::string* log);

  const Profile& profile() const noexcept { return profile_; }
  /// The queue, with all work so far in it.
  Queue& queue();
  /// The queue as it is, for what needs no result of this run.
  Queue& queue_for_inputs() noexcept { return queue_; }

  /// Work that must be compiled is put off until it is needed, and all of that is compiled at once.
  void add(Work work);
  RawView zeros(std::size_t size, std::size_t element_size);

  std::size_t free_bytes() const;

  /// Holds an array, or any object, until the end of the run.
  template <class T>
  const HostConstant& keep(const std::vector<T>& elements) {
    return *keep(std::make_shared<HostConstant>(elements));
  }
  template <class T>
  std::shared_ptr<T> keep(std::shared_ptr<T> object) {
    kept_.push_back(object);
    return object;
  }

  /// The number by which a kernel reports it, in the first word of `status`.
  std::uint32_t code_of(const Fault& fault);
  const RawView& status() const noexcept { return status_; }
  /// A word from which kernels take places, and its value at the last wait.
  RawView counter() const { return status_.slice(1, 1); }
  std::uint32_t counted() const noexcept { return counted_; }
  /// Blocks, and throws InvalidArgument for a fault.
  Status wait(std::string_view reason);
  /// The same, unless no kernel since the last wait can have found one.
  void finish();

  /// These block where the fact is not known yet.
  std::optional<KeyRange> range_of(const Origin& origin);
  bool is_unique(const Origin& origin);

  bool explains() const noexcept { return log_ != nullptr; }
  template <class... Parts>
  void note(const Parts&... parts) {
    if (log_ != nullptr) *log_ += concat(parts..., '\n');
  }

 private:
  void launch_postponed();

  Queue& queue_;
  const Profile& profile_;
  std::string* log_;
  std::vector<std::shared_ptr<const void>> kept_;
  std::deque<Work> postponed_;
  std::vector<Fault> faults_;
  RawView spare_zeros_;
  RawView status_;
  std::uint32_t counted_ = 0;
  bool has_unreported_work_ = false;
};

}  // namespace clrt::detail
