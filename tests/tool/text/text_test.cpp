#include "tool/text/text.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <random>

#include "tool/text/number.hpp"

namespace clrt::tool {
namespace {

TEST(Text, TrimRemovesSpacesAtBothEndsOnly) {
  EXPECT_EQ(trim(" \t a b\r\n"), "a b");
  EXPECT_EQ(trim("\u00A0 a \u00A0"), "a");
  EXPECT_EQ(trim("voilà"), "voilà");  // Its last byte is also that of a no-break space.
  EXPECT_EQ(trim("  "), "");
}

TEST(Text, FoldCaseKnowsMoreThanAscii) {
  EXPECT_EQ(fold_case("AbZ_9@["), "abz_9@[");
  EXPECT_EQ(fold_case("ÉCOLE Дом"), "école дом");
  EXPECT_EQ(fold_case("ΟΔΟΣ"), fold_case("οδος"));
  EXPECT_EQ(fold_case("İSTANBUL ısı ẞ"), "istanbul isi ß");
  EXPECT_EQ(fold_case("\xC9X"), "\xC9x");
}

TEST(Text, QuoteIsSafeForATerminal) {
  EXPECT_EQ(quote("é\t\x1B\xFF"), "'é\\t\\x1b\\xff'");
  EXPECT_EQ(quote("a b\u00A0c\u200B\xE2\x82"), "'a b\\u00a0c\\u200b\\xe2\\x82'");
  EXPECT_EQ(quote(std::string(1000, 'x')), "'" + std::string(60, 'x') + "...'");
}

TEST(Text, NormalizeUnitesWhatLooksAlike) {
  for (const char* text : {"Ann\u00A0Lee", "Ann  Lee", "Ann\tLee", "Ann\u202F Lee", "A\u200Bnn Lee",
                           "\uFEFFAnn Lee", "Ａnn\u3000Lee"}) {
    EXPECT_EQ(normalize(text), "Ann Lee") << quote(text);
  }
  EXPECT_EQ(normalize("Zoe\u0308 O’Neil–“ﬁ”"), "Zo\u00EB O'Neil-\"fi\"");
  EXPECT_EQ(normalize(" caf\xE9  \xE2\x82"), " caf\xE9 \xE2\x82");
}

TEST(Text, FindsTheFirstMalformedByte) {
  EXPECT_EQ(find_malformed_utf8("aé€😀"), std::nullopt);
  for (const char* bad : {"é\x80", "é\xC3", "é\xC3x", "é\xC0\x80", "é\xF4\x90\x80\x80", "é\xFF"}) {
    EXPECT_EQ(find_malformed_utf8(bad), 2U) << quote(bad);
  }
}

TEST(Number, EqualValuesHaveOneSpelling) {
  for (const char* seven : {"7", "+7", "007", "7.", "7.000", "0.7e1", "700E-2", ".07e+2"}) {
    EXPECT_EQ(canonical_number(seven), "7") << seven;
  }
  EXPECT_EQ(canonical_number("-0.0e5"), "0");
  EXPECT_EQ(canonical_number("-1.50"), canonical_number("-15e-1"));
  EXPECT_EQ(canonical_number("1e30"), canonical_number("1" + std::string(30, '0')));
}

TEST(Number, NothingIsRounded) {
  EXPECT_NE(canonical_number("9007199254740993"), canonical_number("9007199254740992"));
  EXPECT_NE(canonical_number("0.10000000000000000000001"), canonical_number("0.1"));
  EXPECT_NE(canonical_number("1e2000000000"), canonical_number("1e2000000001"));
}

TEST(Number, OtherTextIsRefused) {
  for (const char* text : {"", "-", ".", "e5", "1e", "1e+", "+-1", "1,5", "1.2.3", "0x10", " 7",
                           "nan", "1e99999999999"}) {
    EXPECT_EQ(canonical_number(text), std::nullopt) << text;
  }
}

TEST(Number, AnIntegerComesBackWhereverItsPointIsPut) {
  std::mt19937_64 random{1};
  for (int trial = 0; trial < 2000; ++trial) {
    const auto bits = static_cast<std::int64_t>(random());
    const std::string plain = std::to_string(bits >> (random() % 64));
    const std::size_t places = random() % plain.size();
    std::string moved = plain;
    moved.insert(plain.size() - places, ".").append("00e").append(std::to_string(places));
    ASSERT_EQ(canonical_number(moved), plain) << moved;
  }
}

}  // namespace
}  // namespace clrt::tool
