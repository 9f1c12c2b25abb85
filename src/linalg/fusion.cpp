#include "linalg/fusion.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "runtime/library.hpp"
#include "runtime/profile.hpp"
#include "runtime/restrictions.hpp"
#include "runtime/text.hpp"
#include "runtime/views.hpp"

namespace clrt::detail {
namespace {

/// So many fit in local memory beside a tile of products.
constexpr std::size_t max_sums = 12;
/// One group adds up all partial sums, so there must not be too many.
constexpr std::size_t max_summing_groups = 4096;

std::string sum_at(std::size_t index) { return "sums[" + std::to_string(index) + ']'; }

}  // namespace

Fusion::Fusion(Queue& queue, std::string_view operation, const RawView* result,
               Statements statements)
    : queue_(queue), operation_(operation), result_(result), step_(current_step(queue.context())) {
  if (result != nullptr) {
    check_type(*result);
    length_ = result->size;
  }
  for (const Statement& statement : statements) {
    append(statements_, translate(statement.terms, finish_operands_, true), "; ");
  }
}

std::string Fusion::input(const RawView& view) {
  check_type(view);
  if (view.size != length_.value_or(view.size)) {
    throw InvalidArgument(operation_,
                          concat("its vectors have ", *length_, " and ", view.size, " elements"));
  }
  length_ = view.size;
  if (result_ != nullptr && overlap(view, *result_) && !same_elements(view, *result_)) {
    throw InvalidArgument(operation_, "a vector partly overlaps the one that it writes");
  }
  return pass_operands_.element(view);
}

std::string Fusion::coefficient(const Expression& expression) {
  return translate(expression.terms, pass_operands_, false);
}

std::string Fusion::store() {
  return pass_operands_.element(*result_, Access::write) + " = result";
}

std::string Fusion::translate(const Terms& terms, Operands& operands, bool may_reduce) {
  if (terms.empty()) throw InvalidArgument(operation_, "an expression has been moved from");
  std::vector<std::string> stack;
  for (const Term& term : terms) {
    if (term.kind == Term::scalar || term.kind == Term::set) {
      check_type(term.first);
      if (term.first.size != 1) {
        throw InvalidArgument(operation_,
                              concat("a scalar has one element, not ", term.first.size));
      }
    }
    switch (term.kind) {
      case Term::number:
        stack.push_back(operands.number(term.value));
        break;
      case Term::scalar:
        stack.push_back(operands.scalar(term.first));
        break;
      case Term::dot:
      case Term::norm:
        if (!may_reduce) {
          throw InvalidArgument(
              operation_, "a coefficient cannot contain a reduction; set a Scalar to it first");
        }
        stack.push_back(reduction(term));
        break;
      case Term::prefix:
        stack.back() = term.symbol + ('(' + stack.back() + ')');
        break;
      case Term::infix:
        append(stack.end()[-2].insert(0, "("), ' ', term.symbol, ' ', stack.back(), ')');
        stack.pop_back();
        break;
      case Term::set:
        stack.back().insert(0, operands.assignment_to(term.first));
        break;
      case Term::stop:
        if (step_.flag == nullptr) throw InvalidArgument(operation_, "stop_if is outside a loop");
        stack.back() = "if (" + stack.back() + ") clrt_stop()";
        break;
    }
  }
  return std::move(stack.back());
}

/// Adds the reduction to the pass, and returns its value in the finish.
std::string Fusion::reduction(const Term& term) {
  const std::size_t first = sums_;
  sums_ += term.kind == Term::dot ? 1 : 3;
  if (sums_ > max_sums) {
    throw InvalidArgument(operation_, concat("one call makes at most ", max_sums,
                                             " sums; dot takes 1 and nrm2 takes 3"));
  }
  const std::string x = reduced_element(term.first);
  if (term.kind == Term::dot) {
    append(accumulate_, sum_at(first), " += ", x, " * ", reduced_element(term.second), "; ");
    return sum_at(first);
  }
  append(accumulate_, "add_square(&", sum_at(first), ", ", x, "); ");
  return "norm_of(" + sum_at(first) + ", " + sum_at(first + 1) + ", " + sum_at(first + 2) + ')';
}

std::string Fusion::reduced_element(const RawView& view) {
  return result_ != nullptr && same_elements(view, *result_) ? "result" : input(view);
}

void Fusion::check_type(const RawView& view) {
  if (view.element_size != real_bytes_.value_or(view.element_size)) {
    throw InvalidArgument(operation_, "it mixes float and double");
  }
  real_bytes_ = view.element_size;
  if (view.element_size == sizeof(double) && !profile_of(queue_.context()).fp64) {
    throw Unsupported(operation_, "the device has no double precision (cl_khr_fp64); use float");
  }
}

void Fusion::pass(std::string_view file, std::string_view name, std::string macros,
                  std::size_t tiles, std::initializer_list<Argument> arguments) {
  groups_ = has_sums() ? std::min(tiles, max_summing_groups) : tiles;
  partials_ = allocate(queue_, sums_ * groups_, *real_bytes_);
  append(macros, "#define ACCUMULATE ", accumulate_, '\n');
  launch(file, name, std::move(macros), groups_, pass_operands_, arguments);
}

void Fusion::finish() {
  if (statements_.empty()) return;
  const std::size_t partials_per_sum = has_sums() ? groups_ : 0;
  launch("linalg/finish.cl", "finish", "#define STATEMENTS " + statements_ + '\n', 1,
         finish_operands_, {argument_for(partials_per_sum)});
}

void Fusion::launch(std::string_view file, std::string_view name, std::string macros,
                    std::size_t groups, const Operands& operands,
                    std::initializer_list<Argument> arguments) {
  const std::size_t real_bytes = real_bytes_.value_or(sizeof(float));
  partials_.element_size = real_bytes;
  macros += real_bytes == sizeof(float) ? "#define Real float\n" : "#define Real double\n";
  operands.define_macros(macros);

  std::vector<Argument> all{argument_for(step_), argument_for(partials_)};
  all.insert(all.end(), arguments);
  operands.append_arguments(all);
  const Module module{.file = file,
                      .macros = {{"REAL_BYTES", real_bytes}, {"SUMS", sums_}},
                      .preamble = std::move(macros)};
  library_kernel(queue_, module, name).launch(queue_, groups, all);
}

}  // namespace clrt::detail
