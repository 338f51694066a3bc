// The named parts of each architecture, with the figures of the vendor's platform files.
#pragma once

#include <cstdint>
#include <string_view>

#include "belay/chip/architecture.h"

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
    {"Ascend950DT_950x", Arch::kDav3510, 8, 16, 1650, 24, 32},
    {"Ascend950DT_950y", Arch::kDav3510, 8, 16, 1650, 16, 32},
    {"Ascend950DT_9571", Arch::kDav3510, 28, 56, 1650, 144, 128},
    {"Ascend950DT_9572", Arch::kDav3510, 28, 56, 1650, 96, 128},
    {"Ascend950DT_9573", Arch::kDav3510, 28, 56, 1650, 126, 112},
    {"Ascend950DT_9574", Arch::kDav3510, 28, 56, 1650, 84, 112},
    {"Ascend950DT_9575", Arch::kDav3510, 28, 56, 1650, 96, 128},
    {"Ascend950DT_9576", Arch::kDav3510, 28, 56, 1650, 64, 128},
    {"Ascend950DT_9577", Arch::kDav3510, 28, 56, 1650, 84, 112},
    {"Ascend950DT_9578", Arch::kDav3510, 28, 56, 1650, 56, 112},
    {"Ascend950DT_9581", Arch::kDav3510, 32, 64, 1650, 144, 128},
    {"Ascend950DT_9581x", Arch::kDav3510, 32, 64, 1650, 144, 128},
    {"Ascend950DT_9582", Arch::kDav3510, 32, 64, 1650, 96, 128},
    {"Ascend950DT_9582x", Arch::kDav3510, 32, 64, 1650, 96, 128},
    {"Ascend950DT_9583", Arch::kDav3510, 32, 64, 1650, 126, 112},
    {"Ascend950DT_9584", Arch::kDav3510, 32, 64, 1650, 84, 112},
    {"Ascend950DT_9585", Arch::kDav3510, 32, 64, 1650, 96, 128},
    {"Ascend950DT_9586", Arch::kDav3510, 32, 64, 1650, 64, 128},
    {"Ascend950DT_9587", Arch::kDav3510, 32, 64, 1650, 84, 112},
    {"Ascend950DT_9588", Arch::kDav3510, 32, 64, 1650, 56, 112},
    {"Ascend950DT_9591", Arch::kDav3510, 36, 72, 1800, 144, 128},
    {"Ascend950DT_9592", Arch::kDav3510, 36, 72, 1800, 96, 128},
    {"Ascend950DT_9595", Arch::kDav3510, 36, 72, 1800, 96, 128},
    {"Ascend950DT_9596", Arch::kDav3510, 36, 72, 1800, 64, 128},
    {"Ascend950DT_95A1", Arch::kDav3510, 36, 72, 1800, 144, 128},
    {"Ascend950DT_95A2", Arch::kDav3510, 36, 72, 1800, 96, 128},
    {"Ascend950PR_950z", Arch::kDav3510, 4, 8, 1650, 24, 16},
    {"Ascend950PR_9579", Arch::kDav3510, 28, 56, 1650, 128, 128},
    {"Ascend950PR_957b", Arch::kDav3510, 28, 56, 1650, 112, 112},
    {"Ascend950PR_957bx", Arch::kDav3510, 28, 56, 1650, 112, 112},
    {"Ascend950PR_957c", Arch::kDav3510, 28, 56, 1650, 84, 112},
    {"Ascend950PR_957d", Arch::kDav3510, 28, 56, 1650, 96, 96},
    {"Ascend950PR_9589", Arch::kDav3510, 32, 64, 1650, 128, 128},
    {"Ascend950PR_958b", Arch::kDav3510, 32, 64, 1650, 112, 112},
    {"Ascend950PR_9599", Arch::kDav3510, 36, 72, 1800, 128, 128},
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

}  // namespace belay::detail
