// A group-by ends its input's pipeline in a table of states, and starts a new one over that table.
// The table is indexed by the keys' code where there are few enough codes, and is otherwise hashed.
#include <algorithm>
#include <bit>

#include "clrt/runtime/error.hpp"
#include "join/table/policy.hpp"
#include "query/group/aggregates.hpp"
#include "query/group/keys.hpp"
#include "query/run/collect.hpp"
#include "query/run/execution.hpp"

namespace clrt::detail {
namespace {

class GroupTable {
 public:
  /// Enqueues the pipeline. Blocks if the table is hashed, until it is known to be large enough.
  GroupTable(Pipeline& input, std::vector<Cell> keys, std::vector<Part> parts)
      : input_(input),
        schedule_(input.schedule()),
        has_keys_(!keys.empty()),
        keys_(input, std::move(keys)),
        parts_(input.lowering(), std::move(parts), !has_keys_),
        locks_(schedule_.profile().int64_atomics
                   ? input.graph().constant(ty::i32, 0)
                   : input.graph().output(
                         ty::u32, schedule_.zeros(GroupStates::lock_count, sizeof(std::uint32_t)),
                         "locks")) {
    // Of the rows before a test, few may reach the table.
    const bool is_direct =
        suits_direct_table(input_.has_steps() ? input_.rows() / 64 : 2 * input_.rows());
    if (is_direct || !fill_hashed()) fill_direct();
  }

  /// A row for each group: its keys, and then its parts.
  Pipeline groups() const {
    Pipeline output{input_.lowering().execution(), slots_, "slots of groups"};
    Graph& graph = output.graph();
    const Value slot = output.row();
    const Value states = graph.input(ty::u64, states_, "states");
    const Value slots = graph.number(slots_, "slots");
    const auto word = [&](std::uint32_t index) {
      return states[index == 0 ? slot : slots * slots.like(index) + slot.as(ty::u64)].named("word");
    };
    const Value table = graph.input(ty::u64, key_words_, "keys");
    const auto key_word = [&](std::size_t index) {
      return table[slot.as(ty::u64) * slots.like(words_in_key_) + slots.like(index)].named("key");
    };

    Value present = graph.truth(!has_keys_);
    for (const std::uint32_t witness : witnesses_)
      present = present | word(witness).as(ty::boolean);
    output.keep(words_in_key_ == 0 ? present : key_word(0).as(ty::boolean));
    output.cells = keys_.decode(graph, [&](std::size_t index) {
      return words_in_key_ == 0 ? slot : key_word(index) & slots.like(INT64_MAX);
    });
    for (Cell& part : parts_.read(output.lowering(), word)) output.cells.push_back(std::move(part));
    output.is_ordered = false;
    return output;
  }

 private:
  /// Every slot is cleared and read once.
  bool suits_direct_table(std::size_t most_slots) {
    constexpr std::size_t always = 65'536;
    const std::optional<std::uint64_t> codes = keys_.codes();
    if (!codes || *codes > std::max(always, most_slots)) return false;
    const Context& context = schedule_.queue_for_inputs().context();
    const std::size_t room =
        std::min(schedule_.free_bytes() / 4, context.device().max_allocation_bytes);
    return *codes <= INT32_MAX &&
           *codes * (parts_.states().words() + 1) * sizeof(std::uint64_t) <= room;
  }

  /// `find_slot` writes whatever finds a batch's slots.
  void update(const Pipeline& pipeline, const std::function<Value(Glue&)>& find_slot) {
    Graph& graph = pipeline.graph();
    GroupStates& states = parts_.states();
    const Value table = graph.output(ty::u64, states_, "states");
    const Value slots = graph.number(static_cast<std::uint32_t>(slots_), "slots");
    pipeline.run(
        {.name = "aggregate",
         .each_batch =
             [&](Glue& glue) { parts_.write_updates(glue, table, slots, find_slot(glue), locks_); },
         .before = [&](Glue& glue) { states.write_start(glue, table, slots, locks_); },
         .after = [&](Glue& glue) { states.write_end(glue); },
         .local_bytes = states.local_bytes()});
  }

  void allocate(std::size_t slots, bool is_direct) {
    slots_ = slots;
    key_words_ = states_ = {.element_size = sizeof(std::uint64_t)};
    states_ = schedule_.zeros(slots * parts_.states().words(), sizeof(std::uint64_t));
    if (!is_direct) key_words_ = schedule_.zeros(slots * words_in_key_, sizeof(std::uint64_t));
    parts_.states().plan(schedule_.profile(), slots, is_direct, input_.group_size(),
                         input_.free_local_bytes());
  }

