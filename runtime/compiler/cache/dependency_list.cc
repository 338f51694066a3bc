#include "runtime/compiler/cache/dependency_list.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <unordered_map>

// The list has two fields for each path, each ended by a zero byte: the stamp, which may be empty, and the path.

namespace belay::compiler {
namespace {

/// Some file systems keep times this coarsely, so a folder that changed so lately could change again unseen.
constexpr time_t kCoarsestTickSeconds = 2;

struct FolderStamp {
  std::string text;  ///< Empty if the folder is missing.
  time_t changed = 0;
};

class FolderStamps {
 public:
  /// `path` must outlive this object.
  const FolderStamp& OfParent(std::string_view path) {
    const std::string_view folder = path.substr(0, path.rfind('/') + 1);
    const auto [known, is_new] = stamps_.try_emplace(folder);
    struct stat status = {};
    if (is_new && stat(std::string(folder).append(".").c_str(), &status) == 0) {
      known->second = {fmt::format("{:x} {:x} {:x} {:x}", status.st_dev, status.st_ino, status.st_ctim.tv_sec,
                                   status.st_ctim.tv_nsec),
                       status.st_ctim.tv_sec};
    }
    return known->second;
  }

 private:
  std::unordered_map<std::string_view, FolderStamp> stamps_;
};

std::string_view TakeField(std::string_view& list) {
  const std::string_view field = list.substr(0, list.find('\0'));
  list.remove_prefix(std::min(field.size() + 1, list.size()));
  return field;
}

}  // namespace

ChangeTime ChangeTimeOf(const std::filesystem::path& file) {
  struct stat status = {};
  stat(file.c_str(), &status);
  return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

std::string ListDependencies(const std::set<std::string>& paths, ChangeTime build_started) {
  FolderStamps stamps;
  std::string list;
  for (const std::string& path : paths) {
    const FolderStamp& stamp = stamps.OfParent(path);
    // A dangling link gets no stamp, since its target can appear without a change to this folder.
    struct stat status = {};
    const bool is_missing = lstat(path.c_str(), &status) != 0;
    if (is_missing && stamp.changed + kCoarsestTickSeconds < build_started.first) list += stamp.text;
    list.append(1, '\0').append(path).append(1, '\0');
  }
  return list;
}

DependencyState ExamineDependencies(const Hash& request, std::string_view list) {
  FolderStamps stamps;
  DependencyState state = {.key = request};
  while (!list.empty()) {
    const std::string_view stamp = TakeField(list);
    const std::string_view path = TakeField(list);
    state.key.Add(path);
    if (!stamp.empty() && stamp == stamps.OfParent(path).text) continue;
    if (const std::optional<Hash> contents = Hash::OfContents(path)) {
      state.key.Add(*contents);
      state.files.emplace_back(path);
    }
  }
  state.key.Add("result");
  return state;
}

}  // namespace belay::compiler
