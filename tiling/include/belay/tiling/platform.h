// What host code can ask about the chip that it tiles for.
#pragma once

#include <cstdint>
#include <string_view>

#include "belay/tiling/export.h"

namespace belay::detail {
struct Part;
}

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

/// Stands for one part, such as Ascend910B1.
class BELAY_TILING_API PlatFormInfos {
 public:
  /// The part that BELAY_SOC names, or else the default one.
  PlatFormInfos();
  explicit constexpr PlatFormInfos(const belay::detail::Part& part) : part_(&part) {}

  /// Has nothing to set up, and returns true.
  bool Init() { return true; }
  /// Gives the number of vector cores.
  uint32_t GetCoreNum() const;
  /// Gives the number of cube cores for "AiCore", and otherwise vector cores.
  template <typename Text>
  uint32_t GetCoreNumByType(const Text& type) const {
    return type == std::string_view("AiCore") ? CubeCores() : GetCoreNum();
  }
  /// Gives the size of a memory, in bytes.
  void GetLocalMemSize(const LocalMemType& type, uint64_t& size) const;
  /// Gives the bandwidth of a memory, in bytes a cycle.
  void GetLocalMemBw(const LocalMemType& type, uint64_t& bytesPerCycle) const;

  /// Gives a figure of the part's platform file, as text: its names, core counts, memory sizes and the types of the
  /// cube's instructions. False for any other.
  template <typename Name, typename Key, typename Text>
  bool GetPlatformRes(const Name& section, const Key& key, Text& value) const {
    char text[kLongestFigure];
    const bool is_known = FindFigure(&section[0], &key[0], text);
    if (is_known) value = text;
    return is_known;
  }
  /// Is GetPlatformRes.
  template <typename Name, typename Key, typename Text>
  bool GetPlatformResWithLock(const Name& section, const Key& key, Text& value) const {
    return GetPlatformRes(section, key, value);
  }

  const belay::detail::Part& belay_part() const { return *part_; }

 private:
  static constexpr int kLongestFigure = 256;
  uint32_t CubeCores() const;
  bool FindFigure(const char* section, const char* key, char* text) const;

  const belay::detail::Part* part_;
};

}  // namespace fe

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3102 = 3102,
  DAV_3113 = 3113,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xFFFF,
};

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

// clang-format off
/// The 910_93 parts report ASCEND910B, as they do to the vendor's library.
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55, ASCEND910_95 = ASCEND950,
  AS31XM1, ASCEND031, ASCEND035, ASCEND310, ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A, BS9SX2A,
  HI3796CV300CS, HI3796CV300ES, MC61AM21A, MC62, SD3403, KIRINX90, KIRIN9030, MC32DM11A, ASCEND350,
  RESERVED_VERSION = 99999,
};
// clang-format on

class BELAY_TILING_API PlatformAscendC {
 public:
  /// Null stands for the part that BELAY_SOC names, or else the default one.
  explicit PlatformAscendC(fe::PlatFormInfos* platformInfo);

  /// Gives the family of the SoC.
  SocVersion GetSocVersion() const;
  /// Gives the chip's architecture.
  NpuArch GetCurNpuArch() const;

  /// Gives the number of cube cores.
  uint32_t GetCoreNumAic() const;
  /// Both give the number of vector cores.
  ///@{
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  ///@}
  /// Gives 0, since these chips have no vector cores outside the AI cores.
  uint32_t GetCoreNumVector() const { return 0; }

  /// Gives the blocks to launch for `sliceNum` pieces of work. Pass 0 for a kind of core that the kernel does not use.
  uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const;
  /// Is the older name of CalcTschNumBlocks.
  uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
    return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
  }

  /// Gives the size of a memory, in bytes. It leaves out what the vendor's library keeps: on dav-2201, 256 bytes of UB
  /// and of L1, and on dav-3510, 8 KiB of UB.
  void GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const;
  /// Gives the bandwidth of L2 or of HBM, in bytes a cycle.
  void GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const;
  /// Takes `size` off the UB that GetCoreMemSize reports. Only the last call counts.
  void ReserveLocalMemory(ReservedSize size);
  /// Gives the bytes in a vector register.
  uint32_t GetVecRegLen() const;

  /// Gives the bytes of workspace that the library needs, ahead of the kernel's own.
  uint32_t GetLibApiWorkSpaceSize() const { return 16U << 20; }
  /// These give the bytes of workspace that CreateCubeResGroup and GroupBarrier need.
  ///@{
  uint32_t GetResCubeGroupWorkSpaceSize() const { return 1U << 20; }
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return 1U << 20; }
  ///@}

 private:
  const belay::detail::Part* part_;
  uint32_t reserved_ub_ = 0;
};

class BELAY_TILING_API PlatformAscendCManager {
 public:
  /// Describes the named SoC, or the one that BELAY_SOC names. The first call that succeeds chooses it for the process.
  /// An unknown name gives null, with a message.
  static PlatformAscendC* GetInstance(const char* customSocVersion = nullptr);
};

}  // namespace platform_ascendc
