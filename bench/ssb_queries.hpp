// The 13 queries of the Star Schema Benchmark, described once for the device and for the host.
#pragma once

#include <clrt/query/query.hpp>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench::ssb {

struct Condition {
  std::string column;
  clrt::query::Expr expression;
  std::function<bool(int)> holds;
};

struct Dimension {
  std::string foreign_key;
  std::string key;
  std::vector<Condition> conditions;
};

/// What is summed, into the column "total". It is made of two columns of the facts, or one twice.
struct Measure {
  std::string left;
  std::string right;
  clrt::query::Expr expression;
  std::int64_t (*of)(std::int64_t left, std::int64_t right);
};

struct Star {
  std::string name;
  std::vector<Condition> conditions;  ///< On the facts.
  std::vector<Dimension> dimensions;  ///< The most selective first.
  Measure measure;
  std::vector<std::string> groups;
  std::vector<clrt::query::SortKey> order;
};

std::vector<Star> stars();

/// Whether two columns have the same prefix.
inline bool of_one_table(const std::string& one, const std::string& other) {
  return other.starts_with(one.substr(0, one.find('_') + 1));
}

}  // namespace bench::ssb
