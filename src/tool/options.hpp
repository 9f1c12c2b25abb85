// What the command line asks for, with no trace of the parser.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "clrt/join/matches.hpp"
#include "clrt/linalg/solve.hpp"
#include "tool/join/keys/spelling.hpp"

namespace clrt::tool {

struct DeviceOptions {
  std::string selector;
  std::string trace_file;
};

struct DevicesOptions {
  std::string selector;
  bool check = false;
  std::string version;
};

struct JoinInput {
  std::string path;
  std::vector<std::string> key_columns;
};

struct FileJoinOptions {
  JoinInput left;
  JoinInput right;
  JoinKind kind = JoinKind::inner;
  /// The keys were named once for both files, so the output holds them once.
  bool shared_keys = false;
  bool has_header = true;
  std::optional<char> delimiter;
  KeyRules key_rules;

  std::string output = "-";
  std::optional<std::uint64_t> max_rows;
  bool count_only = false;
  bool escape_formulas = false;
  bool stats = false;
  DeviceOptions device;
};

enum class SolveMethod { conjugate_gradients, bicgstab };

/// The linear system of `clrt solve`, and how to solve it.
struct SystemOptions {
  std::string matrix;
  /// By default, all ones.
  std::optional<std::string> right_hand_side;

  SolveMethod method = SolveMethod::conjugate_gradients;
  SolveOptions solver{.tolerance = 1e-8};

  std::string output = "-";
  std::optional<std::string> history;
  DeviceOptions device;
};

/// The text of --help or --version.
struct Information {
  std::string text;
};

using Command = std::variant<Information, DevicesOptions, FileJoinOptions, SystemOptions>;

}  // namespace clrt::tool
