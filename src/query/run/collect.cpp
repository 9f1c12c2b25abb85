#include "query/run/collect.hpp"

#include <algorithm>
#include <cmath>

#include "clrt/primitives/gather.hpp"
#include "clrt/primitives/select.hpp"
#include "clrt/runtime/transfer.hpp"
#include "columns/rows.hpp"
#include "query/run/execution.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

/// New columns for some of a pipeline's cells.
class Writer {
 public:
  Writer(const Pipeline& pipeline, std::size_t rows) : pipeline_(pipeline), rows_(rows) {}

  void add(std::size_t cell) {
    columns_.emplace_back(cell, pipeline_.lowering().allocate_for(pipeline_.cells[cell], rows_));
  }
  void add(std::size_t cell, const Stored& column) { columns_.emplace_back(cell, column); }
  std::size_t size() const noexcept { return columns_.size(); }

  void write(Glue& glue, Value place, std::size_t first, std::size_t count) const {
    const std::span columns = std::span{columns_}.subspan(first, count);
    std::vector<Value> values;
    for (const auto& column : columns) values.push_back(pipeline_.cells[column.first].value);
    glue.prepare(values);
    for (const auto& [cell, column] : columns) {
      pipeline_.lowering().store(glue, pipeline_.cells[cell], column, place, "result");
    }
  }

  /// Rows keep their places, so the pipeline may be run for a few columns at a time.
  void write_every_row(Value place) const {
    if (size() == 0 && pipeline_.has_steps()) pipeline_.run({"test_rows"});
    for (std::size_t first = 0; first < size(); first += columns_in_kernel) {
      pipeline_.run({"write_rows", [&](Glue& glue) {
                       write(glue, place, first, std::min(columns_in_kernel, size() - first));
                     }});
    }
  }

  void hand_over(Relation& relation) {
    for (auto& [cell, column] : columns_) {
      Stored part = column.slice(0, relation.rows);
      const bool is_bounded = part.origin.column || part.origin.range;
      relation.columns[cell] = is_bounded ? std::make_shared<const Stored>(std::move(part))
                                          : std::move(part).shared(true);
    }
  }

 private:
  const Pipeline& pipeline_;
  std::size_t rows_;
  std::vector<std::pair<std::size_t, Stored>> columns_;
};

/// Behind a test the data decides between sharing and a copy, so the two must be alike: in their
/// form, and in what has been checked. A user's view would be copied later anyway.
bool may_share(const Stored& column, bool is_behind_test) {
  if (column.is_borrowed || !is_behind_test) return !column.is_borrowed;
  const Kind kind = column.type.kind();
  const bool has_one_form = kind != Kind::string && kind != Kind::decimal && kind != Kind::boolean;
  return !column.is_users && (column.is_checked || has_one_form);
}

/// A column that the pipeline only passes on is shared.
Relation collect_every_row(const Pipeline& pipeline) {
  Relation relation{pipeline.rows(), decltype(Relation::columns)(pipeline.cells.size())};
  Writer writer{pipeline, relation.rows};
  for (std::size_t i = 0; i < pipeline.cells.size(); ++i) {
    const std::shared_ptr<const Stored>& stored = pipeline.cells[i].stored;
    if (stored && may_share(*stored, pipeline.has_steps())) {
      relation.columns[i] =
          stored->rows == relation.rows
              ? stored
              : std::make_shared<const Stored>(stored->slice(pipeline.first_row(), relation.rows));
    } else if (pipeline.cells[i]) {
      writer.add(i);
    }
  }
  writer.write_every_row(pipeline.place());
  writer.hand_over(relation);
  return relation;
}

/// One kernel, which appends the rows. If they pass the `room`, it has at least counted them.
std::optional<Relation> append_rows(const Pipeline& pipeline, std::size_t& room) {
  Schedule& schedule = pipeline.schedule();
  Graph& graph = pipeline.graph();
  Writer writer{pipeline, room};
  for (std::size_t i = 0; i < pipeline.cells.size(); ++i) {
    if (pipeline.cells[i]) writer.add(i);
  }
  pipeline.run(
      {"append_rows", [&](Glue& glue) {
         glue.line("ROW_ARRAY(uint, place);");
         glue.line("TAKE_PLACES($, place);", graph.output(ty::u32, schedule.counter(), "counter"));
         const Value place =
             graph.batch_variable(ty::u32, "place") - graph.number(schedule.counted(), "counted");
         glue.line("KEEP($);", place < graph.number(static_cast<std::uint32_t>(room), "room"));
         writer.write(glue, place, 0, writer.size());
       }});
  Relation relation{schedule.wait("the number of rows").appended,
                    decltype(Relation::columns)(pipeline.cells.size())};
  if (relation.rows > std::exchange(room, relation.rows)) return {};
  writer.hand_over(relation);
  return relation;
}

