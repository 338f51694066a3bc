#include "runtime/base/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "runtime/base/error.h"

namespace belay {
namespace {

constexpr std::string_view kScratchPrefix = "belay-scratch-";

fs::path RealName(const fs::path& file) { return fs::is_other(file) ? file : fs::weakly_canonical(fs::absolute(file)); }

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

void FileReplacement::Add(const fs::path& file) {
  const fs::path real = RealName(file);
  if (fs::is_directory(real)) throw Error("cannot write {}: it is a folder", file.string());
  if (fs::exists(real) && !fs::is_regular_file(real)) return;
  if (access(real.parent_path().c_str(), W_OK) != 0)
    throw Error("cannot write {}: {}", file.string(), std::strerror(errno));
  if (drafts_.contains(real)) throw Error("{} would be written twice", file.string());
  drafts_[real];
}

void FileReplacement::Write(const fs::path& file, std::string_view contents) {
  const auto draft = drafts_.find(RealName(file));
  WriteFile(draft != drafts_.end() ? draft->second.emplace(draft->first.parent_path()) / draft->first.filename() : file,
            contents);
}

void FileReplacement::Commit() {
  for (const auto& [file, folder] : drafts_) fs::rename(folder.value() / file.filename(), file);
  drafts_.clear();
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::string name = fs::absolute(parent / (std::string(kScratchPrefix) + "XXXXXX")).string();
  if (mkdtemp(name.data()) == nullptr)
    throw Error("cannot create a folder in {}: {}", parent.string(), std::strerror(errno));
  path_ = name;
}

bool ScratchFolder::IsOne(const fs::path& folder) { return folder.filename().string().starts_with(kScratchPrefix); }

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace belay
