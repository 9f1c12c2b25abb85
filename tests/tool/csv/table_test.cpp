#include "tool/csv/table.hpp"

#include <gtest/gtest.h>

#include "tool/csv/reference.hpp"
#include "tool/error_text.hpp"

namespace clrt::tool {
namespace {

using test::error_text;
using test::Row;
using test::Rows;

const CsvOptions by_id{.required_columns = {"id"}};
const CsvOptions no_header{.has_header = false};

CsvTable parse(const std::string& text, const CsvOptions& options = by_id) {
  return {TextFile{"f.csv", text}, options};
}

/// The header, if there is one, and then the rows.
Rows read(const std::string& text, const CsvOptions& options = by_id) {
  const CsvTable table = parse(text, options);
  Rows rows;
  if (options.has_header) rows.push_back(table.column_names());
  for (std::size_t index = 0; index < table.row_count(); ++index) {
    CellCursor cells = table.row(index);
    Row& row = rows.emplace_back();
    while (row.size() < table.column_count()) row.emplace_back(cells.next());
  }
  return rows;
}

std::string read_error(const std::string& text, const CsvOptions& options = by_id) {
  return error_text([&] { parse(text, options); });
}

TEST(CsvTable, UntidyFilesReadAsTheCleanOne) {
  const Rows clean{{"id", "name"}, {"1", "a,b"}, {"2", "c"}};
  for (const char* text : {
           "id,name\n1,\"a,b\"\n2,c",
           "id,name\r1,\"a,b\"\r\n2,c\n",
           "id;name\n1;a,b\n2;c\n",
           "id\tname\n1\ta,b\n2\tc\n",
           "id|name\n1|a,b\n2|c\n",
           "sep=:\r\nid:name\r\n1:a,b\r\n2:c\r\n",
           "\n\nid,name\n \t\n1,\"a,b\"\n\n2,c\n,\n,,,\n",
           " id ,name \n1,\"a,b\" \n2,c\n",
           "id, name\n1, \"a,b\"\n2, c\n",
           "id,name,,\n1,\"a,b\",,\n2,c,,\n",
           "Stock report\nid,name\n1,\"a,b\"\n2,c\n",
           "Stock, March\nid;name\n1;a,b\n2;c\n",
           "Stock report,\n,\nid,name\n1,\"a,b\"\n2,c\n",
           "Exported,today\nBy,hand\n\nid,name\n1,\"a,b\"\n2,c\n",
           "id,name\n1,\"a,b\",\n2,c,\n",
           "id;name\n1;a,b; ;\n2;c;;\n",
           "id,name,\n1,\"a,b\"\n2,c\n",
           "ID\nid,name\n1,\"a,b\",\n2,c,\n",
           "# sorted by,id\nid,name\n1,\"a,b\"\n2,c\n",
           "// keys: day,id,name\n// by day\nid,name\n1,\"a,b\"\n2,c\n",
           "# sorted by,id\nid;name\n1;a,b\n2;c\n",
           "ID\nid,name\n1,\"a,b\"\n2,c\n",
           "ID,\nid,name\n1,\"a,b\"\n2,c\n",
       }) {
    EXPECT_EQ(read(text), clean) << text;
  }
}

TEST(CsvTable, ValuesStayAsTheyAre) {
  EXPECT_EQ(read("id,v\n 007 , 27\" wide\n\"\",\"a\r\n\"\"b\"\"\"\n"),
            (Rows{{"id", "v"}, {" 007 ", " 27\" wide"}, {"", "a\r\n\"b\""}}));
}

TEST(CsvTable, AnUnnamedColumnWithValuesIsKept) {
  EXPECT_EQ(read(",id,\n0,a,\n1,id,x\n"), (Rows{{"", "id", ""}, {"0", "a", ""}, {"1", "id", "x"}}));
}

TEST(CsvTable, DetectsTheDelimiterWithoutAHeader) {
  EXPECT_EQ(read("1;2,5\n2;3\n", no_header), (Rows{{"1", "2,5"}, {"2", "3"}}));
  EXPECT_EQ(read("a b\nc\n", no_header), (Rows{{"a b"}, {"c"}}));
}

TEST(CsvTable, AnAmbiguousDelimiterMustBeGiven) {
  const std::string text = "1;2,5\n2;3,5\n";
  EXPECT_EQ(read_error(text, no_header),
            "f.csv: both ',' and ';' could be the delimiter; choose one with --delimiter");
  EXPECT_EQ(read(text, {.delimiter = ';', .has_header = false}),
            (Rows{{"1", "2,5"}, {"2", "3,5"}}));
}

TEST(CsvTable, AHeaderMayStartLikeAComment) {
  EXPECT_EQ(read("#,id\n1,id\n"), (Rows{{"#", "id"}, {"1", "id"}}));
  EXPECT_EQ(read("#chrom,id\nX,rs7\n"), (Rows{{"#chrom", "id"}, {"X", "rs7"}}));
}

TEST(CsvTable, NotesARowThatLooksLikeAHeader) {
  EXPECT_EQ(parse("Sorted by,id,ascending\nid,name,city\n1,a,b\n").second_header_line(), 2U);
  EXPECT_EQ(parse("id,v\n1,a\n\uFEFFid,v\n2,b\nid,v\n").second_header_line(), 3U);
  EXPECT_EQ(parse("id,v\n1,id\npaid,b\n").second_header_line(), std::nullopt);
}

TEST(CsvTable, CountsTheEmptyRowsThatItSkips) {
  const auto tally = [](const std::string& text) {
    const LineTally rows = parse(text).empty_rows();
    return std::pair{rows.count, rows.first_line};
  };
  EXPECT_EQ(tally(",\nid,v\n1,a\n\n,\n2,b\n , ,"), std::pair(2UL, 5UL));
  EXPECT_EQ(tally("\nid\n1\n\n2\n"), std::pair(1UL, 4UL));
  EXPECT_EQ(tally("id,v\n\n1,a\n \n"), std::pair(0UL, 0UL));
}

TEST(CsvTable, ARaggedRowNamesItsLine) {
  const auto remedy = [](const std::string& delimiter) {
    return "; put values that hold '" + delimiter +
           "' in quotes, and complete or delete other lines";
  };
  EXPECT_EQ(
      read_error("id;v\r\n1;\"a\r\nb\"\r\n\r\n2\r\n"),
      "f.csv:5: the row that starts '2' has 1 field, but the header on line 1 has 2" + remedy(";"));
  EXPECT_EQ(read_error("Title\n1|a\n2|b\n", no_header),
            "f.csv:2: the row that starts '1' has 2 fields, but the first row on line 1 has 1" +
                remedy("|"));
  // A delimiter at the end of only some rows may have been pushed there by one in a value.
  EXPECT_EQ(read_error("id,v,w\n1,a,\n2,b,c,\n"),
            "f.csv:3: the row that starts '2' has 4 fields, but the header on line 1 has 3" +
                remedy(","));
  EXPECT_EQ(read_error("id,v,w\n1,a,b,\n2,c,\n"),
            "f.csv:3: the row that starts '2' has 3 fields, but the first row on line 2 has 4" +
                remedy(","));
  EXPECT_EQ(read_error("id,v\n1,a,\n2,b,c\n"),
            "f.csv:3: the row that starts '2' has 3 fields, but the header on line 1 has 2" +
                remedy(","));
}

TEST(CsvTable, AFaultyQuoteNamesTheLineWhereItOpens) {
  EXPECT_EQ(
      read_error("id,\"v\n1,a\n"),
      "f.csv:1: a quote opens here and is never closed; close it, or check that the file is whole");
  EXPECT_EQ(
      read_error("id;v\n1;\"a\n2;b\n"),
      "f.csv:2: a quote opens here and is never closed; close it, or check that the file is whole");
  EXPECT_EQ(read_error("id,v\n1,\"a\n2,\"b\"\n"),
            "f.csv:2: a quote opens here and is not closed: the next one, on line 3, does not end "
            "a field; close it, or remove it");
  EXPECT_EQ(read_error("id,v\n1,\"a\"b\n"),
            "f.csv:2: text follows a closing quote; write a quote inside a quoted field as \"\"");
}

TEST(CsvTable, FindsColumnsInAnyCaseButPrefersTheExactName) {
  const CsvTable table = parse("Größe,ID,id\n");
  EXPECT_EQ(table.find_column("GRÖßE "), 0U);
  EXPECT_EQ(table.find_column("ID"), 1U);
  EXPECT_EQ(table.find_column("id"), 2U);
  EXPECT_EQ(error_text([&] { table.find_column("Id"); }),
            "f.csv:1: columns 2 and 3 are both named 'Id'; rename one");
}

TEST(CsvTable, AnUnknownColumnListsTheKnownOnes) {
  EXPECT_EQ(read_error("Title\nkey;v\n1;a\n"),
            "f.csv:2: no column is named 'id'; the columns are 'key', 'v'");
  // A data row does not become the header by holding the name.
  EXPECT_EQ(read_error("key,v\n1,id\n2,b\n"),
            "f.csv:1: no column is named 'id'; the columns are 'key', 'v'");
  EXPECT_EQ(read_error("1,a\n", {.has_header = false, .required_columns = {"3"}}),
            "f.csv: there is no column '3'; the file has 2 columns, numbered from 1");
}

TEST(CsvTable, AnEmptyFileIsATableOnlyIfItNeedsNoHeader) {
  EXPECT_EQ(read_error("\n"), "f.csv: is empty, with not even a header; check what wrote it");
  EXPECT_EQ(read("", no_header), Rows{});
  EXPECT_EQ(read("id,v"), (Rows{{"id", "v"}}));
}

TEST(CsvTable, KnowsTheLineOfEachRow) {
  const CsvTable table = parse("Title\nid,v\n1,a\n2,\"b\n\"\n3,c\n\n4,d\n5,e\n");
  std::vector<std::size_t> lines(table.row_count());
  for (std::size_t row = 0; row < lines.size(); ++row) lines[row] = table.line_of(row);
  EXPECT_EQ(lines, (std::vector<std::size_t>{3, 4, 6, 8, 9}));
}

TEST(CsvTable, FieldsAndRowsMayBeHuge) {
  Rows tall{{"id", "v", "w"}};
  for (const std::size_t size : {254, 255, 256, 3'000'000}) {
    tall.push_back({"1", std::string(size, 'x'), "end"});
  }
  EXPECT_TRUE(read(test::to_csv(tall)) == tall);

  Rows wide(2, Row(50'000, "x"));
  wide[0].back() = "id";
  EXPECT_TRUE(read(test::to_csv(wide)) == wide);
}

TEST(CsvTable, RandomTablesSurviveEveryStyle) {
  std::mt19937 random{2};
  for (int trial = 0; trial < 2000; ++trial) {
    Rows rows{{"id"}};
    for (auto more = 1 + random() % 4; more > 0; --more) rows[0].push_back(std::to_string(more));
    for (auto more = random() % 8; more > 0; --more) {
      Row row(rows[0].size());
      for (std::string& cell : row) cell = test::awkward_cell(random);
      row[random() % row.size()] += 'x';  // Blank rows are skipped.
      rows.push_back(row);
    }
    const std::string text = test::to_csv(rows, test::random_style(random));
    ASSERT_EQ(read(text), rows) << text;
  }
}

TEST(CsvTable, RandomTextGivesATableOrAnErrorThatNamesTheFile) {
  std::mt19937 random{3};
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text;
    for (int piece = 0; piece < 8; ++piece) text += test::awkward_cell(random);
    const std::string error = error_text([&] { read(text, {.has_header = trial % 2 == 0}); });
    ASSERT_TRUE(error == "(no error)" || error.starts_with("f.csv:")) << error;
  }
}

}  // namespace
}  // namespace clrt::tool