/// Tests first, and then computes the cells of only those rows that have passed.
Relation collect_in_order(const Pipeline& pipeline, std::size_t limit) {
  Schedule& schedule = pipeline.schedule();
  const RawView passed = schedule.zeros(pipeline.rows(), 1);
  Pipeline testing = pipeline;
  testing.mark(passed, pipeline.place(), pipeline.graph().truth(true));
  testing.run({"test_rows"});
  schedule.note("wait for the number of rows");
  const Buffer<RowId> rows = select(schedule.queue(), View<const std::uint8_t>{passed});
  return collect_every_row(pipeline.at_rows(rows.slice(0, std::min(rows.size(), limit))));
}

/// If it proves true that every row passes, as in a join on a foreign key.
std::optional<Relation> collect_if_all_pass(const Pipeline& pipeline) {
  Relation rows = collect_every_row(pipeline.expecting_every_row());
  if (pipeline.schedule().wait("whether every row has passed").must_retry) return {};
  return rows;
}

/// How many rows will pass, with a margin.
std::size_t likely_rows(const Sample& taken) {
  const auto passed = static_cast<double>(taken.values.size());
  return static_cast<std::size_t>((passed + 5 * std::sqrt(passed) + 16) * taken.weight);
}

/// The gather takes offsets, so each span becomes two of those.
std::shared_ptr<const Stored> packed(Execution& execution,
                                     const std::shared_ptr<const Stored>& spans) {
  check_rows("run a query", 2 * spans->rows);
  Schedule& schedule = execution.schedule();
  const Buffer<std::int64_t> ends{schedule.queue_for_inputs(), 2 * spans->rows};
  const Buffer<RowId> rows{schedule.queue_for_inputs(), spans->rows};
  const Pipeline pipeline{execution, {spans->rows, {spans}}, {}};
  pipeline.run(
      {"unpack_spans", [&](Glue& glue) {
         Graph& graph = pipeline.graph();
         const Value text = pipeline.lowering().text_of(spans->text);
         const Value string = pipeline.lowering().string_of(pipeline.cells.front());
         glue.line("EACH_ROW vstore2((long2)(start_in($, $), end_in($, $)), row[i], $);", text,
                   string, text, string, graph.output(ty::i64, raw_of(ends), "ends"));
         glue.line("EACH_ROW $[row[i]] = 2 * row[i];", graph.output(ty::u32, raw_of(rows), "rows"));
       }});
  schedule.note("wait for the size of a column of strings");
  const Column column = clrt::gather(schedule.queue(), Column{ends, spans->text}, rows);
  Stored strings = *spans;
  strings.element = column.type();
  strings.elements = raw_of(column);
  strings.text = column.bytes();
  return std::move(strings).shared();
}

}  // namespace

Relation collect(const Pipeline& pipeline, std::size_t limit) {
  if (!pipeline.has_steps())
    return collect_every_row(pipeline.slice(0, std::min(pipeline.rows(), limit)));
  const auto columns =
      std::max<std::size_t>(std::ranges::count_if(pipeline.cells, &Cell::operator bool), 1);
  if (limit < pipeline.rows() || columns > 2 * columns_in_kernel)
    return collect_in_order(pipeline, limit);

  // Where room for every row would be much, a sample says how many will pass.
  const Schedule& schedule = pipeline.schedule();
  const std::size_t affordable = schedule.free_bytes() / 4 / (8 * columns);
  std::size_t room = pipeline.rows();
  if (room > std::min(affordable, 20 * schedule.profile().cache_bytes / (8 * columns))) {
    const Sample taken = sample(pipeline, pipeline.graph().constant(ty::u64, 0));
    if (taken.has_all && room <= affordable) {
      if (std::optional<Relation> rows = collect_if_all_pass(pipeline)) return std::move(*rows);
    }
    room = std::min(room, likely_rows(taken));
  }
  if (pipeline.is_ordered || room > affordable) return collect_in_order(pipeline, limit);
  for (;;) {
    if (std::optional<Relation> rows = append_rows(pipeline, room)) return std::move(*rows);
  }
}

