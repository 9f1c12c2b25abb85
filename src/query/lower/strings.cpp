// Strings that share a dictionary are compared by their codes, and a literal is a dictionary of one
// word. Only the others have their bytes read.
#include <algorithm>

#include "clrt/primitives/copy.hpp"
#include "query/lower/lowering.hpp"
#include "runtime/memory/views.hpp"

namespace clrt::detail {
namespace {

const std::string* only_word(const Cell& cell) {
  const bool is_literal =
      cell.dictionary && cell.value.is_constant(0) && cell.dictionary->words().size() == 1;
  return is_literal ? &cell.dictionary->words().front() : nullptr;
}

/// A dictionary is told by itself, since a run in another context may replace its text at any time.
auto find_copy(const StringHome& home, const StringSource& source) {
  return std::ranges::find_if(home.copies, [&](const auto& copy) {
    return copy.first.dictionary == source.dictionary &&
           (source.dictionary || same_elements(raw_of(copy.first.text), raw_of(source.text)));
  });
}

}  // namespace

Value Lowering::text_of(const View<const char>& text) {
  const RawView& bytes = raw_of(text);
  for (const auto& [known, value] : texts_) {
    if (same_elements(known, bytes)) return value;
  }
  const Value made =
      graph_.call(ty::text, "text_of",
                  {graph_.input(ty::i8, bytes, "bytes"), graph_.number(bytes.size, "size")});
  return texts_.emplace_back(bytes, made.named("text")).second;
}

Value Lowering::span_of(const View<const char>& text, Value string) {
  const std::array operands{text_of(text), string};
  const Value span = graph_.call(ty::u64, "span_of", operands);
  if (text.size() <= INT32_MAX) return span;
  return checked(span, graph_.call(ty::boolean, "has_span", operands), {Fault::long_string});
}

Cell Lowering::as_span(const Cell& cell) {
  if (!cell.dictionary) return cell;
  Queue& queue = schedule().queue_for_inputs();
  const RawView spans = cell.dictionary->spans(queue);
  const Value last = graph_.number(static_cast<std::uint32_t>(spans.size - 1), "last_code");
  const Value span =
      graph_.input(ty::u64, spans, "spans")[graph_.call(ty::u32, "min", {cell.value, last})];
  return {cell.type, span.named("span"), cell.valid, nullptr, cell.dictionary->text(queue)};
}

Value Lowering::string_of(const Cell& cell) {
  const Cell span = as_span(cell);
  const Value text = text_of(span.text);
  const Node& node = graph_[span.value.id()];
  if (node.form == Node::call && node.symbol == "span_of")
    return {graph_, graph_.operands(node)[1]};
  return graph_.call(ty::string, "string_of", {text, span.value});
}

Value Lowering::strings_equal(const Cell& left, const Cell& right) {
  if (only_word(left) != nullptr && only_word(right) == nullptr) return strings_equal(right, left);
  if (const std::string* word = only_word(right); word != nullptr && left.dictionary) {
    const Dictionary& words = *left.dictionary;
    return left.value ==
           graph_.number(words.contains(*word) ? words.rank_of(*word) : no_row, "code");
  }
  if (left.dictionary && left.dictionary == right.dictionary) return left.value == right.value;
  return graph_.call(ty::boolean, "strings_equal", {string_of(left), string_of(right)});
}

Value Lowering::string_is_less(const Cell& left, const Cell& right) {
  if (const std::string* word = only_word(right); word != nullptr && left.dictionary) {
    return left.value < graph_.number(left.dictionary->rank_of(*word), "code");
  }
  if (const std::string* word = only_word(left); word != nullptr && right.dictionary) {
    const Dictionary& words = *right.dictionary;
    return graph_.number(words.rank_of(*word) + (words.contains(*word) ? 1U : 0U), "code") <=
           right.value;
  }
  if (left.dictionary && left.dictionary == right.dictionary) return left.value < right.value;
  const Value order = graph_.call(ty::i32, "compare_strings", {string_of(left), string_of(right)});
  return order < order.like(0);
}

Value Lowering::string_is_listed(const Cell& cell, const Dictionary& list) {
  if (cell.dictionary) {
    std::vector<std::int64_t> codes;
    for (const std::string& word : list.words()) {
      if (cell.dictionary->contains(word)) codes.push_back(cell.dictionary->rank_of(word));
    }
    return list_contains(schedule().keep(codes), cell.value.as(ty::i64));
  }
  Queue& queue = schedule().queue_for_inputs();
  return graph_.call(ty::boolean, "string_is_listed",
                     {graph_.input(ty::u64, list.spans(queue), "list"),
                      graph_.number(static_cast<std::uint32_t>(list.words().size()), "list_size"),
                      text_of(list.text(queue)), string_of(cell)});
}

StringHome Lowering::home_for(std::span<const StringSource> sources) {
  if (sources.empty()) return {};
  if (std::ranges::all_of(
          sources, [](const StringSource& source) { return source.dictionary != nullptr; })) {
    const auto& first = sources.front().dictionary;
    if (std::ranges::count(sources, first, &StringSource::dictionary) == std::ssize(sources))
      return {first};
    std::vector<std::string> words;
    for (const StringSource& source : sources) {
      words.insert(words.end(), source.dictionary->words().begin(),
                   source.dictionary->words().end());
    }
    return {schedule().keep(std::make_shared<Dictionary>(std::move(words)))};
  }

  StringHome home;
  std::size_t size = 0;
  for (const StringSource& source : sources) {
    if (find_copy(home, source) != home.copies.end()) continue;
    home.text =
        source.dictionary ? source.dictionary->text(schedule().queue_for_inputs()) : source.text;
    home.copies.emplace_back(StringSource{source.dictionary, home.text}, size);
    size += home.text.size();
  }
  if (home.copies.size() == 1) return home;
  Queue& queue = schedule().queue();
  const RawView all = allocate(queue, size, 1);
  for (const auto& [source, start] : home.copies)
    copy(queue, raw_of(source.text), all.slice(start, source.text.size()));
  home.text = View<const char>{all};
  return home;
}

Cell Lowering::moved_to(const StringHome& home, const Cell& cell) {
  Cell moved{Type::string(), cell.value, cell.valid, home.dictionary, home.text};
  if (cell.valid.is_constant(0)) {
    moved.value = graph_.constant(home.dictionary ? ty::u32 : ty::u64, 0);
  } else if (!home.dictionary) {
    const Cell span = as_span(cell);
    const auto copy = find_copy(home, {cell.dictionary, cell.text});
    moved.value = home.copies.size() == 1
                      ? span.value
                      : span_of(home.text, graph_.call(ty::string, "string_moved",
                                                       {text_of(span.text), string_of(span),
                                                        text_of(home.text),
                                                        graph_.number(copy->second, "shift")}));
  } else if (const std::string* word = only_word(cell)) {
    moved.value = graph_.number(home.dictionary->rank_of(*word), "code");
  } else if (home.dictionary != cell.dictionary) {
    const RawView codes = schedule()
                              .keep(home.dictionary->ranks_of(cell.dictionary->words()))
                              .on_device(schedule().queue_for_inputs());
    const Value last = graph_.number(static_cast<std::uint32_t>(codes.size - 1), "last_code");
    moved.value =
        graph_.input(ty::u32, codes, "codes")[graph_.call(ty::u32, "min", {cell.value, last})]
            .named("code");
  }
  return moved;
}

}  // namespace clrt::detail
