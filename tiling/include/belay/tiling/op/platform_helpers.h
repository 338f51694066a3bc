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

/// These give the numbers of vector cores and of cube cores.
///@{
template <typename Context = void>
uint32_t GetAivCoreNum(belay::detail::PlatformOfContext chip) {
  return chip.GetCoreNumAiv();
}
template <typename Context = void>
uint32_t GetAicCoreNum(belay::detail::PlatformOfContext chip) {
  return chip.GetCoreNumAic();
}
///@}
/// Gives the bytes of workspace that the library needs.
template <typename Context = void>
uint32_t GetWorkspaceSize(belay::detail::PlatformOfContext chip) {
  return chip.GetLibApiWorkSpaceSize();
}
/// Gives the bytes of UB that a kernel may use.
template <typename Context = void>
uint32_t GetUbSize(belay::detail::PlatformOfContext chip) {
  uint64_t bytes = 0;
  chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return bytes;
}

/// Says whether the chip has vector registers.
template <typename Context = void>
bool IsRegbaseSocVersion(belay::detail::PlatformOfContext chip) {
  return belay::detail::ArchitectureOf(static_cast<belay::detail::Arch>(chip.GetCurNpuArch())).has_vector_registers;
}

/// Gives the most threads that a SIMT block may have.
template <typename Context>
constexpr uint32_t GetSimtMaxThreadNum(const Context* /*context*/) {
  return 2048;
}
/// These give the sizes of dav-3510's caches and of their lines, in bytes.
///@{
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
///@}

}  // namespace Ops::Base
