// An operator project on disk: op_host/ beside op_kernel/, often inside a repository of many.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/operators/compile_notice.h"
#include "runtime/operators/kernel.h"
#include "runtime/operators/repository.h"

namespace belay::operators {

struct ProjectOptions {
  /// Holds op_host and op_kernel. It may be empty if `host_sources` and `kernel_file` name everything.
  std::filesystem::path folder;
  /// The operator's type, if the project defines several and none is named like the folder.
  std::string type;
  /// By default, the part that BELAY_SOC names, or else that which `compiler_options` choose.
  const detail::Part* part = nullptr;
  /// Host code beyond that in op_host.
  std::vector<std::filesystem::path> host_sources;
  /// By default it is sought in op_kernel.
  std::filesystem::path kernel_file;
  /// As belay-cc takes them. -I and -D go to both sides, and the rest to the kernel.
  Command compiler_options;
  CompileNotice on_compile;
  /// Builds the host code so that tiling fails where it cuts a large count to 32 bits.
  bool checks_integers = false;
  /// Chooses the kernel in op_kernel_aicpu. That is the default in a project without op_kernel.
  bool uses_ai_cpu = false;
};

class Project {
 public:
  /// Builds and loads the host code as it is on disk now. What it registers stays apart from every other project, and
  /// from earlier states of this one.
  explicit Project(ProjectOptions options);

  /// Of every operator that the host code defines, in the order of their names.
  std::vector<Signature> Signatures() const;
  /// Of the operator that the options name, or the only one. Throws Error if it has no kernel for the part.
  Signature ChooseOperator() const;
  KernelSource KernelOf(const Signature& signature) const;

  /// Builds the GoogleTest cases of the project's AI CPU kernel, which need none of its host code, into a program.
  static std::filesystem::path BuildCpuCases(ProjectOptions options);

 private:
  struct WithoutHostCode {};
  /// Only finds the part, the repository and the libraries.
  Project(ProjectOptions options, WithoutHostCode);

  KernelSource CpuKernel() const;

  ProjectOptions options_;
  std::optional<Repository> repository_;
  Libraries libraries_;
  detail::Registry* registry_ = nullptr;
};

}  // namespace belay::operators