Sample sample(const Pipeline& pipeline, Value value) {
  constexpr std::size_t most_stretches = 128;
  const std::size_t length = std::min<std::size_t>(128, pipeline.rows());
  if (length == 0) return {};
  const Pipeline some =
      pipeline.at_stretches(std::min(most_stretches, pipeline.rows() / length), length);
  Schedule& schedule = pipeline.schedule();
  const RawView values = schedule.zeros(some.rows(), sizeof(std::uint64_t));
  some.run({"sample_rows", [&](Glue& glue) {
              glue.line("EACH_ROW $[$] = $ + 1;", some.graph().output(ty::u64, values, "sample"),
                        some.place(), value);
            }});
  schedule.note("wait for a sample");
  Sample taken{.weight = static_cast<double>(pipeline.rows()) / static_cast<double>(some.rows())};
  for (const std::uint64_t marked : download(schedule.queue(), View<const std::uint64_t>{values})) {
    if (marked != 0) taken.values.push_back(marked - 1);
  }
  taken.has_all = taken.values.size() == some.rows();
  return taken;
}

Relation with_own_strings(Execution& execution, Relation relation) {
  for (std::shared_ptr<const Stored>& column : relation.columns) {
    if (column && column->has_spans()) column = packed(execution, column);
  }
  return relation;
}

Relation without_users_views(Execution& execution, Relation relation) {
  if (std::ranges::none_of(relation.columns, &Stored::is_users)) return relation;
  Relation views = relation;
  for (std::shared_ptr<const Stored>& column : views.columns) {
    if (!column->is_users) column.reset();
  }
  Pipeline pipeline{execution, views, {}};
  Writer writer{pipeline, relation.rows};
  for (std::size_t i = 0; i < views.columns.size(); ++i) {
    if (views.columns[i]) writer.add(i);
  }
  writer.write_every_row(pipeline.place());
  writer.hand_over(relation);
  return relation;
}

void Collector::add(Relation piece, bool is_whole) {
  rows_ += piece.rows;
  check_rows("run a query", rows_);
  if (piece.rows == 0 && !pieces_.empty()) return;
  if (pieces_.size() == 1 && pieces_.front().rows == 0) pieces_.clear();
  pieces_.push_back(is_whole ? std::move(piece) : with_own_strings(execution_, std::move(piece)));

  // Each piece holds spare room. They are merged when they are many, or have taken half of the
  // memory that was free, while that costs little beside making them.
  constexpr std::size_t most_pieces = 32;
  const std::size_t free = execution_.schedule().free_bytes();
  if (pieces_.size() == 1) free_at_first_ = free;
  const bool is_due = pieces_.size() > most_pieces || free < free_at_first_ / 2;
  if (is_due && 8 * rows_ * pieces_.front().columns.size() <= free / 4) add(take(), false);
}

Relation Collector::take() {
  std::vector<Relation> pieces = std::exchange(pieces_, {});
  Relation all{std::exchange(rows_, 0), pieces.front().columns};
  if (pieces.size() == 1) return all;

  // One cell that stands for all the pieces says what each column must be able to hold.
  Lowering lowering{execution_};
  std::vector<StringHome> homes(all.columns.size());
  std::vector<Stored> columns(all.columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!all.columns[i]) continue;
    std::vector<StringSource> sources;
    Cell any = null_cell(lowering.graph(), all.columns[i]->type);
    any.valid = lowering.graph().truth(any.type.kind() != Kind::null);
    for (const Relation& piece : pieces) {
      sources.push_back({piece.columns[i]->dictionary, piece.columns[i]->text});
      if (!piece.columns[i]->validity.bits.empty()) any.valid = lowering.graph().truth(false);
    }
    if (any.type.kind() == Kind::string) homes[i] = lowering.home_for(sources);
    any.dictionary = homes[i].dictionary;
    any.text = homes[i].text;
    columns[i] = lowering.allocate_for(any, all.rows);
  }

  std::size_t first = 0;
  for (Relation& piece : pieces) {
    Pipeline pipeline{execution_, std::exchange(piece, {}), {}};
    Writer writer{pipeline, all.rows};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      Cell& cell = pipeline.cells[i];
      if (!cell) continue;
      if (cell.type.kind() == Kind::string) cell = pipeline.lowering().moved_to(homes[i], cell);
      writer.add(i, columns[i]);
    }
    writer.write_every_row(pipeline.row() +
                           pipeline.graph().number(static_cast<std::uint32_t>(first), "first"));
    first += pipeline.rows();
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (all.columns[i]) all.columns[i] = std::move(columns[i]).shared(true);
  }
  return all;
}

}  // namespace clrt::detail
