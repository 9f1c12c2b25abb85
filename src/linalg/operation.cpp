#include "linalg/operation.hpp"

#include "runtime/base/arithmetic.hpp"
#include "runtime/context/fallback.hpp"
#include "runtime/transfer/device_commands.hpp"

namespace clrt::detail {

std::size_t Operation::groups() const noexcept {
  constexpr std::size_t max_arriving_groups = 4096;  // one group adds up all their partial sums
  const std::size_t tiles =
      product != nullptr ? product->level.blocks.size() : divide_up(length, Recipe::vector_tile);
  return has_scalar_work ? std::min(tiles, max_arriving_groups) : tiles;
}

void Operation::launch(Queue& queue, const StepGuard& step) const {
  const std::size_t groups = this->groups();
  const RawView partials = allocate(queue, recipe.sums * groups, element_size(recipe.real));
  const RawView no_arrivals{.element_size = sizeof(std::uint32_t)};
  const std::string_view file = product != nullptr ? "linalg/multiply.cl" : "linalg/elementwise.cl";

  // `own` are the kernel's arguments between FUSION and INPUTS.
  const auto launch = [&](std::string_view kernel, std::size_t count, const RawView& arrivals,
                          std::initializer_list<Argument> own) {
    std::pmr::vector<Argument> all{operands.get_allocator()};
    all.reserve(3 + own.size() + operands.size());
    all = {argument_for(step), argument_for(partials), argument_for(arrivals)};
    all.insert(all.end(), own);
    for (const Operand& operand : operands) {
      all.push_back(operand.view != nullptr ? argument_for(*operand.view)
                                            : argument_for(*operand.number));
    }
    recipe.kernel(queue, file, kernel).launch(queue, count, all);
  };
  const auto launch_pass = [&](const RawView& arrivals) {
    if (product == nullptr) return launch("elementwise", groups, arrivals, {argument_for(length)});
    const auto& [level, x, pieces, y] = *product;
    launch("multiply", groups, arrivals,
           {argument_for(level.blocks), argument_for(level.blocks.size()),
            argument_for(level.row_ends), argument_for(level.columns), argument_for(level.values),
            argument_for(x), argument_for(x.size), argument_for(pieces), argument_for(y)});
  };

  // A pass may work in place, so it must not be repeated if `finish` is refused.
  const bool finished = groups != 0 && with_fallback(queue, [&] {
                          const bool finishes =
                              has_scalar_work && profile_of(queue.context()).ptx != 0;
                          launch_pass(finishes ? zeroed_word(queue) : no_arrivals);
                          return finishes;
                        });
  if (has_scalar_work && !finished) {
    with_fallback(queue, [&] { launch("finish", 1, no_arrivals, {argument_for(groups)}); });
  }
}

}  // namespace clrt::detail
