// A repository of operators, and what each of them may take from the others.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "runtime/base/process.h"

namespace belay::operators {

/// Whether the project's CMake files build its kernel without the compiler's automatic synchronisation.
bool TurnsAutoSyncOff(const std::filesystem::path& project);

class Repository {
 public:
  /// The one that holds a project's folder, if any does.
  static std::optional<Repository> Around(const std::filesystem::path& project);

  /// The options by which host code and kernels find the headers that the operators share, and each other's.
  Command HostIncludes(const std::filesystem::path& project) const;
  Command KernelIncludes() const;

  /// The projects that this one's CMake files name as its dependencies, and theirs in turn.
  std::set<std::filesystem::path> DependenciesOf(const std::filesystem::path& project) const;

 private:
  Repository(std::filesystem::path root, const std::filesystem::path& project);

  Command SharedIncludes() const;

  std::filesystem::path root_;
  std::filesystem::path group_;  ///< The folder that holds the project.
  /// By the name of their folder. Those beside the project win.
  std::map<std::string, std::filesystem::path> projects_;
};

}  // namespace belay::operators
