#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "linalg/operation.hpp"
#include "linalg/postfix.hpp"

namespace clrt::detail {

/// Makes an Operation of statements, and refuses those that one pass cannot run. It refers to its
/// arguments until it has run.
class Fusion {
 public:
  Fusion(Queue& queue, std::string_view name, const Product* product = nullptr);

  /// These write one `assign`, in postfix order.
  Fusion& element(const RawView& view);
  Fusion& coefficient(const Expression& expression);
  Fusion& infix(const char* symbol);
  Fusion& assign(const RawView& view);
  /// The last call before `run`. Once it has returned, every check has been made.
  Fusion& then(StatementSpan statements);

  void run();

 private:
  using Operand = Operation::Operand;

  void add(const Term& term, bool per_element);
  Fusion& add(Term::Kind kind, std::uint32_t operand, const char* symbol = nullptr);
  void add_scalar(const RawView& view, bool per_element);
  void add_reduction(Term::Kind kind);
  std::uint32_t vector(const RawView& view);
  std::uint32_t scalar(const RawView& view);
  bool is_record(const RawView& view) const;
  std::uint32_t array(const RawView& view);
  std::uint32_t new_operand(const Operand& operand);
  void check_type(const RawView& view);
  void check_length(const RawView& view);
  void settle_write(const RawView& written);
  [[noreturn]] void refuse(std::string_view problem) const;

  Queue& queue_;
  const std::string_view name_;
  const Product* const product_;
  const StepGuard step_;
  GridBody* const grid_ = GridBody::current();
  std::optional<ColumnType> real_;
  std::optional<std::size_t> length_;
  std::size_t argument_bytes_ = own_argument_bytes;

  std::array<std::byte, 4096> buffer_;  // so that a usual operation needs no heap
  std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size()};
  Operation operation_{product_, &memory_};
  std::pmr::vector<Operand>& operands_ = operation_.operands;
  Recipe& recipe_ = operation_.recipe;
};

}  // namespace clrt::detail
