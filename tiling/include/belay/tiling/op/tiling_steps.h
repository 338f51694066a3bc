// The base of tiling strategies that are written as a fixed series of steps.
#pragma once

#include "belay/tiling/op/log.h"
#include "belay/tiling/platform.h"

#define ASCENDC_EXTERN_C

namespace Ops::Base {

struct AiCoreParams {
  uint64_t ubSize = 0, numBlocks = 0, aicNum = 0, l1Size = 0, l0aSize = 0, l0bSize = 0, l0cSize = 0;
};

struct CompileInfoCommon {
  uint32_t aivNum, aicNum;
  uint64_t ubSize, l1Size, l0aSize, l0bSize, l0cSize, l2CacheSize;
  int64_t coreNum;
  int32_t socVersion;
  uint32_t rsvd;
};

class TilingBaseClass {
 public:
  explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
  virtual ~TilingBaseClass() = default;
  /// Points the object at another context.
  virtual void Reset(gert::TilingContext* context) { context_ = context; }

  /// Takes the steps in the order below, until one fails. GRAPH_PARAM_INVALID asks for another strategy.
  ge::graphStatus DoTiling() {
    using Self = TilingBaseClass;
    if (context_ == nullptr) return ge::GRAPH_FAILED;
    for (const auto step : {&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo, &Self::RequireCapable, &Self::DoOpTiling,
                            &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling}) {
      if (const ge::graphStatus status = (this->*step)(); status != ge::GRAPH_SUCCESS) return status;
    }
    context_->SetTilingKey(GetTilingKey());
    DumpTilingInfo();
    return ge::GRAPH_SUCCESS;
  }

 protected:
  virtual ge::graphStatus GetShapeAttrsInfo() = 0;
  virtual ge::graphStatus GetPlatformInfo() = 0;
  virtual bool IsCapable() = 0;
  virtual ge::graphStatus DoOpTiling() = 0;
  virtual ge::graphStatus DoLibApiTiling() = 0;
  virtual ge::graphStatus GetWorkspaceSize() = 0;
  virtual ge::graphStatus PostTiling() = 0;
  virtual uint64_t GetTilingKey() const = 0;
  virtual void DumpTilingInfo() { OP_LOGD(context_, "tiling data: %s", GetTilingDataDebugStr().c_str()); }

  static uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) {
    return platform_ascendc::PlatformAscendC(nullptr).CalcTschNumBlocks(slices, cubeCores, vectorCores);
  }

  std::string GetShapeDebugStr(const gert::Shape& shape) const { return ToString(shape); }
  std::string GetTensorDebugStr(const gert::StorageShape* shape, const gert::CompileTimeTensorDesc* desc) const {
    if (shape == nullptr || desc == nullptr) return "nil ";
    return ToString(desc->GetDataType()) + ToString(shape->GetStorageShape()) + ToString(desc->GetStorageFormat()) +
           " ";
  }
  std::string GetTilingContextDebugStr() const {
    std::string text;
    for (size_t i = 0; i < context_->GetComputeNodeInputNum(); ++i)
      text += GetTensorDebugStr(context_->GetInputShape(i), context_->GetInputDesc(i));
    text += "-> ";
    for (size_t i = 0; i < context_->GetComputeNodeOutputNum(); ++i)
      text += GetTensorDebugStr(context_->GetOutputShape(i), context_->GetOutputDesc(i));
    return text;
  }
  std::string GetTilingDataDebugStr() const {
    const gert::TilingData* data = context_->GetRawTilingData();
    std::string text;
    for (size_t i = 0; data != nullptr && i < data->GetDataSize() / sizeof(int32_t); ++i)
      text += std::to_string(static_cast<const int32_t*>(data->GetData())[i]) + " ";
    return text;
  }

  gert::TilingContext* context_;
  std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
  uint32_t blockDim_ = 0;
  uint64_t workspaceSize_ = 0, tilingKey_ = 0;
  AiCoreParams aicoreParams_;

 private:
  ge::graphStatus RequireCapable() { return IsCapable() ? ge::GRAPH_SUCCESS : ge::GRAPH_PARAM_INVALID; }
};

}  // namespace Ops::Base
