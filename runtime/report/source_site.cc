#include "runtime/report/source_site.h"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <link.h>

#include <cctype>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <ranges>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace belay::detail {
namespace {

/// "AscendC::TQue<...>::DeQue<float>(int)" gives "DeQue".
std::string PlainName(std::string_view name) {
  constexpr std::string_view kOperator = "operator";
  // The search starts past the operator's own symbol, which may be "<" or "<<".
  if (name.starts_with(kOperator)) return std::string(name.substr(0, name.find('<', kOperator.size() + 2)));
  constexpr std::string_view kUnnamed = "(anonymous namespace)::";
  if (const size_t at = name.find(kUnnamed); at < name.find('<') && at == name.find('('))
    name.remove_prefix(at + kUnnamed.size());
  std::string plain;
  int depth = 0;
  for (const char c : name) {
    if (c == '<') ++depth;
    if (depth == 0 && c == '(') break;
    if (depth == 0 && (c == ':' || c == ' '))
      plain.clear();
    else if (depth == 0)
      plain += c;
    if (c == '>') --depth;
  }
  return plain;
}

/// The name before the template arguments, for a symbol that is too new for the C++ library to read.
std::string LeadingName(const char* symbol) {
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  std::string_view name = symbol;
  for (const char* at = symbol + 2 + std::strspn(symbol + 2, "NKL"); std::isdigit(*at) != 0; at = name.end()) {
    char* letters = nullptr;
    const size_t length = std::strtoul(at, &letters, 10);
    name = std::string_view(letters).substr(0, length);
  }
  return std::string(name);
}

std::string SymbolName(Dwfl_Module* module, uintptr_t address) {
  const char* symbol = dwfl_module_addrname(module, address);
  if (symbol == nullptr) return {};
  // Older C++ libraries cannot read the codes of _Float16 and __bf16. Types are dropped anyway, so any other will do.
  std::string mangled = symbol;
  for (const std::string_view code : {"DF16_", "DF16b"}) {
    for (size_t at = 0; (at = mangled.find(code, at)) != std::string::npos;) mangled.replace(at, code.size(), "f");
  }
  const std::unique_ptr<char, decltype(&std::free)> readable(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
  return readable != nullptr ? PlainName(readable.get()) : LeadingName(symbol);
}

Dwarf_Word Attribute(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &value);
  return value;
}

/// Appends the function and the inlined calls that hold `address`, outermost first.
bool FindScopes(Dwarf_Die& parent, Dwarf_Addr address, std::vector<Dwarf_Die>& scopes) {
  Dwarf_Die die;
  for (int status = dwarf_child(&parent, &die); status == 0; status = dwarf_siblingof(&die, &die)) {
    const int tag = dwarf_tag(&die);
    if (dwarf_haspc(&die, address) == 1) {
      if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) scopes.push_back(die);
      FindScopes(die, address, scopes);
      return true;
    }
    if (tag == DW_TAG_namespace && FindScopes(die, address, scopes)) return true;
  }
  return false;
}

SourceFrame MakeFrame(Dwarf_Die& unit, const char* file, int line) {
  if (file == nullptr) return {};
  Dwarf_Attribute attribute;
  const char* directory = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  const std::filesystem::path base = directory != nullptr ? directory : "";
  std::filesystem::path path = base / file;
  std::error_code error;
  // `belay op` finds other operators' headers through the links that LinksInCache makes.
  const bool is_linked = path.native().find(".links/") != std::string::npos && exists(path, error);
  path = is_linked ? canonical(path, error) : path.lexically_normal();
  // A name relative to the compiler's folder is kept only if it still leads to the file.
  const std::filesystem::path relative = path.lexically_relative(base);
  const bool is_here = std::filesystem::current_path(error) == base && !relative.empty() && *relative.begin() != "..";
  return {is_here ? relative.string() : path.string(), path.string(), line, {}};
}

