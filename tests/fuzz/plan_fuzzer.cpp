// Makes a query through the C API. The input is words in postfix order, over a stack of expressions
// and one of queries. A word's first character says what it does with the rest:
//
//   $ column   # integer   . real   ~ decimal   " string   = as   : cast   @ call, of that source
//   0 to 9     applies that function to so many operands
//   !          a step of a query, by one letter, and then the name of a key
//   *          repeats the word before it so often
//
// With CLRT_FUZZ_RUN set it also runs the query, and checks each string as a pattern of `like`.
#include <algorithm>

#include "c_api/query/plan.hpp"
#include "fuzz/fuzzer.hpp"

namespace clrt::test {
namespace {

constexpr std::size_t stated_depth = 256;
constexpr int most_words = 300;

const std::vector<std::string> texts{"", "a", "ab", "a\nb", "aab%", "\xc3\xb6", "b\xc3\xb6_a"};

const clrt_table& sample() {
  using query::Type;
  static const clrt_table table{
      query::Table{{"i", std::vector<std::optional<int>>{0, 1, {}, -1, INT32_MAX, INT32_MIN, 1}},
                   {"u", std::vector<std::uint64_t>{0, 1, 2, 3, UINT64_MAX, 5, 1}},
                   {"f", std::vector{0.0, -0.0, 0.5, 1e300, -2.5, 3.0, 0.5}},
                   {"d", std::vector{0, 100, -250, 9999999, 1, 2, 3}, Type::decimal(7, 2)},
                   {"t", std::vector{-1, 0, 9131, 20000, 1, 2, 3}, Type::date()},
                   {"s", texts}}};
  return table;
}

/// A handle, and a depth that it is known to have at least.
template <class Handle>
struct Part {
  const Handle* handle = nullptr;
  std::size_t depth = 1;
};

class Machine {
 public:
  void perform(std::string_view word) {
    const char kind = word.front();
    const std::string rest{word.substr(1)};
    const char* text = rest.c_str();
    if (kind == '!') return step(text[0], rest.empty() ? text : text + 1);
    if (kind == '$') push(clrt_expr_col(&plan_, text));
    if (kind == '#') push(clrt_expr_integer(&plan_, std::strtoll(text, nullptr, 10)));
    if (kind == '.') push(clrt_expr_real(&plan_, std::strtod(text, nullptr)));
    if (kind == '~') push(clrt_expr_decimal(&plan_, text));
    if (kind == '"') push(clrt_expr_string(&plan_, patterns.emplace_back(text).c_str()));
    if (kind == '=') push(clrt_expr_as(&plan_, take(1).front(), text));
    if (kind == ':') push(clrt_expr_cast(&plan_, take(1).front(), text));
    if (kind == '@') push(clrt_expr_call(&plan_, text, "f", "i", take(1).data(), 1));
    if (kind >= '0' && kind <= '9') {
      const std::size_t count = kind - '0';
      const bool nests = count != 0 && !exprs_.empty() && std::string_view{text} != "date";
      const std::size_t depth = nests ? exprs_.back().depth + 1 : 1;
      push(clrt_expr_apply(&plan_, text, take(count).data(), count), depth);
    }
  }

  const Part<clrt_query>& result() const { return queries_.back(); }

  std::vector<std::string> patterns;

 private:
  void push(const clrt_expr* handle, std::size_t depth = 1) { exprs_.push_back({handle, depth}); }

  /// Null stands for those that are missing.
  std::vector<const clrt_expr*> take(std::size_t count) {
    std::vector<const clrt_expr*> taken(count);
    for (; count != 0 && !exprs_.empty(); exprs_.pop_back()) {
      taken[--count] = exprs_.back().handle;
      deepest_taken_ = std::max(deepest_taken_, exprs_.back().depth);
    }
    return taken;
  }

  void step(char letter, const char* key) {
    if (letter == 't') return queries_.push_back(queries_.front());
    if (letter == 'd') return queries_.push_back(queries_.back());
    auto& [input, depth] = queries_.back();
    if (letter == 'v') return push(clrt_expr_scalar(&plan_, input));
    deepest_taken_ = 0;
    const clrt_query* other = queries_[queries_.size() > 1 ? queries_.size() - 2 : 0].handle;
    input = next(letter, key, input, other);
    const bool adds_a_step = letter != 'l';  // a limit joins a sort
    depth = std::max(depth + (adds_a_step ? 1 : 0), deepest_taken_);
  }

