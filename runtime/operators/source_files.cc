#include "runtime/operators/source_files.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/files.h"

namespace belay::operators {
namespace {

bool IsForAnotherChip(const std::string& folder, detail::Arch arch) {
  if (!folder.starts_with("arch") || folder.find_first_not_of("0123456789", 4) != std::string::npos) return false;
  return std::ranges::count(detail::ArchitectureOf(arch).source_folders, folder) == 0;
}

/// The signs that a file holds an operator's kernel. They are compared in this order, from the strongest to the
/// weakest.
struct KernelEvidence {
  bool is_named_by_definition = false;
  bool is_named_like_operator = false;
  bool has_operators_kernel = false;
  bool has_any_kernel = false;
  bool is_for_this_chip = false;  ///< This only breaks a tie.

  auto operator<=>(const KernelEvidence&) const = default;
};

std::optional<KernelEvidence> WeighFile(const Signature& signature, const fs::path& file) {
  const std::string stem = file.stem();
  const std::string name = SnakeCase(signature.type);
  const bool is_apt = stem.ends_with("_apt");
  const bool is_named = stem == fs::path(signature.kernel_file).filename();
  if (is_apt && !is_named && !detail::ArchitectureOf(signature.part->arch).uses_apt_sources) return std::nullopt;
  const std::string text = ReadFile(file);
  const bool has_kernel = text.find("__global__") != std::string::npos;
  KernelEvidence evidence = {
      .is_named_by_definition = is_named,
      .is_named_like_operator = stem == name || stem == name + "_apt",
      .has_operators_kernel = has_kernel && text.find(signature.kernel_name + "(") != std::string::npos,
      .has_any_kernel = has_kernel};
  if (evidence == KernelEvidence()) return std::nullopt;
  evidence.is_for_this_chip = is_apt || file.parent_path().filename().string().starts_with("arch");
  return evidence;
}

}  // namespace

std::vector<fs::path> EntriesOf(const fs::path& folder) {
  std::error_code not_a_folder;
  std::vector<fs::path> entries(fs::directory_iterator(folder, not_a_folder), {});
  std::ranges::sort(entries);
  return entries;
}

std::vector<fs::path> FindSources(const fs::path& folder, detail::Arch arch) {
  std::vector<fs::path> sources;
  if (!fs::is_directory(folder)) return sources;
  for (auto at = fs::recursive_directory_iterator(folder); at != fs::recursive_directory_iterator(); ++at) {
    const fs::path& path = at->path();
    const std::string name = path.filename();
    if (IsForAnotherChip(name, arch) || name == "tests" || name == "op_api" || name.starts_with("build"))
      at.disable_recursion_pending();
    const bool is_source = path.extension() == ".cpp" || path.extension() == ".cc" || path.extension() == ".asc";
    if (is_source && !name.starts_with('.') && at->is_regular_file()) sources.push_back(path);
  }
  std::ranges::sort(sources);
  return sources;
}

bool IsOfAclnnLayer(const fs::path& source) {
  return source.stem().string().starts_with("aclnn_") ||
         ReadFile(source).find("ADD_TO_LAUNCHER_LIST_") != std::string::npos;
}

fs::path FindKernelFile(const Signature& signature, const fs::path& folder) {
  fs::path best;
  std::optional<KernelEvidence> best_evidence;
  for (const fs::path& file : FindSources(folder, signature.part->arch)) {
    const std::optional<KernelEvidence> evidence = WeighFile(signature, file);
    if (evidence <= best_evidence) continue;
    best = file;
    best_evidence = evidence;
  }
  if (best.empty())
    throw Error("there is no kernel of {} for {} in {}", signature.type, signature.part->name, folder.string());
  return best;
}

}  // namespace belay::operators