/// Null if the code has no line information.
Dwarf_Die* UnitAt(Dwfl_Module* module, uintptr_t address, Dwarf_Addr& bias) {
  Dwarf_Die* unit = dwfl_module_nextcu(module, nullptr, &bias);
  while (unit != nullptr && dwarf_haspc(unit, address - bias) != 1) unit = dwfl_module_nextcu(module, unit, &bias);
  return unit;
}

/// The frames at one address, innermost first. Without line information there is one, which has only a name.
std::vector<SourceFrame> FramesAt(Dwfl_Module* module, uintptr_t address) {
  Dwarf_Addr bias = 0;
  Dwarf_Die* unit = UnitAt(module, address, bias);
  Dwarf_Line* row = unit != nullptr ? dwarf_getsrc_die(unit, address - bias) : nullptr;
  if (row == nullptr) return {{.function = SymbolName(module, address)}};

  int line = 0;
  dwarf_lineno(row, &line);
  std::vector<SourceFrame> frames = {MakeFrame(*unit, dwarf_linesrc(row, nullptr, nullptr), line)};
  Dwarf_Files* files = nullptr;
  dwarf_getsrcfiles(unit, &files, nullptr);
  std::vector<Dwarf_Die> scopes;
  FindScopes(*unit, address - bias, scopes);
  for (Dwarf_Die& scope : std::views::reverse(scopes)) {
    if (const char* name = dwarf_diename(&scope)) frames.back().function = PlainName(name);
    if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine) break;
    const char* file = dwarf_filesrc(files, Attribute(scope, DW_AT_call_file), nullptr, nullptr);
    frames.push_back(MakeFrame(*unit, file, static_cast<int>(Attribute(scope, DW_AT_call_line))));
  }
  if (frames.back().function.empty()) frames.back().function = SymbolName(module, address);
  return frames;
}

bool IsUserCode(const SourceFrame& frame) {
  const auto has = [&](std::string_view part) { return frame.path.find(part) != std::string::npos; };
  return frame.line != 0 && !has("/include/belay/") && !has("/include/c++/");
}

/// The file that is mapped at `address`. The loader's own name for a library may be relative to a folder that the
/// process has since left.
std::string FileMappedAt(uintptr_t address) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    uintptr_t begin = 0;
    uintptr_t end = 0;
    int path_start = 0;
    // NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers.
    const int fields =
        std::sscanf(line.c_str(), "%" SCNxPTR "-%" SCNxPTR " %*s %*s %*s %*s %n", &begin, &end, &path_start);
    if (fields == 2 && address >= begin && address < end) return line.substr(path_start);
  }
  return {};
}

/// A program or library that the loader has mapped.
struct LoadedObject {
  uintptr_t bias;  ///< What the loader has added to the addresses in its file.
  bool is_program;
};

/// Asks the loader, and not the process's map, which also shows the files that the symboliser itself has open.
std::optional<LoadedObject> ObjectAt(uintptr_t address) {
  struct Search {
    uintptr_t address;
    std::optional<LoadedObject> found;
  } search = {address, std::nullopt};
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* data) {
        auto& search = *static_cast<Search*>(data);
        for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          const uintptr_t offset = search.address - object->dlpi_addr - segment.p_vaddr;
          if (segment.p_type == PT_LOAD && offset < segment.p_memsz)
            search.found = {.bias = object->dlpi_addr, .is_program = object->dlpi_name[0] == '\0'};
        }
        return search.found ? 1 : 0;
      },
      &search);
  return search.found;
}

