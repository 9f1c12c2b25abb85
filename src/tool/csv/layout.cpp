// The top of the file is read once with each delimiter, and the reading that looks most like a
// table with the required columns wins.
#include "tool/csv/layout.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "tool/files/file_error.hpp"
#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
namespace {

constexpr std::string_view usual_delimiters = ",;\t|";
constexpr std::size_t sample_records = 100;
constexpr std::size_t sample_bytes = 1 << 20;

using Sample = std::vector<CsvRecord>;

/// The first records, up to any fault. A fault under the right delimiter is met again, and
/// reported, when the table is read.
Sample take_sample(const TextFile& file, CsvDialect dialect, TextPosition start) {
  Sample sample;
  CsvScanner scanner{file, dialect, start};
  CsvRecord record;
  try {
    while (sample.size() < sample_records && record.start.offset < sample_bytes &&
           scanner.next(record)) {
      sample.push_back(record);
    }
  } catch (const FileError&) {
    return sample;
  }
  return sample;
}

/// The commonest number of fields; of two equally common, the greater.
std::size_t usual_width(const Sample& sample) {
  std::map<std::size_t, std::size_t> records_of_width;
  std::pair<std::size_t, std::size_t> best{0, 0};
  for (const CsvRecord& record : sample) {
    const std::size_t width = record.fields.size();
    best = std::max(best, {++records_of_width[width], width});
  }
  return best.second;
}

bool is_filled(const CsvField& field) { return !trim(field.raw).empty(); }

std::size_t filled_fields(const CsvRecord& record) {
  return std::count_if(record.fields.begin(), record.fields.end(), is_filled);
}

bool looks_like_title(const CsvRecord& record, std::size_t table_width) {
  return record.fields.size() < table_width ||
         (table_width > 1 && filled_fields(record) == 1 && is_filled(record.fields.front()));
}

bool has_columns(const CsvRecord& record, const std::vector<std::string>& names) {
  return std::all_of(names.begin(), names.end(), [&](const std::string& name) {
    const std::string wanted = comparable_name(name);
    return std::any_of(record.fields.begin(), record.fields.end(), [&](const CsvField& field) {
      return comparable_name(field.value()) == wanted;
    });
  });
}

bool is_comment(const CsvRecord& record) {
  const std::string_view start = trim(record.fields.front().raw);
  return start.starts_with('#') || start.starts_with('%') || start.starts_with("//") ||
         start.starts_with("--");
}

/// The first record that has the named columns and could be a header: it is fuller than all above
/// it, or a blank row sets it off from them. That keeps a data row from passing as the header just
/// because it holds a mistyped name. One that looks like a title is the last resort.
///
/// A comment can pass all that, and a header can start with '#'. So a header straight under the
/// comments goes before them.
std::optional<std::size_t> find_header(const Sample& sample,
                                       const std::vector<std::string>& names) {
  const std::size_t table_width = usual_width(sample);
  const auto below = std::find_if_not(sample.begin(), sample.end(), is_comment);
  if (below != sample.begin() && below != sample.end() && could_be_header(*below) &&
      has_columns(*below, names) && !looks_like_title(*below, table_width)) {
    return below - sample.begin();
  }

  std::optional<std::size_t> last_resort;
  std::size_t fullest_above = 0;
  for (std::size_t index = 0; index < sample.size(); ++index) {
    const CsvRecord& record = sample[index];
    const std::size_t filled = filled_fields(record);
    if ((filled > fullest_above || record.follows_blank_row) && has_columns(record, names)) {
      if (!looks_like_title(record, table_width)) return index;
      if (!last_resort || record.fields.size() > sample[*last_resort].fields.size())
        last_resort = index;
    }
    fullest_above = std::max(fullest_above, filled);
  }
  return last_resort;
}

/// What one delimiter makes of the file.
struct Reading {
  CsvLayout layout;
  bool has_required_columns = false;
  bool splits = false;    ///< There is more than one column.
  bool is_even = false;   ///< It splits, and all rows are equally wide.
  std::size_t width = 0;  ///< 0 unless it splits.

  auto merit() const { return std::tuple{has_required_columns, splits, is_even, width}; }
  bool fits() const { return has_required_columns && is_even; }
};

Reading read_with(char delimiter, const TextFile& file, TextPosition start,
                  const CsvOptions& options) {
  Reading reading{.layout = {.dialect = {delimiter}, .start = start},
                  .has_required_columns = !options.has_header};
  const Sample sample = take_sample(file, {delimiter, options.has_header}, start);
  if (sample.empty()) return reading;

  std::size_t first = 0;
  if (options.has_header) {
    const auto header = find_header(sample, options.required_columns);
    reading.has_required_columns = header.has_value();
    // Without them, the likeliest header supplies the list of columns for the error.
    first = header ? *header : find_header(sample, {}).value_or(0);
  }
  const CsvRecord& top = sample[first];
  const std::size_t top_width = top.fields.size();
  reading.layout.start = top.start;
  reading.layout.title_rows = first;
  reading.layout.dialect.padded = top_width > 1 && top.padded_delimiters == top_width - 1;

  const std::size_t width = std::max(top_width, usual_width(sample));
  if (width > 1) {
    reading.splits = true;
    reading.width = width;
    reading.is_even =
        std::all_of(sample.begin() + static_cast<std::ptrdiff_t>(first), sample.end(),
                    [&](const CsvRecord& record) { return record.fields.size() == top_width; });
  }
  return reading;
}

/// Excel's way to name the delimiter: a first line such as "sep=;".
std::optional<char> announced_delimiter(std::string_view text) {
  constexpr std::string_view prefix = "sep=";
  if (!text.starts_with(prefix) || text.find_first_of("\r\n") != prefix.size() + 1) {
    return std::nullopt;
  }
  return text[prefix.size()];
}

TextPosition second_line(std::string_view text) {
  const std::size_t end = text.find_first_of("\r\n");
  return {.offset = end + (text.substr(end).starts_with("\r\n") ? 2 : 1), .line = 2};
}

}  // namespace

CsvLayout detect_layout(const TextFile& file, const CsvOptions& options) {
  const auto announced = announced_delimiter(file.text);
  const TextPosition start = announced ? second_line(file.text) : TextPosition{};
  if (const auto delimiter = options.delimiter ? options.delimiter : announced) {
    return read_with(*delimiter, file, start, options).layout;
  }

  Reading best = read_with(usual_delimiters.front(), file, start, options);
  for (const char delimiter : usual_delimiters.substr(1)) {
    const Reading reading = read_with(delimiter, file, start, options);
    if (reading.fits() && best.fits()) {
      throw FileError(file.name, "both " + quote({&best.layout.dialect.delimiter, 1}) + " and " +
                                     quote({&delimiter, 1}) +
                                     " could be the delimiter; choose one with --delimiter");
    }
    if (reading.merit() > best.merit()) best = reading;
  }
  return best.layout;
}

bool could_be_header(const CsvRecord& record) {
  return std::none_of(record.fields.begin(), record.fields.end(),
                      [](const CsvField& field) { return canonical_number(trim(field.raw)); });
}

std::string comparable_name(std::string_view name) { return fold_case(trim(name)); }

}  // namespace clrt::tool
