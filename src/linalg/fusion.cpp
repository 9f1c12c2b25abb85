#include "linalg/fusion.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/profile.hpp"
#include "runtime/memory/views.hpp"
#include "runtime/queue/restrictions.hpp"

namespace clrt::detail {
namespace {

/// So many fit in local memory beside a tile of products.
constexpr std::size_t max_sums = 12;
/// A work-item holds them in registers, for each of its elements.
constexpr std::size_t max_results = 8;
constexpr std::size_t max_words = 10'000;

}  // namespace

Fusion::Fusion(Queue& queue, std::string_view name, const Product* product)
    : queue_(queue), name_(name), product_(product), step_(current_step()) {
  constexpr std::size_t usual_words = 32;
  operands_.reserve(usual_words / 2);
  recipe_.operands.reserve(usual_words / 2);
  recipe_.words.reserve(usual_words);
  if (product == nullptr) return;
  check_type(product->y);
  check_length(product->y);
}

Fusion& Fusion::element(const RawView& view) {
  const bool is_product = product_ != nullptr && same_elements(view, product_->y) &&
                          std::ranges::none_of(operands_, [&](const Operand& operand) {
                            return operand.is_assigned && same_elements(*operand.view, view);
                          });
  return add(Term::vector, is_product ? Recipe::product : vector(view));
}

Fusion& Fusion::coefficient(const Expression& expression) {
  for (const Term& term : Postfix::terms(expression)) {
    if (term.per_element) {
      refuse("a coefficient cannot contain a reduction; set a Scalar to it first");
    }
    add(term, true);
  }
  return *this;
}

Fusion& Fusion::infix(const char* symbol) { return add(Term::infix, 0, symbol); }

Fusion& Fusion::assign(const RawView& view) {
  if (++recipe_.results > max_results)
    refuse(concat("one call assigns at most ", max_results, " times"));
  for (const Operand& earlier : operands_) {
    if (earlier.is_scalar && !earlier.is_coefficient && overlap(*earlier.view, view)) {
      refuse("it assigns to a vector after using one of its elements as a scalar; make two calls");
    }
  }
  if (product_ != nullptr &&
      (overlap(view, product_->x) || overlap(view, product_->level.values))) {
    refuse("it cannot assign to x, or to the matrix's values, while it reads them; make two calls");
  }
  const std::uint32_t operand = vector(view);
  operands_[operand].is_assigned = true;
  return add(Term::assign, operand);
}

Fusion& Fusion::then(StatementSpan statements) {
  for (const Statement& statement : statements) {
    for (const Term& term : Postfix::terms(statement)) add(term, term.per_element);
  }
  if (product_ != nullptr) settle_write(product_->y);
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    if (operands_[i].is_assigned) settle_write(*operands_[i].view);
    if (operands_[i].is_set || operands_[i].is_assigned) {
      recipe_.operands[i] = Recipe::Operand::output;
    }
  }
  return *this;
}

void Fusion::add(const Term& term, bool per_element) {
  switch (term.kind) {
    case Term::number:
      add(term.kind, new_operand({nullptr, &term.value}));
      break;
    case Term::vector:
    case Term::scalar:
      if (term.kind == Term::vector && term.per_element) {
        element(term.view);
      } else {
        add_scalar(term.view, per_element);
      }
      break;
    case Term::dot:
    case Term::norm:
      add_reduction(term.kind);
      break;
    case Term::set:
      add(term.kind, scalar(term.view));
      operation_.has_scalar_work = operands_[recipe_.words.back().operand].is_set = true;
      break;
    case Term::assign:
      assign(term.view);
      break;
    case Term::stop:
      if (step_.flag == nullptr) refuse("stop_if is outside a loop");
      operation_.has_scalar_work = true;
      [[fallthrough]];
    case Term::prefix:
    case Term::infix:
    case Term::choice:
      add(term.kind, 0, term.symbol);
  }
}

Fusion& Fusion::add(Term::Kind kind, std::uint32_t operand, const char* symbol) {
  if (recipe_.words.size() == max_words) refuse(concat("it has over ", max_words, " terms"));
  recipe_.words.push_back({symbol, kind, operand});
  return *this;
}

