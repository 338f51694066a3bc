#include "runtime/report/source_site.h"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <unistd.h>

#include <cctype>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <mutex>
#include <ranges>
#include <string_view>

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
  std::filesystem::path path = (base / file).lexically_normal();
  std::error_code error;
  // `belay op` finds other operators' headers through links in the cache.
  if (path.native().find(".siblings/") != std::string::npos && exists(path, error)) path = canonical(path, error);
  // A name relative to the compiler's folder is kept only if it still leads to the file.
  const std::filesystem::path relative = path.lexically_relative(base);
  const bool is_here = std::filesystem::current_path(error) == base && !relative.empty() && *relative.begin() != "..";
  return {is_here ? relative.string() : path.string(), path.string(), line, {}};
}

/// The frames at one address, innermost first. Without line information there is one, which has only a name.
std::vector<SourceFrame> FramesAt(Dwfl_Module* module, uintptr_t address) {
  Dwarf_Addr bias = 0;
  Dwarf_Die* unit = dwfl_module_nextcu(module, nullptr, &bias);
  while (unit != nullptr && dwarf_haspc(unit, address - bias) != 1) unit = dwfl_module_nextcu(module, unit, &bias);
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

bool IsLibraryOfBelay(Dwfl_Module* module) {
  const char* name = dwfl_module_info(module, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  return name != nullptr && std::filesystem::path(name).filename().string().starts_with("libbelay_");
}

bool IsUserCode(const SourceFrame& frame) {
  const auto has = [&](std::string_view part) { return frame.path.find(part) != std::string::npos; };
  return frame.line != 0 && !has("/include/belay/") && !has("/include/c++/");
}

/// The modules loaded now. Debug information is taken from the files themselves, never from a server.
Dwfl* LoadedModules() {
  static constexpr Dwfl_Callbacks kCallbacks = {
      .find_elf = dwfl_linux_proc_find_elf,
      .find_debuginfo = [](Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*, GElf_Word, char**) {
        return -1;
      }};
  static Dwfl* const session = dwfl_begin(&kCallbacks);
  dwfl_report_begin(session);
  dwfl_linux_proc_report(session, getpid());
  dwfl_report_end(session, nullptr, nullptr);
  return session;
}

/// The compiler adds these calls, so their names would mean nothing to the author of the kernel.
bool IsInsertedCall(std::string_view function) {
  return function.starts_with("belay_hook_") || function == "PollInLoop";
}

}  // namespace

SourceSite Locate(const CallStack& calls) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  Dwfl* modules = LoadedModules();
  SourceSite site;
  for (const uintptr_t address : calls.addresses()) {
    Dwfl_Module* module = dwfl_addrmodule(modules, address);
    if (module == nullptr) continue;
    for (SourceFrame& frame : FramesAt(module, address)) {
      if (!IsLibraryOfBelay(module) && IsUserCode(frame)) {
        site.frames.push_back(std::move(frame));
      } else if (site.frames.empty()) {
        site.api_call = std::move(frame.function);
      }
    }
  }
  if (site.frames.empty() || IsInsertedCall(site.api_call)) site.api_call.clear();
  return site;
}

}  // namespace belay::detail
