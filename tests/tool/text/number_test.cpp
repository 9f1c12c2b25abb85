#include "tool/text/number.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <utility>

namespace clrt::tool {
namespace {

TEST(ParseReal, TakesTheSpellingsOfCAndFortran) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::pair<const char*, double> cases[] = {
      {"-.5", -0.5},
      {"+5.", 5},
      {"1.5D+02", 150},
      {"1d-1", 0.1},
      {"2.5Q0", 2.5},
      {"1.0-100", 1e-100},
      {"-0.1+101", -1e100},
      {"4.9D-324", 4.9e-324},
      {"1e-400", 0},
      {"0.001D-322", 0},
      {"0D999", 0},
      {"1e309", infinity},
      {"-1000.0+306", -infinity},
  };
  for (const auto& [text, value] : cases) EXPECT_EQ(parse_real(text), value) << text;
}

TEST(ParseReal, RefusesAllElse) {
  for (const char* text : {"", ".", "-", "+-1", "e5", "1e", "1D+", "1-100", "1.0-2", "1.0-2.0",
                           "1.0e5-100", "1,5", "1 ", "0x10", "1.0f", "nan", "Infinity", "*****"}) {
    EXPECT_EQ(parse_real(text), std::nullopt) << text;
  }
}

TEST(ParseWholeNumber, GoesByValue) {
  for (const char* text : {"70", "+070", "70.0", "7e1"}) {
    EXPECT_EQ(parse_whole_number(text), 70U) << text;
  }
  EXPECT_EQ(parse_whole_number("18446744073709551615"), ~std::uint64_t{0});
  for (const char* text : {"", "-1", "1.5", "1x", "18446744073709551616", "1e30"}) {
    EXPECT_EQ(parse_whole_number(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace clrt::tool
