#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/interruption.h"

namespace belay {

namespace fs = std::filesystem;

/// These throw Error, with the file's name and the cause.
std::string ReadFile(const fs::path& file);
void WriteFile(const fs::path& file, std::string_view contents);
/// Leaves the file as it was, or else whole. A file that exists keeps its permissions.
void ReplaceFile(const fs::path& file, std::string_view contents);
/// The same, but leaves alone a file that has these contents, so that nothing is rebuilt.
void UpdateFile(const fs::path& file, std::string_view contents);

/// Throws Error if `file` exists and is named as sources are, or is a link to such a file. Call it for each output that
/// a user names, since a slip such as `-o kernel.asc` would otherwise cost them the source.
void RefuseToReplaceSource(const fs::path& file);

/// A new private folder. It is removed with all that it holds, also when SIGINT, SIGTERM or SIGHUP ends the process.
class ScratchFolder {
 public:
  explicit ScratchFolder(const fs::path& parent = fs::temp_directory_path());
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  /// Whether this is the name of one.
  static bool IsOne(const fs::path& folder);
  /// Removes this user's scratch folders that killed processes have left in `parent`.
  static void RemoveAbandoned(const fs::path& parent);

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

 private:
  std::string name_;  ///< For `cleanup_`, which needs it before a path can be made.
  fs::path path_;
  int descriptor_ = -1;  ///< Locked, which shows that the folder is in use.
  CleanupOnInterruption cleanup_;
};

/// Writes several files so that none changes until all are complete.
class FileReplacement {
 public:
  /// Throws Error at once if the file cannot be written, or was added before.
  void Add(const fs::path& file);
  void Write(const fs::path& file, std::string_view contents);
  void Commit();

 private:
  /// By the file's real name. A device or a pipe is not among them, and is written directly.
  std::map<fs::path, std::optional<ScratchFolder>> drafts_;
};

}  // namespace belay
