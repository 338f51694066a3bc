#include "belay/tiling/platform.h"

#include <mutex>
#include <optional>

#include "belay/chip/parts.h"
#include "runtime/base/loaded_code.h"
#include "runtime/base/settings.h"
#include "tiling/log.h"
#include "tiling/platform/part_names.h"

namespace belay::detail {

const Part* FindPartOrLog(const char* name) {
  const Part* part = FindPart(name);
  if (part == nullptr) Refuse("PlatformAscendC", "no part is named '{}'; `belay info` lists the parts", name);
  return part;
}

/// BELAY_SOC, which may name no known part, or else the part that the program's kernels were built for.
static const char* SelectedPartName() {
  const std::string& soc = ProcessSettings().soc;
  return !soc.empty() ? soc.c_str() : PartOfLoadedKernels().name;
}

const Part& SelectedPartOrDefault() {
  const Part* part = FindPartOrLog(SelectedPartName());
  return part != nullptr ? *part : kParts[0];
}

}  // namespace belay::detail

namespace platform_ascendc {

using namespace belay::detail;

PlatformAscendC::PlatformAscendC(fe::PlatFormInfos* platformInfo)
    : part_(platformInfo != nullptr ? &platformInfo->belay_part() : &SelectedPartOrDefault()) {}

SocVersion PlatformAscendC::GetSocVersion() const { return kPlatformFigures.On(part_->arch).soc_version; }

NpuArch PlatformAscendC::GetCurNpuArch() const { return static_cast<NpuArch>(part_->arch); }
uint32_t PlatformAscendC::GetCoreNumAic() const { return part_->cube_cores; }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return part_->vector_cores; }
uint32_t PlatformAscendC::GetVecRegLen() const { return kRepeatBytes; }

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
  if (aicCoreNum == 0 || aicCoreNum > aivCoreNum) return sliceNum;
  const uint32_t vector_cores_per_block = aivCoreNum / aicCoreNum;
  const uint32_t blocks = CeilDivide(sliceNum, vector_cores_per_block);
  if (vector_cores_per_block == 2 && blocks > aicCoreNum) {
    LogRefusal(__func__, "the slices need more blocks than there are cube cores");
    return 0;
  }
  return blocks;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const {
  const Architecture& chip = ArchitectureOf(part_->arch);
  const PlatformFigures figures = kPlatformFigures.On(part_->arch);
  const uint64_t sizes[] = {chip.CapacityOf(Memory::kL0A),
                            chip.CapacityOf(Memory::kL0B),
                            chip.CapacityOf(Memory::kL0C),
                            chip.CapacityOf(Memory::kL1) - figures.hidden_l1,
                            uint64_t{part_->l2_mib} << 20,
                            chip.CapacityOf(Memory::kUb) - figures.hidden_ub - reserved_ub_,
                            uint64_t{part_->global_memory_gib} << 30,
                            figures.scales_bytes,
                            chip.CapacityOf(Memory::kBias)};
  size = Index(memType) < std::size(sizes) ? sizes[Index(memType)] : 0;
  if (size == 0) Refuse("GetCoreMemSize", "{} is not a memory", Index(memType));
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const {
  const PlatformFigures figures = kPlatformFigures.On(part_->arch);
  if (memType == CoreMemType::L2) {
    bwSize = figures.l2_bandwidth;
  } else if (memType == CoreMemType::HBM) {
    bwSize = figures.global_memory_bandwidth;
  } else {
    bwSize = 0;
    Refuse("GetCoreMemBw", "only L2 and HBM have a bandwidth");
  }
}

void PlatformAscendC::ReserveLocalMemory(ReservedSize size) {
  if (Index(size) <= Index(ReservedSize::RESERVED_SIZE_32K)) {
    reserved_ub_ = 8 * kKiB << Index(size);
  } else {
    Refuse("ReserveLocalMemory", "{} is not a ReservedSize", Index(size));
  }
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* customSocVersion) {
  static std::mutex mutex;
  static std::optional<PlatformAscendC> instance;
  const std::lock_guard lock(mutex);
  if (!instance) {
    const Part* part = FindPartOrLog(customSocVersion != nullptr ? customSocVersion : SelectedPartName());
    if (part == nullptr) return nullptr;
    fe::PlatFormInfos info(*part);
    instance.emplace(&info);
  }
  return &*instance;
}

}  // namespace platform_ascendc
