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

// Programs may name the type of the context as a template argument.

template <typename Context = void>
uint32_t GetAivCoreNum(belay::detail::PlatformOfContext chip) {
  return chip.GetCoreNumAiv();
}
template <typename Context = void>
uint32_t GetAicCoreNum(belay::detail::PlatformOfContext chip) {
  return chip.GetCoreNumAic();
}
template <typename Context = void>
uint32_t GetWorkspaceSize(belay::detail::PlatformOfContext chip) {
  return chip.GetLibApiWorkSpaceSize();
}
template <typename Context = void>
uint32_t GetUbSize(belay::detail::PlatformOfContext chip) {
  uint64_t bytes = 0;
  chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return bytes;
}

/// Whether the chip has vector registers.
template <typename Context = void>
bool IsRegbaseSocVersion(belay::detail::PlatformOfContext chip) {
  return belay::detail::ArchitectureOf(static_cast<belay::detail::Arch>(chip.GetCurNpuArch())).has_vector_registers;
}

template <typename Context>
constexpr uint32_t GetSimtMaxThreadNum(const Context* /*context*/) {
  return 2048;
}
// In bytes.
template <typename Context>
constexpr uint32_t GetSimtMaxDCacheSize(const Context* /*context*/) {
  return 128 << 10;
}
template <typename Context>
constexpr uint32_t GetCacheLineSize(const Context* /*context*/) {
  return 256;
}
template <typename Context>
constexpr uint32_t GetSectorCacheLineSize(const Context* /*context*/) {
  return 128;
}
template <typename Context>
constexpr uint32_t GetNddmaDcacheSize(const Context* /*context*/) {
  return 8 << 10;
}

}  // namespace Ops::Base
