// The only file that includes CLI11, which is slow to compile.
#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>

#include "io/csv_scanner.hpp"
#include "io/file_error.hpp"
#include "io/text.hpp"
#include "io/utf8.hpp"

namespace clrt::cli {
namespace {

using Words = std::vector<std::string>;

/// An option that takes one value each time it is given.
CLI::Option* add_repeatable(CLI::App& app, const std::string& name, Words& values,
                            const std::string& help) {
  return app.add_option(name, values, help)->allow_extra_args(false);
}

void add_device_option(CLI::App& app, std::string& selector) {
  app.add_option("--device", selector,
                 "gpu, cpu, an index or part of a name (default: CLRT_DEVICE, else the best)")
      ->type_name("DEVICE");
}

/// Each list is one CSV record, so that quotes protect a comma inside a name.
Words split_columns(const std::string& option, const Words& lists) {
  Words columns;
  for (const std::string& list : lists) {
    const io::TextFile text{option, list};
    io::CsvRecord record;
    try {
      if (!io::CsvScanner{text, {.padded = true}}.next(record)) record.fields.assign(1, {});
    } catch (const io::FileError&) {
      throw UsageError(option + " has a misplaced quote in " + io::quote(list));
    }
    for (const io::CsvField& field : record.fields) {
      if (field.raw.empty()) throw UsageError(option + " has an empty column name");
      columns.push_back(field.value());
    }
  }
  return columns;
}

char parse_delimiter(const std::string& word) {
  if (word == "tab" || word == "\\t") return '\t';
  if (word.size() == 1 && io::is_ascii(word[0]) && word.find_first_of("\"\r\n") != 0) {
    return word[0];
  }
  throw UsageError("--delimiter takes 'tab' or one ASCII character other than a quote, not " +
                   io::quote(word));
}

void require_column_numbers(const Words& columns) {
  for (const std::string& column : columns) {
    if (column.find_first_not_of("0123456789") != std::string::npos ||
        column.find_first_not_of('0') == std::string::npos) {
      throw UsageError("with --no-header a column is a number from 1, not " + io::quote(column));
    }
  }
}

/// Declares `clrt join`, and turns what was given into options.
class JoinArguments {
 public:
  JoinArguments(CLI::App& app, std::string& device_selector)
      : command_(*app.add_subcommand("join", "Join two CSV files on equal keys")) {
    command_.add_option("LEFT", options_.left.path, "The file whose order the output keeps, or -")
        ->required()
        ->type_name("FILE");
    command_.add_option("RIGHT", options_.right.path, "The file in which keys are looked up, or -")
        ->required()
        ->type_name("FILE");
    add_key_options();
    add_file_options();
    command_.option_defaults()->group("Device");
    add_device_option(command_, device_selector);
    command_.add_option("--trace", options_.device.trace_file, "Write a Chrome trace")
        ->type_name("FILE");
    command_.add_flag("--stats", options_.stats, "Report the device, row counts, times and rate");
  }

  JoinOptions options(const std::string& device_selector) const {
    JoinOptions options = options_;
    options.device.selector = device_selector;
    options.has_header = !no_header_;
    options.key_rules.loosening.number = key_type_ == "number";
    if (command_.count("--delimiter") > 0) options.delimiter = parse_delimiter(delimiter_);
    if (options.left.path == "-" && options.right.path == "-") {
      throw UsageError("only one of the two files can be standard input");
    }
    if (options.output.empty()) throw UsageError("--output needs a file name");
    set_key_columns(options);
    return options;
  }

 private:
  void add_key_options() {
    command_.option_defaults()->group("Keys");
    add_repeatable(command_, "--on", on_, "The key columns of both files, as in a,b")
        ->type_name("COLUMNS");
    add_repeatable(command_, "--left-on", left_on_, "The key columns of LEFT")
        ->type_name("COLUMNS")
        ->excludes("--on");
    add_repeatable(command_, "--right-on", right_on_, "The key columns of RIGHT")
        ->type_name("COLUMNS")
        ->excludes("--on");
    KeyRules& rules = options_.key_rules;
    add_repeatable(command_, "--null", rules.null_tokens,
                   "A key that matches nothing, as an empty one does")
        ->type_name("TOKEN");
    command_.add_option("--key-type", key_type_, "With number, 7, 007 and 7.0 are equal")
        ->check(CLI::IsMember({"text", "number"}));
    command_.add_flag("--trim", rules.loosening.trim, "Ignore spaces around keys");
    command_.add_flag("--ignore-case", rules.loosening.ignore_case, "Ignore letter case in keys");
  }

  void add_file_options() {
    command_.option_defaults()->group("Files");
    command_.add_flag("--no-header", no_header_, "No header rows: columns are numbered from 1");
    command_.add_option("--delimiter", delimiter_, "Of both inputs (default: detected for each)")
        ->type_name("CHAR");
    command_.add_option("-o,--output", options_.output, "Replace this file, only on success")
        ->type_name("FILE");
    command_.add_flag("--count", options_.count_only, "Print only the number of joined rows");
    command_.add_flag("--escape-formulas", options_.escape_formulas,
                      "Put ' before cells that a spreadsheet would run");
  }

  void set_key_columns(JoinOptions& options) const {
    options.shared_keys = !on_.empty();
    Words& left = options.left.key_columns;
    Words& right = options.right.key_columns;
    left = options.shared_keys ? split_columns("--on", on_) : split_columns("--left-on", left_on_);
    right = options.shared_keys ? left : split_columns("--right-on", right_on_);
    if (left.empty() || right.empty()) {
      throw UsageError("name the keys with --on, or with both --left-on and --right-on");
    }
    if (left.size() != right.size()) {
      throw UsageError("--left-on names " + io::count_of(left.size(), "column") +
                       ", but --right-on names " + std::to_string(right.size()));
    }
    if (no_header_) {
      require_column_numbers(left);
      require_column_numbers(right);
    }
  }

  CLI::App& command_;
  JoinOptions options_;
  Words on_;
  Words left_on_;
  Words right_on_;
  std::string key_type_;
  std::string delimiter_;
  bool no_header_ = false;
};

}  // namespace

Command parse_arguments(int argc, const char* const* argv) {
  CLI::App app{"Joins files on a GPU, or on any other OpenCL device.", "clrt"};
  app.set_version_flag("--version", std::string{"clrt " CLRT_VERSION});
  app.require_subcommand(0, 1);
  std::string selector;
  add_device_option(app, selector);

  add_device_option(*app.add_subcommand("devices", "List the OpenCL devices"), selector);
  JoinArguments join{app, selector};

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return Information{app.help()};
  } catch (const CLI::CallForVersion& version) {
    return Information{std::string{version.what()} + '\n'};
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (app.got_subcommand("devices")) return DevicesOptions{selector};
  if (app.got_subcommand("join")) return join.options(selector);
  throw UsageError("name a command: devices or join");
}

}  // namespace clrt::cli
