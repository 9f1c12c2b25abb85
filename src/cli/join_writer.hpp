#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/key_reader.hpp"
#include "io/csv_writer.hpp"

namespace clrt::cli {

/// Writes joined rows: the left table's columns, and then the right one's.
class JoinWriter {
 public:
  /// With `shared_keys`, the right table's key columns are left out.
  JoinWriter(io::CsvWriter& csv, const KeyedTable& left, const KeyedTable& right, bool shared_keys);

  /// A right name that is taken gains "_right".
  void write_header();
  void write_row(std::size_t left_row, std::size_t right_row);

 private:
  /// The columns that one table gives to the output.
  struct Part {
    const io::CsvTable& table;
    std::vector<bool> shown;

    Part(const io::CsvTable& source, const std::vector<std::size_t>& hidden_columns);
    std::vector<std::string> names() const;
  };

  void write_cells(const Part& part, std::size_t row);

  io::CsvWriter& csv_;
  Part left_;
  Part right_;
};

}  // namespace clrt::cli
