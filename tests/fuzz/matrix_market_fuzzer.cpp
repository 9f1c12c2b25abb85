// The Matrix Market reader, for a matrix and for a right-hand side.
#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "fuzz/fuzzer.hpp"
#include "tool/files/file_error.hpp"
#include "tool/matrix_market/system.hpp"

namespace clrt::test {
namespace {

void check_matrix(const tool::TextFile& file) {
  const tool::SquareMatrix matrix = tool::read_symmetric_matrix(file);
  require(matrix.size <= 2 * file.text.size(), "a small file gives a small matrix");
  require(matrix.rows.size() == matrix.values.size(), "each value has a row");
  require(matrix.columns.size() == matrix.values.size(), "each value has a column");

  std::map<std::pair<std::uint32_t, std::uint32_t>, double> entries;
  double largest = 0;
  for (std::size_t i = 0; i < matrix.values.size(); ++i) {
    const double value = matrix.values[i];
    require(std::max(matrix.rows[i], matrix.columns[i]) < matrix.size, "indices are in range");
    require(std::isfinite(value) && value != 0, "values are finite, and not zero");
    require(entries.insert({{matrix.rows[i], matrix.columns[i]}, value}).second, "places differ");
    largest = std::max(largest, std::abs(value));
  }
  for (const auto& [place, value] : entries) {
    const auto image = entries.find({place.second, place.first});
    const double opposite = image == entries.end() ? 0 : image->second;
    require(std::abs(value - opposite) <= 1e-12 * largest, "the matrix is symmetric");
    const bool is_lopsided = opposite == 0 && !entries.contains({place.first, place.first});
    if (is_lopsided) require(matrix.asymmetry.has_value(), "no large entry hides an asymmetry");
  }
}

void check_right_hand_side(const tool::TextFile& file) {
  constexpr std::size_t size = 3;
  const std::vector<double> values = tool::read_right_hand_side(file, size);
  require(values.size() == size, "a right-hand side has the size that was asked for");
  for (const double value : values) require(std::isfinite(value), "its values are finite");
}

}  // namespace

void fuzz(std::string_view input) {
  for (const auto check : {check_matrix, check_right_hand_side}) {
    try {
      check(tool::decode_text("input", std::string{input}));
    } catch (const tool::FileError& error) {
      require(std::string_view{error.what()}.starts_with("input:"), "an error names its file");
    }
  }
}

}  // namespace clrt::test
