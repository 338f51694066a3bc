#include <algorithm>
#include <string>

#include "belay/isa/parts.h"
#include "belay/tiling/platform.h"
#include "tiling/platform/part_names.h"

namespace fe {

using namespace belay::detail;
using platform_ascendc::CoreMemType;

namespace {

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
  uint64_t usable_ub = 0;
  GetLocalMemSize(LocalMemType::UB, usable_ub);
  const std::pair<std::string_view, std::string> figures[] = {
      {"version.SoC_version", part_->name},
      {"version.Short_SoC_version", std::string(FamilyOf(*part_))},
      {"version.NpuArch", std::to_string(Index(part_->arch))},
      {"SoCInfo.ai_core_cnt", std::to_string(part_->cube_cores)},
      {"SoCInfo.cube_core_cnt", std::to_string(part_->cube_cores)},
      {"SoCInfo.vector_core_cnt", std::to_string(part_->vector_cores)},
      {"SoCInfo.l2_size", std::to_string(uint64_t{part_->l2_mib} << 20)},
      {"AICoreSpec.cube_freq", std::to_string(part_->clock_mhz)},
      {"AICoreSpec.ub_size", part_->arch == Arch::kDav2201 ? capacity(Memory::kUb) : std::to_string(usable_ub)},
      {"AICoreSpec.l1_size", capacity(Memory::kL1)},
      {"AICoreSpec.l0_a_size", capacity(Memory::kL0A)},
      {"AICoreSpec.l0_b_size", capacity(Memory::kL0B)},
      {"AICoreSpec.l0_c_size", capacity(Memory::kL0C)},
      {"AICoreSpec.bt_size", capacity(Memory::kBias)}};
  const auto* found =
      std::ranges::find(figures, std::string(section) + "." + key, [](const auto& each) { return each.first; });
  if (found == std::end(figures)) return false;
  text[found->second.copy(text, kLongestFigure - 1)] = '\0';
  return true;
}

}  // namespace fe
