#include "runtime/operators/command/project.h"

#include <fmt/format.h>

#include "belay/tiling/optional/op/registry.h"
#include "runtime/operators/command/host_library.h"
#include "runtime/toolchain/cache.h"
#include "runtime/toolchain/error.h"
#include "runtime/toolchain/files.h"

namespace belay::operators {
namespace {

using namespace toolchain;

/// A project lies at most this far below the root of its repository.
constexpr int kDeepest = 3;

/// Where repositories of operators keep the headers that those share.
constexpr const char* kSharedFolders[] = {"common/inc", "common/include", "utils/inc"};

std::optional<fs::path> FindRepository(fs::path folder) {
  for (int level = 0; level <= kDeepest; ++level, folder = folder.parent_path()) {
    if (std::ranges::any_of(kSharedFolders, [&](const char* each) { return fs::is_directory(folder / each); }))
      return folder;
  }
  return std::nullopt;
}

/// Installed, each operator's op_kernel is a folder named after it, beside the others; and kernels include each other's
/// headers by that layout. Returns the options that make such names resolve.
Command IncludeSiblings(const fs::path& folder) {
  const std::optional<fs::path> repository = FindRepository(folder);
  if (!repository) return {};
  std::map<std::string, fs::path> siblings;
  const auto add_operators_in = [&](const fs::path& group) {
    std::error_code not_a_folder;
    for (const fs::path& each : fs::directory_iterator(group, not_a_folder)) {
      if (fs::is_directory(each / "op_kernel", not_a_folder)) siblings.emplace(each.filename(), each / "op_kernel");
    }
  };
  add_operators_in(folder.parent_path());
  for (const fs::path& group : std::set<fs::path>(fs::directory_iterator(*repository), {})) add_operators_in(group);

  Hash hash;
  for (const auto& [name, kernels] : siblings) hash.Add(kernels.string());
  const fs::path links = CacheFolder().value() / (hash.Hex() + ".siblings");
  if (!fs::exists(links)) {
    const ScratchFolder scratch(*CacheFolder());
    fs::create_directories(scratch / "links/.self/arch");
    for (const auto& [name, kernels] : siblings) fs::create_directory_symlink(kernels, scratch / "links" / name);
    std::error_code made_meanwhile;
    fs::rename(scratch / "links", links, made_meanwhile);
  }
  return {"-I" + (links / ".self").string(), "-I" + (links / ".self/arch").string()};
}

}  // namespace

Project::Project(const OperatorRequest& request)
    : request_(request), options_(ParseOptions(request.compiler_options)), part_(SelectedPart(options_.arch)) {
  setenv("BELAY_SOC", part_.name, 1);
  HostCode host = {.shared_options = options_.preprocessor_flags};
  if (!request.folder.empty()) {
    if (!fs::is_directory(fs::path(request.folder[0]) / "op_host"))
      throw Error("{} is no operator project, since it has no folder op_host", request.folder[0]);
    folder_ = fs::canonical(request.folder[0]);
    host.sources = FindSources(folder_ / "op_host", part_.arch);
    std::erase_if(host.sources, [](const fs::path& file) {
      return file.stem().string().starts_with("aclnn_") || file.stem().string().starts_with("fallback_");
    });
    for (const char* below : {"op_host", "op_kernel", "."})
      host.own_options.push_back("-I" + (folder_ / below).string());
    if (const std::optional<fs::path> repository = FindRepository(folder_)) {
      for (const char* shared : kSharedFolders) repository_includes_.push_back("-I" + (*repository / shared).string());
      repository_includes_.push_back("-I" + repository->string());
    }
    Append(host.shared_options, repository_includes_);
  }
  for (const std::string& source : request.sources) {
    if (!fs::is_regular_file(source)) throw Error("no such file: {}", source);
    host.sources.push_back(fs::canonical(source));
  }
  if (host.sources.empty())
    throw Error("there is no host code for {} in {}", part_.name, (folder_ / "op_host").string());
  LoadHostCode(host);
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
  for (const Command& more : {request_.compiler_options, repository_includes_, IncludeSiblings(folder_)})
    Append(source.options, more);
  for (const std::string& shared : repository_includes_) source.options.push_back(shared + "/kernel");
  const char* check = std::getenv("BELAY_CHECK");
  if (check != nullptr && std::string_view(check) == "1") source.options.emplace_back("--sanitizer");
  return source;
}

}  // namespace belay::operators
