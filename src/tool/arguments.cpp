// The only file that includes CLI11, which is slow to compile.
#include "tool/arguments.hpp"

#include <CLI/CLI.hpp>
#include <filesystem>
#include <map>

#include "tool/csv/scanner.hpp"
#include "tool/files/file_error.hpp"
#include "tool/text/number.hpp"
#include "tool/text/text.hpp"

namespace clrt::tool {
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

void add_device_group(CLI::App& command, std::string& selector, std::string& trace_file) {
  command.option_defaults()->group("Device");
  add_device_option(command, selector);
  command.add_option("--trace", trace_file, "Write a Chrome trace; if t.json exists, to t.1.json")
      ->type_name("FILE");
}

/// Each list is one CSV record, so that quotes protect a comma inside a name.
Words split_columns(const std::string& option, const Words& lists) {
  Words columns;
  for (const std::string& list : lists) {
    const TextFile text{option, list};
    CsvRecord record;
    try {
      if (!CsvScanner{text, {.padded = true}}.next(record)) record.fields.assign(1, {});
    } catch (const FileError&) {
      throw UsageError(option + " has a misplaced quote in " + quote(list));
    }
    for (const CsvField& field : record.fields) {
      if (field.raw.empty()) throw UsageError(option + " has an empty column name");
      columns.push_back(field.value());
    }
  }
  return columns;
}

char parse_delimiter(const std::string& word) {
  if (word == "tab" || word == "\\t") return '\t';
  if (word.size() == 1 && is_ascii(word[0]) && word.find_first_of("\"\r\n") != 0) {
    return word[0];
  }
  throw UsageError("--delimiter takes 'tab' or one ASCII character other than a quote, not " +
                   quote(word));
}

JoinKind parse_kind(const std::string& word) {
  const std::map<std::string, JoinKind> kinds{{"inner", JoinKind::inner}, {"left", JoinKind::left},
                                              {"right", JoinKind::right}, {"full", JoinKind::full},
                                              {"semi", JoinKind::semi},   {"anti", JoinKind::anti}};
  if (const auto kind = kinds.find(word); kind != kinds.end()) return kind->second;
  throw UsageError("--how takes inner, left, right, full, semi or anti, not " + quote(word));
}

std::uint64_t parse_limit(const std::string& option, const std::string& word) {
  const auto limit = parse_whole_number(word);
  if (limit && *limit > 0) return *limit;
  throw UsageError(option + " takes a whole number from 1, not " + quote(word));
}

void require_column_numbers(const Words& columns) {
  for (const std::string& column : columns) {
    if (!parse_column_number(column)) {
      throw UsageError("with --no-header a column is a number from 1, not " + quote(column));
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
    command_.add_option("--how", kind_, "inner (the default), left, right, full, semi or anti")
        ->type_name("KIND");
    add_key_options();
    add_file_options();
    add_device_group(command_, device_selector, options_.device.trace_file);
    command_.add_flag("--stats", options_.stats, "Report the device, row counts, times and rate");
  }

  FileJoinOptions options(const std::string& device_selector) const {
    FileJoinOptions options = options_;
    options.device.selector = device_selector;
    options.kind = parse_kind(kind_);
    options.has_header = !no_header_;
    options.key_rules.loosening.number = key_type_ == "number";
    if (command_.count("--delimiter") > 0) options.delimiter = parse_delimiter(delimiter_);
    if (command_.count("--max-rows") > 0) options.max_rows = parse_limit("--max-rows", row_limit_);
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
    command_.add_flag("--normalize", rules.loosening.normalize,
                      "Equate look-alike spaces, accents, quotes and dashes in keys");
  }

  void add_file_options() {
    command_.option_defaults()->group("Files");
    command_.add_flag("--no-header", no_header_, "No header rows: columns are numbered from 1");
    command_.add_option("--delimiter", delimiter_, "Of both inputs (default: detected for each)")
        ->type_name("CHAR");
    command_.add_option("-o,--output", options_.output, "Replace this file, only on success")
        ->type_name("FILE");
    command_.add_flag("--count", options_.count_only, "Print only the number of joined rows");
    command_.add_option("--max-rows", row_limit_, "Fail, and write nothing, if the join has more")
        ->type_name("N")
        ->excludes("--count");
    command_.add_flag("--escape-formulas", options_.escape_formulas,
                      "Put ' before cells that a spreadsheet would run");
  }

  void set_key_columns(FileJoinOptions& options) const {
    options.shared_keys = !on_.empty();
    Words& left = options.left.key_columns;
    Words& right = options.right.key_columns;
    left = options.shared_keys ? split_columns("--on", on_) : split_columns("--left-on", left_on_);
    right = options.shared_keys ? left : split_columns("--right-on", right_on_);
    if (left.empty() || right.empty()) {
      throw UsageError("name the keys with --on, or with both --left-on and --right-on");
    }
    if (left.size() != right.size()) {
      throw UsageError("--left-on names " + count_of(left.size(), "column") +
                       ", but --right-on names " + std::to_string(right.size()));
    }
    if (no_header_) {
      require_column_numbers(left);
      require_column_numbers(right);
    }
  }

  CLI::App& command_;
  FileJoinOptions options_;
  std::string kind_ = "inner";
  Words on_;
  Words left_on_;
  Words right_on_;
  std::string key_type_;
  std::string delimiter_;
  std::string row_limit_;
  bool no_header_ = false;
};

double parse_tolerance(const std::string& word) {
  const auto tolerance = parse_real(word);
  if (tolerance && *tolerance > 0 && *tolerance < 1) return *tolerance;
  throw UsageError("--tol takes a number above 0 and below 1, not " + quote(word));
}

SolveMethod parse_method(const std::string& name) {
  if (name == "cg") return SolveMethod::conjugate_gradients;
  if (name == "bicgstab") return SolveMethod::bicgstab;
  throw UsageError("--method takes cg or bicgstab, not " + quote(name));
}

/// Whether two outputs, which need not exist yet, would replace each other or run together.
bool is_same_output(const std::string& first, const std::string& second) {
  const auto resolve = [](const std::string& name) {
    std::error_code error;
    const auto path = std::filesystem::absolute(name == "-" ? "/dev/stdout" : name);
    const auto resolved = std::filesystem::weakly_canonical(path, error);
    return error ? path : resolved;
  };
  return resolve(first) == resolve(second) && resolve(first) != "/dev/null";
}

/// Declares `clrt solve`, and turns what was given into options.
class SolveArguments {
 public:
  SolveArguments(CLI::App& app, std::string& device_selector)
      : command_(*app.add_subcommand("solve", "Solve A x = b for a square, sparse A")) {
    command_.add_option("MATRIX", options_.matrix, "A, as a Matrix Market file, or -")
        ->required()
        ->type_name("FILE");
    add_file_options();
    add_solver_options();
    add_device_group(command_, device_selector, options_.device.trace_file);
  }

  SystemOptions options(const std::string& device_selector) const {
    SystemOptions options = options_;
    options.device.selector = device_selector;
    options.method = parse_method(method_);
    SolveOptions& solver = options.solver;
    solver.preconditioner = no_jacobi_ ? Preconditioner::none : Preconditioner::jacobi;
    if (command_.count("--tol") > 0) solver.tolerance = parse_tolerance(tolerance_);
    if (command_.count("--max-iter") > 0) solver.max_steps = parse_limit("--max-iter", step_limit_);
    if (command_.count("--rhs") > 0) options.right_hand_side = right_hand_side_;
    if (command_.count("--history") > 0) options.history = history_;
    check_files(options);
    return options;
  }

 private:
  void add_file_options() {
    command_.option_defaults()->group("Files");
    command_
        .add_option("--rhs", right_hand_side_, "b, as a Matrix Market file (default: all ones)")
        ->type_name("FILE");
    command_.add_option("-o,--output", options_.output, "Write x to this file, only on success")
        ->type_name("FILE");
    command_
        .add_option("--history", history_, "Write each step's residual as CSV, even on failure")
        ->type_name("FILE");
  }

  void add_solver_options() {
    command_.option_defaults()->group("Solver");
    command_
        .add_option("--method", method_,
                    "cg, for a symmetric positive definite A (default), or bicgstab")
        ->type_name("NAME");
    command_.add_option("--tol", tolerance_, "The goal for |b - A x| / |b| (default: 1e-8)")
        ->type_name("NUMBER");
    command_
        .add_option("--max-iter", step_limit_, "The most steps (default: 10 a row, at least 1000)")
        ->type_name("N");
    command_.add_flag("--no-jacobi", no_jacobi_, "Do not precondition with the diagonal");
  }

  static void check_files(const SystemOptions& options) {
    if (options.matrix == "-" && options.right_hand_side == "-") {
      throw UsageError("only one of the matrix and --rhs can be standard input");
    }
    if (options.right_hand_side == "") throw UsageError("--rhs needs a file name");
    if (options.output.empty()) throw UsageError("--output needs a file name");
    if (!options.history) return;
    if (options.history->empty()) throw UsageError("--history needs a file name");
    if (is_same_output(*options.history, options.output)) {
      throw UsageError("x and the history would go to the same place; give --output another file");
    }
  }

  CLI::App& command_;
  SystemOptions options_;
  std::string right_hand_side_;
  std::string history_;
  std::string method_ = "cg";
  std::string tolerance_;
  std::string step_limit_;
  bool no_jacobi_ = false;
};

}  // namespace

Command parse_arguments(int argc, const char* const* argv) {
  CLI::App app{"Joins files and solves sparse systems on a GPU, or on any other OpenCL device.",
               "clrt"};
  app.set_version_flag("--version", std::string{"clrt " CLRT_VERSION});
  app.require_subcommand(0, 1);
  std::string selector;
  add_device_option(app, selector);

  CLI::App& devices = *app.add_subcommand("devices", "List the OpenCL devices");
  add_device_option(devices, selector);
  bool check = false;
  devices.add_flag("--check", check, "Test each device, and print what a bug report needs");
  JoinArguments join{app, selector};
  SolveArguments solve{app, selector};

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return Information{app.help()};
  } catch (const CLI::CallForVersion& version) {
    return Information{std::string{version.what()} + '\n'};
  } catch (const CLI::ParseError& error) {
    const Words unknown = app.remaining();
    if (app.get_subcommands().empty() && !unknown.empty() && !unknown.front().starts_with('-')) {
      throw UsageError(quote(unknown.front()) + " is not devices, join or solve");
    }
    throw UsageError(error.what());
  }
  if (app.got_subcommand("devices")) return DevicesOptions{selector, check, app.version()};
  if (app.got_subcommand("join")) return join.options(selector);
  if (app.got_subcommand("solve")) return solve.options(selector);
  throw UsageError("name a command: devices, join or solve");
}

}  // namespace clrt::tool
