// A join whose rows have at most one match each is a step of its left side's pipeline. Any other
// ends that pipeline: a LookupTable finds the pairs, with its work shared out evenly however the
// keys are skewed, and a new pipeline runs over those.
#include <algorithm>
#include <array>

#include "join/kinds.hpp"
#include "query/join/host_parts.hpp"
#include "query/join/join_table.hpp"
#include "query/join/screen.hpp"
#include "query/run/collect.hpp"

namespace clrt::detail {
namespace {

constexpr std::array kind_names{"inner", "left", "right", "full", "semi", "anti"};

std::vector<Cell> null_row(Graph& graph, const Schema& schema) {
  std::vector<Cell> cells;
  cells.reserve(schema.size());
  for (const NamedType& column : schema) cells.push_back(null_cell(graph, column.type));
  return cells;
}

/// A table with one row for each different key of `table`, whose other columns are null.
std::shared_ptr<const JoinTable> without_repeats(Schedule& schedule, const JoinTable& table,
                                                 const Schema& schema,
                                                 const BuildRequest& request) {
  std::vector<std::string> keys;
  std::vector<query::Expr> columns;
  for (std::size_t i = 0; i < schema.size(); ++i) {
    const bool is_key = std::ranges::count(request.keys, i) != 0;
    if (is_key) keys.push_back(schema[i].name);
    columns.push_back((is_key ? query::col(schema[i].name) : query::null()).as(schema[i].name));
  }
  const Plan::Pointer plan = plan_of(
      query_of({ScanStep{table.rows()}, schema}, "join").group_by(keys, {}).select(columns));
  schedule.note("wait for a lookup table of the ", table.lookup().distinct_keys(),
                " different keys");
  Execution execution{schedule.queue(), *plan, nullptr};
  return std::make_shared<const JoinTable>(execution, schema, execution.producer_of(*plan),
                                           request);
}

class Joining {
 public:
  Joining(Execution& execution, const Plan& plan, const Consumer& consumer)
      : execution_(execution),
        schedule_(execution.schedule()),
        plan_(plan),
        step_(std::get<JoinStep>(plan.step)),
        left_(plan.inputs[0]->schema),
        right_(plan.inputs[1]->schema),
        consumer_(consumer),
        read_(execution.needs_of(plan)) {
    if (!plan.expressions.empty()) add_needs(*plan.expressions.front(), plan.schema, read_);
    request_ = {.keys = step_.right_keys,
                .nulls_equal = step_.nulls_equal,
                .columns = Needs(read_.begin() + std::ssize(left_), read_.end()),
                .lists_unmatched = keeps_unmatched_build_rows(step_.kind),
                .only_existence = !has_build_rows(step_.kind) && plan_.expressions.empty()};
  }

  bool run() {
    const Producer left = execution_.producer_of(*plan_.inputs[0]);
    const auto* scan = std::get_if<ScanStep>(&plan_.inputs[1]->step);
    if (scan == nullptr || !scan->built || !scan->built->serves(request_))
      return build_and_probe(left, execution_.producer_of(*plan_.inputs[1]), 0);
    table_ = scan->built;
    return probe(left);
  }

 private:
  /// `splits` says how often these rows have been split already.
  bool build_and_probe(const Producer& left, const Producer& right, unsigned splits) {
    table_.reset();
    right_marks_ = {};
    BuildRequest request = request_;
    if (splits < HostParts::most_splits) request.most_bytes = schedule_.free_bytes() / 2;
    table_ = std::make_shared<const JoinTable>(execution_, right_, right, request);
    if (table_->is_too_large()) return join_in_parts(left, right, splits);
    // Hashed keys are compared pair by pair, and repeats on both sides would multiply.
    if (request_.only_existence && !table_->has_single_matches(true))
      table_ = without_repeats(schedule_, *table_, right_, request_);
    return probe(left);
  }

  bool join_in_parts(const Producer& left, const Producer& right, unsigned splits) {
    const JoinCode& code = table_->code();
    const HostParts rights{execution_, *plan_.inputs[1], right, code, step_.right_keys, splits};
    const HostParts lefts{execution_, *plan_.inputs[0], left, code, step_.left_keys, splits};
    for (std::size_t part = 0; part < HostParts::count; ++part) {
      if (!build_and_probe(lefts.producer_of(part), rights.producer_of(part), splits + 1))
        return false;
    }
    return true;
  }

