#include "query/join/screen.hpp"

#include <algorithm>

#include "query/run/execution.hpp"

namespace clrt::detail {
namespace {

std::size_t most_words(const Profile& profile) {
  return profile.cache_bytes / 2 / sizeof(std::uint32_t);
}

struct Bits {
  Value word;
  Value mask;
};

Bits bits_of(const Pipeline& rows, Value code, std::size_t words) {
  Graph& graph = rows.graph();
  rows.lowering().include("query/screen.cl");
  const Value hash = graph.call(ty::u64, "stir", {code.as(ty::u64)}).named("hash");
  return {graph.call(ty::u32, "screen_word",
                     {hash, graph.number(static_cast<std::uint32_t>(words), "words")}),
          graph.call(ty::u32, "screen_bits", {hash}).named("bits")};
}

}  // namespace

bool Screen::can_hold(const Profile& profile, std::size_t codes) {
  constexpr std::size_t most_in_word = 6;  // then about one absent code in ten passes
  return codes <= most_in_word * most_words(profile);
}

Screen::Screen(Execution& execution, const std::shared_ptr<const Stored>& codes) {
  Schedule& schedule = execution.schedule();
  words_ = schedule.zeros(std::min(codes->rows / 2, most_words(schedule.profile())) + 1,
                          sizeof(std::uint32_t));
  const Pipeline rows{execution, {codes->rows, {codes}}, {}};
  const Bits bits = bits_of(rows, rows.cells.front().value, words_.size);
  rows.run({"build_screen", [&](Glue& glue) {
              glue.line("EACH_ROW atomic_or($ + $, $);",
                        rows.graph().output(ty::u32, words_, "screen"), bits.word, bits.mask);
            }});
}

void Screen::apply(Pipeline& pipeline, Value code) const {
  pipeline.describe("screen with ", 32 * words_.size, " bits");
  const Bits bits = bits_of(pipeline, code, words_.size);
  const Value word = pipeline.graph().input(ty::u32, words_, "screen")[bits.word].named("word");
  pipeline.keep((word & bits.mask) == bits.mask);
}

}  // namespace clrt::detail
