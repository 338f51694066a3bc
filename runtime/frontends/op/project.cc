#include "runtime/frontends/op/project.h"

#include <fmt/format.h>

#include "belay/tiling/op/registry.h"
#include "runtime/frontends/op/host_library.h"

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/settings.h"

namespace belay::operators {
namespace {

using namespace compiler;

/// The sources below a project's op_host, but for the aclnn calls.
std::vector<fs::path> HostSourcesOf(const fs::path& project, detail::Arch arch) {
  std::vector<fs::path> sources = FindSources(project / "op_host", arch);
  std::erase_if(sources, [](const fs::path& file) {
    return file.stem().string().starts_with("aclnn_") || file.stem().string().starts_with("fallback_");
  });
  return sources;
}

/// Their definitions are left out, so that the project's own operator stays the only one.
std::vector<fs::path> DependencySourcesOf(const Repository& repository, const fs::path& project, detail::Arch arch) {
  std::vector<fs::path> sources;
  for (const fs::path& dependency : repository.DependenciesOf(project)) {
    std::ranges::copy_if(HostSourcesOf(dependency, arch), std::back_inserter(sources),
                         [](const fs::path& file) { return !file.stem().string().ends_with("_def"); });
  }
  return sources;
}

}  // namespace

Project::Project(const OperatorRequest& request)
    : request_(request), options_(ParseOptions(request.compiler_options)), part_(SelectedPart(options_.arch)) {
  HostCode host = {.shared_options = options_.preprocessor_flags};
  if (!request.folder.empty()) {
    if (!fs::is_directory(fs::path(request.folder[0]) / "op_host"))
      throw Error("{} is no operator project, since it has no folder op_host", request.folder[0]);
    folder_ = fs::canonical(request.folder[0]);
    host.sources = HostSourcesOf(folder_, part_.arch);
    for (const char* below : {"op_host", "op_kernel", "."})
      host.own_options.push_back("-I" + (folder_ / below).string());
    repository_ = Repository::Around(folder_);
  }
  if (repository_) {
    Append(host.shared_options, repository_->HostIncludes(folder_));
    host.spare_sources = DependencySourcesOf(*repository_, folder_, part_.arch);
  }
  for (const std::string& source : request.sources) {
    if (!fs::is_regular_file(source)) throw Error("no such file: {}", source);
    host.sources.push_back(fs::canonical(source));
  }
  if (host.sources.empty())
    throw Error("there is no host code for {} in {}", part_.name, (folder_ / "op_host").string());
  LoadHostCode(host);
  const auto lacks_tiling = [&](const char* type) { return SignatureFor(type, part_).functions->tiling == nullptr; };
  if (!host.spare_sources.empty() && std::ranges::any_of(detail::DefinedOperators(), lacks_tiling))
    LoadHostCode({.sources = host.spare_sources, .shared_options = host.shared_options});
}

Signature Project::ChooseOperator() const {
  const std::vector<const char*> defined = detail::DefinedOperators();
  if (defined.empty()) throw Error("the host code defines no operator with OP_ADD");
  const std::string wanted = request_.type.empty() ? folder_.filename().string() : request_.type.back();
  auto chosen =
      std::ranges::find_if(defined, [&](const char* type) { return type == wanted || SnakeCase(type) == wanted; });
  if (request_.type.empty() && defined.size() == 1) chosen = defined.begin();
  if (chosen == defined.end())
    throw Error("choose one of the project's operators with --op: {}", fmt::join(defined, ", "));
  Signature signature = SignatureFor(*chosen, part_);
  if (signature.SupportsChip()) return signature;
  const auto* other = std::ranges::find_if(
      detail::kParts, [&](const detail::Part& part) { return SignatureFor(*chosen, part).SupportsChip(); });
  throw Error("{} has kernels for {}, and none for {}{}", signature.type, fmt::join(signature.families, ", "),
              part_.name,
              other != std::end(detail::kParts)
                  ? fmt::format("; try --soc {}", detail::ArchitectureOf(other->arch).default_part)
                  : "");
}

KernelSource Project::KernelOf(const Signature& signature) const {
  KernelSource source = {
      request_.kernel.empty() ? FindKernelFile(signature, folder_ / "op_kernel") : fs::path(request_.kernel.back()),
      {"-I" + (folder_ / "op_kernel").string()}};
  if (TurnsAutoSyncOff(folder_)) source.options.emplace_back("--cce-auto-sync=off");
  Append(source.options, request_.compiler_options);
  if (repository_) Append(source.options, repository_->KernelIncludes());
  if (ProcessSettings().checks()) source.options.emplace_back("--sanitizer");
  return source;
}

}  // namespace belay::operators
