#include "belay/tiling/communication/hccl_tiling.h"

#include <cstring>

#include "belay/chip/hccl_tiling_layout.h"
#include "tiling/log.h"

namespace AscendC {
namespace {

using belay::detail::CollectiveTilingLayout;
using belay::detail::InitTilingLayout;

// The values of HcclCMDType and HcclReduceOp that matter here.
constexpr uint32_t kAllReduce = 2, kReduce = 3, kReduceScatter = 7, kCommandCount = 21, kReductionCount = 4;

template <typename... Args>
uint32_t Refuse(const char* function, fmt::format_string<Args...> format, Args&&... args) {
  belay::detail::Refuse(fmt::format("Mc2CcTilingConfig::{}", function), format, std::forward<Args>(args)...);
  return 1;
}

uint32_t CheckCommand(const char* function, uint32_t command) {
  return command != 0 && command < kCommandCount ? 0
                                                 : Refuse(function, "opType is {}, which is no collective", command);
}

uint32_t CheckReduction(const char* function, uint32_t reduction) {
  return reduction < kReductionCount ? 0 : Refuse(function, "reduceType is {}, which is no reduction", reduction);
}

uint32_t CheckText(const char* function, const std::string& text) {
  if (text.size() < CollectiveTilingLayout::kTextBytes) return 0;
  return Refuse(function, "\"{}\" is longer than {} bytes", text, CollectiveTilingLayout::kTextBytes - 1);
}

/// Stores the value unless its check has failed.
template <typename T>
uint32_t Set(T& field, const T& value, uint32_t status = 0) {
  if (status == 0) field = value;
  return status;
}

}  // namespace

Mc2CcTilingConfig::Mc2CcTilingConfig(const std::string& groupName, uint32_t opType, const std::string& algConfig,
                                     uint32_t reduceType, uint8_t dstDataType, uint8_t srcDataType, uint8_t commEngine)
    : group_(groupName),
      algorithm_(algConfig),
      command_(opType),
      reduction_(reduceType),
      target_type_(dstDataType),
      source_type_(srcDataType),
      engine_(commEngine) {}

uint32_t Mc2CcTilingConfig::GetTiling(::Mc2InitTiling& tiling) {
  InitTilingLayout layout;
  std::memset(&layout, 0, sizeof(layout));
  layout.version = InitTilingLayout::kVersion;
  layout.debug_mode = debug_mode_;
  layout.queue_count = queue_count_;
  layout.core_count = core_count_;
  tiling = {};
  std::memcpy(tiling.reserved, &layout, sizeof(layout));
  init_tiling_ = &tiling;
  return 0;
}

uint32_t Mc2CcTilingConfig::GetTiling(::Mc2CcTiling& tiling) {
  if (init_tiling_ == nullptr) return Refuse(__func__, "it must be given the Mc2InitTiling first");
  const bool reduces = command_ == kAllReduce || command_ == kReduce || command_ == kReduceScatter;
  if (CheckCommand(__func__, command_) != 0 || (reduces && CheckReduction(__func__, reduction_) != 0) ||
      CheckText(__func__, group_) != 0 || CheckText(__func__, algorithm_) != 0)
    return 1;
  InitTilingLayout init;
  std::memcpy(&init, init_tiling_->reserved, sizeof(init));
  if (init.collective_count >= InitTilingLayout::kMostCollectives)
    return Refuse(__func__, "tiling data holds at most {} Mc2CcTiling structs", InitTilingLayout::kMostCollectives);
  init.offsets[init.collective_count++] =
      reinterpret_cast<uintptr_t>(&tiling) - reinterpret_cast<uintptr_t>(init_tiling_);
  std::memcpy(init_tiling_->reserved, &init, sizeof(init));

  CollectiveTilingLayout layout = {.skips_own_block = skips_own_block_,
                                   .input_place = input_place_,
                                   .step_size = step_size_,
                                   .version = 1,
                                   .engine = engine_,
                                   .source_type = source_type_,
                                   .target_type = target_type_,
                                   .command = command_,
                                   .reduction = reduction_};
  group_.copy(layout.group, group_.size());
  algorithm_.copy(layout.algorithm, algorithm_.size());
  tiling = {};
  std::memcpy(tiling.reserved, &layout, sizeof(layout));
  return 0;
}

uint32_t Mc2CcTilingConfig::SetOpType(uint32_t opType) { return Set(command_, opType, CheckCommand(__func__, opType)); }

uint32_t Mc2CcTilingConfig::SetGroupName(const std::string& groupName) {
  return Set(group_, groupName, CheckText(__func__, groupName));
}

uint32_t Mc2CcTilingConfig::SetAlgConfig(const std::string& algConfig) {
  return Set(algorithm_, algConfig, CheckText(__func__, algConfig));
}

uint32_t Mc2CcTilingConfig::SetReduceType(uint32_t reduceType, uint8_t dstDataType, uint8_t srcDataType) {
  if (CheckReduction(__func__, reduceType) != 0) return 1;
  reduction_ = reduceType;
  target_type_ = dstDataType;
  source_type_ = srcDataType;
  return 0;
}

uint32_t Mc2CcTilingConfig::SetStepSize(uint8_t stepSize) { return Set(step_size_, stepSize); }

uint32_t Mc2CcTilingConfig::SetSkipLocalRankCopy(uint8_t skipLocalRankCopy) {
  return Set(skips_own_block_, skipLocalRankCopy);
}

uint32_t Mc2CcTilingConfig::SetSkipBufferWindowCopy(uint8_t skipBufferWindowCopy) {
  return Set(input_place_, skipBufferWindowCopy);
}

uint32_t Mc2CcTilingConfig::SetDebugMode(uint8_t debugMode) { return Set(debug_mode_, debugMode); }

uint32_t Mc2CcTilingConfig::SetQueueNum(uint16_t num) { return Set(queue_count_, num); }

uint32_t Mc2CcTilingConfig::SetCommBlockNum(uint16_t num) { return Set(core_count_, num); }

uint32_t Mc2CcTilingConfig::SetCommEngine(uint8_t commEngine) { return Set(engine_, commEngine); }

}  // namespace AscendC