void Fusion::add_scalar(const RawView& view, bool per_element) {
  const std::uint32_t index = scalar(view);
  Operand& operand = operands_[index];
  if (per_element && operand.is_set) {
    refuse(
        "an assign or a reduction uses a scalar that the same call sets, which happens only after "
        "the pass over the vectors; make two calls");
  }
  operand.is_coefficient |= per_element;
  // A vector of one element may serve as a scalar too, and then has its latest value.
  const bool is_written =
      operand.is_assigned || (product_ != nullptr && same_elements(view, product_->y));
  if (per_element && is_written) {
    element(view);
  } else {
    add(Term::scalar, index);
  }
}

void Fusion::add_reduction(Term::Kind kind) {
  recipe_.sums += kind == Term::dot ? 1 : 3;
  if (recipe_.sums > max_sums) {
    refuse(concat("one call makes at most ", max_sums, " sums; dot takes 1 and nrm2 takes 3"));
  }
  add(kind, 0);
}

std::uint32_t Fusion::vector(const RawView& view) {
  const std::uint32_t operand = array(view);
  check_length(view);
  operands_[operand].is_vector = true;
  return operand;
}

std::uint32_t Fusion::scalar(const RawView& view) {
  const std::uint32_t operand = array(view);
  if (view.size != 1 && !is_record(view)) {
    refuse(concat("a scalar has one element, not ", view.size));
  }
  operands_[operand].is_scalar = true;
  return operand;
}

/// In run_grid it has an element for each step.
bool Fusion::is_record(const RawView& view) const {
  const auto is_it = [&](const RawView& record) { return same_elements(view, record); };
  return grid_ != nullptr && std::ranges::any_of(grid_->records, is_it);
}

std::uint32_t Fusion::array(const RawView& view) {
  check_type(view);
  for (std::uint32_t known = 0; known < operands_.size(); ++known) {
    const RawView* other = operands_[known].view;
    if (other != nullptr && same_elements(*other, view)) return known;
  }
  return new_operand({&view});
}

std::uint32_t Fusion::new_operand(const Operand& operand) {
  const bool is_number = operand.view == nullptr;
  argument_bytes_ += is_number ? 8 : 16;
  constexpr std::size_t least_room = 1024;  // on any device
  if (argument_bytes_ > least_room) {
    const std::size_t room = profile_of(queue_.context()).argument_bytes;
    if (argument_bytes_ > room) {
      refuse(concat("it has too many operands: on this device, ", (room - own_argument_bytes) / 16,
                    " scalars and vectors fit, or twice as many numbers"));
    }
  }
  operands_.push_back(operand);
  recipe_.operands.push_back(is_number ? Recipe::Operand::number : Recipe::Operand::input);
  return static_cast<std::uint32_t>(operands_.size() - 1);
}

void Fusion::check_type(const RawView& view) {
  const ColumnType type =
      view.element_size == sizeof(float) ? ColumnType::float32 : ColumnType::float64;
  if (type == real_) return;
  if (real_) refuse("it mixes float and double");
  real_ = type;
  if (type == ColumnType::float64 && !profile_of(queue_.context()).fp64) {
    throw Unsupported(name_, "the device has no double precision (cl_khr_fp64); use float");
  }
}

void Fusion::check_length(const RawView& view) {
  if (view.size != length_.value_or(view.size)) {
    refuse(concat("its vectors have ", *length_, " and ", view.size, " elements"));
  }
  length_ = view.size;
}

/// The pass must not read an element that another work-item writes, and what it writes is no input.
void Fusion::settle_write(const RawView& written) {
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    const Operand& operand = operands_[i];
    if (operand.view == nullptr || !overlap(*operand.view, written)) continue;
    recipe_.operands[i] = Recipe::Operand::output;
    if (same_elements(*operand.view, written)) continue;
    if (operand.is_vector) refuse("a vector partly overlaps one that it writes");
    if (operand.is_coefficient) refuse("a coefficient lies inside a vector that it writes");
  }
}

void Fusion::refuse(std::string_view problem) const { throw InvalidArgument(name_, problem); }

void Fusion::run() {
  recipe_.real = real_.value_or(ColumnType::float32);
  if (product_ != nullptr) recipe_.product_tile = product_->level.tile;
  operation_.length = length_.value_or(0);
  if (grid_ != nullptr && grid_->holds_call(queue_, name_)) return operation_.hold(*grid_);
  operation_.launch(queue_, step_);
}

}  // namespace clrt::detail
