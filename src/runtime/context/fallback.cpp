#include "runtime/context/fallback.hpp"

#include <algorithm>
#include <utility>

#include "runtime/base/opencl.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/context_state.hpp"

namespace clrt::detail {
namespace {

thread_local Attempt* innermost = nullptr;

/// What a compiler says first of its error, or else the message's first line.
std::string_view gist_of(const BuildError& error) {
  std::string_view text = error.log();
  const std::size_t word = text.find("error");
  text = word != std::string_view::npos ? text.substr(word) : error.what();
  return text.substr(0, text.find('\n'));
}

}  // namespace

Profile& Ladder::in_use() noexcept {
  return rungs_[innermost != nullptr && &innermost->ladder_ == this ? innermost->rung_ : +rung_];
}

KernelProfile Ladder::describe() const {
  const std::scoped_lock lock{mutex_};
  return {std::string{rungs_[rung_].name}, rung_ == 0 ? top().reason : refusals_};
}

void Ladder::restart(std::vector<Profile> rungs) noexcept {
  rungs_ = std::move(rungs);
  rung_ = 0;
  refusals_.clear();
}

Attempt::Attempt(const Context& context)
    : ladder_(state_of(context).profiles),
      outer_(std::exchange(innermost, this)),
      nested_(outer_ != nullptr && &outer_->ladder_ == &ladder_),
      rung_(nested_ ? outer_->rung_ : +ladder_.rung_) {}

Attempt::~Attempt() {
  innermost = outer_;
  if (refusals_.empty()) return;
  const std::scoped_lock lock{ladder_.mutex_};
  if (rung_ <= ladder_.rung_) return;
  ladder_.rung_ = rung_;
  ladder_.refusals_ = std::move(refusals_);
}

void Attempt::step_down() {
  std::string refusals = std::exchange(refusals_, {});  // so that a throw leaves nothing to keep
  if (nested_) throw;
  if (!first_error_) first_error_ = std::current_exception();
  if (rung_ + 1 == ladder_.rungs_.size()) std::rethrow_exception(first_error_);
  refusals += concat(refusals.empty() ? "" : "; ", ladder_.rungs_[rung_].name);
  try {
    throw;
  } catch (const BuildError& error) {
    refusals += concat(" did not build: ", gist_of(error));
  } catch (const KernelRefused& error) {
    refusals += concat(" did not launch: ", error.what());
  } catch (const InvalidArgument& error) {
    if (error.code() != CL_INVALID_WORK_GROUP_SIZE && error.code() != CL_INVALID_WORK_ITEM_SIZE) {
      throw;
    }
    refusals += concat(" did not launch: ", error.what());
  }
  refusals_ = std::move(refusals);
  ++rung_;
}

Profile& profile_of(const Context& context) { return state_of(context).profiles.in_use(); }

}  // namespace clrt::detail
