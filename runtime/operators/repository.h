// A repository of operators, and what each of them may take from the others and from the libraries beside it.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>

#include "runtime/base/process.h"

namespace belay::operators {

/// The project's folder, or one of those that a repository's root can be, if it holds one of these paths.
std::optional<std::filesystem::path> FindFolderAbove(const std::filesystem::path& project,
                                                     std::initializer_list<const char*> paths);

/// Checkouts of the libraries that the vendor's repositories download when they are built. Each may be empty.
struct Libraries {
  /// Takes the include options that point into opbase out of `options`, and so learns where that is.
  void TakeFrom(Command& options);

  /// Belay has its own logging and helpers for host code, so opbase's headers are searched after those.
  Command HostIncludes() const;
  Command KernelIncludes() const;

  std::filesystem::path opbase;
  std::filesystem::path ops_tensor;
  std::filesystem::path eigen;
};

class Repository {
 public:
  /// The one that holds a project's folder, if any does.
  static std::optional<Repository> Around(const std::filesystem::path& project);

  /// Fills in the libraries that are still unknown, from the places where the repository's own build looks.
  void FindLibraries(Libraries& libraries) const;

  /// The options by which host code and kernels find the headers that the operators share, and each other's.
  Command HostIncludes(const std::filesystem::path& project) const;
  Command KernelIncludes(const Libraries& libraries) const;

  /// The projects that this one's CMake files name as its dependencies, and theirs in turn.
  std::set<std::filesystem::path> DependenciesOf(const std::filesystem::path& project) const;

 private:
  Repository(std::filesystem::path root, const std::filesystem::path& project);

  Command SharedIncludes() const;
  /// What the repository's build copies into one tree before it compiles kernels, by each name in that tree.
  std::map<std::filesystem::path, std::filesystem::path> StagedFiles(const Libraries& libraries) const;

  std::filesystem::path root_;
  std::filesystem::path group_;  ///< The folder that holds the project.
  /// By the name of their folder. Those beside the project win.
  std::map<std::string, std::filesystem::path> projects_;
};

}  // namespace belay::operators
