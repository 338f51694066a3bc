#include "runtime/operators/repository.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "runtime/base/files.h"
#include "runtime/compiler/cache/cache.h"

namespace belay::operators {
namespace {

using namespace compiler;

/// A project lies at most this far below the root of its repository.
constexpr int kDeepest = 3;

/// Where repositories of operators keep the headers that those share.
constexpr const char* kSharedFolders[] = {"common/inc", "common/include", "utils/inc"};

/// The text without its comments, on one line. A missing file has none.
std::string ReadCMakeFile(const fs::path& lists) {
  std::string text;
  std::ifstream file(lists);
  for (std::string line; std::getline(file, line);) text += line.substr(0, line.find('#')) + " ";
  return text;
}

/// The words from each DEPENDENCIES or `NAME_depends` to the end of its call, without folders.
std::vector<std::string> NamedDependencies(const fs::path& lists) {
  const std::string text = ReadCMakeFile(lists);
  std::vector<std::string> names;
  for (const char* keyword : {"DEPENDENCIES", "_depends"}) {
    for (size_t at = 0; (at = text.find(keyword, at)) != std::string::npos; ++at) {
      std::istringstream words(text.substr(at, text.find(')', at) - at));
      for (std::string word; words >> word;) names.push_back(fs::path(word).filename());
    }
  }
  return names;
}

}  // namespace

bool TurnsAutoSyncOff(const fs::path& project) {
  for (const char* lists : {"CMakeLists.txt", "op_host/CMakeLists.txt", "op_kernel/CMakeLists.txt"}) {
    const std::string text = ReadCMakeFile(project / lists);
    for (const char* option : {"--cce-auto-sync=off", "--cce-auto-sync=false"}) {
      if (text.find(option) != std::string::npos) return true;
    }
  }
  return false;
}

std::optional<Repository> Repository::Around(const fs::path& project) {
  fs::path folder = project;
  for (int level = 0; level <= kDeepest; ++level, folder = folder.parent_path()) {
    if (std::ranges::any_of(kSharedFolders, [&](const char* each) { return fs::is_directory(folder / each); }))
      return Repository(folder, project);
  }
  return std::nullopt;
}

Repository::Repository(fs::path root, const fs::path& project) : root_(std::move(root)), group_(project.parent_path()) {
  const auto add_projects_in = [&](const fs::path& group) {
    std::error_code not_a_folder;
    for (const fs::path& each : fs::directory_iterator(group, not_a_folder)) {
      if (fs::is_directory(each / "op_kernel", not_a_folder) || fs::is_directory(each / "op_host", not_a_folder))
        projects_.emplace(each.filename(), each);
    }
  };
  add_projects_in(group_);
  for (const fs::path& group : std::set<fs::path>(fs::directory_iterator(root_), {})) add_projects_in(group);
}

Command Repository::SharedIncludes() const {
  Command options;
  for (const char* shared : kSharedFolders) options.push_back("-I" + (root_ / shared).string());
  options.push_back("-I" + root_.string());
  return options;
}

Command Repository::HostIncludes(const fs::path& project) const {
  Command options = SharedIncludes();
  std::vector<fs::path> folders = {root_ / "common/inc/op_host", project.parent_path()};
  for (const fs::path& dependency : DependenciesOf(project)) folders.push_back(dependency / "op_host");
  for (const fs::path& folder : folders) options.push_back("-I" + folder.string());
  return options;
}

// Installed, each operator's op_kernel is a folder named after it, beside the others; and kernels include each other's
// headers by that layout.
Command Repository::KernelIncludes() const {
  std::map<fs::path, fs::path> kernel_folders;
  for (const auto& [name, project] : projects_) kernel_folders[name] = project / "op_kernel";
  const fs::path links = LinksInCache(Hash().Add(root_.string()).Add(group_.string()), kernel_folders, ".self/arch");
  Command options = SharedIncludes();
  Append(options, {"-I" + (links / ".self").string(), "-I" + (links / ".self/arch").string()});
  for (const char* shared : kSharedFolders) options.push_back("-I" + (root_ / shared / "kernel").string());
  return options;
}

std::set<fs::path> Repository::DependenciesOf(const fs::path& project) const {
  std::set<fs::path> found = {project};
  for (std::vector<fs::path> unread = {project}; !unread.empty();) {
    const fs::path folder = std::move(unread.back());
    unread.pop_back();
    for (const char* lists : {"CMakeLists.txt", "op_host/CMakeLists.txt"}) {
      for (const std::string& name : NamedDependencies(folder / lists)) {
        const auto named = projects_.find(name);
        if (named != projects_.end() && found.insert(named->second).second) unread.push_back(named->second);
      }
    }
  }
  found.erase(project);
  return found;
}

}  // namespace belay::operators
