#include "runtime/base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "runtime/base/error.h"

namespace belay {
namespace {

constexpr std::string_view kScratchPrefix = "belay-scratch-";

fs::path RealName(const fs::path& file) { return fs::is_other(file) ? file : fs::weakly_canonical(fs::absolute(file)); }

bool HasNameOfSource(const fs::path& file) {
  constexpr std::string_view kExtensions[] = {".asc", ".cce", ".aicpu", ".c",     ".cc",  ".cpp", ".cxx",
                                              ".C",   ".cu",  ".h",     ".hh",    ".hpp", ".hxx", ".inc",
                                              ".inl", ".tpp", ".py",    ".cmake", ".sh"};
  return std::ranges::count(kExtensions, file.extension().string()) != 0 || file.filename() == "CMakeLists.txt" ||
         file.filename() == "Makefile";
}

/// Gives `draft` the permissions of the file that it will replace, and its owner and group as far as this user may.
void CopyPermissions(const fs::path& original, const fs::path& draft) {
  struct stat status = {};
  if (stat(original.c_str(), &status) != 0) return;
  if (chown(draft.c_str(), status.st_uid, status.st_gid) != 0) std::ignore = chown(draft.c_str(), -1, status.st_gid);
  fs::permissions(draft, static_cast<fs::perms>(status.st_mode) & fs::perms::mask);
}

}  // namespace

std::string ReadFile(const fs::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) throw Error("cannot read {}: {}", file.string(), std::strerror(errno));
  std::ostringstream contents;
  contents << stream.rdbuf();
  return std::move(contents).str();
}

void WriteFile(const fs::path& file, std::string_view contents) {
  std::ofstream stream(file, std::ios::binary);
  stream << contents;
  stream.close();
  if (!stream) throw Error("cannot write {}: {}", file.string(), std::strerror(errno));
}

void ReplaceFile(const fs::path& file, std::string_view contents) {
  FileReplacement replacement;
  replacement.Add(file);
  replacement.Write(file, contents);
  replacement.Commit();
}

void UpdateFile(const fs::path& file, std::string_view contents) {
  if (!fs::exists(file) || ReadFile(file) != contents) ReplaceFile(file, contents);
}

void RefuseToReplaceSource(const fs::path& file) {
  if (fs::is_regular_file(file) && (HasNameOfSource(file) || HasNameOfSource(RealName(file))))
    throw Error("{} is a source file, and Belay does not replace those; name another file to write", file.string());
}

void FileReplacement::Add(const fs::path& file) {
  const fs::path real = RealName(file);
  if (fs::is_directory(real)) throw Error("cannot write {}: it is a folder", file.string());
  if (fs::exists(real) && !fs::is_regular_file(real)) return;
  if (access(real.parent_path().c_str(), W_OK) != 0 || (fs::exists(real) && access(real.c_str(), W_OK) != 0))
    throw Error("cannot write {}: {}", file.string(), std::strerror(errno));
  if (drafts_.contains(real)) throw Error("{} would be written twice", file.string());
  drafts_[real];
}

void FileReplacement::Write(const fs::path& file, std::string_view contents) {
  const auto draft = drafts_.find(RealName(file));
  if (draft == drafts_.end()) return WriteFile(file, contents);
  const fs::path& real = draft->first;
  const ScratchFolder& folder = draft->second.emplace(real.parent_path());
  WriteFile(folder / real.filename(), contents);
  CopyPermissions(real, folder / real.filename());
}

void FileReplacement::Commit() {
  for (const auto& [file, folder] : drafts_) fs::rename(folder.value() / file.filename(), file);
  drafts_.clear();
}

ScratchFolder::ScratchFolder(const fs::path& parent)
    : name_(fs::absolute(parent / (std::string(kScratchPrefix) + "XXXXXX"))) {
  const int cause = [&] {
    const InterruptionLock lock;
    if (mkdtemp(name_.data()) == nullptr) return errno;
    cleanup_.RemoveFolder(name_.c_str(), lock);
    return 0;
  }();
  if (cause != 0) throw Error("cannot create a folder in {}: {}", parent.string(), std::strerror(cause));
  path_ = name_;
  descriptor_ = open(name_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  flock(descriptor_, LOCK_SH);
}

void ScratchFolder::RemoveAbandoned(const fs::path& parent) {
  // Some file systems have no locks, so a folder must also have lain unchanged for a while.
  const fs::file_time_type long_ago = fs::file_time_type::clock::now() - std::chrono::days(1);
  std::error_code error;
  for (fs::directory_iterator entry(parent, error), end; entry != end; entry.increment(error)) {
    if (!IsOne(entry->path()) || entry->last_write_time(error) > long_ago) continue;
    const int descriptor = open(entry->path().c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) continue;
    struct stat status = {};
    const bool is_in_use = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_in_use && fstat(descriptor, &status) == 0 && status.st_uid == geteuid())
      fs::remove_all(entry->path(), error);
    close(descriptor);
  }
}

bool ScratchFolder::IsOne(const fs::path& folder) { return folder.filename().string().starts_with(kScratchPrefix); }

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  close(descriptor_);
}

}  // namespace belay