/// The debug information of one loaded object. It is taken from the file itself, never from a server.
class Module {
 public:
  Module(const std::string& file, uintptr_t bias)
      : session_(dwfl_begin(&kCallbacks), &dwfl_end),
        is_of_belay_(std::filesystem::path(file).filename().string().starts_with("libbelay_")) {
    module_ = dwfl_report_elf(session_.get(), file.c_str(), file.c_str(), /*fd=*/-1, bias, /*add_p_vaddr=*/true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
  }

  bool is_of_belay() const { return is_of_belay_; }

  Dwarf_Die* Unit(uintptr_t address) const {
    Dwarf_Addr bias = 0;
    return module_ != nullptr ? UnitAt(module_, address, bias) : nullptr;
  }

  /// The frames at one address, innermost first. Many call stacks share an address, so each is looked up once.
  const std::vector<SourceFrame>& Frames(uintptr_t address) {
    const auto [known, is_new] = frames_.try_emplace(address);
    if (is_new && module_ != nullptr) known->second = FramesAt(module_, address);
    return known->second;
  }

 private:
  static int FindNoSeparateFile(Dwfl_Module* /*module*/, void** /*data*/, const char* /*name*/, Dwarf_Addr /*base*/,
                                const char* /*file*/, const char* /*link*/, GElf_Word /*checksum*/, char** /*found*/) {
    return -1;
  }
  static constexpr Dwfl_Callbacks kCallbacks = {.find_debuginfo = FindNoSeparateFile};

  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_;
  Dwfl_Module* module_;  ///< Null if the file cannot be read.
  bool is_of_belay_;
  std::unordered_map<uintptr_t, std::vector<SourceFrame>> frames_;
};

/// The modules that addresses have been looked up in.
class Modules {
 public:
  /// A library that is loaded after another has been unloaded may take its addresses, and even its name.
  void ForgetIfAnyIsUnloaded() {
    const uint64_t unloaded = CountUnloadedLibraries();
    if (std::exchange(unloaded_, unloaded) != unloaded) by_bias_.clear();
  }

  Module* At(uintptr_t address) {
    const std::optional<LoadedObject> object = ObjectAt(address);
    if (!object) return nullptr;
    if (const auto known = by_bias_.find(object->bias); known != by_bias_.end()) return &known->second;
    // This link leads to the program even if its file has been deleted.
    const std::string file = object->is_program ? "/proc/self/exe" : FileMappedAt(address);
    return &by_bias_.try_emplace(object->bias, file, object->bias).first->second;
  }

 private:
  std::map<uintptr_t, Module> by_bias_;
  uint64_t unloaded_ = 0;
};

std::mutex modules_mutex;

/// The caller holds the mutex.
Modules& CurrentModules() {
  // Never destroyed, since findings are still reported while the process exits.
  static auto* const modules = new Modules;
  modules->ForgetIfAnyIsUnloaded();
  return *modules;
}

/// The compiler adds these calls, so their names would mean nothing to the author of the kernel.
bool IsInsertedCall(std::string_view function) {
  return function.starts_with("belay_hook_") || function == "PollInLoop" || function == "GiveWayInLoop" ||
         function == "LeavesPlainWait" || function.starts_with("ReadWatched");
}

}  // namespace

uint64_t CountUnloadedLibraries() {
  uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* result) {
        *static_cast<uint64_t*>(result) = object->dlpi_subs;
        return 1;
      },
      &count);
  return count;
}

SourceFrame LocateInUnitOf(const void* code, const char* file, int line) {
  const std::lock_guard lock(modules_mutex);
  const auto address = reinterpret_cast<uintptr_t>(code);
  const Module* module = CurrentModules().At(address);
  Dwarf_Die* unit = module != nullptr ? module->Unit(address) : nullptr;
  return unit != nullptr ? MakeFrame(*unit, file, line) : SourceFrame{.file = file, .path = file, .line = line};
}

SourceSite Locate(const CallStack& calls) {
  const std::lock_guard lock(modules_mutex);
  Modules& modules = CurrentModules();
  SourceSite site;
  for (const uintptr_t address : calls.addresses()) {
    Module* module = modules.At(address);
    if (module == nullptr) continue;
    for (const SourceFrame& frame : module->Frames(address)) {
      if (!module->is_of_belay() && IsUserCode(frame)) {
        site.frames.push_back(frame);
      } else if (site.frames.empty()) {
        site.api_call = frame.function;
      }
    }
  }
  if (site.frames.empty() || IsInsertedCall(site.api_call)) site.api_call.clear();
  return site;
}

}  // namespace belay::detail
