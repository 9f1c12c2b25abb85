#pragma once

#include <list>
#include <string>
#include <string_view>
#include <vector>

namespace clrt::detail {

/// Whether every driver takes the text as one word, and as it stands.
bool is_plain_word(std::string_view text) noexcept;

/// The flags of one build, as the driver takes them. Drivers differ on quotes, and PoCL 3.1 has
/// none, so an include folder whose path would need them is held open and named by its descriptor.
class CommandLine {
 public:
  /// Throws InvalidArgument if such a folder cannot be opened.
  explicit CommandLine(const std::vector<std::string>& flags);

  const char* text() const noexcept { return text_.c_str(); }
  /// The compiler's log, with those folders under their own names.
  std::string rename_folders(std::string log) const;

 private:
  struct Folder {
    explicit Folder(std::string_view named);
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    std::string alias() const;

    std::string path;
    int descriptor;
  };

  std::string text_ = "-cl-kernel-arg-info";
  std::list<Folder> folders_;
};

}  // namespace clrt::detail
