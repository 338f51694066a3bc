#include "runtime/operators/kernel.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/cache/cached_build.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/operators/specialize/specialize_operator.h"

namespace belay::operators {
namespace {

namespace fs = std::filesystem;
using detail::TilingField;

/// The part before the marker is the same for every operator, so it is precompiled once.
constexpr std::string_view kWrapper = R"(#undef BELAY_LANGUAGE_ASC
#include "kernel_operator.h"
#include "belay/basic_api/optional/operator_kernel.h"
#include "belay/tiling/op/template_key.h"
using belay_end_of_preamble = void;
#define TILING_KEY_VAR {key}UL
{macros}{structs}#include "{file}"

extern "C" __attribute__((visibility("default"))) size_t belay_launch_operator(
    uint32_t blocks, uint32_t dynamic_ub_bytes, void* stream, void* const* addresses, size_t count) {{
  return ::belay::detail::LaunchOperator(&belay_operator_entry, blocks, dynamic_ub_bytes, stream, addresses, count);
}}
)";

std::string DefineMacros(const Signature& signature, const Combination& combination) {
  std::string macros;
  for (const detail::TensorFormat& format : detail::kTensorFormats)
    macros += fmt::format("#define FORMAT_{} {}\n", format.name, format.code);
  const auto define = [&](std::string name, const Kind& kind) {
    std::ranges::transform(name, name.begin(), toupper);
    const detail::ElementType* type = detail::FindElementType(*kind.type);
    if (type == nullptr) throw Error("{} has the type {}, which no kernel can have", name, NameOf(*kind.type));
    macros += fmt::format("#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n#define FORMAT_{0} FORMAT_{3}\n", name,
                          type->in_kernel, type->enumerator, ge::GetFormatName(*kind.format));
  };
  for (size_t i = 0; i < signature.inputs.size(); ++i) define(NameOf(signature.inputs[i]), combination.inputs[i]);
  for (size_t i = 0; i < signature.outputs.size(); ++i)
    define(NameOf(signature.outputs[i]) + (signature.InputUpdatedBy(i) ? "_REF" : ""), combination.outputs[i]);
  return macros;
}

/// The plain structs that have the bytes of the host's tiling classes.
class TilingStructs {
 public:
  TilingStructs(const Signature& signature, uint64_t key) {
    const std::string& type = signature.type;
    // The first class of each name is kept, so another operator's cannot take the place of this one's.
    for (const detail::TilingClass& each : signature.tiling_classes) {
      const std::shared_ptr<optiling::TilingDef> instance = each.make();
      Define(*instance);
      if (each.registered_as == fmt::format("{}_{}", type, key) || (each.registered_as == type && for_key_.empty()))
        for_key_ = instance->GetTilingClassName();
    }
  }

  const std::string& text() const { return text_; }
  const std::string& for_key() const { return for_key_; }

 private:
  static std::string TypeOf(const TilingField& field) {
    const size_t bits = 8 * field.element_bytes;
    if (field.kind == TilingField::Kind::kBool) return "bool";
    if (field.kind == TilingField::Kind::kFloat && bits == 16) return "half";
    if (field.kind == TilingField::Kind::kFloat) return bits == 32 ? "float" : "double";
    return fmt::format("{}int{}_t", field.kind == TilingField::Kind::kSigned ? "" : "u", bits);
  }

  void Define(const optiling::TilingDef& tiling) {
    const std::string name = tiling.GetTilingClassName();
    if (name.starts_with("AscendC::") || !defined_.insert(name).second) return;
    std::string fields;
    tiling.belay_visit([&](const TilingField& field) {
      if (field.is_nested()) Define(field.NestedIn(tiling));
      fields.insert(0, fmt::format(" {} {}{} = {{}};",
                                   field.is_nested() ? field.NestedIn(tiling).GetTilingClassName() : TypeOf(field),
                                   field.name, field.length != 0 ? fmt::format("[{}]", field.length) : ""));
    });
    text_ += fmt::format("belay_host_struct(struct {} {{{} }} __attribute__((aligned(8)));)\n", name, fields);
  }

