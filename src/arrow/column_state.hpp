#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "arrow/flat.hpp"
#include "arrow/owned.hpp"

namespace clrt::detail {

/// What a producer handed over. A deque keeps each array where its chunks point.
struct ArrowImport {
  ArrowOwned<ArrowSchema> schema;
  std::deque<ArrowOwned<ArrowArray>> arrays;
};

struct ArrowColumnState {
  ArrowColumnState(std::shared_ptr<const ArrowImport> source, const ArrowSchema& description);

  std::shared_ptr<const ArrowImport> owner;
  const ArrowSchema& schema;
  ArrowChunks chunks;

  mutable std::mutex flat_mutex;
  mutable std::optional<FlatColumn> flat;
};

}  // namespace clrt::detail
