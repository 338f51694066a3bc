#include "runtime/tools/profile/costs_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "own_costs.h"
#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/settings.h"

namespace belay::detail::profile {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

double PositiveNumber(const Json& value, const std::string& name) {
  if (!value.is_number() || value.get<double>() <= 0)
    throw Error("{} is {}, and must be a number above 0", name, value.dump());
  return value;
}

void Apply(const Json& chip, ChipCosts& costs) {
  const Json constants = chip.value("constants", Json::object());
  for (const auto& [name, value] : constants.items()) {
    const auto* constant = std::ranges::find(kConstants, name, &Constant::name);
    if (constant == std::end(kConstants)) throw Error("no constant is named {}", name);
    costs.fitted.*constant->member = PositiveNumber(value, name);
  }
  const Json ranges = chip.value("ranges", Json::object());
  for (const auto& [name, ends] : ranges.items()) {
    const auto* kind = std::ranges::find(kKernelKindNames, name);
    if (kind == std::end(kKernelKindNames)) throw Error("no kind of kernel is named {}", name);
    costs.ranges[kind - kKernelKindNames] = {PositiveNumber(ends.at(0), name), PositiveNumber(ends.at(1), name)};
  }
}

void Apply(std::string_view text, CostsByChip& costs) {
  const Json file = Json::parse(text);
  if (file.at("version") != kVersion)
    throw Error("it has the version {}, and this Belay reads {}", file["version"].dump(), kVersion);
  for (const auto& [name, chip] : file.at("chips").items()) {
    const auto* known =
        std::ranges::find_if(kArchitectures, [&](const Architecture& each) { return each.name == name; });
    if (known == std::end(kArchitectures)) throw Error("no chip is named {}", name);
    costs[known->id].rates = RatesOf(known->id);
    Apply(chip, costs[known->id]);
  }
}

/// Four digits say more than any fit knows.
double Rounded(double value) { return std::stod(fmt::format("{:.4g}", value)); }

}  // namespace

CostsByChip ReadCosts(const std::filesystem::path& file) {
  CostsByChip costs;
  Apply(kOwnCosts, costs);
  if (file.empty()) return costs;
  const std::string text = ReadFile(file);
  try {
    Apply(text, costs);
  } catch (const std::exception& error) {
    throw Error("cannot use the costs in {}: {}", file.string(), error.what());
  }
  return costs;
}

std::string FormatCosts(const CostsByChip& costs) {
  Json file = {{"version", kVersion}};
  for (const auto& [arch, own] : costs) {
    Json& chip = file["chips"][ArchitectureOf(arch).name];
    for (const Constant& constant : kConstants) chip["constants"][constant.name] = Rounded(own.fitted.*constant.member);
    for (size_t kind = 0; kind < own.ranges.size(); ++kind)
      chip["ranges"][kKernelKindNames[kind]] = {Rounded(own.ranges[kind].least), Rounded(own.ranges[kind].most)};
  }
  return file.dump(2) + "\n";
}

const ChipCosts& CostsOf(Arch arch) {
  // Never destroyed, since a launch may end while the process exits.
  static const auto* const costs = new CostsByChip(ReadCosts(ProcessSettings().costs));
  return costs->at(arch);
}

}  // namespace belay::detail::profile
