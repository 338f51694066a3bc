#include "runtime/operators/kernel_build.h"

#include <nlohmann/json.hpp>
#include <ranges>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/driver/options.h"
#include "runtime/operators/cmake_calls.h"
#include "runtime/operators/repository.h"
#include "tiling/platform/part_names.h"

namespace belay::operators {
namespace {

constexpr const char* kTable = "scripts/kernel/binary_config/ascendc_config.json";
constexpr const char* kFunctions = "cmake/func.cmake";

std::string Lowered(std::string text) {
  std::ranges::transform(text, text.begin(), tolower);
  return text;
}

bool IsKnownToCompiler(const Command& words) {
  try {
    compiler::ParseOptions(words);
    return true;
  } catch (const Error&) {
    return false;
  }
}

class BuildReader {
 public:
  explicit BuildReader(const Signature& signature)
      : signature_(signature),
        unit_(Lowered(signature.family.empty() ? std::string(detail::FamilyOf(*signature.part)) : signature.family)) {}

  /// Returns whether the files give this operator options.
  bool ReadCMakeFiles(const fs::path& project) {
    const std::vector<CMakeCall> calls = ReadCMakeCalls(project, unit_);
    const auto lists_this_unit = [&](const CMakeCall& call) { return NamesUnit(call.ValuesOf("COMPUTE_UNITS")); };
    // A call that lists the unit takes the place of one that is for all units.
    const bool has_own_call = std::ranges::any_of(calls, lists_this_unit);
    for (const CMakeCall& call : calls) {
      if (call.name == "add_kernel_sources") {
        if (has_own_call ? lists_this_unit(call) : call.ValuesOf("COMPUTE_UNITS").empty()) TakeKernelSources(call);
      } else if (call.name.ends_with("_options") && IsForThisKernel(call)) {
        TakeOptions(call.arguments, call.file);
      }
    }
    return !build_.options.empty() || !build_.auto_sync_off_in.empty();
  }

  void ReadTable(const fs::path& file) {
    try {
      for (const nlohmann::json& entry : nlohmann::json::parse(ReadFile(file))) {
        if (entry.at("name") != signature_.type || !NamesUnit(entry.value("compute_units", Command{unit_}))) continue;
        const nlohmann::json auto_sync = ForUnit(entry, "auto_sync");
        if (!auto_sync.is_null() && !auto_sync.get<bool>()) build_.auto_sync_off_in = file;
        if (const nlohmann::json options = ForUnit(entry, "compile_options"); !options.is_null())
          TakeOptions(options.get<Command>(), file);
        TakeMode(entry.value("impl_mode", ""));
      }
    } catch (const nlohmann::json::exception& error) {
      throw Error("cannot read the compile options in {}: {}", file.string(), error.what());
    }
  }

  /// The repository calls this function for all of its operators. The first option that it names holds in any build.
  void ReadCommonOption(const fs::path& file) {
    const std::string text = ReadFile(file);
    const size_t function = text.find("function(add_opc_config)");
    const size_t quote = text.find("\"-", function);
    if (quote < text.find("endfunction", function))
      TakeOptions({text.substr(quote + 1, text.find('"', quote + 1) - quote - 1)}, file);
  }

  const KernelBuild& build() const { return build_; }

 private:
  bool IsUnit(const std::string& name) const {
    return Lowered(name).starts_with(unit_) || IsOfFamily(name, *signature_.part);
  }
  bool NamesUnit(const Command& names) const {
    return std::ranges::any_of(names, [&](const std::string& name) { return IsUnit(name); });
  }

  /// A value of the table holds for all units, or is an object with one for each.
  nlohmann::json ForUnit(const nlohmann::json& entry, const char* key) const {
    nlohmann::json value = entry.value(key, nlohmann::json());
    if (!value.is_object()) return value;
    for (const auto& [name, each] : value.items()) {
      if (IsUnit(name)) return each;
    }
    return nullptr;
  }

