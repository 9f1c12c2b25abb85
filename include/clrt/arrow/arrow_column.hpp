// Columns from and to Arrow's C data interface.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "clrt/arrow/abi.hpp"
#include "clrt/join/host_keys.hpp"

namespace clrt {

namespace detail {
struct ArrowColumnState;
}

/// An imported array of any type, in any number of chunks. A table is a column of structs. Copies
/// and fields share the data, which is released when the last of them is destroyed. Thread-safe.
class ArrowColumn {
 public:
  /// These take over their arguments even if they throw, and leave them marked as released.
  /// They throw InvalidArgument for a malformed array, and Error if the stream fails.
  ArrowColumn(ArrowSchema* schema, ArrowArray* array);
  /// Reads the stream to its end.
  explicit ArrowColumn(ArrowArrayStream* stream);

  std::size_t size() const;
  /// One column of a table. Throws InvalidArgument, listing the names, unless exactly one has this.
  ArrowColumn field(std::string_view name) const;

  /// The values as numbers or strings, which keep their memory alive. One chunk that has
  /// such a layout is used in place; anything else is converted on the first call.
  /// Throws InvalidArgument, naming the type, if it has no such form.
  HostColumn host() const;

 private:
  friend detail::Internals;
  ArrowColumn() = default;

  std::shared_ptr<const detail::ArrowColumnState> state_;
};

/// Downloads a column into an array that the caller must release. Blocks.
void export_column(Queue& queue, const Column& column, ArrowSchema* schema, ArrowArray* array);
/// The same for rows that were gathered from `origin.host()`, which regain its name and type. Those
/// of a dictionary have its values' type, and those of views are large strings or large binaries.
void export_column(Queue& queue, const Column& column, const ArrowColumn& origin,
                   ArrowSchema* schema, ArrowArray* array);

}  // namespace clrt
