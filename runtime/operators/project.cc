#include "runtime/operators/project.h"

#include <fmt/format.h>

#include <fstream>
#include <regex>
#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/loaded_code.h"
#include "runtime/base/settings.h"
#include "runtime/compiler/cache/cache.h"
#include "runtime/compiler/driver/options.h"
#include "runtime/operators/cpu/build.h"
#include "runtime/operators/cpu/definition.h"
#include "runtime/operators/cpu/sources.h"
#include "runtime/operators/host_library.h"
#include "runtime/operators/kernel_build.h"
#include "runtime/operators/source_files.h"

namespace belay::operators {
namespace {

/// The sources below a project's op_host, but for the aclnn calls.
std::vector<fs::path> HostSourcesOf(const fs::path& project, detail::Arch arch) {
  std::vector<fs::path> sources = FindSources(project / "op_host", arch);
  std::erase_if(sources, [](const fs::path& file) {
    return IsOfAclnnLayer(file) || file.stem().string().starts_with("fallback_");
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

/// Whether a source adds to the tiling of the operator in `project` by a macro that nothing else refers to.
bool RegistersTilingTemplate(const fs::path& source, const fs::path& project) {
  static const std::regex registration(R"re(^REGISTER\w*TEMPLATE\w*\(\s*"?(\w+))re");
  std::ifstream file(source);
  std::smatch match;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("REGISTER") && std::regex_search(line, match, registration) &&
        SnakeCase(match.str(1)) == project.filename())
      return true;
  }
  return false;
}

/// BELAY_SOC fixes the part of every device, so tiling for another one would not fit the launch.
const detail::Part& ChoosePart(const detail::Part* wanted, const compiler::Options& options) {
  const detail::Part* fixed = PartNamedBy(ProcessSettings().soc);
  if (wanted != nullptr && fixed != nullptr && std::string_view(wanted->name) != fixed->name)
    throw Error("the operator is wanted for {}, and BELAY_SOC makes every device an {}", wanted->name, fixed->name);
  for (const detail::Part* part : {wanted, fixed, options.part}) {
    if (part != nullptr) return *part;
  }
  return SelectedPart(options.arch);
}

}  // namespace

Project::Project(ProjectOptions options, WithoutHostCode) : options_(std::move(options)) {
  libraries_.TakeFrom(options_.compiler_options);
  options_.part = &ChoosePart(options_.part, compiler::ParseOptions(options_.compiler_options));
  fs::path& folder = options_.folder;
  const bool has_cpu_kernel = !folder.empty() && fs::is_directory(folder / kCpuKernelFolder);
  if (options_.uses_ai_cpu && !has_cpu_kernel)
    throw Error("{} has no kernel for the AI CPU, since it has no folder {}", folder.string(), kCpuKernelFolder);
  if (options_.uses_ai_cpu && !options_.kernel_file.empty())
    throw Error("--kernel is for the AI Core; all sources in {} make up a kernel for the AI CPU", kCpuKernelFolder);
  if (folder.empty()) return;
  if (has_cpu_kernel && options_.kernel_file.empty() && !fs::is_directory(folder / "op_kernel"))
    options_.uses_ai_cpu = true;
  if (!options_.uses_ai_cpu && !fs::is_directory(folder / "op_host"))
    throw Error("{} is no operator project, since it has no folder op_host", folder.string());
  folder = fs::canonical(folder);
  repository_ = Repository::Around(folder);
  if (repository_) repository_->FindLibraries(libraries_);
}

Project::Project(ProjectOptions options) : Project(std::move(options), WithoutHostCode()) {
  const detail::Arch arch = options_.part->arch;
  const fs::path& folder = options_.folder;
  HostCode host = {.shared_options = compiler::ParseOptions(options_.compiler_options).preprocessor_flags,
                   .on_compile = options_.on_compile,
                   .checks_integers = options_.checks_integers};
  if (!folder.empty()) {
    host.sources = HostSourcesOf(folder, arch);
    if (options_.uses_ai_cpu) host.sources = HostSourcesForCpu(folder, host.sources);
    for (const char* below : {"op_host", "op_kernel", "."})
      host.own_options.push_back("-I" + (folder / below).string());
  }
  if (repository_) Append(host.shared_options, repository_->HostIncludes(folder));
  if (repository_ && !options_.uses_ai_cpu) {
    host.dependency_sources = DependencySourcesOf(*repository_, folder, arch);
    std::ranges::copy_if(host.dependency_sources, std::back_inserter(host.sources),
                         [&](const fs::path& source) { return RegistersTilingTemplate(source, folder); });
  }
  Append(host.shared_options, libraries_.HostIncludes());
  for (const fs::path& source : options_.host_sources) {
    if (!fs::is_regular_file(source)) throw Error("no such file: {}", source.string());
    host.sources.push_back(fs::canonical(source));
  }
  if (host.sources.empty() && options_.uses_ai_cpu)
    throw Error("{} has no OpDef and no REG_OP to name its parameters; write an OpDef, and add it with --source",
                folder.string());
  if (host.sources.empty())
    throw Error("there is no host code for {} in {}", options_.part->name, (folder / "op_host").string());
  if (!options_.kernel_file.empty()) options_.kernel_file = fs::absolute(options_.kernel_file);
  registry_ = &LoadHostCode(host);
}

std::vector<Signature> Project::Signatures() const {
  const detail::RegistryScope scope(registry_);
  std::vector<Signature> signatures;
  for (const char* type : detail::DefinedOperators()) {
    Signature& signature = signatures.emplace_back(SignatureFor(type, *options_.part, registry_));
    if (options_.uses_ai_cpu) AdaptToCpu(options_.folder, signature);
    if (!options_.folder.empty()) signature.take_any_format = ReadFormatAgnosticParameters(options_.folder, signature);
  }
  return signatures;
}

Signature Project::ChooseOperator() const {
  const std::vector<Signature> defined = Signatures();
  if (defined.empty()) throw Error("the host code defines no operator with OP_ADD");
  const std::string wanted = options_.type.empty() ? options_.folder.filename().string() : options_.type;
  auto chosen = std::ranges::find_if(
      defined, [&](const Signature& each) { return each.type == wanted || SnakeCase(each.type) == wanted; });
  if (options_.type.empty() && defined.size() == 1) chosen = defined.begin();
  if (chosen == defined.end()) {
    std::vector<std::string> types;
    for (const Signature& each : defined) types.push_back(each.type);
    throw Error("choose one of the project's operators with --op: {}", fmt::join(types, ", "));
  }
  if (chosen->SupportsChip()) return *chosen;
  const auto* other = std::ranges::find_if(detail::kParts, [&](const detail::Part& part) {
    return SignatureFor(chosen->type, part, registry_).SupportsChip();
  });
  const std::string advice = other != std::end(detail::kParts)
                                 ? fmt::format("; try --soc {}", detail::ArchitectureOf(other->arch).default_part)
                                 : "";
  throw Error("{} has kernels for {}, and none for {}{}", chosen->type, fmt::join(chosen->families, ", "),
              options_.part->name, advice);
}

KernelSource Project::KernelOf(const Signature& signature) const {
  if (signature.runs_on_cpu) return CpuKernel();
  const fs::path kernel_folder = options_.folder / "op_kernel";
  const KernelBuild build = options_.folder.empty() ? KernelBuild() : ReadKernelBuild(options_.folder, signature);
  KernelSource source = {.file = options_.kernel_file, .options = {"-I" + kernel_folder.string()}};
  if (source.file.empty() && fs::is_regular_file(kernel_folder / build.file)) source.file = kernel_folder / build.file;
  if (source.file.empty()) source.file = FindKernelFile(signature, kernel_folder);
  Append(source.options, build.options);
  if (!build.auto_sync_off_in.empty()) source.options.emplace_back("--cce-auto-sync=off");
  // The caller's options come later, and so win.
  Append(source.options, options_.compiler_options);
  if (!compiler::ParseOptions(source.options).auto_sync) source.auto_sync_off_in = build.auto_sync_off_in;
  if (repository_) Append(source.options, repository_->KernelIncludes(libraries_));
  Append(source.options, libraries_.KernelIncludes());
  return source;
}

KernelSource Project::CpuKernel() const {
  const fs::path folder = options_.folder / kCpuKernelFolder;
  KernelSource source = {.options = {"-I" + folder.string()},
                         .cpu = {.files = CpuKernelSourcesOf(options_.folder, options_.part->arch),
                                 .opbase = libraries_.opbase,
                                 .eigen = libraries_.eigen,
                                 .user_options = options_.compiler_options}};
  if (source.cpu.files.empty()) throw Error("there is no source of a kernel in {}", folder.string());
  Append(source.options, options_.compiler_options);
  if (repository_) Append(source.options, repository_->HostIncludes(options_.folder));
  return source;
}

fs::path Project::BuildCpuCases(ProjectOptions options) {
  options.uses_ai_cpu = true;
  const Project project(std::move(options), WithoutHostCode());
  const KernelSource kernel = project.CpuKernel();
  const CpuCases cases = FindCpuCases(project.options_.folder, project.options_.part->arch);
  fs::path program;
  compiler::RetryIfEntriesVanish([&] { program = BuildCpuCaseProgram(kernel, cases, project.options_.on_compile); });
  return program;
}

}  // namespace belay::operators
