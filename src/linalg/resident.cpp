// The host side of linalg/resident.cl: the operations of a step, with one list of operands.
#include <algorithm>

#include "clrt/runtime/error.hpp"
#include "linalg/operation.hpp"
#include "runtime/context/fallback.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

class ResidentStep : public HeldCalls {
 public:
  void add(const Operation& operation, std::span<const RawView> records) {
    std::vector<std::uint32_t> places;
    places.reserve(operation.operands.size());
    for (const Operation::Operand& operand : operation.operands) {
      places.push_back(place_of(operand, records));
    }
    for (Recipe::Word word : operation.recipe.words) {
      if (has_operand(word)) word.operand = places[word.operand];
      recipe_.words.push_back(word);
    }
    add_pass(operation);

    const Recipe& own = operation.recipe;
    if (recipe_.passes.size() > 1 && own.real != recipe_.real) mixes_types_ = true;
    recipe_.real = own.real;
    recipe_.sums = std::max(recipe_.sums, own.sums);
    recipe_.results = std::max(recipe_.results, own.results);
    recipe_.product_tile = std::max(recipe_.product_tile, own.product_tile);
    most_groups_ = std::max(most_groups_, operation.groups());
    most_partials_ = std::max(most_partials_, own.sums * operation.groups());
  }

  bool launch(Queue& queue, const StepGuard& steps) override {
    const Profile& profile = profile_of(queue.context());
    if (!fits_one_kernel(profile)) return false;
    // PoCL 3.1 miscompiles a solver's step in a GPU's shape, which no CPU gains from.
    if (profile.ptx == 0 && !profile.cpu_shaped() && !forced_patience(queue.context()))
      return false;
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (recipe_.operands[i] == Kind::input && is_written(operands_[i].view)) {
        recipe_.operands[i] = Kind::output;
      }
    }

    const RawView partials = allocate(queue, 2 * most_partials_, element_size(recipe_.real));
    std::vector arguments{argument_for(steps), argument_for(partials),
                          argument_for(most_partials_)};
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      const Kind kind = recipe_.operands[i];
      arguments.push_back(kind == Kind::number  ? argument_for(operands_[i].number)
                          : kind == Kind::count ? argument_for(operands_[i].count)
                                                : argument_for(operands_[i].view));
    }
    try {
      recipe_.kernel(queue, "linalg/resident.cl", "resident_steps")
          .launch(queue, std::min(most_groups_, profile.resident_groups), arguments);
    } catch (const BuildError&) {
      return false;  // it is far larger than the kernels that it stands for
    } catch (const KernelRefused&) {
      return false;
    }
    return true;
  }

 private:
  using Kind = Recipe::Operand;

  struct Operand {
    RawView view;
    double number = 0;
    std::uint64_t count = 0;
  };

  /// Each is a copy of the kernel's code.
  static constexpr std::size_t max_passes = 16;

  static bool has_operand(const Recipe::Word& word) {
    if (word.kind == Term::vector) return word.operand != Recipe::product;
    return word.kind == Term::number || word.kind == Term::scalar || word.kind == Term::set ||
           word.kind == Term::assign;
  }

  /// Kinds of one role differ only in whether the step writes them.
  static Kind role_of(Kind kind) {
    return kind == Kind::output ? Kind::input : kind == Kind::set_scalar ? Kind::scalar : kind;
  }

  std::uint32_t place_of(const Operation::Operand& operand, std::span<const RawView> records) {
    if (operand.view == nullptr) return append(Kind::number, {.number = *operand.number});
    const RawView& view = *operand.view;
    const auto is_it = [&](const RawView& other) { return same_elements(view, other); };
    if (operand.is_scalar && operand.is_vector) has_aliases_ = true;
    if (operand.is_vector) return array(operand.is_assigned ? Kind::output : Kind::input, view);
    if (std::ranges::any_of(records, is_it)) return array(Kind::records, view);
    return array(operand.is_set ? Kind::set_scalar : Kind::scalar, view);
  }

  void add_pass(const Operation& operation) {
    Recipe::Pass pass{static_cast<std::uint32_t>(recipe_.words.size()),
                      static_cast<std::uint32_t>(operation.recipe.sums), count(operation.groups())};
    if (operation.product == nullptr) {
      pass.size = count(operation.length);
    } else {
      const auto& [level, x, pieces, y] = *operation.product;
      pass.product = {array(Kind::blocks, raw_of(level.blocks)),
                      count(level.blocks.size()),
                      array(Kind::row_ends, raw_of(level.row_ends)),
                      array(Kind::columns, raw_of(level.columns)),
                      array(Kind::input, level.values),
                      array(Kind::input, x),
                      count(x.size),
                      array(Kind::input, pieces),
                      array(Kind::output, y)};
    }
    recipe_.passes.push_back(pass);
  }

  std::uint32_t count(std::uint64_t value) { return append(Kind::count, {.count = value}); }

  std::uint32_t array(Kind kind, const RawView& view) {
    for (std::uint32_t i = 0; i < operands_.size(); ++i) {
      Kind& known = recipe_.operands[i];
      if (role_of(known) != role_of(kind) || !same_elements(operands_[i].view, view)) continue;
      known = std::max(known, kind);
      return i;
    }
    return append(kind, {.view = view});
  }

  std::uint32_t append(Kind kind, Operand operand) {
    argument_bytes_ += kind == Kind::number || kind == Kind::count ? 8 : 16;
    recipe_.operands.push_back(kind);
    operands_.push_back(std::move(operand));
    return static_cast<std::uint32_t>(operands_.size() - 1);
  }

  /// Whether the view overlaps an operand whose kind `passes`.
  template <class Test>
  bool overlaps(const RawView& view, const Test& passes) const {
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (passes(recipe_.operands[i]) && overlap(view, operands_[i].view)) return true;
    }
    return false;
  }

  bool is_written(const RawView& view) const {
    return overlaps(view, [](Kind kind) { return kind == Kind::output; });
  }

  /// Scalars are kept in local memory, where a vector that holds one would not see it.
  bool fits_one_kernel(const Profile& profile) const {
    if (mixes_types_ || has_aliases_ || recipe_.passes.size() > max_passes ||
        argument_bytes_ > profile.argument_bytes) {
      return false;
    }
    const auto is_vector = [](Kind kind) { return role_of(kind) == Kind::input; };
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (recipe_.operands[i] >= Kind::scalar && overlaps(operands_[i].view, is_vector))
        return false;
    }
    return true;
  }

  Recipe recipe_{std::pmr::get_default_resource()};
  std::vector<Operand> operands_;
  std::size_t argument_bytes_ = own_argument_bytes;
  std::size_t most_groups_ = 1;
  std::size_t most_partials_ = 0;
  bool mixes_types_ = false;
  bool has_aliases_ = false;
};

}  // namespace

void Operation::hold(GridBody& body) const {
  if (!body.held) body.held = std::make_unique<ResidentStep>();
  static_cast<ResidentStep&>(*body.held).add(*this, body.records);
}

}  // namespace clrt::detail