  bool probe(const Producer& left_side) {
    if (request_.lists_unmatched) right_marks_ = schedule_.zeros(table_->rows().rows, 1);
    const bool drops_unmatched = !keeps_unmatched_probe_rows(step_.kind);
    std::optional<Screen> screen;
    const bool wants_more = left_side([&](Pipeline& left) {
      left.is_whole &= !request_.lists_unmatched;
      drop_unneeded(left, execution_.needs_of(*plan_.inputs[0]));
      const JoinTable::Way way = table_->way_for(left, step_.left_keys, drops_unmatched);
      if (way == JoinTable::screened) {
        if (!screen) screen.emplace(execution_, table_->codes());
        const JoinKey key = table_->code().key_of(left.lowering(), left.cells, step_.left_keys);
        screen->apply(left, key.code);
      }
      if (way == JoinTable::carrying) return carry(left);
      return way == JoinTable::gathering_late ? join_by_pairs(left) : join_as_they_come(left);
    });
    return wants_more && (!request_.lists_unmatched || add_unmatched_right());
  }

  bool join_as_they_come(Pipeline& left) const {
    if (!table_->has_single_matches(request_.only_existence)) return join_by_pairs(left);
    join_in_place(left);
    // To keep the order of many rows would take a second lookup of each.
    left.is_ordered &= 2 * left.rows() < schedule_.profile().cache_bytes;
    return consumer_(left);
  }

  bool carry(Pipeline& left) const {
    left.is_ordered = false;
    return in_slices(left, [&](const Pipeline& part) {
      Pipeline ordered = table_->in_own_order(part, left_, step_.left_keys, Records::plain_if_wide);
      return join_as_they_come(ordered);
    });
  }

  /// So many rows or pairs are written out at a time. A table that passes the cache is read anew
  /// for each such slice, so that gets more.
  std::size_t rows_at_a_time(std::size_t columns) const {
    const std::size_t free = schedule_.free_bytes();
    const std::size_t usual = std::clamp<std::size_t>(free / (512 + 128 * columns), 256, 32 * mib);
    if (!table_->passes_cache()) return usual;
    return std::max(usual, std::min({4 * table_->rows().rows, free / (64 + 32 * columns),
                                     std::size_t{INT32_MAX}}));
  }

  template <class Visit>
  bool in_slices(const Pipeline& rows, const Visit& visit) const {
    const std::size_t step = rows_at_a_time(rows.cells.size());
    for (std::size_t first = 0;; first += step) {
      if (!visit(rows.slice(first, std::min(step, rows.rows() - first)))) return false;
      if (first + step >= rows.rows()) return true;
    }
  }

  void describe(Pipeline& pipeline) const {
    if (!schedule_.explains()) return;
    pipeline.describe(kind_names.at(static_cast<std::size_t>(step_.kind)), " join on ",
                      left_[step_.left_keys.front()].name,
                      step_.left_keys.size() > 1 ? " and others" : "", ", with ", table_->layout());
  }

  /// Whether the two sides' cells match, where `found` says that their codes do.
  Value matches(Pipeline& pipeline, std::span<const Cell> keys, Value found) const {
    Lowering& lowering = pipeline.lowering();
    const Value equal =
        found & table_->keys_agree(lowering, keys, std::span{pipeline.cells}.subspan(left_.size()));
    if (plan_.expressions.empty()) return equal;
    return equal &
           holds(lowering.lower(*plan_.expressions.front(), plan_.schema, pipeline.cells, equal));
  }

  void join_in_place(Pipeline& pipeline) const {
    describe(pipeline);
    pipeline.leave_cache_to(table_->bytes());
    const Value yes = pipeline.graph().truth(true);
    const JoinKey probe =
        table_->code().key_of(pipeline.lowering(), pipeline.cells, step_.left_keys);
    const bool is_settled_by_code = table_->code().is_exact() && plan_.expressions.empty();
    if (step_.kind == JoinKind::anti && is_settled_by_code) {
      table_->keep(pipeline, probe, false);
      pipeline.cells.resize(plan_.schema.size());
      return;
    }
    if (!keeps_unmatched_probe_rows(step_.kind)) {
      const Value entry = table_->keep(pipeline, probe, true);
      pipeline.add_row(table_->rows(), right_, entry);
      pipeline.keep(matches(pipeline, probe.keys, yes));
      if (right_marks_.size != 0) pipeline.mark(right_marks_, entry, yes);
      return;
    }
    const auto [entry, found] = table_->find(pipeline, probe);
    pipeline.add_row(table_->rows(), right_, entry, found.named("found"));
    const Value matched = matches(pipeline, probe.keys, found).named("matched");
    if (step_.kind == JoinKind::anti) return pipeline.keep(!matched);
    if (right_marks_.size != 0) pipeline.mark(right_marks_, entry, matched);
    for (Cell& cell : std::span{pipeline.cells}.subspan(left_.size())) {
      if (cell) cell.valid = cell.valid & matched;
    }
  }

