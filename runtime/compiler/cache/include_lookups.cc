#include "runtime/compiler/cache/include_lookups.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <vector>

#include "runtime/base/files.h"

// clang lists the files that it found, and not those that it looked for. So this reads the directives of every file
// that was read, in live and dead branches alike, and repeats their searches. That may name too many places, which only
// costs a rebuild.

namespace belay::compiler {
namespace {

struct SearchPath {
  std::vector<fs::path> folders;  ///< In the order of the search.
  std::vector<fs::path> missing_folders;
};

/// clang knows best, since options, variables and the installed g++ all add to the path.
SearchPath AskForSearchPath(const Command& compiler) {
  Command query;
  for (size_t i = 0; i < compiler.size(); ++i) {
    if (compiler[i] == "-include" || compiler[i] == "-include-pch") {
      ++i;  // Reading the header would only take time.
    } else {
      query.push_back(compiler[i]);
    }
  }
  Append(query, {"-E", "-Wp,-v", "/dev/null"});
  const ScratchFolder scratch;
  Run(query, {.output = "/dev/null", .errors = scratch / "report"});
  constexpr std::string_view kMissing = "ignoring nonexistent directory \"";
  SearchPath path;
  bool is_in_list = false;
  std::istringstream report(ReadFile(scratch / "report"));
  for (std::string line; std::getline(report, line) && line != "End of search list.";) {
    if (line.starts_with(kMissing)) {
      path.missing_folders.emplace_back(line.substr(kMissing.size(), line.size() - kMissing.size() - 1));
    } else if (line.ends_with("search starts here:")) {
      is_in_list = true;
    } else if (is_in_list && line.starts_with(' ')) {
      path.folders.emplace_back(line.substr(1));
    }
  }
  return path;
}

/// Drops spaces and comments from the front.
std::string_view SkipBlanks(std::string_view text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    const size_t comment_end = text.starts_with("/*") ? text.find("*/") : std::string_view::npos;
    if (comment_end == std::string_view::npos) return text;
    text.remove_prefix(comment_end + 2);
  }
}

/// Calls `visit` with the text after the `#` of each directive, its continued lines joined.
template <typename Visit>
void ForEachDirective(std::string_view text, Visit visit) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const auto take_line = [&] {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  };
  while (!text.empty()) {
    const std::string_view line = SkipBlanks(take_line());
    if (!line.starts_with('#')) continue;
    std::string directive(line.substr(1));
    while (directive.ends_with('\\')) {
      directive.pop_back();
      directive += take_line();
    }
    visit(SkipBlanks(directive));
  }
}

struct HeaderName {
  std::string name;
  bool is_quoted;
};

/// The "name" or <name> at the front of `text`.
std::optional<HeaderName> ParseHeaderName(std::string_view text) {
  text = SkipBlanks(text);
  if (!text.starts_with('"') && !text.starts_with('<')) return std::nullopt;
  const bool is_quoted = text.starts_with('"');
  const size_t end = text.find(is_quoted ? '"' : '>', 1);
  if (end == std::string_view::npos || end == 1) return std::nullopt;
  return HeaderName{std::string(text.substr(1, end - 1)), is_quoted};
}

class LookupRecorder {
 public:
  LookupRecorder(const Command& compiler, const std::set<std::string>& files_read)
      : search_path_(AskForSearchPath(compiler)),
        files_read_(files_read),
        result_{.paths = files_read, .files_read = files_read} {
    for (const std::string& file : files_read) {
      if (const std::optional<FileId> id = IdOf(file)) ids_read_.insert(*id);
    }
    for (const fs::path& folder : search_path_.missing_folders) result_.paths.insert(folder);
    result_.is_complete = !search_path_.folders.empty();
    ReadOptions(compiler);
    for (const std::string& file : files_read) {
      if (!fs::is_regular_file(file)) continue;
      const fs::path folder = fs::path(file).parent_path();
      ForEachDirective(ReadFile(file), [&](std::string_view directive) { ReadDirective(folder, directive); });
    }
  }

  Dependencies TakeResult() { return std::move(result_); }

 private:
  using FileId = std::pair<dev_t, ino_t>;

  std::optional<FileId> IdOf(const std::string& path) {
    const auto [known, is_new] = ids_.try_emplace(path);
    struct stat status = {};
    if (is_new && stat(path.c_str(), &status) == 0) known->second = FileId(status.st_dev, status.st_ino);
    return known->second;
  }

