#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "clrt/arrow/abi.hpp"
#include "clrt/runtime/host_buffer.hpp"
#include "clrt/runtime/transfer.hpp"

namespace clrt::detail {

/// An array that is ready to be handed over.
struct ArrowExport {
  std::string format;
  std::string name;
  std::size_t size = 0;
  std::size_t nulls = 0;
  std::vector<HostBytes> buffers;
  std::vector<const void*> shared_buffers;  ///< These follow `buffers`, and `owner` keeps them.
  std::shared_ptr<const void> owner;
  std::vector<ArrowExport> children;
  std::unique_ptr<ArrowExport> dictionary;
};

/// Throws InvalidArgument if either is null.
void check_destination(const char* operation, const ArrowSchema* schema, const ArrowArray* array);
/// Fills both structures, or neither if it throws.
void hand_over(ArrowExport data, ArrowSchema* schema, ArrowArray* array);

}  // namespace clrt::detail
