#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

#include "clrt/linalg/expression.hpp"
#include "clrt/runtime/argument.hpp"

namespace clrt {

/// Whether the host's indices, and CSR offsets, count from 0 or from 1.
enum class IndexBase { zero, one };

namespace detail {

/// A host array of numbers of any one type.
struct Numbers {
  template <class HostArray>
  static Numbers of(const HostArray& array) {
    return {std::data(array), std::size(array), ValueType::of<ElementOf<HostArray>>()};
  }

  const void* data;
  std::size_t size;
  ValueType type;
};

struct MatrixInput {
  std::size_t rows;
  std::size_t columns;
  bool compressed;  // `row_indices` are CSR offsets
  Numbers row_indices;
  Numbers column_indices;
  Numbers values;
  IndexBase base;
};

/// A device array of integers of any one type.
struct DeviceIndices {
  RawView view;
  ValueType type;
};

struct DeviceMatrixInput {
  std::size_t rows;
  std::size_t columns;
  DeviceIndices row_offsets;
  DeviceIndices column_indices;
  RawView values;
  IndexBase base;
};

struct SparseMatrix;
std::shared_ptr<const SparseMatrix> make_matrix(Queue& queue, const MatrixInput& input);
std::shared_ptr<const SparseMatrix> matrix_over(Queue& queue, const DeviceMatrixInput& input);
void multiply(Queue& queue, const SparseMatrix& a, const RawView& x, const RawView& y,
              StatementSpan then);

}  // namespace detail

/// A sparse matrix of float or double on the device. Copies share it.
///
/// Indices have any integer type. Entries come in any order, and repeated ones are summed. The
/// functions that make one block, and throw InvalidArgument naming a wrong index.
template <class T>
class CsrMatrix {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>, "use float or double");

 public:
  /// These two copy host arrays, so the matrix never changes.
  template <class Offsets, class Indices, class Values>
  static CsrMatrix from_csr(Queue& queue, std::size_t rows, std::size_t columns,
                            const Offsets& row_offsets, const Indices& column_indices,
                            const Values& values, IndexBase base = IndexBase::zero) {
    return {queue, rows, columns, true, row_offsets, column_indices, values, base};
  }

  template <class Indices, class Values>
  static CsrMatrix from_triplets(Queue& queue, std::size_t rows, std::size_t columns,
                                 const Indices& row_indices, const Indices& column_indices,
                                 const Values& values, IndexBase base = IndexBase::zero) {
    return {queue, rows, columns, false, row_indices, column_indices, values, base};
  }

  /// A matrix over CSR arrays on the device, of fewer than 2^31 entries. The offsets and indices
  /// are read now. The values stay where they are, and each use takes what they hold by then.
  template <class Offset, class Index>
  static CsrMatrix over(Queue& queue, std::size_t rows, std::size_t columns,
                        const View<const Offset>& row_offsets,
                        const View<const Index>& column_indices, const View<const T>& values,
                        IndexBase base = IndexBase::zero) {
    static_assert(std::is_integral_v<Offset> && std::is_integral_v<Index>, "indices are integers");
    using detail::raw_of;
    using detail::ValueType;
    return {queue,
            {rows,
             columns,
             {raw_of(row_offsets), ValueType::of<Offset>()},
             {raw_of(column_indices), ValueType::of<Index>()},
             raw_of(values),
             base}};
  }

  CsrMatrix(const CsrMatrix&) = default;
  CsrMatrix& operator=(const CsrMatrix&) = default;

  std::size_t rows() const noexcept { return rows_; }
  std::size_t columns() const noexcept { return columns_; }

 private:
  template <class Typed>
  friend const auto& detail::raw_of(const Typed& object) noexcept;

  CsrMatrix(Queue& queue, const detail::DeviceMatrixInput& input)
      : rows_(input.rows), columns_(input.columns), raw_(detail::matrix_over(queue, input)) {}

  template <class Rows, class Columns, class Values>
  CsrMatrix(Queue& queue, std::size_t rows, std::size_t columns, bool compressed,
            const Rows& row_indices, const Columns& column_indices, const Values& values,
            IndexBase base)
      : rows_(rows), columns_(columns) {
    using detail::Numbers;
    static_assert(std::is_integral_v<detail::ElementOf<Rows>> &&
                      std::is_integral_v<detail::ElementOf<Columns>>,
                  "indices are integers");
    static_assert(std::is_same_v<detail::ElementOf<Values>, T>, "values have the matrix's type");
    raw_ = detail::make_matrix(queue, {rows, columns, compressed, Numbers::of(row_indices),
                                       Numbers::of(column_indices), Numbers::of(values), base});
  }

  std::size_t rows_;
  std::size_t columns_;
  std::shared_ptr<const detail::SparseMatrix> raw_;
};

/// y = A x, where x and y do not overlap. The statements in `then` run afterwards, and do their
/// work on elements as y is written. Does not block.
template <class T>
void multiply(Queue& queue, const CsrMatrix<T>& a, const View<const detail::Exactly<T>>& x,
              const View<detail::Exactly<T>>& y, StatementSpan then = {}) {
  detail::multiply(queue, *detail::raw_of(a), detail::raw_of(x), detail::raw_of(y), then);
}

}  // namespace clrt