  /// Such as add_ops_compile_options(OP_NAME Add COMPUTE_UNIT Ascend950PR_9599 OPTIONS ...). The options of CMake's own
  /// targets are for the host.
  bool IsForThisKernel(const CMakeCall& call) const {
    if (call.name.starts_with("target_") || call.name == "add_compile_options" || call.name == "add_link_options")
      return false;
    const Command units = call.ValuesOf("COMPUTE_UNIT");
    const Command names = call.ValuesOf("OP_NAME");
    const auto is_this = [&](const std::string& name) {
      return name == signature_.type || name == SnakeCase(signature_.type) || name.starts_with("${");
    };
    const auto may_be_unit = [&](const std::string& name) { return IsUnit(name) || name.starts_with("${"); };
    return (units.empty() || std::ranges::any_of(units, may_be_unit)) &&
           (names.empty() || std::ranges::any_of(names, is_this));
  }

  void TakeKernelSources(const CMakeCall& call) {
    for (const std::string& file : call.ValuesOf("KERNEL_SRC")) build_.file = file;
    for (const std::string& value : call.ValuesOf("AUTO_SYNC")) {
      if (Lowered(value) == "false") build_.auto_sync_off_in = call.file;
    }
    for (const std::string& mode : call.ValuesOf("IMPL_MODE")) TakeMode(mode);
    TakeOptions(call.ValuesOf("OPTIONS"), call.file);
  }

  void TakeMode(std::string_view mode) {
    if (mode.starts_with("high_performance")) build_.options.emplace_back("-DHIGH_PERFORMANCE=1");
    if (mode.starts_with("high_precision")) build_.options.emplace_back("-DHIGH_PRECISION=1");
  }

  /// An entry may hold several words, as "-mllvm -cce-aicore-stack-size=0x8000" does.
  void TakeOptions(const Command& entries, const fs::path& file) {
    Command words;
    for (const std::string& entry : entries) {
      for (const auto word : std::views::split(entry, ' ')) words.emplace_back(word.begin(), word.end());
    }
    for (const std::string& word : words) {
      if (word.find("${") != std::string::npos) continue;
      if (word.starts_with("--cce-auto-sync=")) {
        // Where a branch that Belay cannot decide says either, the mode that hides no race is the one to check.
        if (word.ends_with("=off") || word.ends_with("=false")) build_.auto_sync_off_in = file;
      } else if (word.starts_with("-cce-")) {
        Append(build_.options, {"-mllvm", word});
      } else if ((word.starts_with("-D") || word.starts_with("--cce-")) && IsKnownToCompiler({word})) {
        build_.options.push_back(word);
      }
    }
  }

  const Signature& signature_;
  const std::string unit_;
  KernelBuild build_;
};

}  // namespace

KernelBuild ReadKernelBuild(const fs::path& project, const Signature& signature) {
  BuildReader reader(signature);
  const bool has_options = reader.ReadCMakeFiles(project);
  if (const std::optional<fs::path> root = FindFolderAbove(project, {kTable}); root && !has_options)
    reader.ReadTable(*root / kTable);
  if (const std::optional<fs::path> root = FindFolderAbove(project, {kFunctions}))
    reader.ReadCommonOption(*root / kFunctions);
  return reader.build();
}

std::set<std::string> ReadFormatAgnosticParameters(const fs::path& project, const Signature& signature) {
  const fs::path file = project / "op_host/config" / signature.family / (SnakeCase(signature.type) + "_binary.json");
  if (!fs::is_regular_file(file)) return {};
  std::set<std::string> agnostic, particular;
  try {
    const nlohmann::json list = nlohmann::json::parse(ReadFile(file));
    for (const nlohmann::json& binary : list.at("op_list")) {
      for (const char* side : {"inputs", "outputs"}) {
        for (const nlohmann::json& entry : binary.value(side, nlohmann::json::array())) {
          // A dynamic parameter is a list, and one that is left out is null.
          const nlohmann::json& parameter = entry.is_array() ? entry.at(0) : entry;
          if (parameter.is_null()) continue;
          const bool is_agnostic = parameter.value("format_match_mode", "") == "FormatAgnostic";
          (is_agnostic ? agnostic : particular).insert(parameter.value("name", ""));
        }
      }
    }
  } catch (const nlohmann::json::exception& error) {
    throw Error("cannot read the list of binaries in {}: {}", file.string(), error.what());
  }
  std::erase_if(agnostic, [&](const std::string& name) { return particular.contains(name); });
  return agnostic;
}

}  // namespace belay::operators
