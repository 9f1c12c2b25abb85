#pragma once

#include <cstddef>
#include <string_view>

#include "tool/files/output_file.hpp"

namespace clrt::tool {

/// Writes rows with commas, LF line ends, and quotes only where they are needed.
class CsvWriter {
 public:
  /// With `escape_formulas`, a cell that a spreadsheet would run gets an apostrophe in front.
  CsvWriter(OutputFile& output, bool escape_formulas)
      : output_(output), escape_formulas_(escape_formulas) {}

  void write_cell(std::string_view cell);
  void end_row();

 private:
  void write_quoted(std::string_view prefix, std::string_view cell);

  OutputFile& output_;
  bool escape_formulas_;
  std::size_t cells_in_row_ = 0;
  bool row_has_text_ = false;
};

}  // namespace clrt::tool
