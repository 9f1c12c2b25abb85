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
/// One group adds up all partial sums, so there must not be too many.
constexpr std::size_t max_arriving_groups = 4096;

}  // namespace

Fusion::Fusion(Queue& queue, std::string_view operation, const RawView* result,
               Statements statements)
    : queue_(queue), operation_(operation), result_(result), step_(current_step()) {
  constexpr std::size_t usual_words = 24;
  operands_.reserve(usual_words);
  recipe_.operands.reserve(usual_words);
  recipe_.statements.reserve(usual_words);
  if (result != nullptr) {
    check_type(*result);
    length_ = result->size;
  }
  for (const Statement& statement : statements) {
    for (const Term& term : Postfix::terms(statement))
      recipe_.statements.push_back(translate(term));
  }
}

Fusion& Fusion::element(const RawView& view) {
  recipe_.compute.push_back({nullptr, Term::dot, vector(view)});
  return *this;
}

Fusion& Fusion::coefficient(const Expression& expression) {
  for (const Term& term : Postfix::terms(expression)) {
    if (term.kind == Term::dot || term.kind == Term::norm) {
      throw InvalidArgument(operation_,
                            "a coefficient cannot contain a reduction; set a Scalar to it first");
    }
    recipe_.compute.push_back(translate(term));
  }
  return *this;
}

Fusion& Fusion::infix(const char* symbol) {
  recipe_.compute.push_back({symbol, Term::infix});
  return *this;
}

Recipe::Word Fusion::translate(const Term& term) {
  Recipe::Word word{term.symbol, term.kind};
  switch (term.kind) {
    case Term::number:
      word.first = add({nullptr, &term.value}, Recipe::Operand::number);
      break;
    case Term::scalar:
    case Term::set:
      word.first = scalar(term.first);
      if (term.kind == Term::set) recipe_.operands[word.first] = Recipe::Operand::output;
      break;
    case Term::dot:
    case Term::norm:
      word.first = reduced(term.first);
      if (term.kind == Term::dot) word.second = reduced(term.second);
      sums_ += term.kind == Term::dot ? 1 : 3;
      if (sums_ > max_sums) {
        throw InvalidArgument(operation_, concat("one call makes at most ", max_sums,
                                                 " sums; dot takes 1 and nrm2 takes 3"));
      }
      break;
    case Term::stop:
      if (step_.flag == nullptr) throw InvalidArgument(operation_, "stop_if is outside a loop");
      break;
    case Term::prefix:
    case Term::infix:
      break;
  }
  return word;
}

std::uint16_t Fusion::reduced(const RawView& view) {
  return result_ != nullptr && same_elements(view, *result_) ? Recipe::result : vector(view);
}

std::uint16_t Fusion::vector(const RawView& view) {
  const std::uint16_t operand = array(view);
  if (view.size != length_.value_or(view.size)) {
    throw InvalidArgument(operation_,
                          concat("its vectors have ", *length_, " and ", view.size, " elements"));
  }
  length_ = view.size;
  if (result_ != nullptr && overlap(view, *result_) && !same_elements(view, *result_)) {
    throw InvalidArgument(operation_, "a vector partly overlaps the one that it writes");
  }
  return operand;
}

std::uint16_t Fusion::scalar(const RawView& view) {
  const std::uint16_t operand = array(view);
  if (view.size != 1)
    throw InvalidArgument(operation_, concat("a scalar has one element, not ", view.size));
  return operand;
}

std::uint16_t Fusion::array(const RawView& view) {
  check_type(view);
  for (std::size_t known = 0; known < operands_.size(); ++known) {
    const RawView* other = operands_[known].view;
    if (other != nullptr && same_elements(*other, view)) return static_cast<std::uint16_t>(known);
  }
  const bool is_result =
      result_ != nullptr && (same_elements(view, *result_) || overlap(view, *result_));
  return add({&view}, is_result ? Recipe::Operand::output : Recipe::Operand::input);
}

std::uint16_t Fusion::add(Operand operand, Recipe::Operand kind) {
  if (operands_.size() == Recipe::result)
    throw InvalidArgument(operation_, "it has too many numbers and scalars");
  operands_.push_back(operand);
  recipe_.operands.push_back(kind);
  return static_cast<std::uint16_t>(operands_.size() - 1);
}

void Fusion::check_type(const RawView& view) {
  const ColumnType type =
      view.element_size == sizeof(float) ? ColumnType::float32 : ColumnType::float64;
  if (type == real_) return;
  if (real_) throw InvalidArgument(operation_, "it mixes float and double");
  real_ = type;
  if (type == ColumnType::float64 && !profile_of(queue_.context()).fp64) {
    throw Unsupported(operation_, "the device has no double precision (cl_khr_fp64); use float");
  }
}

void Fusion::run_elementwise() {
  constexpr std::size_t tile = 1024;
  if (result_ != nullptr) recipe_.compute.push_back({nullptr, Term::set, vector(*result_)});
  const std::size_t length = length_.value_or(0);
  run({"linalg/elementwise.cl", "elementwise", tile, divide_up(length, tile)},
      {argument_for(length)});
}

LibraryKernel Fusion::kernel_for(const Pass& pass, std::string_view name) {
  const ColumnType real = real_.value_or(ColumnType::float32);
  std::pmr::string key{&memory_};
  recipe_.append_key(key);
  Module module{.file = pass.file,
                .settings = {{"Real", cl_type(real)}, {"SUMS", sums_}, {"TILE", pass.tile}},
                .glue_key = key};
  if (auto kernel = kernel_if_compiled(queue_, module, name)) return std::move(*kernel);
  Graph graph;
  const Glue glue = recipe_.glue(graph, real);
  module.glue = &glue;
  return library_kernel(queue_, module, name);
}

void Fusion::run(const Pass& pass, std::initializer_list<Argument> arguments) {
  const bool has_statements = !recipe_.statements.empty();
  const std::size_t groups =
      has_statements ? std::min(pass.tiles, max_arriving_groups) : pass.tiles;
  const RawView partials =
      allocate(queue_, sums_ * groups, element_size(real_.value_or(ColumnType::float32)));
  const RawView no_arrivals{.element_size = sizeof(std::uint32_t)};

  const auto launch = [&](std::string_view kernel, std::size_t count, const RawView& arrivals,
                          std::initializer_list<Argument> own) {
    std::pmr::vector<Argument> all{&memory_};
    all.reserve(3 + own.size() + operands_.size());
    all = {argument_for(step_), argument_for(partials), argument_for(arrivals)};
    all.insert(all.end(), own);
    for (const auto& [view, number] : operands_)
      all.push_back(view != nullptr ? argument_for(*view) : argument_for(*number));
    kernel_for(pass, kernel).launch(queue_, count, all);
  };
  // A pass may work in place, so it must not be repeated if `finish` is refused.
  const bool finished =
      groups != 0 && with_fallback(queue_, [&] {
        const bool finishes = has_statements && profile_of(queue_.context()).ptx != 0;
        launch(pass.kernel, groups, finishes ? zeroed_word(queue_) : no_arrivals, arguments);
        return finishes;
      });
  if (has_statements && !finished) {
    with_fallback(queue_, [&] { launch("finish", 1, no_arrivals, {argument_for(groups)}); });
  }
}

}  // namespace clrt::detail
