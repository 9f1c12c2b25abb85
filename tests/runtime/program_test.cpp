#include <fstream>
#include <regex>

#include "runtime/base/text.hpp"
#include "runtime/program/source.hpp"
#include "support/device_test.hpp"

namespace clrt::test {
namespace {

/// The macros, types and functions that a file adds to a program. clang-format starts each of their
/// declarations, or the brace that ends it, in the first column.
std::vector<std::string> names_added_by(const std::string& file) {
  const std::string text = detail::expand_includes("#include <clrt/" + file + '>', "source");
  const std::regex declaration{
      R"(\n(?:#define |\} |\w[\w *]*[ *](?=\w+ ?[(;=\[]|(?!struct)\w+ \{))(\w+))"};
  const std::sregex_token_iterator first{text.begin(), text.end(), declaration, 1};
  return {first, std::sregex_token_iterator{}};
}

TEST(PublicKernelFiles, AddOnlyPrefixedNames) {
  for (const char* file : {"flow/step.cl", "flow/grid.cl", "flow/stages.cl", "join/lookup.cl"}) {
    const std::vector<std::string> names = names_added_by(file);
    EXPECT_GT(names.size(), 10U) << file;
    EXPECT_THAT(names, testing::Each(testing::MatchesRegex("(clrt|CLRT)_.*"))) << file;
  }
}

TEST_F(DeviceTest, AProgramCannotIncludeTheLibrarysOwnFiles) {
  for (const std::string line :
       {"#include <clrt/codegen/group.cl>", " # include \"clrt/join/table/hash.cl\"",
        "#include <clrt/flow/../join/table/table.cl>"}) {
    EXPECT_THAT(error_of<InvalidArgument>([&] {
                  Program{context, "\n" + line};
                }),
                mentions("line 2 includes clrt/", "public", "clrt/flow/step.cl"));
  }
}

TEST_F(DeviceTest, ABuildErrorCarriesTheLogWithTheUsersLineNumbers) {
  try {
    const Program program{context, "kernel void f() {\n  undeclared_name = N;\n}",
                          BuildOptions{}.define("N", 1)};
    FAIL() << "it compiled";
  } catch (const BuildError& error) {
    EXPECT_EQ(error.code(), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_THAT(error.log(), mentions("undeclared_name", "source:2:"));
    EXPECT_THAT(error.what(), mentions("CL_BUILD_PROGRAM_FAILURE", "undeclared_name"));
  }
}

TEST_F(DeviceTest, KernelsNeedNoParameters) {
  const Program program{context, R"(
    int seven() { return 7; }
    kernel void bare() {}
    __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void plain( void ) { seven(); }
    kernel void spare(char clrt_spare) {}
    kernel void f(global int* out) { *out = seven(); })"};
  const Buffer<int> out{queue, 1};
  for (const char* name : {"bare", "plain", "spare"}) program.kernel(name)(queue, 1);
  program.kernel("f")(queue, 1, out);
  EXPECT_EQ(download(queue, out).front(), 7);
}

TEST(BuildLog, PlacesThatIgnoreLineDirectivesAreCorrected) {
  const std::string text = "#define N 1\n#line 1 \"clrt/a.cl\"\nx\n#line 7 \"source\"\ny\nz\n";
  EXPECT_EQ(detail::relocate_messages("<kernel>:6:3: error\n  z\n<kernel>:3:1: note\n", text),
            "source:8:3: error\n  z\nclrt/a.cl:1:1: note\n");
}

TEST_F(DeviceTest, BuildOptionsStayText) {
  const auto options =
      BuildOptions{}.define("TEXT", R"("a -DN=9 \"b\"")").define("N", -2).flag("-cl-mad-enable");
  const Buffer<int> out{queue, 1};
  Program{context, "kernel void f(global int* out) { *out = N * (int)sizeof TEXT; }", options}
      .kernel("f")(queue, 1, out);
  EXPECT_EQ(download(queue, out).front(), -24);

  for (const char* text : {"1\n#define M 2", "1 \\", "1 /*"}) {
    EXPECT_THROW(BuildOptions{}.define("N", text), InvalidArgument) << text;
  }
  EXPECT_THROW(BuildOptions{}.define("N M", 1), InvalidArgument);
  EXPECT_THROW(BuildOptions{}.flag("-w -DN=9"), InvalidArgument);
  EXPECT_THROW((Program{context, "kernel void f() {}", BuildOptions{}.flag("-no-such")}),
               BuildError);
}

TEST_F(DeviceTest, SourceBuildsAsEditorsSaveIt) {
  using namespace std::string_literals;
  const std::string mark = "\xef\xbb\xbf";
  const Buffer<unsigned> out{queue, 1};
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const std::string source = detail::concat(mark, "#include <clrt/join/lookup.cl>", end, mark,
                                              "#define N \\", end, "  CLRT_NO_ROW  // größte", end,
                                              "kernel void f(global uint* out) { *out = N; }\0"s);
    fill(queue, out, 0);
    Program{context, source}.kernel("f")(queue, 1, out);
    EXPECT_EQ(download(queue, out).front(), no_row);
    EXPECT_THAT(
        error_of<BuildError>([&] { Program(context, detail::concat(mark, end, end, "wrong")); }),
        mentions("source:3:"));
  }
  for (const std::string& wide : {"\xff\xfek\0e\0"s, "\xfe\xff\0k\0e"s, "k\0e\0"s}) {
    EXPECT_THAT(error_of<InvalidArgument>([&] { Program(context, wide); }), mentions("UTF-16"));
  }
}

TEST_F(DeviceTest, AnIncludeFolderMayHaveAnyName) {
  const TemporaryDirectory directory;
  const Buffer<int> out{queue, 1};
  const auto build = [&](const std::string& name, const std::string& header) {
    std::filesystem::create_directory(directory / name);
    std::ofstream{directory / name + "/n.h"} << "\xef\xbb\xbf" << header;
    return Program{context, "#include \"n.h\"\nkernel void f(global int* out) { *out = N; }",
                   BuildOptions{}.flag("-I" + directory / name)};
  };
  int number = 0;
  for (const std::string name : {"plain", "my  kernels", "Zoë's \"best\"", "a -DN=9"}) {
    build(name, "#define N " + std::to_string(++number)).kernel("f")(queue, 1, out);
    EXPECT_EQ(download(queue, out).front(), number) << name;
  }
  EXPECT_THAT(error_of<BuildError>([&] { build("bad one", "\n#error wrong"); }),
              mentions("/bad one/n.h:2:"));
  EXPECT_THAT(
      error_of<InvalidArgument>([&] { Program(context, "", BuildOptions{}.flag("-I /no such")); }),
      mentions("include folder '/no such'"));
}

}  // namespace
}  // namespace clrt::test