  void ReadOptions(const Command& compiler) {
    for (size_t i = 1; i < compiler.size(); ++i) {
      const std::string& word = compiler[i];
      for (const std::string_view option : {"-include", "-imacros"}) {
        // These look in the current folder first.
        if (compiler[i - 1] == option) RecordInclude("", {word, true});
        if (word.starts_with(option) && word != option) RecordInclude("", {word.substr(option.size()), true});
      }
      // Such as -fsanitize-ignorelist=FILE.
      const std::string value = word.substr(word.find('=') + 1);
      std::error_code no_file;
      if (word.starts_with("-f") && fs::is_regular_file(value, no_file)) result_.paths.insert(value);
    }
  }

  void ReadDirective(const fs::path& folder, std::string_view directive) {
    const std::string_view keyword = directive.substr(0, directive.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"));
    const std::string_view rest = directive.substr(keyword.size());
    const std::optional<HeaderName> header = ParseHeaderName(rest);
    if (keyword == "include" || keyword == "include_next" || keyword == "import") {
      if (header) {
        RecordInclude(folder, *header);
      } else {
        RecordIncludeByMacro(folder);
      }
    } else if (keyword == "embed") {
      if (header) RecordTest(folder, *header);
      result_.is_complete = result_.is_complete && header;
    } else if (keyword == "if" || keyword == "elif" || keyword == "define") {
      ReadCondition(folder, keyword, rest);
    }
  }

  /// Libraries wrap `__has_include` in macros of their own, so any header's name in parentheses counts in a condition.
  void ReadCondition(const fs::path& folder, std::string_view keyword, std::string_view text) {
    const bool is_definition = keyword == "define";
    for (size_t open = text.find('('); open != std::string_view::npos; open = text.find('(', open + 1)) {
      const std::string_view callee = text.substr(0, text.substr(0, open).find_last_not_of(" \t") + 1);
      const bool is_test = std::ranges::any_of(
          std::initializer_list<std::string_view>{"has_include", "has_include_next", "HAS_INCLUDE", "has_embed"},
          [&](std::string_view ending) { return callee.ends_with(ending); });
      const std::optional<HeaderName> header = ParseHeaderName(text.substr(open + 1));
      if (header && (is_test || !is_definition)) RecordTest(folder, *header);
      // A macro gives the name, and a search that finds nothing leaves no trace of it.
      if (!header && is_test && !is_definition) result_.is_complete = false;
    }
  }

  std::vector<fs::path> FoldersFor(const fs::path& includer_folder, const HeaderName& header) const {
    std::vector<fs::path> folders = search_path_.folders;
    if (header.is_quoted) folders.insert(folders.begin(), includer_folder);
    return folders;
  }

  /// Records the search as far as the last file of that name that was read, which covers `#include_next`. If none was,
  /// the directive is in a dead branch.
  void RecordInclude(const fs::path& includer_folder, const HeaderName& header) {
    if (!includes_seen_.emplace(header.is_quoted ? includer_folder.string() : "<>", header.name).second) return;
    std::vector<fs::path> folders = FoldersFor(includer_folder, header);
    const auto was_read = [&](const fs::path& folder) {
      const std::optional<FileId> id = IdOf(folder / header.name);
      return id && ids_read_.contains(*id);
    };
    while (!folders.empty() && !was_read(folders.back())) folders.pop_back();
    for (const fs::path& folder : folders) RecordPlace(folder, header.name);
  }

  /// The macro may have named any file that was read, relative to any folder of the search.
  void RecordIncludeByMacro(const fs::path& includer_folder) {
    if (!includes_seen_.emplace(includer_folder, "").second) return;
    for (const fs::path& folder : search_path_.folders) {
      const std::string prefix = folder / "";
      for (const std::string& file : files_read_) {
        if (file.starts_with(prefix)) RecordInclude(includer_folder, {file.substr(prefix.size()), true});
      }
    }
  }

  void RecordTest(const fs::path& includer_folder, const HeaderName& header) {
    for (const fs::path& folder : FoldersFor(includer_folder, header)) RecordPlace(folder, header.name);
  }

  /// One missing folder stands for all the headers below it, which keeps the list short.
  void RecordPlace(fs::path place, const fs::path& name) {
    for (const fs::path& component : name) {
      place /= component;
      if (!IdOf(place)) break;
    }
    result_.paths.insert(place);
  }

  const SearchPath search_path_;
  const std::set<std::string>& files_read_;
  std::map<std::string, std::optional<FileId>> ids_;
  std::set<FileId> ids_read_;
  std::set<std::pair<std::string, std::string>> includes_seen_;
  Dependencies result_;
};

}  // namespace

Dependencies FindDependencies(const Command& compiler, const std::set<std::string>& files_read) {
  return LookupRecorder(compiler, files_read).TakeResult();
}

}  // namespace belay::compiler
