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

TEST(TextFile, NulPaddingIsNotTakenForUtf16) {
  const std::string padded = "id\n1" + std::string(40, '\0');
  EXPECT_EQ(decode_text("f", padded).text, padded);
}

TEST(TextFile, BrokenUtf16NamesItsLine) {
  const std::string expected = "f:2: the UTF-16 text has half a character";
  EXPECT_EQ(decode_error(utf16(u"\uFEFFa\r\nb", false) + "c"), expected);
  EXPECT_EQ(decode_error(utf16(u"\uFEFFa\n\xD800z", false)), expected);
  EXPECT_EQ(decode_error(utf16(u"\uFEFFa\n\xDC00\xDC00", true)), expected);
}

TEST(TextFile, OtherBytesAreKeptAndTheirLineIsNoted) {
  const TextFile file = decode_text("f", "a\r\nb\rcaf\xE9\n");
  EXPECT_EQ(file.text, "a\r\nb\rcaf\xE9\n");
  EXPECT_EQ(file.malformed_line, 3U);
  EXPECT_EQ(decode_text("f", "café").malformed_line, std::nullopt);
}

TEST(TextFile, BinaryFormatsAreNamed) {
  EXPECT_EQ(decode_error("\x1F\x8B\x08"), "f: is compressed with gzip; unpack it first");
  EXPECT_EQ(decode_error({"\xFF\xFE\0\0", 4}), "f: is UTF-32; save it as UTF-8");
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