  const clrt_query* next(char letter, const char* key, const clrt_query* input,
                         const clrt_query* other) {
    const std::size_t all = exprs_.size();
    const clrt_sort_key order{key, static_cast<int>(all % 2), static_cast<int>(all / 2 % 2)};
    switch (letter) {
      case 'f':
        return clrt_query_filter(&plan_, input, take(1).front());
      case 's':
        return clrt_query_select(&plan_, input, take(all).data(), all);
      case 'w':
        return clrt_query_with_columns(&plan_, input, take(all).data(), all);
      case 'g':
        return clrt_query_group_by(&plan_, input, &key, *key != '\0', take(all).data(), all);
      case 'o':
        return clrt_query_sort(&plan_, input, &order, 1);
      case 'l':
        return clrt_query_limit(&plan_, input, std::strtoull(key, nullptr, 10));
      case 'x':
        return clrt_query_cross_join(&plan_, other, input);
      case 'c':
        return clrt_query_concatenate(&plan_, std::array{other, input}.data(), 2);
      default:  // 'A' is an inner join, and so on
        const clrt_join_options options{sizeof options, letter - 'A', order.descending,
                                        take(1).front()};
        return clrt_query_join(&plan_, other, input, &key, &key, 1, &options);
    }
  }

  clrt_plan plan_;
  std::vector<Part<clrt_expr>> exprs_;
  std::vector<Part<clrt_query>> queries_{{clrt_query_from(&plan_, &sample())}};
  std::size_t deepest_taken_ = 0;
};

/// Keeps the set of places in the text that the pattern so far can reach.
bool is_like(std::string_view text, std::string_view pattern) {
  const auto is_start = [&](std::size_t place) {
    return place == text.size() || (text[place] & 0xc0) != 0x80;
  };
  std::vector<bool> reached(text.size() + 1);
  reached[0] = true;
  for (const char wanted : pattern) {
    std::vector<bool> next(text.size() + 1);
    for (std::size_t from = 0; from <= text.size(); ++from) {
      for (std::size_t to = from; reached[from] && to <= text.size(); ++to) {
        if (wanted == '%' && is_start(to)) next[to] = true;
        if (wanted == '%' || to == from || (wanted == '_' && !is_start(to))) continue;
        next[to] = wanted == '_' || text[from] == wanted;
        break;
      }
    }
    reached = next;
  }
  return reached.back();
}

/// Whether it is UTF-8 in the sample's alphabet, for which `is_like` is a reference.
bool is_spelt_alike(std::string pattern) {
  for (std::size_t at; (at = pattern.find("\xc3\xb6")) != std::string::npos;)
    pattern.replace(at, 2, "o");
  return std::ranges::all_of(pattern, [](char byte) { return (byte & 0x80) == 0; });
}

void run_on_device(const Machine& machine) {
  static auto* const queue = new clrt_queue{Queue{Context{}}};
  clrt_table* result = nullptr;
  const clrt_status status = clrt_query_run(queue, machine.result().handle, &result);
  clrt_table_release(result);
  require(status != CLRT_ERROR && status != CLRT_DEVICE_LOST, "a run ends or is refused");

  for (const std::string& pattern : machine.patterns) {
    if (!is_spelt_alike(pattern)) continue;
    const query::Table found = from(sample()).select({query::col("s").like(pattern)}).run(*queue);
    require(std::ranges::equal(found.fields().front().values<bool>(), texts, {}, {},
                               [&](const std::string& text) { return is_like(text, pattern); }),
            "like finds what the host finds");
  }
}

}  // namespace

void fuzz(std::string_view input) {
  Machine machine;
  std::string_view last = "#0";
  for (int budget = most_words; budget > 0 && !input.empty();) {
    const std::string_view word = input.substr(0, input.find_first_of(" \n"));
    input.remove_prefix(std::min(word.size() + 1, input.size()));
    if (word.empty()) continue;
    long times = 1;
    if (word.front() == '*') {
      times = std::strtol(std::string{word.substr(1)}.c_str(), nullptr, 10);
    } else {
      last = word;
    }
    for (; times > 0 && budget > 0; --times, --budget) machine.perform(last);
  }

  const clrt_status status = clrt_query_check(machine.result().handle);
  require(status == CLRT_OK || status == CLRT_INVALID_ARGUMENT, "a plan is made or refused");
  require(status != CLRT_OK || machine.result().depth <= stated_depth, "a deep plan is refused");
  if (std::getenv("CLRT_FUZZ_RUN") != nullptr) run_on_device(machine);
}

}  // namespace clrt::test
