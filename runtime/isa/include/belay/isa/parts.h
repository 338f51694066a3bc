// The named parts of each architecture, with the figures of the vendor's platform files.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "belay/isa/architecture.h"

namespace belay::detail {

struct Part {
  const char* name;
  Arch arch;
  uint32_t cube_cores;
  uint32_t vector_cores;
  uint32_t clock_mhz;
  uint32_t global_memory_gib;
  uint32_t l2_mib;
};

inline constexpr Part kParts[] = {
    {"Ascend910B1", Arch::kDav2201, 24, 48, 1850, 64, 192},
    {"Ascend910B2", Arch::kDav2201, 24, 48, 1800, 64, 192},
    {"Ascend910B2C", Arch::kDav2201, 24, 48, 1800, 64, 192},
    {"Ascend910B3", Arch::kDav2201, 20, 40, 1800, 64, 192},
    {"Ascend910B4", Arch::kDav2201, 20, 40, 1500, 32, 96},
    {"Ascend910B4-1", Arch::kDav2201, 20, 40, 1500, 32, 168},
    {"Ascend910_9362", Arch::kDav2201, 20, 40, 1500, 64, 168},
    {"Ascend910_9363", Arch::kDav2201, 20, 40, 1500, 32, 168},
    {"Ascend910_9372", Arch::kDav2201, 20, 40, 1800, 64, 192},
    {"Ascend910_9381", Arch::kDav2201, 24, 48, 1800, 64, 192},
    {"Ascend910_9382", Arch::kDav2201, 24, 48, 1800, 64, 192},
    {"Ascend910_9391", Arch::kDav2201, 24, 48, 1850, 64, 192},
    {"Ascend910_9392", Arch::kDav2201, 24, 48, 1850, 64, 192},
    {"Ascend950PR_9589", Arch::kDav3510, 32, 64, 1650, 128, 128},
};

/// Null for an unknown name. Case is ignored, since build scripts write both Ascend910B1 and ascend910b1.
constexpr const Part* FindPart(std::string_view name) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  for (const Part& part : kParts) {
    const std::string_view known = part.name;
    bool same = known.size() == name.size();
    for (size_t i = 0; same && i < name.size(); ++i) same = lower(known[i]) == lower(name[i]);
    if (same) return &part;
  }
  return nullptr;
}

/// The value of BELAY_SOC, or else the architecture's default part. It may name no known part.
inline const char* SelectedPartName(Arch arch = Arch::kDav2201) {
  const char* chosen = std::getenv("BELAY_SOC");
  return chosen != nullptr && *chosen != '\0' ? chosen : ArchitectureOf(arch).default_part;
}

}  // namespace belay::detail
