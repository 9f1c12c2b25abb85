#include "tool/join/writer.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace clrt::tool {
namespace {

std::unordered_set<std::string> comparable_names(const std::vector<std::string>& names) {
  std::unordered_set<std::string> set;
  for (const std::string& name : names) set.insert(comparable_name(name));
  return set;
}

/// Numbers take over from repeats, or many columns of one name would get ever longer ones.
std::string clash_suffix(std::size_t attempt) {
  constexpr std::size_t most_repeats = 4;
  if (attempt > most_repeats) return "_right_" + std::to_string(attempt);
  std::string suffix;
  while (attempt-- > 0) suffix += "_right";
  return suffix;
}

/// Renames only the names that clash, and never to a name that either side has.
std::vector<std::string> avoid_clashes(const std::vector<std::string>& left,
                                       std::vector<std::string> right) {
  const auto left_names = comparable_names(left);
  auto taken = comparable_names(right);
  taken.insert(left_names.begin(), left_names.end());
  std::unordered_map<std::string, std::size_t> tries;
  for (std::string& name : right) {
    if (!left_names.contains(comparable_name(name))) continue;
    const std::string original = name;
    std::size_t& tried = tries[comparable_name(original)];
    do {
      name = original + clash_suffix(++tried);
    } while (!taken.insert(comparable_name(name)).second);
  }
  return right;
}

}  // namespace

JoinWriter::Part::Part(const CsvTable& source, const std::vector<std::size_t>& hidden_columns)
    : table(source) {
  for (std::size_t column = 0; column < table.column_count(); ++column) {
    shown.push_back(std::count(hidden_columns.begin(), hidden_columns.end(), column) == 0);
  }
}

std::vector<std::string> JoinWriter::Part::names() const {
  std::vector<std::string> names;
  for (std::size_t column = 0; column < shown.size(); ++column) {
    if (shown[column]) names.push_back(table.column_names()[column]);
  }
  return names;
}

JoinWriter::JoinWriter(CsvWriter& csv, const KeyedTable& left, const KeyedTable& right,
                       const FileJoinOptions& options)
    : csv_(csv),
      left_(left.table, {}),
      right_(right.table, options.shared_keys ? right.key_columns : std::vector<std::size_t>{}),
      shared_with_(left.table.column_count()) {
  if (options.kind == JoinKind::semi || options.kind == JoinKind::anti) right_.shown.clear();
  for (std::size_t key = 0; options.shared_keys && key < left.key_columns.size(); ++key) {
    shared_with_[left.key_columns[key]] = right.key_columns[key];
  }
}

void JoinWriter::write_header() {
  const std::vector<std::string> left_names = left_.names();
  for (const std::string& name : left_names) csv_.write_cell(name);
  for (const std::string& name : avoid_clashes(left_names, right_.names())) csv_.write_cell(name);
  csv_.end_row();
}

void JoinWriter::prefetch(std::span<const RowId> right_rows) const {
  for (const RowId row : right_rows) {
    if (row != no_row) right_.table.row(row).prefetch();
  }
}

void JoinWriter::write_row(RowId left_row, RowId right_row) {
  if (left_row == no_row) {
    write_shared_keys(right_row);
  } else {
    write_cells(left_, left_row);
  }
  write_cells(right_, right_row);
  csv_.end_row();
}

void JoinWriter::write_shared_keys(RowId right_row) {
  for (const auto& column : shared_with_) {
    csv_.write_cell(column ? right_.table.cell(right_row, *column) : "");
  }
}

void JoinWriter::write_cells(const Part& part, RowId row) {
  if (row == no_row) {
    for (const bool shown : part.shown) {
      if (shown) csv_.write_cell("");
    }
    return;
  }
  CellCursor cells = part.table.row(row);
  for (const bool shown : part.shown) {
    const std::string_view cell = cells.next();
    if (shown) csv_.write_cell(cell);
  }
}

}  // namespace clrt::tool
