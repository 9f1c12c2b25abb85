#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tool/csv/writer.hpp"
#include "tool/join/input.hpp"
#include "tool/options.hpp"

namespace clrt::tool {

/// Writes joined rows: the left table's columns, and then the right one's.
class JoinWriter {
 public:
  /// With shared keys, the right table's key columns are left out; in semi and anti joins, all are.
  JoinWriter(CsvWriter& csv, const KeyedTable& left, const KeyedTable& right,
             const FileJoinOptions& options);

  /// A right name that is taken gains "_right".
  void write_header();
  /// Right rows come in no order, so each is a wait for memory. These waits overlap.
  void prefetch(std::span<const RowId> right_rows) const;
  /// `no_row` gives empty cells, except that shared keys then come from the right row.
  void write_row(RowId left_row, RowId right_row);

 private:
  /// The columns that one table gives to the output.
  struct Part {
    const CsvTable& table;
    std::vector<bool> shown;

    Part(const CsvTable& source, const std::vector<std::size_t>& hidden_columns);
    std::vector<std::string> names() const;
  };

  void write_cells(const Part& part, RowId row);
  void write_shared_keys(RowId right_row);

  CsvWriter& csv_;
  Part left_;
  Part right_;
  /// For each left column, the right one that it stands for too.
  std::vector<std::optional<std::size_t>> shared_with_;
};

}  // namespace clrt::tool
