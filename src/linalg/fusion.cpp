#include "linalg/fusion.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "codegen/kernel_cache.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/profile.hpp"
#include "runtime/memory/views.hpp"
#include "runtime/queue/restrictions.hpp"
#include "runtime/transfer/device_commands.hpp"

namespace clrt::detail {
namespace {

/// So many fit in local memory beside a tile of products.
constexpr std::size_t max_sums = 12;
/// One group adds up all partial sums, so there must not be too many.
constexpr std::size_t max_arriving_groups = 4096;
/// Room for a usual kernel's macros. They are written on every call, since they find its kernel.
constexpr std::size_t usual_source = 512;

bool is_reduction(const Term& term) { return term.kind == Term::dot || term.kind == Term::norm; }

}  // namespace

Fusion::Fusion(Queue& queue, std::string_view operation, const RawView* result,
               Statements statements)
    : queue_(queue),
      operation_(operation),
      result_(result),
      has_statements_(statements.size() != 0),
      step_(current_step()) {
  if (result != nullptr) {
    check_type(*result);
    length_ = result->size;
  }
  macros_.reserve(usual_source);
  macros_ = "#define STATEMENTS ";
  for (const Statement& statement : statements) translate(Postfix::terms(statement), macros_);
}

Fusion& Fusion::element(const RawView& view) {
  add_element(view, compute_);
  return *this;
}

Fusion& Fusion::coefficient(const Expression& expression) {
  const Terms& terms = Postfix::terms(expression);
  if (std::ranges::any_of(terms, is_reduction)) {
    throw InvalidArgument(operation_,
                          "a coefficient cannot contain a reduction; set a Scalar to it first");
  }
  translate(terms, compute_);
  return *this;
}

Fusion& Fusion::infix(std::string_view symbol) {
  compute_.append("INFIX(").append(symbol) += ')';
  return *this;
}

void Fusion::translate(const Terms& terms, std::string& program) {
  stack_size_ = std::max(stack_size_, terms.size() + 1);
  for (const Term& term : terms) {
    switch (term.kind) {
      case Term::number:
        add_word(program, "LOAD(", operands_.number(term.value));
        break;
      case Term::scalar:
        add_word(program, "LOAD(", scalar(term.first, Access::read));
        break;
      case Term::dot:
      case Term::norm:
        add_word(program, term.kind == Term::dot ? "PUSH_DOT(" : "PUSH_NORM(", sums_);
        add_reduction(term);
        break;
      case Term::prefix:
      case Term::infix:
        program.append(term.kind == Term::prefix ? "PREFIX(" : "INFIX(").append(term.symbol) += ')';
        break;
      case Term::set:
        add_word(program, "SET(", scalar(term.first, Access::write));
        break;
      case Term::stop:
        if (step_.flag == nullptr) throw InvalidArgument(operation_, "stop_if is outside a loop");
        program += "STOP_IF()";
        break;
    }
  }
}

void Fusion::add_reduction(const Term& term) {
  const auto add_operand = [&](const RawView& view) {
    if (result_ == nullptr || !same_elements(view, *result_)) return add_element(view, accumulate_);
    accumulate_ += "RESULT()";
  };
  const bool is_dot = term.kind == Term::dot;
  add_operand(term.first);
  if (is_dot) add_operand(term.second);
  add_word(accumulate_, is_dot ? "ADD_DOT(" : "ADD_NORM(", sums_);
  sums_ += is_dot ? 1 : 3;
  if (sums_ > max_sums) {
    throw InvalidArgument(operation_, concat("one call makes at most ", max_sums,
                                             " sums; dot takes 1 and nrm2 takes 3"));
  }
}

void Fusion::add_element(const RawView& view, std::string& program) {
  check_type(view);
  if (view.size != length_.value_or(view.size)) {
    throw InvalidArgument(operation_,
                          concat("its vectors have ", *length_, " and ", view.size, " elements"));
  }
  length_ = view.size;
  if (result_ != nullptr && overlap(view, *result_) && !same_elements(view, *result_)) {
    throw InvalidArgument(operation_, "a vector partly overlaps the one that it writes");
  }
  add_word(program, "ELEMENT(", operands_.vector(view, Access::read));
}

std::size_t Fusion::scalar(const RawView& view, Access access) {
  check_type(view);
  if (view.size != 1) {
    throw InvalidArgument(operation_, concat("a scalar has one element, not ", view.size));
  }
  return operands_.scalar(view, access);
}

void Fusion::check_type(const RawView& view) {
  if (view.element_size == real_bytes_) return;
  if (real_bytes_) throw InvalidArgument(operation_, "it mixes float and double");
  real_bytes_ = view.element_size;
  if (view.element_size == sizeof(double) && !profile_of(queue_.context()).fp64) {
    throw Unsupported(operation_, "the device has no double precision (cl_khr_fp64); use float");
  }
}

void Fusion::run_elementwise() {
  constexpr std::size_t tile = 1024;
  const std::size_t length = length_.value_or(0);
  macros_.append("\n#define COMPUTE ").append(compute_).append("\n#define OUTPUT ");
  if (result_ != nullptr) add_word(macros_, "STORE(", operands_.vector(*result_, Access::write));
  run({"linalg/elementwise.cl", "elementwise", tile, divide_up(length, tile)},
      {argument_for(length)});
}

void Fusion::run(const Pass& pass, std::initializer_list<Argument> arguments) {
  const std::size_t real_bytes = real_bytes_.value_or(sizeof(float));
  macros_.append("\n#define ACCUMULATE ").append(accumulate_);
  operands_.define_macro(macros_);
  macros_ += real_bytes == sizeof(float) ? "\n#define Real float\n" : "\n#define Real double\n";
  const Module module{.file = pass.file,
                      .macros = {{"REAL_BYTES", real_bytes},
                                 {"SUMS", sums_},
                                 {"STACK_SIZE", stack_size_},
                                 {"TILE", pass.tile}},
                      .preamble = std::move(macros_)};

  const std::size_t groups =
      has_statements_ ? std::min(pass.tiles, max_arriving_groups) : pass.tiles;
  const bool pass_finishes =
      has_statements_ && groups != 0 && profile_of(queue_.context()).ptx != 0;
  const RawView partials = allocate(queue_, sums_ * groups, real_bytes);
  const RawView no_arrivals{.element_size = sizeof(std::uint32_t)};
  const RawView& arrivals = pass_finishes ? zeroed_word(queue_) : no_arrivals;

  const auto launch = [&](std::string_view kernel, std::size_t count,
                          std::initializer_list<Argument> own) {
    std::vector<Argument> all;
    all.reserve(32);
    all = {argument_for(step_), argument_for(partials), argument_for(arrivals)};
    all.insert(all.end(), own);
    operands_.append_arguments(all);
    library_kernel(queue_, module, kernel).launch(queue_, count, all);
  };
  if (groups != 0) launch(pass.kernel, groups, arguments);
  if (has_statements_ && !pass_finishes) launch("finish", 1, {argument_for(groups)});
}

}  // namespace clrt::detail
