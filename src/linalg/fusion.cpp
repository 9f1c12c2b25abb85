#include "linalg/fusion.hpp"

#include <algorithm>
#include <bit>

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

/// That of the first vector or scalar.
ColumnType real_type_of(const RawView* result, Statements statements) {
  const auto type_of = [](const RawView& view) {
    return view.element_size == sizeof(float) ? ColumnType::float32 : ColumnType::float64;
  };
  if (result != nullptr) return type_of(*result);
  for (const Statement& statement : statements) {
    for (const Term& term : Postfix::terms(statement)) {
      if (term.first.element_size >= sizeof(float)) return type_of(term.first);
    }
  }
  return ColumnType::float32;
}

bool is_set_by(Statements statements, const RawView& view) {
  return std::ranges::any_of(statements, [&](const Statement& statement) {
    const Term& last = Postfix::terms(statement).back();
    return last.kind == Term::set && same_elements(last.first, view);
  });
}

}  // namespace

Fusion::Fusion(Queue& queue, std::string_view operation, const RawView* result,
               Statements statements)
    : queue_(queue),
      operation_(operation),
      result_(result),
      statements_(statements),
      step_(current_step()),
      real_(real_type_of(result, statements)) {
  if (real_ == ColumnType::float64 && !profile_of(queue.context()).fp64) {
    throw Unsupported(operation, "the device has no double precision (cl_khr_fp64); use float");
  }
  if (result != nullptr) length_ = result->size;
  arrays_.reserve(16);
  reductions_.reserve(4);
  stack_.reserve(8);
  glue_.include("linalg/sums.cl");
  write_statements();
  write_accumulate();
}

void Fusion::write_statements() {
  glue_.function("bool run_statements(Inputs in, const Real sums[])");
  Value stops = graph_.truth(false);
  for (const Statement& statement : statements_) {
    const std::span terms{Postfix::terms(statement)};
    const Value value = evaluate(terms.first(terms.size() - 1), true);
    if (terms.back().kind == Term::set) {
      Array& target = scalar(terms.back().first);
      glue_.line("*$ = $;", target.parameter, value);
      target.assigned = value;
    } else if (step_.flag == nullptr) {
      throw InvalidArgument(operation_, "stop_if is outside a loop");
    } else {
      stops = stops | value;
    }
  }
  glue_.line("return $;", stops);
  glue_.end();
}

void Fusion::write_accumulate() {
  glue_.function("void accumulate(Inputs in, ulong i, Real result, Real sums[])");
  for (const auto& [sums, first, second] : reductions_) {
    if (!second.empty()) {
      glue_.line("$ += $ * $;", sums, first, second);
    } else {
      glue_.line("add_square(&$, $);", sums, first);
    }
  }
  glue_.end();
}

Value Fusion::evaluate(std::span<const Term> terms, bool in_statement) {
  const auto pop = [&] {
    const Value top = stack_.back();
    stack_.pop_back();
    return top;
  };
  for (const Term& term : terms) {
    const std::string_view symbol = term.symbol != nullptr ? term.symbol : "";
    if (term.kind == Term::number) {
      stack_.push_back(number(term.value));
    } else if (term.kind == Term::scalar) {
      const Array& read = scalar(term.first);
      stack_.push_back(in_statement && !read.assigned.empty() ? read.assigned
                                                              : read.parameter[0].named("value"));
    } else if (term.kind == Term::prefix) {
      const Value operand = pop();
      stack_.push_back(symbol == "-"   ? -operand
                       : symbol == "!" ? !operand
                                       : graph_.call(operand.type(), symbol, {operand}));
    } else if (term.kind == Term::infix) {
      const Value right = pop();
      const Value left = pop();
      const bool compares = symbol.front() == '<' || symbol.front() == '>';
      stack_.push_back(compares ? left.compare(symbol, right) : left.infix(symbol, right));
    } else if (in_statement) {
      stack_.push_back(reduce(term));
    } else {
      throw InvalidArgument(operation_,
                            "a coefficient cannot contain a reduction; set a Scalar to it first");
    }
  }
  return pop();
}

Value Fusion::number(double value) {
  const std::uint64_t bits = real_ == ColumnType::float64
                                 ? std::bit_cast<std::uint64_t>(value)
                                 : std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return graph_.number(real_, bits, "number");
}

