#include "runtime/operators/cpu/definition.h"

#include <map>
#include <nlohmann/json.hpp>
#include <regex>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/log.h"
#include "runtime/operators/cpu/sources.h"
#include "runtime/operators/source_files.h"

namespace belay::operators {
namespace {

using Json = nlohmann::json;
using Settings = std::map<std::string, std::string>;

/// What the operator's entry in a JSON file says.
struct Table {
  Settings settings;
  /// By keys such as "input0".
  std::map<std::string, std::vector<ge::DataType>> types;
};

/// Of a list such as "DT_FLOAT, DT_INT32". Names that no tensor of Belay's can have, such as DT_STRING, are left out.
std::vector<ge::DataType> ParseTypes(const std::string& list) {
  static const std::regex name(R"(\w+)");
  std::vector<ge::DataType> types;
  for (std::sregex_iterator each(list.begin(), list.end(), name), end; each != end; ++each) {
    for (const detail::ElementType& type : detail::kElementTypes) {
      if (each->str() == type.enumerator) types.push_back(static_cast<ge::DataType>(type.code));
    }
  }
  return types;
}

Table ReadTable(const fs::path& project, const std::string& type) {
  Table table;
  for (const fs::path& file : EntriesOf(project / kCpuKernelFolder)) {
    if (file.extension() != ".json") continue;
    try {
      const Json entry = Json::parse(ReadFile(file)).value(type, Json::object());
      for (const auto& [key, section] : entry.items()) {
        if (section.contains("type")) table.types[key] = ParseTypes(section.at("type"));
        if (key != "opInfo") continue;
        for (const auto& [name, value] : section.items())
          table.settings["opInfo." + name] = value.is_string() ? value.get<std::string>() : value.dump();
      }
    } catch (const Json::exception& error) {
      throw Error("cannot read {}: {}", file.string(), error.what());
    }
  }
  return table;
}

void CheckSettings(const std::string& type, const Settings& settings, bool is_for_host) {
  const Settings fixed = {{"opInfo.engine", is_for_host ? "DNN_VM_HOST_CPU" : "DNN_VM_AICPU"},
                          {"opInfo.opKernelLib", is_for_host ? "CUSTHOSTCPUKernel" : "CUSTAICPUKernel"},
                          {"opInfo.functionName", "RunCpuKernel"},
                          {"opInfo.computeCost", "100"},
                          {"opInfo.flagAsync", "False"},
                          {"opInfo.flagPartial", "False"},
                          {"opInfo.userDefined", "True"}};
  for (const auto& [key, value] : settings) {
    if (const auto rule = fixed.find(key); rule != fixed.end() && rule->second != value)
      Log(LogLevel::kWarning, "{} sets {} to '{}', and a custom operator must have '{}'", type, key, value,
          rule->second);
  }
}

/// On the AI CPU each parameter has a set of types of its own, and any format.
void ListTypes(std::vector<ParameterDefinition>& parameters, std::string_view side, const Table& table,
               bool are_for_cpu) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    ParameterDefinition& parameter = parameters[i];
    if (!are_for_cpu) parameter.types = {}, parameter.formats = {}, parameter.initial_values = {};
    if (const auto listed = table.types.find(fmt::format("{}{}", side, i)); listed != table.types.end())
      parameter.types.values = listed->second;
    parameter.types.independent = parameter.formats.independent = true;
  }
}

}  // namespace

void AdaptToCpu(const fs::path& project, Signature& signature) {
  const detail::RegistryScope scope(signature.registry);
  const ops::OpDef& definition = *detail::FindDefinition(signature.type.c_str());
  const detail::CpuSettings& for_device = definition.belay_ai_cpu.belay_settings;
  const bool is_for_host = !for_device.is_declared && definition.belay_host_cpu.belay_settings.is_declared;
  const detail::CpuSettings& declared = is_for_host ? definition.belay_host_cpu.belay_settings : for_device;

  Table table = ReadTable(project, signature.type);
  for (const auto& [key, value] : declared.values) table.settings[key.GetString()] = value.GetString();
  CheckSettings(signature.type, table.settings, is_for_host);

  signature.runs_on_cpu = true;
  signature.families.clear();
  ListTypes(signature.inputs, "input", table, declared.is_declared);
  ListTypes(signature.outputs, "output", table, declared.is_declared);
  const std::string& inference = table.settings["opInfo.subTypeOfInferShape"];
  if (inference == "4")
    throw Error("{} allocates its own outputs, by the subTypeOfInferShape 4, which Belay does not support",
                signature.type);
  for (ParameterDefinition& output : signature.outputs) {
    if (!output.initial_values.empty()) throw Error("Belay does not apply InitValue to an output of the AI CPU");
    output.is_shaped_by_kernel = output.is_shaped_by_kernel || inference == "3";
  }
}

}  // namespace belay::operators
