#include "runtime/compiler/objects/merge_passes.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/process.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/compiler/objects/object_file.h"

namespace belay::compiler {
namespace {

std::string RequireTool(const std::string& name, const std::string& fallback) {
  std::string tool = Installation::Get().FindTool(name, fallback);
  if (tool.empty()) throw Error("these kernels need {} or {}; install binutils", name, fallback);
  return tool;
}

bool IsBelayFunction(std::string_view symbol) {
  constexpr std::string_view kPrefixes[] = {"_ZN5belay6detail", "_ZNK5belay6detail", "_ZN7AscendC", "_ZNK7AscendC"};
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return symbol.starts_with(prefix); });
}

bool NamesFunction(std::string_view symbol, const std::set<std::string>& functions) {
  if (!symbol.starts_with("_Z")) return functions.contains(std::string(symbol));
  if (IsBelayFunction(symbol) || symbol.starts_with("_ZNS") || symbol.starts_with("_ZNKS") || symbol.starts_with("_ZS"))
    return false;
  return std::ranges::any_of(functions, [&](const std::string& name) {
    return symbol.find(fmt::format("{}{}", name.size(), name)) != std::string_view::npos;
  });
}

/// Options for objcopy that decide what becomes of each symbol of the cube pass.
Command SymbolOptions(const ObjectFile& object, const std::set<std::string>& exported_functions,
                      const ScratchFolder& scratch) {
  // objcopy takes an empty list for an error.
  std::string localized = "belay_none\n";
  std::string weakened = localized;
  std::string renamed = "belay_none belay_none.cube\n";
  for (const Elf64_Sym& symbol : object.symbols()) {
    if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
    const std::string_view name = object.NameOf(symbol);
    const bool is_variable = ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT;
    if (is_variable && ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL && !name.starts_with("_ZT")) {
      weakened += fmt::format("{}\n", name);
    } else if (!is_variable && NamesFunction(name, exported_functions)) {
      renamed += fmt::format("{0} {0}.cube\n", name);
    } else if (symbol.st_shndx != SHN_UNDEF) {
      localized += fmt::format("{}\n", name);
    }
  }
  Command options;
  for (const auto& [option, list] :
       {std::pair{"localize-symbols", &localized}, {"weaken-symbols", &weakened}, {"redefine-syms", &renamed}}) {
    WriteFile(scratch / option, *list);
    options.push_back(fmt::format("--{}={}", option, (scratch / option).string()));
  }
  return options;
}

}  // namespace

void KeepDeviceCodePrivate(const fs::path& object, const std::set<std::string>& device_functions) {
  const ScratchFolder scratch;
  std::string names = "belay_none\n";
  const ObjectFile file(object);
  for (const Elf64_Sym& symbol : file.symbols()) {
    if (symbol.st_info != ELF64_ST_INFO(STB_WEAK, STT_FUNC) || symbol.st_shndx == SHN_UNDEF) continue;
    const std::string_view name = file.NameOf(symbol);
    if (IsBelayFunction(name) || NamesFunction(name, device_functions)) names += fmt::format("{}\n", name);
  }
  WriteFile(scratch / "names", names);
  RunChecked({RequireTool("llvm-objcopy", "objcopy"), "--localize-symbols=" + (scratch / "names").string(), "-R",
              ".group", "-R", ".llvm_addrsig", object, scratch / "private.o"});
  WriteFile(object, ReadFile(scratch / "private.o"));
}

void MergePasses(const fs::path& vector_object, const fs::path& cube_object,
                 const std::set<std::string>& exported_functions) {
  const ScratchFolder scratch;
  Command isolate = {RequireTool("llvm-objcopy", "objcopy")};
  Append(isolate, SymbolOptions(ObjectFile(cube_object), exported_functions, scratch));
  // Groups would let the linker swap in the vector pass's inline functions, and host initialisers must run only once.
  Append(isolate, {"--wildcard", "-R", ".group", "-R", ".llvm_addrsig", "-R", "*.init_array*", "-R", "*.fini_array*",
                   cube_object, scratch / "isolated.o"});
  RunChecked(isolate);
  RunChecked({RequireTool("ld.lld", "ld"), "-r", vector_object, scratch / "isolated.o", "-o", scratch / "merged.o"});
  WriteFile(vector_object, ReadFile(scratch / "merged.o"));
}

}  // namespace belay::compiler
