// Finds the three products of the sample data with the most revenue, and tells how the query ran.
// Start it in the project's root.
#include <clrt/clrt.hpp>
#include <cmath>
#include <fstream>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Texts = std::vector<std::string>;

/// The columns of a CSV file that has a header, and a row on each line.
std::vector<Texts> read_columns(const std::string& path, std::size_t count) {
  std::ifstream file{path};
  std::string line;
  if (!std::getline(file, line)) throw std::runtime_error("cannot read " + path);
  std::vector<Texts> columns(count);
  while (std::getline(file, line)) {
    for (Texts& column : columns) column.emplace_back();
    bool quoted = false;
    for (std::size_t i = 0, column = 0; i < line.size(); ++i) {
      if (line[i] == ',' && !quoted) {
        ++column;
      } else if (line[i] == '"' && (!quoted || line[i + 1] != '"')) {
        quoted = !quoted;
      } else {
        columns.at(column).back() += line[line[i] == '"' ? ++i : i];
      }
    }
  }
  return columns;
}

/// An empty text is a null.
std::vector<std::optional<int>> integers(const Texts& texts, int times = 1) {
  std::vector<std::optional<int>> values(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (!texts[i].empty()) values[i] = static_cast<int>(std::lround(std::stod(texts[i]) * times));
  }
  return values;
}

}  // namespace

int main() try {
  using namespace clrt::query;
  const clrt::Context context;
  clrt::Queue queue{context};

  const std::vector<Texts> sold = read_columns("examples/data/orders.csv", 4);
  const std::vector<Texts> stock = read_columns("examples/data/products.csv", 3);
  const Table orders{{"product_id", integers(sold[1])}, {"quantity", integers(sold[2])}};
  const Table products{{"product_id", integers(stock[0])},
                       Field{"product", stock[1]}.dictionary_coded(),
                       {"unit_price", integers(stock[2], 100), Type::decimal(7, 2)}};

  const Query best_sellers =
      from(orders)
          .join(from(products), on("product_id"))
          .group_by({"product"},
                    {count().as("orders"), sum(col("quantity") * col("unit_price")).as("revenue")})
          .sort({descending("revenue")})
          .limit(3);
  std::cout << best_sellers.run(queue) << '\n' << best_sellers.explain(queue);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
