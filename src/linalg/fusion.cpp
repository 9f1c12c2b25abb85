#include "linalg/fusion.hpp"

#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "runtime/arithmetic.hpp"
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
/// Room for a usual kernel's macros. They are written on every call, since they find its kernel.
constexpr std::size_t usual_source = 512;

bool is_reduction(const Term& term) { return term.kind == Term::dot || term.kind == Term::norm; }

}  // namespace

Fusion::Fusion(Queue& queue, std::string_view operation, const RawView* result,
               Statements statements)
    : queue_(queue), operation_(operation), result_(result), step_(current_step()) {
  if (result != nullptr) {
    check_type(*result);
    length_ = result->size;
  }
  pass_source_.reserve(usual_source);
  pass_source_ = "#define ACCUMULATE ";
  if (statements.size() == 0) return;
  finish_source_.reserve(usual_source);
  finish_source_ = "#define STATEMENTS ";
  for (const Statement& statement : statements)
    translate(statement.terms, finish_operands_, finish_source_);
}

Fusion& Fusion::element(const RawView& view) {
  add_element(view, compute_);
  return *this;
}

Fusion& Fusion::coefficient(const Expression& expression) {
  if (std::ranges::any_of(expression.terms, is_reduction)) {
    throw InvalidArgument(operation_,
                          "a coefficient cannot contain a reduction; set a Scalar to it first");
  }
  translate(expression.terms, pass_operands_, compute_);
  return *this;
}

Fusion& Fusion::infix(std::string_view symbol) {
  compute_.append("INFIX(").append(symbol) += ')';
  return *this;
}

void Fusion::translate(const Terms& terms, Operands& operands, std::string& program) {
  if (terms.empty()) throw InvalidArgument(operation_, "an expression has been moved from");
  stack_size_ = std::max(stack_size_, terms.size() + 1);
  for (const Term& term : terms) {
    switch (term.kind) {
      case Term::number:
        add_word(program, "LOAD(", operands.number(term.value));
        break;
      case Term::scalar:
        add_word(program, "LOAD(", scalar(term.first, operands, Access::read));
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
        add_word(program, "SET(", scalar(term.first, operands, Access::write));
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
    if (result_ == nullptr || !same_elements(view, *result_))
      return add_element(view, pass_source_);
    pass_source_ += "RESULT()";
  };
  const bool is_dot = term.kind == Term::dot;
  add_operand(term.first);
  if (is_dot) add_operand(term.second);
  add_word(pass_source_, is_dot ? "ADD_DOT(" : "ADD_NORM(", sums_);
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
  add_word(program, "ELEMENT(", pass_operands_.vector(view, Access::read));
}

std::size_t Fusion::scalar(const RawView& view, Operands& operands, Access access) {
  check_type(view);
  if (view.size != 1) {
    throw InvalidArgument(operation_, concat("a scalar has one element, not ", view.size));
  }
  return operands.scalar(view, access);
}

void Fusion::check_type(const RawView& view) {
  if (view.element_size == real_bytes_) return;
  if (real_bytes_) throw InvalidArgument(operation_, "it mixes float and double");
  real_bytes_ = view.element_size;
  if (view.element_size == sizeof(double) && !profile_of(queue_.context()).fp64) {
    throw Unsupported(operation_, "the device has no double precision (cl_khr_fp64); use float");
  }
}

void Fusion::pass_elementwise() {
  constexpr std::size_t tile = 1024;
  if (!length_) return;
  pass_source_.append("\n#define COMPUTE ").append(compute_).append("\n#define OUTPUT ");
  if (result_ != nullptr)
    add_word(pass_source_, "STORE(", pass_operands_.vector(*result_, Access::write));
  pass("linalg/elementwise.cl", "elementwise", tile, divide_up(*length_, tile),
       {argument_for(*length_)});
}

void Fusion::pass(std::string_view file, std::string_view name, std::size_t tile, std::size_t tiles,
                  std::initializer_list<Argument> arguments) {
  groups_ = sums_ != 0 ? std::min(tiles, max_summing_groups) : tiles;
  partials_ = allocate(queue_, sums_ * groups_, *real_bytes_);
  launch(file, name, tile, groups_, std::move(pass_source_), pass_operands_, arguments);
}

void Fusion::finish() {
  if (finish_source_.empty()) return;
  const std::size_t partials_per_sum = sums_ != 0 ? groups_ : 0;
  launch("linalg/finish.cl", "finish", 0, 1, std::move(finish_source_), finish_operands_,
         {argument_for(partials_per_sum)});
}

void Fusion::launch(std::string_view file, std::string_view name, std::size_t tile,
                    std::size_t groups, std::string source, const Operands& operands,
                    std::initializer_list<Argument> arguments) {
  const std::size_t real_bytes = real_bytes_.value_or(sizeof(float));
  partials_.element_size = real_bytes;
  operands.define_macro(source);
  source += real_bytes == sizeof(float) ? "\n#define Real float\n" : "\n#define Real double\n";

  std::vector<Argument> all;
  all.reserve(24);
  all = {argument_for(step_), argument_for(partials_)};
  all.insert(all.end(), arguments);
  operands.append_arguments(all);
  const Module module{.file = file,
                      .macros = {{"REAL_BYTES", real_bytes},
                                 {"SUMS", sums_},
                                 {"STACK_SIZE", stack_size_},
                                 {"TILE", tile}},
                      .preamble = std::move(source)};
  library_kernel(queue_, module, name).launch(queue_, groups, all);
}

}  // namespace clrt::detail
