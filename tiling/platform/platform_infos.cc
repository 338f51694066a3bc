#include <algorithm>
#include <optional>
#include <string>

#include "belay/chip/parts.h"
#include "belay/tiling/platform.h"
#include "tiling/platform/part_names.h"

namespace fe {

using namespace belay::detail;
using platform_ascendc::CoreMemType;

namespace {

/// Tiling code tells the chips apart by which of these they have, and for which types.
constexpr std::string_view kIntrinsicsSection = "AICoreintrinsicDtypeMap";
constexpr struct {
  std::string_view name;
  std::optional<Arch> only;
  std::string_view types;
} kIntrinsics[] = {
    {"Intrinsic_fix_pipe_l0c2out", {}, "f32,s32,f16"},
    {"Intrinsic_fix_pipe_l0c2ub", Arch::kDav3510, "f32,s32,f16"},
    {"Intrinsic_data_move_l12ub", Arch::kDav3510, "u8,s8,f16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_l12bt", Arch::kDav2201, "u8,s8,f16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_l12bt", Arch::kDav3510, "u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_out2l1_nd2nz", Arch::kDav2201, "u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_out2l1_nd2nz", Arch::kDav3510, "hif8,f8,u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
    {"Intrinsic_data_move_out2l1_dn2nz", Arch::kDav3510, "hif8,f8,u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
    {"Intrinsic_mmad", Arch::kDav2201,
     "u32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,f16f16u2,u8,s8,f162f16,f162f32,f16u2,u8s8,h322f32,f32f32f32,f322f32"},
    {"Intrinsic_mmad", Arch::kDav3510,
     "s8,f162f32,s4,bf162f32,f322f32,h322f32,s32s8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4,e4m3e4m3,e4m3e5m2,"
     "e5m2e4m3,e5m2e5m2"}};

platform_ascendc::PlatformAscendC Describe(PlatFormInfos info) { return platform_ascendc::PlatformAscendC(&info); }

}  // namespace

PlatFormInfos::PlatFormInfos() : part_(&SelectedPartOrDefault()) {}

uint32_t PlatFormInfos::GetCoreNum() const { return part_->vector_cores; }

void PlatFormInfos::GetLocalMemSize(const LocalMemType& type, uint64_t& size) const {
  Describe(*this).GetCoreMemSize(static_cast<CoreMemType>(type), size);
}

void PlatFormInfos::GetLocalMemBw(const LocalMemType& type, uint64_t& bytesPerCycle) const {
  Describe(*this).GetCoreMemBw(static_cast<CoreMemType>(type), bytesPerCycle);
}

uint32_t PlatFormInfos::CubeCores() const { return part_->cube_cores; }

bool PlatFormInfos::FindFigure(const char* section, const char* key, char* text) const {
  const auto capacity = [&](Memory memory) { return std::to_string(ArchitectureOf(part_->arch).CapacityOf(memory)); };
  const auto copy_out = [&](std::string_view figure) {
    return text[figure.copy(text, kLongestFigure - 1)] = '\0', true;
  };
  for (const auto& [name, arch, types] : kIntrinsics) {
    if (section == kIntrinsicsSection && name == key && arch.value_or(part_->arch) == part_->arch)
      return copy_out(types);
  }
  const bool is_2201 = part_->arch == Arch::kDav2201;
  uint64_t usable_ub = 0;
  GetLocalMemSize(LocalMemType::UB, usable_ub);
  const std::pair<std::string_view, std::string> figures[] = {
      {"version.SoC_version", part_->name},
      {"version.Short_SoC_version", std::string(FamilyOf(*part_))},
      {"version.NpuArch", std::to_string(Index(part_->arch))},
      {"SoCInfo.ai_core_cnt", std::to_string(part_->cube_cores)},
      {"SoCInfo.cube_core_cnt", std::to_string(part_->cube_cores)},
      {"SoCInfo.vector_core_cnt", std::to_string(part_->vector_cores)},
      {"SoCInfo.cube_vector_combine", "split"},
      {"version.AIC_version", is_2201 ? "AIC-C-220" : "AIC-C-310"},
      {"SoCInfo.l2_size", std::to_string(uint64_t{part_->l2_mib} << 20)},
      {"AICoreSpec.cube_freq", std::to_string(part_->clock_mhz)},
      {"AICoreSpec.ub_size", is_2201 ? capacity(Memory::kUb) : std::to_string(usable_ub)},
      {"AICoreSpec.l1_size", capacity(Memory::kL1)},
      {"AICoreSpec.l0_a_size", capacity(Memory::kL0A)},
      {"AICoreSpec.l0_b_size", capacity(Memory::kL0B)},
      {"AICoreSpec.l0_c_size", capacity(Memory::kL0C)},
      {"AICoreSpec.bt_size", capacity(Memory::kBias)}};
  const auto* found =
      std::ranges::find(figures, std::string(section) + "." + key, [](const auto& each) { return each.first; });
  return found != std::end(figures) && copy_out(found->second);
}

}  // namespace fe
