#include "runtime/operators/repository.h"

#include <algorithm>

#include "runtime/base/files.h"
#include "runtime/base/settings.h"
#include "runtime/compiler/cache/cache.h"
#include "runtime/operators/cmake_calls.h"
#include "runtime/operators/source_files.h"

namespace belay::operators {
namespace {

using namespace compiler;

/// A project lies at most this far below the root of its repository.
constexpr int kDeepest = 3;

/// Where repositories of operators keep the headers that those share.
constexpr std::initializer_list<const char*> kSharedFolders = {"common/inc", "common/include", "utils/inc"};

constexpr const char* kSignOfOpbase = "pkg_inc/op_common/atvoss";
constexpr const char* kSignOfOpsTensor = "include/blaze";

/// The values of each DEPENDENCIES and each variable `NAME_depends`, without folders.
std::vector<std::string> NamedDependencies(const fs::path& project) {
  std::vector<std::string> names;
  for (const CMakeCall& call : ReadCMakeCalls(project)) {
    const bool sets_list = call.name == "set" && !call.arguments.empty() && call.arguments[0].ends_with("_depends");
    for (const std::string& word : call.ValuesOf(sets_list ? call.arguments[0] : "DEPENDENCIES"))
      names.push_back(fs::path(word).filename());
  }
  return names;
}

}  // namespace

std::optional<fs::path> FindFolderAbove(const fs::path& project, std::initializer_list<const char*> paths) {
  fs::path folder = project;
  for (int level = 0; level <= kDeepest; ++level, folder = folder.parent_path()) {
    if (std::ranges::any_of(paths, [&](const char* each) { return fs::exists(folder / each); })) return folder;
  }
  return std::nullopt;
}

void Libraries::TakeFrom(Command& options) {
  for (size_t at = 0; at < options.size(); ++at) {
    if (!options[at].starts_with("-I")) continue;
    const size_t words = options[at] == "-I" && at + 1 < options.size() ? 2 : 1;
    std::error_code missing;
    const fs::path folder = fs::canonical(words == 2 ? options[at + 1] : options[at].substr(2), missing);
    const std::optional<fs::path> root = missing ? std::nullopt : FindFolderAbove(folder, {kSignOfOpbase});
    if (!root) continue;
    opbase = *root;
    if (std::ranges::count(KernelIncludes(), "-I" + folder.string()) == 0 && folder != opbase) continue;
    const auto first = options.begin() + static_cast<ptrdiff_t>(at--);
    options.erase(first, first + static_cast<ptrdiff_t>(words));
  }
}

Command Libraries::KernelIncludes() const {
  Command options;
  for (const char* folder : {"pkg_inc", "pkg_inc/op_common", "include", "include/op_common"}) {
    if (!opbase.empty()) options.push_back("-I" + (opbase / folder).string());
  }
  return options;
}

Command Libraries::HostIncludes() const {
  Command options;
  for (const std::string& option : KernelIncludes()) options.push_back("-idirafter" + option.substr(2));
  return options;
}

std::optional<Repository> Repository::Around(const fs::path& project) {
  const std::optional<fs::path> root = FindFolderAbove(project, kSharedFolders);
  return root ? std::optional(Repository(*root, project)) : std::nullopt;
}

Repository::Repository(fs::path root, const fs::path& project) : root_(std::move(root)), group_(project.parent_path()) {
  const auto add_projects_in = [&](const fs::path& group) {
    std::error_code not_a_folder;
    for (const fs::path& each : EntriesOf(group)) {
      if (fs::is_directory(each / "op_kernel", not_a_folder) || fs::is_directory(each / "op_host", not_a_folder))
        projects_.emplace(each.filename(), each);
    }
  };
  add_projects_in(group_);
  for (const fs::path& group : EntriesOf(root_)) add_projects_in(group);
}

void Repository::FindLibraries(Libraries& libraries) const {
  const auto find = [&](fs::path& library, std::initializer_list<const char*> names, const char* sign) {
    for (const fs::path& parent : {fs::path(Variable("CANN_3RD_LIB_PATH")), root_ / "third_party", root_.parent_path(),
                                   root_.parent_path().parent_path()}) {
      for (const char* name : names) {
        if (library.empty() && !parent.empty() && fs::is_directory(parent / name / sign))
          library = fs::canonical(parent / name);
      }
    }
  };
  find(libraries.opbase, {"opbase", "ops-base"}, kSignOfOpbase);
  find(libraries.ops_tensor, {"ops-tensor"}, kSignOfOpsTensor);
  find(libraries.eigen, {"eigen"}, "Eigen");
}

Command Repository::SharedIncludes() const {
  Command options;
  for (const char* shared : kSharedFolders) options.push_back("-I" + (root_ / shared).string());
  options.push_back("-I" + root_.string());
  return options;
}

Command Repository::HostIncludes(const fs::path& project) const {
  Command options = SharedIncludes();
  // Shared code tells by this macro that it is built outside the vendor, and so must bring what it needs.
  const fs::path build_file = root_ / "CMakeLists.txt";
  if (fs::is_regular_file(build_file) && ReadFile(build_file).find("-DBUILD_OPEN_PROJECT") != std::string::npos)
    options.emplace_back("-DBUILD_OPEN_PROJECT");
  std::vector<fs::path> folders = {root_ / "common/inc/op_host", project.parent_path()};
  for (const fs::path& dependency : DependenciesOf(project)) folders.push_back(dependency / "op_host");
  for (const char* below :
       {"common", "common/utils", "common/op_host", "common/op_host/op_tiling", "common/op_kernel", "3rd"})
    folders.push_back(group_ / below);
  for (const char* below : {"common/stub/op_tiling", "common/inc/op_api"}) folders.push_back(root_ / below);
  for (const fs::path& folder : folders) {
    if (fs::is_directory(folder)) options.push_back("-I" + folder.string());
  }
  return options;
}

// Each operator's op_kernel becomes a folder named after it. Beside those, `inc` has the repository's own headers for
// kernels, and `common` what the groups of operators and the libraries share. Of two with one name the first stays.
std::map<fs::path, fs::path> Repository::StagedFiles(const Libraries& libraries) const {
  std::map<fs::path, fs::path> staged;
  const auto stage = [&](const fs::path& name, const fs::path& source) {
    if (fs::exists(source)) staged.emplace(name, source);
  };
  const auto merge_into_common = [&](const fs::path& folder) {
    for (const fs::path& entry : EntriesOf(folder)) stage("common" / entry.filename(), entry);
  };
  for (const auto& [name, project] : projects_) {
    if (name != "common") stage(name, project / "op_kernel");
  }
  stage("inc", root_ / "common/inc/op_kernel");
  merge_into_common(group_ / "common/op_kernel");
  merge_into_common(root_ / "common/include/op_kernel");
  if (!libraries.ops_tensor.empty()) stage("common/blaze", libraries.ops_tensor / kSignOfOpsTensor);
  if (!libraries.opbase.empty()) stage("common/atvoss", libraries.opbase / kSignOfOpbase);
  for (const fs::path& group : EntriesOf(root_)) {
    merge_into_common(group / "common/op_kernel");
    for (const fs::path& library : EntriesOf(group / "common")) {
      if (fs::is_directory(library) && !library.filename().string().starts_with("op_"))
        stage("common" / library.filename(), library);
    }
  }
  if (!libraries.opbase.empty()) stage("common/op_kernel", libraries.opbase / "include/op_common/op_kernel");
  return staged;
}

// Kernels include each other's headers by the staged layout, as "../other/x.h" or, from one folder deeper,
// "../../other/x.h". So the include path has empty folders at those depths of a tree of links.
Command Repository::KernelIncludes(const Libraries& libraries) const {
  const Hash key = Hash().Add(Command{root_, group_, libraries.opbase, libraries.ops_tensor});
  const fs::path deepest = ".self/2/3/4/5/6";
  const fs::path links = LinksInCache(key, StagedFiles(libraries), deepest);
  Command options = SharedIncludes();
  fs::path folder = links;
  for (const fs::path& step : deepest) {
    folder /= step;
    options.push_back("-I" + folder.string());
  }
  for (const char* shared : kSharedFolders) options.push_back("-I" + (root_ / shared / "kernel").string());
  // The toolkit's headers come before these on the device too.
  options.push_back("-idirafter" + (links / "common").string());
  return options;
}

std::set<fs::path> Repository::DependenciesOf(const fs::path& project) const {
  std::set<fs::path> found = {project};
  for (std::vector<fs::path> unread = {project}; !unread.empty();) {
    const fs::path folder = std::move(unread.back());
    unread.pop_back();
    for (const std::string& name : NamedDependencies(folder)) {
      const auto named = projects_.find(name);
      if (named != projects_.end() && found.insert(named->second).second) unread.push_back(named->second);
    }
  }
  found.erase(project);
  return found;
}

}  // namespace belay::operators
