#include "tool/files/text_file.hpp"

#include <gtest/gtest.h>

#include "tool/error_text.hpp"
#include "tool/scratch_directory.hpp"

namespace clrt::tool {
namespace {

using test::error_text;

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 0xFF);
    bytes += static_cast<char>(big_endian ? unit & 0xFF : unit >> 8);
  }
  return bytes;
}

std::string decode_error(const std::string& bytes) {
  return error_text([&] { decode_text("f", bytes); });
}

TEST(TextFile, DecodesEveryMarkedAndUnmarkedForm) {
  const std::string expected = "id,name\n1,é€😀\n";
  EXPECT_EQ(decode_text("f", expected).text, expected);
  EXPECT_EQ(decode_text("f", "\uFEFF" + expected).text, expected);
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(decode_text("f", utf16(u"\uFEFFid,name\n1,é€😀\n", big_endian)).text, expected);
    EXPECT_EQ(decode_text("f", utf16(u"id,name\n1,é€😀\n", big_endian)).text, expected);
  }
}

TEST(TextFile, AHeaderInAnotherScriptDoesNotHideUnmarkedUtf16) {
  const std::u16string wide =
      u"идентификаторзаказа\t上一个\r\n1000001\t2000002\r\n1000003\t2000004\r\n";
  const std::string narrow =
      "идентификаторзаказа\t上一个\r\n1000001\t2000002\r\n1000003\t2000004\r\n";
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(decode_text("f", utf16(wide, big_endian)).text, narrow);
    EXPECT_EQ(decode_text("f", utf16(u"id,name\n", big_endian)).text, "id,name\n");
    EXPECT_EQ(decode_text("f", utf16(u"1\n2\n3\n4\n5\n", big_endian)).text, "1\n2\n3\n4\n5\n");
  }
}

TEST(TextFile, DecodesMarkedUtf32) {
  EXPECT_EQ(decode_text("f", {"\xFF\xFE\0\0\xE9\0\0\0", 8}).text, "é");
  EXPECT_EQ(decode_text("f", {"\0\0\xFE\xFF\0\0\0\xE9", 8}).text, "é");
}

TEST(TextFile, CharactersMayStraddleTheBlocksOfALongFile) {
  std::u16string wide = u"\uFEFF";
  std::string narrow;
  for (int i = 0; i < 50'000; ++i) {
    wide += u"€😀";
    narrow += "€😀";
  }
  EXPECT_TRUE(decode_text("f", utf16(wide, false)).text == narrow);
}

TEST(TextFile, OtherTextIsNotTakenForAWideEncoding) {
  using namespace std::string_literals;
  for (const std::string& text :
       {"id\n1" + std::string(40, '\0'), "id,v\n1,\0\n2,\0\n"s, "+/v8,a\n"s}) {
    EXPECT_EQ(decode_text("f", text).text, text);
  }
}

TEST(TextFile, BrokenUtf16NamesItsLine) {
  const std::string cause = " text has a broken character; save or copy the file again";
  EXPECT_EQ(decode_error(utf16(u"\uFEFFa\r\nb", false) + "c"), "f:2: the UTF-16LE" + cause);
  EXPECT_EQ(decode_error(utf16(u"\uFEFFa\n\xD800z", false)), "f:2: the UTF-16LE" + cause);
  EXPECT_EQ(decode_error(utf16(u"\uFEFFa\n\xDC00\xDC00", true)), "f:2: the UTF-16BE" + cause);
}

TEST(TextFile, OtherBytesAreKeptAndTheirLineIsNoted) {
  const TextFile file = decode_text("f", "a\r\nb\rcaf\xE9\n");
  EXPECT_EQ(file.text, "a\r\nb\rcaf\xE9\n");
  EXPECT_EQ(file.malformed_line, 3U);
  EXPECT_EQ(decode_text("f", "café").malformed_line, std::nullopt);
}

TEST(TextFile, BinaryFormatsAreNamed) {
  EXPECT_EQ(decode_error("\x28\xB5\x2F\xFD"), "f: is compressed with zstd; unpack it first");
  EXPECT_EQ(decode_error(std::string(257, 'x') + "ustar" + '\0'),
            "f: is a tar archive; unpack it, and name the file that it holds");
  EXPECT_EQ(decode_error(std::string(256, 'x') + "mustard"), "(no error)");
}

TEST(TextFile, ReadsFilesOfAnyLength) {
  const test::ScratchDirectory directory;
  for (const std::size_t size : {0, 1, 65536, 200'001}) {
    directory.write("f", std::string(size, 'x'));
    EXPECT_EQ(read_text_file(directory.path("f")).text, std::string(size, 'x'));
  }
}

TEST(TextFile, SaysWhyItCannotRead) {
  const test::ScratchDirectory directory;
  EXPECT_EQ(error_text([&] { read_text_file(directory.path("none")); }),
            directory.path("none") + ": cannot open: No such file or directory");
  EXPECT_EQ(error_text([&] { read_text_file(directory.path()); }),
            directory.path() + ": cannot read: Is a directory");
}

}  // namespace
}  // namespace clrt::tool