  std::string text_, for_key_;
  std::set<std::string> defined_;
};

compiler::SourceFilter FilterFor(const Specialization& variant) {
  // The runner stands for the code of this library, wherever that is linked.
  compiler::Hash identity;
  identity.AddIdentity(compiler::Installation::Get().library_folder / "belay/belay-op");
  identity.Add(variant.entry).Add(std::to_string(variant.key)).Add(variant.tiling_struct);
  return {.identity = identity.Hex(), .apply = [variant](std::string_view text, detail::CoreKind pass) {
            return SpecializeOperator(text, variant, pass);
          }};
}

bool IsForAnotherChip(const std::string& folder, detail::Arch arch) {
  if (!folder.starts_with("arch") || folder.find_first_not_of("0123456789", 4) != std::string::npos) return false;
  return std::ranges::count(detail::ArchitectureOf(arch).source_folders, folder) == 0;
}

}  // namespace

KernelLauncher LoadKernel(const Signature& signature, const KernelVariant& variant, const KernelSource& source,
                          const CompileNotice& on_compile) {
  if (!fs::is_regular_file(source.file))
    throw Error("the kernel of {} is missing: {}", signature.type, source.file.string());
  const TilingStructs structs(signature, variant.key);
  const std::string wrapper = fmt::format(
      kWrapper, fmt::arg("key", variant.key), fmt::arg("macros", DefineMacros(signature, variant.combination)),
      fmt::arg("structs", structs.text()), fmt::arg("file", fs::absolute(source.file).lexically_normal().string()));
  Command arguments = {compiler::StoreInCache(wrapper, ".asc"), "-shared", "-w",
                       "-I" + source.file.parent_path().string()};
  belay::Append(arguments, source.options);
  belay::Append(arguments, {fmt::format("--npu-arch={}", detail::ArchitectureOf(signature.part->arch).name),
                            fmt::format("--npu-soc={}", signature.part->name)});
  if (variant.instrumentation == Instrumentation::kForChecker) arguments.emplace_back("--sanitizer");
  const auto announce = [&] {
    if (on_compile) on_compile(fmt::format("{} for tiling key {}", source.file.filename().string(), variant.key));
  };
  const fs::path library = compiler::BuildThroughCache(
      arguments, announce,
      FilterFor({.entry = signature.kernel_name, .key = variant.key, .tiling_struct = structs.for_key()}));
  void* const handle = dlopen(library.c_str(), RTLD_NOW);
  void* const launcher = handle != nullptr ? dlsym(handle, "belay_launch_operator") : nullptr;
  if (launcher == nullptr) throw Error("cannot load the kernel of {}: {}", signature.type, dlerror());
  return reinterpret_cast<KernelLauncher>(launcher);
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

fs::path FindKernelFile(const Signature& signature, const fs::path& folder) {
  const bool uses_apt = detail::ArchitectureOf(signature.part->arch).uses_apt_sources;
  const std::string name = SnakeCase(signature.type);
  std::optional<fs::path> best;
  int best_score = 0;
  for (const fs::path& file : FindSources(folder, signature.part->arch)) {
    const std::string stem = file.stem();
    const bool is_apt = stem.ends_with("_apt");
    const bool is_named = stem == fs::path(signature.kernel_file).filename();
    if (is_apt && !uses_apt && !is_named) continue;
    const std::string text = ReadFile(file);
    const bool has_kernel = text.find("__global__") != std::string::npos;
    // From the strongest evidence to the weakest.
    int score = 0;
    for (const bool holds : {is_named, stem == name || stem == name + "_apt",
                             has_kernel && text.find(signature.kernel_name + "(") != std::string::npos, has_kernel})
      score = 2 * score + (holds ? 1 : 0);
    if (score != 0) score = 2 * score + (is_apt || file.parent_path().filename().string().starts_with("arch") ? 1 : 0);
    if (score > best_score) best = file;
    best_score = std::max(best_score, score);
  }
  if (!best)
    throw Error("there is no kernel of {} for {} in {}", signature.type, signature.part->name, folder.string());
  return *best;
}

}  // namespace belay::operators
