// Frozen: a program written against Belay 0.1, built by the host's own compiler. Never edit it.
#include "tiling/tiling_api.h"

int main() {
  using namespace matmul_tiling;
  const platform_ascendc::PlatformAscendC& platform =
      *platform_ascendc::PlatformAscendCManager::GetInstance("Ascend910B1");
  MultiCoreMatmulTiling tiler(platform);
  tiler.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
  tiler.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
  tiler.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
  tiler.SetOrgShape(512, 1024, 256);
  tiler.SetDim(platform.GetCoreNumAic());
  optiling::TCubeTiling tiling;
  const uint32_t scratch = AscendC::GetSoftMaxMinTmpSize(AscendC::TensorShape({8, 128}), sizeof(float), false);
  return tiler.GetTiling(tiling) != 0 || tiling.get_N() != 1024 || platform.GetCoreNumAiv() != 48 || scratch == 0;
}
