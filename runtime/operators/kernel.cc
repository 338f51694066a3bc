#include "runtime/operators/kernel.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <iterator>
#include <sstream>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/cache/cached_build.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/operators/specialize/specialize_operator.h"
#include "runtime/operators/tiling_structs.h"

namespace belay::operators {
namespace {

namespace fs = std::filesystem;

/// The part before the marker is the same for every operator, so it is precompiled once.
constexpr std::string_view kWrapper = R"(#undef BELAY_LANGUAGE_ASC
#include "asc_devkit_version.h"
#include "kernel_operator.h"
#include "belay/basic_api/optional/operator_kernel.h"
#include "belay/tiling/op/template_key.h"
using belay_end_of_preamble = void;
#define TILING_KEY_VAR {key}UL
#define DETERMINISTIC_MODE {deterministic:d}
{macros}{structs}#include "{file}"

extern "C" __attribute__((visibility("default"))) size_t belay_launch_operator(
    uint32_t blocks, uint32_t dynamic_ub_bytes, bool is_batch_mode, void* stream, void* const* addresses,
    size_t count) {{
  return ::belay::detail::LaunchOperator(&belay_operator_entry, "{type}", blocks, dynamic_ub_bytes, is_batch_mode,
                                         stream, addresses, count);
}}
extern "C" __attribute__((visibility("default"))) const char* belay_keys_of_operator() {{ return belay_declared_keys; }}
)";

std::string DefineMacros(const Signature& signature, const Combination& combination) {
  std::string macros;
  for (const detail::TensorFormat& format : detail::kTensorFormats)
    macros += fmt::format("#define FORMAT_{} {}\n", format.name, format.code);
  const auto define = [&](std::string name, const TypeAndFormat& kind) {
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

compiler::SourceFilter FilterFor(const Specialization& variant) {
  // The runner stands for the code of this library, wherever that is linked.
  compiler::Hash identity;
  identity.AddIdentity(compiler::Installation::Get().library_folder / "belay/belay-op");
  identity.Add(variant.entry).Add(std::to_string(variant.key)).Add(variant.tiling_struct);
  return {.identity = identity.Hex(), .apply = [variant](std::string_view text, detail::CoreKind pass) {
            return SpecializeOperator(text, variant, pass);
          }};
}

}  // namespace

LoadedKernel LoadKernel(const Signature& signature, const KernelVariant& variant, const KernelSource& source,
                        const CompileNotice& on_compile) {
  if (!fs::is_regular_file(source.file))
    throw Error("the kernel of {} is missing: {}", signature.type, source.file.string());
  const TilingStructs structs = DefineTilingStructs(signature, variant.key);
  const std::string wrapper = fmt::format(kWrapper, fmt::arg("type", signature.type), fmt::arg("key", variant.key),
                                          fmt::arg("deterministic", variant.is_deterministic),
                                          fmt::arg("macros", DefineMacros(signature, variant.combination)),
                                          fmt::arg("structs", structs.definitions),
                                          fmt::arg("file", fs::absolute(source.file).lexically_normal().string()));
  Command arguments = {compiler::StoreInCache(wrapper, ".asc"), "-shared", "-w",
                       "-I" + source.file.parent_path().string()};
  belay::Append(arguments, source.options);
  belay::Append(arguments, {fmt::format("--npu-arch={}", detail::ArchitectureOf(signature.part->arch).name),
                            fmt::format("--npu-soc={}", signature.part->name)});
  if (variant.instrumentation == Instrumentation::kForChecker) arguments.emplace_back("--sanitizer");
  if (ProcessSettings().profiles()) arguments.emplace_back("--profile");
  if (!ProcessSettings().cover.empty()) arguments.emplace_back("--cover");
  const auto announce = [&] {
    if (on_compile) on_compile(fmt::format("{} for tiling key {}", source.file.filename().string(), variant.key));
  };
  const fs::path library = compiler::BuildThroughCache(
      arguments, announce,
      FilterFor({.entry = signature.kernel_name, .key = variant.key, .tiling_struct = structs.name_for_key}));
  void* const handle = dlopen(library.c_str(), RTLD_NOW);
  void* const launcher = handle != nullptr ? dlsym(handle, "belay_launch_operator") : nullptr;
  if (launcher == nullptr) throw Error("cannot load the kernel of {}: {}", signature.type, dlerror());
  std::istringstream keys(reinterpret_cast<const char* (*)()>(dlsym(handle, "belay_keys_of_operator"))());
  LoadedKernel kernel = {reinterpret_cast<KernelLauncher>(launcher), {std::istream_iterator<uint64_t>(keys), {}}};
  kernel.declared_keys.insert(variant.key);
  return kernel;
}

}  // namespace belay::operators
