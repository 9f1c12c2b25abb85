#include "linalg/fusion.hpp"

#include "clrt/runtime/error.hpp"
#include "codegen/kernel_cache.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/fallback.hpp"
#include "runtime/memory/views.hpp"
#include "runtime/queue/restrictions.hpp"
#include "runtime/transfer/device_commands.hpp"

namespace clrt::detail {
namespace {

/// So many fit in local memory beside a tile of products.
constexpr std::size_t max_sums = 12;
/// A work-item holds them in registers, for each of its elements.
constexpr std::size_t max_results = 8;
constexpr std::size_t max_words = 10'000;
/// Of a kernel's room for parameters, what is not for operands.
constexpr std::size_t own_argument_bytes = 160;

constexpr std::size_t vector_tile = 1024;
/// One group adds up all partial sums, so there must not be too many.
constexpr std::size_t max_arriving_groups = 4096;

}  // namespace

Fusion::Fusion(Queue& queue, std::string_view operation, const Product* product)
    : queue_(queue), operation_(operation), product_(product), step_(current_step()) {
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
  if (++results_ > max_results) refuse(concat("one call assigns at most ", max_results, " times"));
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
      has_scalar_work_ = operands_[recipe_.words.back().operand].is_set = true;
      break;
    case Term::assign:
      assign(term.view);
      break;
    case Term::stop:
      if (step_.flag == nullptr) refuse("stop_if is outside a loop");
      has_scalar_work_ = true;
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
  sums_ += kind == Term::dot ? 1 : 3;
  if (sums_ > max_sums) {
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
  if (view.size != 1) refuse(concat("a scalar has one element, not ", view.size));
  operands_[operand].is_scalar = true;
  return operand;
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
  if (own_argument_bytes + argument_bytes_ > least_room) {
    const std::size_t room = profile_of(queue_.context()).argument_bytes - own_argument_bytes;
    if (argument_bytes_ > room) {
      refuse(concat("it has too many operands: on this device, ", room / 16,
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
    throw Unsupported(operation_, "the device has no double precision (cl_khr_fp64); use float");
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

void Fusion::refuse(std::string_view problem) const { throw InvalidArgument(operation_, problem); }

LibraryKernel Fusion::kernel_for(std::string_view name) {
  const ColumnType real = real_.value_or(ColumnType::float32);
  std::pmr::string key{&memory_};
  recipe_.append_key(key);
  Module module{.file = product_ != nullptr ? "linalg/multiply.cl" : "linalg/elementwise.cl",
                .settings = {{"Real", cl_type(real)},
                             {"SUMS", sums_},
                             {"RESULTS", std::max<std::size_t>(results_, 1)},
                             {"TILE", product_ != nullptr ? product_->level.tile : vector_tile}},
                .glue_key = key};
  if (auto kernel = kernel_if_compiled(queue_, module, name)) return std::move(*kernel);
  Graph graph;
  const Glue glue = recipe_.glue(graph, real);
  module.glue = &glue;
  return library_kernel(queue_, module, name);
}

/// `own` are the kernel's arguments between FUSION and INPUTS.
void Fusion::launch(std::string_view kernel, std::size_t groups, const RawView& partials,
                    const RawView& arrivals, std::initializer_list<Argument> own) {
  std::pmr::vector<Argument> all{&memory_};
  all.reserve(3 + own.size() + operands_.size());
  all = {argument_for(step_), argument_for(partials), argument_for(arrivals)};
  all.insert(all.end(), own);
  for (const Operand& operand : operands_) {
    all.push_back(operand.view != nullptr ? argument_for(*operand.view)
                                          : argument_for(*operand.number));
  }
  kernel_for(kernel).launch(queue_, groups, all);
}

void Fusion::launch_pass(std::size_t groups, const RawView& partials, const RawView& arrivals) {
  const std::size_t length = length_.value_or(0);
  if (product_ == nullptr) {
    return launch("elementwise", groups, partials, arrivals, {argument_for(length)});
  }
  const auto& [level, x, pieces, y] = *product_;
  launch("multiply", groups, partials, arrivals,
         {argument_for(level.blocks), argument_for(level.blocks.size()),
          argument_for(level.row_ends), argument_for(level.columns), argument_for(level.values),
          argument_for(x), argument_for(x.size), argument_for(pieces), argument_for(y)});
}

void Fusion::run() {
  // Each tile gets a group, or fewer groups stride over them.
  const std::size_t tiles = product_ != nullptr ? product_->level.blocks.size()
                                                : divide_up(length_.value_or(0), vector_tile);
  const std::size_t groups = has_scalar_work_ ? std::min(tiles, max_arriving_groups) : tiles;
  const RawView partials =
      allocate(queue_, sums_ * groups, element_size(real_.value_or(ColumnType::float32)));
  const RawView no_arrivals{.element_size = sizeof(std::uint32_t)};

  // A pass may work in place, so it must not be repeated if `finish` is refused.
  const bool finished =
      groups != 0 && with_fallback(queue_, [&] {
        const bool finishes = has_scalar_work_ && profile_of(queue_.context()).ptx != 0;
        launch_pass(groups, partials, finishes ? zeroed_word(queue_) : no_arrivals);
        return finishes;
      });
  if (has_scalar_work_ && !finished) {
    with_fallback(queue_,
                  [&] { launch("finish", 1, partials, no_arrivals, {argument_for(groups)}); });
  }
}

}  // namespace clrt::detail
