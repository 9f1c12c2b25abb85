#include "linalg/recipe.hpp"

#include <algorithm>

#include "linalg/effects.hpp"

namespace clrt::detail {
namespace {

using Operand = Recipe::Operand;

/// Whether the members of linalg/resident.cl keep it in local memory.
bool is_kept(Operand operand) { return operand >= Operand::scalar; }

/// The glue of linalg/operands.cl, and for a step also that of linalg/resident.cl.
class GlueWriter {
 public:
  GlueWriter(const Recipe& recipe, Graph& graph)
      : recipe_(recipe), graph_(graph), glue_(graph), real_(cl_type(recipe.real)) {
    for (const Operand operand : recipe.operands) add_source(operand);
    const std::span words{recipe.words};
    std::size_t first = 0;
    for (const Recipe::Pass& pass : recipe.passes) {
      effects_.emplace_back(words.first(pass.end_of_words).subspan(first), sources_, graph, real_);
      first = pass.end_of_words;
    }
    if (!is_step()) effects_.emplace_back(words, sources_, graph, real_);

    glue_.include("linalg/operands.cl");
    write_compute();
    write_store();
    write_statements();
    if (!is_step()) return;
    write_passes();
    write_load_scalars();
  }

  const Glue& glue() const noexcept { return glue_; }

 private:
  bool is_step() const noexcept { return !recipe_.passes.empty(); }

  Value parameter_for(Operand operand) {
    switch (operand) {
      case Operand::number:
        return graph_.number(recipe_.real, 0, "number");
      case Operand::count:
        return graph_.number(std::uint64_t{0}, "count");
      case Operand::blocks:
        return graph_.input({"Block"}, {}, "blocks");
      case Operand::row_ends:
        return graph_.input(cl_type(ColumnType::uint16), {}, "row_ends");
      case Operand::columns:
        return graph_.input(ty::u32, {}, "columns");
      case Operand::input:
      case Operand::scalar:
        return graph_.input(real_, {}, "input");
      case Operand::output:
      case Operand::set_scalar:
      case Operand::records:
        break;
    }
    return graph_.output(real_, {}, "output");
  }

  void add_source(Operand operand) {
    const Value parameter = parameter_for(operand);
    const Value scalar =
        is_kept(operand) ? graph_.variable(real_, "site.scalars")[kept_++] : parameter[0];
    sources_.push_back({parameter, scalar.named("scalar")});
  }

  /// Calls `write` with the effects of each pass, in a block of its own.
  template <class Write>
  void for_each_pass(const Write& write) {
    for (std::size_t index = 0; index < effects_.size(); ++index) {
      if (is_step()) glue_.block("if (site.pass == $)", graph_.constant(ty::u32, index));
      write(effects_[index]);
      if (is_step()) glue_.end();
    }
  }

  void write_compute() {
    glue_.function(
        "INLINE void compute(Inputs in, Site site, ulong i, Real product, Real results[], Real "
        "sums[])");
    for_each_pass([&](const Effects& effects) {
      for (std::uint32_t k = 0; k < effects.elements.size(); ++k) {
        glue_.line("results[$] = $;", graph_.constant(ty::i32, k), effects.elements[k].value);
      }
      for (const auto& [place, first, second] : effects.reductions) {
        if (second.empty()) {
          glue_.line("add_square(&sums[$], $);", place, first);
        } else {
          glue_.line("sums[$] += $ * $;", place, first, second);
        }
      }
    });
    glue_.end();
  }

  void write_store() {
    glue_.function("INLINE void store(Inputs in, Site site, ulong i, const Real results[])");
    for_each_pass([&](const Effects& effects) {
      for (std::uint32_t k = 0; k < effects.elements.size(); ++k) {
        glue_.line("$[i] = results[$];", sources_[effects.elements[k].operand].parameter,
                   graph_.constant(ty::i32, k));
      }
    });
    glue_.end();
  }

