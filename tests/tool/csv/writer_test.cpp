#include "tool/csv/writer.hpp"

#include <gtest/gtest.h>

#include "tool/csv/reference.hpp"
#include "tool/scratch_directory.hpp"

namespace clrt::tool {
namespace {

using test::Row;
using test::Rows;

std::string written(const Rows& rows, bool escape_formulas = false) {
  const test::ScratchDirectory directory;
  OutputFile output{directory.path("out.csv")};
  CsvWriter writer{output, escape_formulas};
  for (const Row& row : rows) {
    for (const std::string& cell : row) writer.write_cell(cell);
    writer.end_row();
  }
  output.commit();
  return directory.read("out.csv");
}

TEST(CsvWriter, AgreesWithTheReferenceOverManyBuffers) {
  std::mt19937 random{4};
  Rows rows(20'000, Row(3));
  for (Row& row : rows) {
    for (std::string& cell : row) cell = test::awkward_cell(random);
  }
  rows.push_back({std::string(200'000, 'x'), "=1"});
  EXPECT_TRUE(written(rows) == test::to_csv(rows));
}

TEST(CsvWriter, ALoneEmptyCellIsNotABlankLine) {
  EXPECT_EQ(written({{"a"}, {""}, {"", ""}}), "a\n\"\"\n,\n");
}

TEST(CsvWriter, EscapesFormulasButNotNumbers) {
  EXPECT_EQ(written({{"=1+1", "+A1", "-2+3", "@x", "\tx", " =x", "=f(a,\"b\")"}}, true),
            "'=1+1,'+A1,'-2+3,'@x,'\tx,' =x,\"'=f(a,\"\"b\"\")\"\n");
  EXPECT_EQ(written({{"-5", "+1.5e3", "a=b", ""}}, true), "-5,+1.5e3,a=b,\n");
}

}  // namespace
}  // namespace clrt::tool
