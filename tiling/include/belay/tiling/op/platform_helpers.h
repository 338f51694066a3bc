// Figures of the chip, asked of a tiling or a tiling-parse context.
#pragma once

#include "belay/chip/architecture.h"
#include "belay/tiling/op/log.h"
#include "belay/tiling/platform.h"
#include "belay/tiling_data/arithmetic.h"

namespace belay::detail {

/// Takes either context.
class PlatformOfContext : public platform_ascendc::PlatformAscendC {
 public:
  template <typename Context>
  PlatformOfContext(Context* context) : PlatformAscendC(context != nullptr ? context->GetPlatformInfo() : nullptr) {}
};

}  // namespace belay::detail

namespace Ops::Base {

inline uint32_t GetAivCoreNum(belay::detail::PlatformOfContext chip) { return chip.GetCoreNumAiv(); }
inline uint32_t GetAicCoreNum(belay::detail::PlatformOfContext chip) { return chip.GetCoreNumAic(); }
inline uint32_t GetWorkspaceSize(belay::detail::PlatformOfContext chip) { return chip.GetLibApiWorkSpaceSize(); }
inline uint32_t GetUbSize(belay::detail::PlatformOfContext chip) {
  uint64_t bytes = 0;
  chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return bytes;
}

/// Whether the chip has vector registers.
inline bool IsRegbaseSocVersion(belay::detail::PlatformOfContext chip) {
  return belay::detail::ArchitectureOf(static_cast<belay::detail::Arch>(chip.GetCurNpuArch())).has_vector_registers;
}

constexpr uint32_t GetSimtMaxThreadNum(const void* /*context*/) { return 2048; }
// In bytes.
constexpr uint32_t GetSimtMaxDCacheSize(const void* /*context*/) { return 128 << 10; }
constexpr uint32_t GetCacheLineSize(const void* /*context*/) { return 256; }
constexpr uint32_t GetSectorCacheLineSize(const void* /*context*/) { return 128; }
constexpr uint32_t GetNddmaDcacheSize(const void* /*context*/) { return 8 << 10; }

}  // namespace Ops::Base
