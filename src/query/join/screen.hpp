#pragma once

#include "query/run/pipeline.hpp"

namespace clrt::detail {

/// A Bloom filter of a table's codes. It stays in the cache, and turns away most of the rows whose
/// search would fail.
class Screen {
 public:
  /// Whether so many codes leave enough of its bits clear.
  static bool can_hold(const Profile& profile, std::size_t codes);

  /// Does not block.
  Screen(Execution& execution, const std::shared_ptr<const Stored>& codes);

  /// Drops rows whose code cannot be among them.
  void apply(Pipeline& pipeline, Value code) const;

 private:
  RawView words_;
};

}  // namespace clrt::detail