  void write_statements() {
    glue_.function("INLINE bool run_statements(Inputs in, Site site, const Real sums[])");
    // The caller passes every operand, even one whose use has folded away.
    for (const Effects::Source& source : sources_) glue_.prepare(source.parameter);
    for_each_pass([&](const Effects& effects) {
      // All reads come before the first write.
      for (const Effects::Write& write : effects.scalars) glue_.prepare(write.value);
      glue_.prepare(effects.stops);
      for (const auto& [operand, value] : effects.scalars) write_scalar(operand, value);
      glue_.line("return $;", effects.stops);
    });
    if (is_step()) glue_.line("return false;");
    glue_.end();
  }

  void write_scalar(std::uint32_t operand, Value value) {
    const Value target = sources_[operand].parameter;
    if (!is_step()) return glue_.line("*$ = $;", target, value);
    const Value place = place_of(operand);
    glue_.line("site.scalars[$] = $;", place, value);
    glue_.line(recipe_.operands[operand] == Operand::records
                   ? "if (site.publishes) $[site.slot] = site.scalars[$];"
                   : "if (site.publishes) *$ = site.scalars[$];",
               target, place);
  }

  Value place_of(std::size_t operand) {
    const auto before = std::span{recipe_.operands}.first(operand);
    return graph_.constant(ty::i32, std::ranges::count_if(before, is_kept));
  }

  void write_passes() {
    const auto at = [&](std::uint32_t operand) { return sources_[operand].parameter; };
    glue_.function("INLINE Pass pass_at(Inputs in, uint index)");
    for (std::size_t index = 0; index < recipe_.passes.size(); ++index) {
      const Recipe::Pass& pass = recipe_.passes[index];
      const Value number = graph_.constant(ty::u32, index);
      const Value sums = graph_.constant(ty::i32, pass.sums);
      if (pass.size != Recipe::Pass::none) {
        glue_.line("if (index == $) return (Pass){$, $, $};", number, at(pass.groups), sums,
                   at(pass.size));
        continue;
      }
      const auto write = [&](auto... parts) {
        glue_.line("if (index == $) return (Pass){$, $, 0, {$, $, $, $, $, $, $, $, $}};", number,
                   at(pass.groups), sums, at(parts)...);
      };
      std::apply(write, pass.product);
    }
    glue_.line("return (Pass){0};");
    glue_.end();
  }

  void write_load_scalars() {
    glue_.function("INLINE void load_scalars(Inputs in, local Real* scalars)");
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const Operand operand = recipe_.operands[i];
      if (!is_kept(operand) || operand == Operand::records) continue;
      glue_.line("scalars[$] = *$;", place_of(i), sources_[i].parameter);
    }
    glue_.end();
  }

  const Recipe& recipe_;
  Graph& graph_;
  Glue glue_;
  ClType real_;
  std::vector<Effects::Source> sources_;
  std::vector<Effects> effects_;  // of each pass
  std::uint32_t kept_ = 0;
};

template <class T>
std::string_view bytes_in(const std::pmr::vector<T>& parts) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(parts.data()), parts.size() * sizeof(T)};
}

}  // namespace

LibraryKernel Recipe::kernel(const Queue& queue, std::string_view file,
                             std::string_view name) const {
  std::pmr::string key{words.get_allocator()};
  key.reserve(32 + operands.size() + bytes_in(words).size() + bytes_in(passes).size());
  append_to_key(key, std::array{operands.size(), words.size()});
  key.append(bytes_in(operands)).append(bytes_in(words)).append(bytes_in(passes));
  // An array cannot be empty.
  Module module{.file = file,
                .settings = {{"Real", cl_type(real)},
                             {"SUMS", sums},
                             {"RESULTS", std::max<std::size_t>(results, 1)},
                             {"VECTOR_TILE", vector_tile},
                             {"TILE", product_tile}},
                .glue_key = key};
  if (!passes.empty()) {
    module.settings.emplace_back("PASSES", passes.size());
    module.settings.emplace_back("SCALARS", 1 + std::ranges::count_if(operands, is_kept));
    module.most_registers = 128;  // a matrix may have been cut for two groups a multiprocessor
  }
  if (auto kernel = kernel_if_compiled(queue, module, name)) return std::move(*kernel);
  Graph graph;
  const GlueWriter writer{*this, graph};
  module.glue = &writer.glue();
  return library_kernel(queue, module, name);
}

}  // namespace clrt::detail