  /// Atomics outside the cache run at a quarter of the speed. To read the input again costs less,
  /// so a large table is filled a window at a time.
  std::size_t windows() const {
    constexpr std::size_t most_windows = 8;
    const Profile& profile = schedule_.profile();
    const std::size_t window_bytes = profile.cache_bytes * 7 / 8;
    const std::size_t count =
        divide_up(slots_ * std::max<std::size_t>(parts_.busy_words(), 1) * sizeof(std::uint64_t),
                  window_bytes);
    const bool pays = !profile.cpu_shaped() && !input_.has_steps() && input_.rows() >= 2 * slots_;
    return pays && count <= most_windows ? count : 1;
  }

  void fill_direct() {
    words_in_key_ = 0;
    if (has_keys_) witnesses_ = parts_.add_witness();
    allocate(keys_.codes().value_or(1), true);
    Graph& graph = input_.graph();
    input_.describe("group into a direct table of ", slots_, " slots, with ",
                    parts_.states().strategy());
    // The ranges hold unless the host app has written to a column behind the library's back.
    const Value last = graph.number(static_cast<std::uint32_t>(slots_ - 1), "last_slot");
    const Value slot = has_keys_
                           ? graph.call(ty::u32, "min", {keys_.code(ty::u32), last}).named("slot")
                           : last.like(0);
    const std::size_t window = divide_up(slots_, windows());
    for (std::size_t first = 0; first < slots_; first += window) {
      Pipeline pass = input_;
      if (window != slots_) {
        pass.leave_cache_to(states_.bytes());
        pass.keep(slot - graph.number(static_cast<std::uint32_t>(first), "first_slot") <
                  graph.number(static_cast<std::uint32_t>(window), "window"));
      }
      update(pass, [&](Glue&) { return slot; });
    }
  }

  /// As many as stay in the cache, and cost little beside a pass over the rows.
  std::size_t first_slots() {
    const std::size_t slot_bytes =
        (parts_.states().words() + words_in_key_) * sizeof(std::uint64_t);
    const std::size_t bytes =
        std::min(schedule_.profile().cache_bytes / 3, schedule_.free_bytes() / 16);
    return std::bit_floor(
        std::max<std::size_t>(std::min(input_.rows() / 64, bytes / slot_bytes), 8192));
  }

  /// The number of groups is not known, and may be far below that of the rows. So the table starts
  /// small. A kernel that finds it full stops at once, and is run again on a larger one.
  /// Returns false if the groups prove so many that a direct table is better.
  bool fill_hashed() {
    constexpr std::size_t growth = 8;
    constexpr std::size_t usual_tries = 64;
    const std::vector<GroupKeys::Word> words = keys_.words();
    words_in_key_ = words.size();
    const std::size_t most_groups =
        std::min<std::size_t>(input_.rows(), keys_.codes().value_or(SIZE_MAX));
    const std::size_t enough = std::min(std::bit_ceil(2 * most_groups), std::size_t{1} << 31U);
    for (std::size_t slots = std::min(first_slots(), enough);;
         slots = std::min(growth * slots, enough)) {
      allocate(slots, false);
      Pipeline pass = input_;
      pass.describe("group into a hashed table of ", slots, " slots, with ",
                    parts_.states().strategy());
      update(pass, [&](Glue& glue) {
        return write_search(glue, words, slots == enough ? slots : usual_tries);
      });
      if (slots >= 2 * most_groups && slots == enough) return true;
      if (!schedule_.wait("whether the groups fit").must_retry) return true;
      if (suits_direct_table(std::min(2 * input_.rows(), 256 * slots))) return false;
      if (slots == enough) throw OutOfMemory("run a query", "there are more than 2^31 groups");
    }
  }

  Value write_search(Glue& glue, const std::vector<GroupKeys::Word>& words,
                     std::size_t tries) const {
    Lowering& lowering = input_.lowering();
    Graph& graph = input_.graph();
    Value hash = graph.number(table_policy(schedule_.queue_for_inputs().context()).seed, "seed");
    for (const auto& [bits, text] : words) {
      hash = text
                 ? graph.call(
                       ty::u64, "string_digest",
                       {graph.call(ty::string, "string_of", {lowering.text_of(*text), bits}), hash})
                 : graph.call(ty::u64, "stir", {hash + bits});
      glue.prepare(bits.named("key"));
    }
    const Value slot = graph.batch_variable(ty::u32, "slot");
    const Value table = graph.output(ty::u64, key_words_, "keys");
    glue.prepare(hash.named("hash"));
    glue.line("ROW_ARRAY(uint, slot);");
    glue.block("EACH_ROW SEARCH($, $, $, $)", slot, hash,
               graph.number(static_cast<std::uint32_t>(slots_), "slots"),
               graph.number(static_cast<std::uint32_t>(tries), "most_tries"));
    glue.line("global ulong* key = $ + (ulong)$ * $;", table, slot,
              graph.constant(ty::i32, words.size()));
    for (const auto& [bits, text] : words) {
      if (text) {
        glue.line("if (!claim_string(key++, $, $, $)) continue;", bits, lowering.text_of(*text),
                  locks_);
      } else {
        glue.line("if (!claim(key++, $, $)) continue;", bits, locks_);
      }
    }
    glue.line("break;");
    glue.end();
    return slot;
  }