  bool join_by_pairs(Pipeline& left) const {
    const JoinKey probe = table_->code().key_of(left.lowering(), left.cells, step_.left_keys);
    drop_unneeded(left, Needs(read_.begin(), read_.begin() + std::ssize(left_)));
    if (!table_->code().is_exact())
      left.cells.insert(left.cells.end(), probe.keys.begin(), probe.keys.end());
    left.cells.push_back(table_->code().cell_of(probe));
    left.is_ordered = false;
    return in_slices(left, [&](const Pipeline& part) { return pair_up(part); });
  }

  /// `left` has its side's columns, then any keys that are still to be compared, then codes.
  bool pair_up(const Pipeline& left) const {
    const std::size_t step = rows_at_a_time(left.cells.size());
    const Relation rows = collect(left);
    const bool needs_marks = step_.kind != JoinKind::inner && step_.kind != JoinKind::right;
    const RawView left_marks = needs_marks ? schedule_.zeros(rows.rows, 1) : RawView{};
    schedule_.note("wait for the number of pairs");
    MatchCursor cursor =
        table_->lookup().probe_in_chunks(schedule_.queue(), column_of_codes(*rows.columns.back()));
    do {
      const Matches chunk = cursor.next(schedule_.queue(), step);
      Pipeline pairs{execution_, chunk.size(), "pairs"};
      describe(pairs);
      pairs.is_clustered = left.is_clustered;
      pairs.is_whole = left.is_whole && !needs_marks && chunk.size() == cursor.size();
      pairs.is_ordered = false;
      Graph& graph = pairs.graph();
      const Value left_row =
          graph.input(ty::u32, raw_of(chunk.probe_rows), "left_rows")[pairs.row()].named(
              "left_row");
      const Value right_row =
          graph.input(ty::u32, raw_of(chunk.build_rows), "right_rows")[pairs.row()].named(
              "right_row");
      pairs.add_row(rows, left_, left_row);
      pairs.add_row(table_->rows(), right_, right_row);
      std::vector<Cell> keys;
      for (std::size_t i = left_.size(); i + 1 < rows.columns.size(); ++i)
        keys.push_back(pairs.lowering().load(*rows.columns[i], left_row, "key"));
      pairs.keep(matches(pairs, keys, graph.truth(true)));
      if (needs_marks) pairs.mark(left_marks, left_row, graph.truth(true));
      if (right_marks_.size != 0) pairs.mark(right_marks_, right_row, graph.truth(true));
      if (!has_build_rows(step_.kind)) {
        pairs.run({"mark_matches"});
      } else if (!consumer_(pairs)) {
        return false;
      }
    } while (!cursor.done());
    if (!needs_marks) return true;

    Pipeline rest = marked(rows, left_, left_marks, step_.kind == JoinKind::semi);
    rest.is_whole = left.is_whole && !has_build_rows(step_.kind);
    for (Cell& cell : null_row(rest.graph(), right_)) rest.cells.push_back(std::move(cell));
    return consumer_(rest);
  }

  bool add_unmatched_right() const {
    Pipeline rest = marked(table_->rows(), right_, right_marks_, false);
    const std::vector<Cell> nulls = null_row(rest.graph(), left_);
    rest.cells.insert(rest.cells.begin(), nulls.begin(), nulls.end());
    rest.is_whole = false;
    return consumer_(rest);
  }

  /// The rows that have a mark, or that lack one.
  Pipeline marked(const Relation& rows, const Schema& names, const RawView& marks,
                  bool wanted) const {
    Pipeline pipeline{execution_, rows, names};
    pipeline.cells.resize(names.size());
    pipeline.describe(wanted ? "keep the matched rows" : "keep the unmatched rows");
    const Value mark =
        pipeline.graph().input(ty::u8, marks, "marks")[pipeline.row()].named("mark").as(
            ty::boolean);
    pipeline.keep(wanted ? mark : !mark);
    pipeline.is_ordered = false;
    return pipeline;
  }

  Execution& execution_;
  Schedule& schedule_;
  const Plan& plan_;
  const JoinStep& step_;
  const Schema& left_;
  const Schema& right_;
  const Consumer& consumer_;
  Needs read_;
  BuildRequest request_;
  std::shared_ptr<const JoinTable> table_;
  RawView right_marks_;
};

}  // namespace

bool join(Execution& execution, const Plan& plan, const Consumer& consumer) {
  return Joining{execution, plan, consumer}.run();
}

}  // namespace clrt::detail