Value Fusion::reduce(const Term& term) {
  const ClType real = cl_type(real_);
  const auto operand = [&](const RawView& view) {
    const bool is_result = result_ != nullptr && same_elements(view, *result_);
    return is_result ? graph_.variable(real, "result") : element(view);
  };
  const bool is_dot = term.kind == Term::dot;
  const Value all_sums = graph_.variable(real, "sums");
  const Value first = graph_.constant(ty::i32, sums_);
  reductions_.push_back({all_sums[first], operand(term.first)});
  if (is_dot) reductions_.back().second = operand(term.second);
  sums_ += is_dot ? 1 : 3;
  if (sums_ > max_sums) {
    throw InvalidArgument(operation_, concat("one call makes at most ", max_sums,
                                             " sums; dot takes 1 and nrm2 takes 3"));
  }
  return is_dot ? all_sums[first] : graph_.call(real, "norm_of", {all_sums, first});
}

Value Fusion::element(const RawView& view) {
  const Value vector = array(view, "vector").parameter;
  if (view.size != length_.value_or(view.size)) {
    throw InvalidArgument(operation_,
                          concat("its vectors have ", *length_, " and ", view.size, " elements"));
  }
  length_ = view.size;
  if (result_ != nullptr && overlap(view, *result_) && !same_elements(view, *result_)) {
    throw InvalidArgument(operation_, "a vector partly overlaps the one that it writes");
  }
  return vector[graph_.variable(ty::u64, "i")];
}

Value Fusion::coefficient(const Expression& expression) {
  return evaluate(Postfix::terms(expression), false);
}

Fusion::Array& Fusion::scalar(const RawView& view) {
  Array& found = array(view, "scalar");
  if (view.size != 1) {
    throw InvalidArgument(operation_, concat("a scalar has one element, not ", view.size));
  }
  return found;
}

Fusion::Array& Fusion::array(const RawView& view, std::string_view hint) {
  if (view.element_size != element_size(real_)) {
    throw InvalidArgument(operation_, "it mixes float and double");
  }
  for (Array& known : arrays_) {
    if (same_elements(*known.view, view)) return known;
  }
  const ClType real = cl_type(real_);
  const bool is_result =
      result_ != nullptr && (same_elements(view, *result_) || overlap(view, *result_));
  const bool written = is_result || is_set_by(statements_, view);
  return arrays_.emplace_back(
      Array{&view, written ? graph_.output(real, view, hint) : graph_.input(real, view, hint)});
}

void Fusion::run_elementwise(Value computed) {
  constexpr std::size_t tile = 1024;
  glue_.define("Real compute(Inputs in, ulong i)",
               !computed.empty() ? computed : graph_.constant(cl_type(real_), 0));
  glue_.function("void store(Inputs in, ulong i, Real result)");
  if (result_ != nullptr) glue_.line("$[i] = result;", array(*result_, "vector").parameter);
  glue_.end();
  const std::size_t length = length_.value_or(0);
  run({"linalg/elementwise.cl", "elementwise", tile, divide_up(length, tile)},
      {argument_for(length)});
}

void Fusion::run(const Pass& pass, std::initializer_list<Argument> arguments) {
  const Module module{
      pass.file, {{"Real", cl_type(real_)}, {"SUMS", sums_}, {"TILE", pass.tile}}, 0, &glue_};
  const bool has_statements = statements_.size() != 0;
  const std::size_t groups =
      has_statements ? std::min(pass.tiles, max_arriving_groups) : pass.tiles;
  const RawView partials = allocate(queue_, sums_ * groups, element_size(real_));
  const RawView no_arrivals{.element_size = sizeof(std::uint32_t)};

  const auto launch = [&](std::string_view kernel, std::size_t count, const RawView& arrivals,
                          std::initializer_list<Argument> own) {
    std::pmr::vector<Argument> all{graph_.memory()};
    all.reserve(3 + own.size());
    all = {argument_for(step_), argument_for(partials), argument_for(arrivals)};
    all.insert(all.end(), own);
    library_kernel(queue_, module, kernel).launch(queue_, count, all);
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