  Pipeline& input_;
  Schedule& schedule_;
  bool has_keys_;
  GroupKeys keys_;
  PartWords parts_;
  Value locks_;
  std::size_t slots_ = 0;
  std::size_t words_in_key_ = 0;  // 0 in a direct table
  std::vector<std::uint32_t> witnesses_;
  RawView states_;
  RawView key_words_;
};

class Grouping {
 public:
  Grouping(Execution& execution, const Plan& plan)
      : execution_(execution),
        plan_(plan),
        keys_(std::get<GroupStep>(plan.step).keys),
        pieces_(execution) {}

  bool run(const Consumer& consumer) {
    std::optional<Pipeline> groups;
    execution_.produce(*plan_.inputs.front(), [&](Pipeline& input) {
      if (input.is_whole) {
        groups = group_rows(input);
      } else {
        add_piece(group_rows(input));
      }
      return true;
    });
    if (!groups) groups = combine_pieces();
    finish_aggregates(*groups);
    return consumer(*groups);
  }

 private:
  /// The aggregates that something needs, by their columns.
  template <class Visit>
  void for_each_aggregate(const Visit& visit) const {
    for (std::size_t column = keys_.size(); column < plan_.schema.size(); ++column) {
      if (execution_.needs_of(plan_)[column])
        visit(column, *plan_.expressions[column - keys_.size()]);
    }
  }

  Pipeline group_rows(Pipeline& input) {
    Lowering& lowering = input.lowering();
    std::vector<Cell> keys;
    keys.reserve(keys_.size());
    for (const std::size_t key : keys_) keys.push_back(input.cells[key]);
    std::vector<Part> parts;
    argument_types_.resize(plan_.schema.size());
    for_each_aggregate([&](std::size_t column, const Syntax& aggregate) {
      lowering.require_support(plan_.schema[column].type);
      const Value yes = input.graph().truth(true);
      const Cell argument =
          aggregate.operands.empty()
              ? Cell{Type::boolean(), yes, yes}
              : lowering.lower(*aggregate.operands.front(), plan_.visible(), input.cells);
      argument_types_[column] = argument.type;
      for (Part& part : parts_of(lowering, aggregate, argument)) parts.push_back(std::move(part));
    });
    part_kinds_.clear();
    for (const Part& part : parts) part_kinds_.push_back(part.combining({}));
    return GroupTable{input, std::move(keys), std::move(parts)}.groups();
  }

  /// Pieces are combined whenever they have doubled, so they take no more memory than the result.
  void add_piece(const Pipeline& groups) {
    constexpr std::size_t few_rows = 4096;
    pieces_.add(collect(groups), false);
    if (pieces_.rows() <= std::max(2 * combined_rows_, few_rows)) return;
    Relation combined = collect(combine_pieces());
    combined_rows_ = combined.rows;
    pieces_.add(std::move(combined), false);
  }

  Pipeline combine_pieces() {
    Pipeline input{execution_, pieces_.take(), {}};
    std::vector<Part> parts;
    parts.reserve(part_kinds_.size());
    for (const Part& kind : part_kinds_)
      parts.push_back(kind.combining(input.cells[keys_.size() + parts.size()]));
    input.cells.resize(keys_.size());
    return GroupTable{input, input.cells, std::move(parts)}.groups();
  }

  void finish_aggregates(Pipeline& groups) const {
    const std::vector<Cell> all = groups.cells;
    std::span<const Cell> parts = std::span{all}.subspan(keys_.size());
    groups.cells.resize(keys_.size());
    groups.cells.resize(plan_.schema.size());
    for_each_aggregate([&](std::size_t column, const Syntax& aggregate) {
      groups.cells[column] = finish(groups.lowering(), aggregate, argument_types_[column],
                                    plan_.schema[column].type, parts);
    });
  }

  Execution& execution_;
  const Plan& plan_;
  const std::vector<std::size_t>& keys_;
  Collector pieces_;
  std::size_t combined_rows_ = 0;
  std::vector<Part> part_kinds_;
  std::vector<Type> argument_types_;
};

}  // namespace

bool group(Execution& execution, const Plan& plan, const Consumer& consumer) {
  return Grouping{execution, plan}.run(consumer);
}

}  // namespace clrt::detail
