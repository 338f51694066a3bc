#include <algorithm>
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
  PerChip<std::string_view> types;  ///< Empty on a chip that lacks the intrinsic.
} kIntrinsics[] = {
    {"Intrinsic_fix_pipe_l0c2out", {"f32,s32,f16", "f32,s32,f16"}},
    {"Intrinsic_fix_pipe_l0c2ub", {"", "f32,s32,f16"}},
    {"Intrinsic_data_move_l12ub", {"", "u8,s8,f16,u16,s16,f32,s32,u32"}},
    {"Intrinsic_data_move_l12bt", {"u8,s8,f16,u16,s16,f32,s32,u32", "u8,s8,f16,bf16,u16,s16,f32,s32,u32"}},
    {"Intrinsic_data_move_out2l1_nd2nz",
     {"u8,s8,f16,bf16,u16,s16,f32,s32,u32", "hif8,f8,u8,s8,f16,bf16,u16,s16,f32,s32,u32"}},
    {"Intrinsic_data_move_out2l1_dn2nz", {"", "hif8,f8,u8,s8,f16,bf16,u16,s16,f32,s32,u32"}},
    {"Intrinsic_mmad",
     {"u32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,f16f16u2,u8,s8,f162f16,f162f32,f16u2,u8s8,h322f32,f32f32f32,f322f32",
      "s8,f162f32,s4,bf162f32,f322f32,h322f32,s32s8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4,e4m3e4m3,e4m3e5m2,"
      "e5m2e4m3,e5m2e5m2"}}};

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
    text[figure.copy(text, kLongestFigure - 1)] = '\0';
    return true;
  };
  for (const auto& [name, types] : kIntrinsics) {
    if (section == kIntrinsicsSection && name == key && !types.On(part_->arch).empty())
      return copy_out(types.On(part_->arch));
  }
  const bool lists_whole_ub = kPlatformFigures.On(part_->arch).lists_whole_ub;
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
      {"version.AIC_version", "AIC-C-" + std::to_string(ArchitectureOf(part_->arch).generation)},
      {"SoCInfo.l2_size", std::to_string(uint64_t{part_->l2_mib} << 20)},
      {"AICoreSpec.cube_freq", std::to_string(part_->clock_mhz)},
      {"AICoreSpec.ub_size", lists_whole_ub ? capacity(Memory::kUb) : std::to_string(usable_ub)},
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
