// The host side of an operator, with no kernel.
#include <gmock/gmock.h>

#include "ascendc/host_api/tiling/template_argument.h"
#include "log/log.h"
#include "op_host/infershape_reduce_util.h"
#include "op_host/tiling_base_class.h"
#include "platform/platform_info.h"
#include "register/op_def_registry.h"
#include "securec.h"
#include "tiling/context/context_builder.h"
#include "tiling/tiling_api.h"
#include "util/math_util.h"

namespace optiling {
namespace {

using namespace Ops::Base;
using testing::ElementsAre;
using testing::HasSubstr;

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(uint16_t, small);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(uint8_t, flag);
TILING_DATA_FIELD_DEF_ARR(int32_t, 2, pair);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF(float, scale);
END_TILING_DATA_DEF;

TEST(PlatformInfoManager, DescribesTheDefaultPart) {
  fe::PlatformInfo info;
  fe::OptionalInfo optional;
  ASSERT_EQ(fe::PlatformInfoManager::Instance().GetPlatformInfoWithOutSocVersion(info, optional), 0);
  EXPECT_EQ(optional.soc_version, "Ascend910B1");
  EXPECT_EQ(info.str_info.short_soc_version, "Ascend910B");
  EXPECT_EQ(info.soc_info.vector_core_cnt, 48);
  EXPECT_EQ(info.ai_core_spec.l0_c_size, 128 * 1024);
}

TEST(PlatFormInfos, ListsTheCubeInstructionsByWhichTilingTellsChipsApart) {
  std::string types;
  EXPECT_FALSE(fe::PlatFormInfos().GetPlatformRes("AICoreintrinsicDtypeMap", "Intrinsic_fix_pipe_l0c2ub", types));
  EXPECT_TRUE(
      fe::PlatFormInfos().GetPlatformRes("AICoreintrinsicDtypeMap", std::string("Intrinsic_fix_pipe_l0c2out"), types));
  EXPECT_EQ(types, "f32,s32,f16");
}

void Fill(Outer& data) {
  const int32_t pair[] = {5, 6};
  data.set_flag(1);
  data.set_pair(pair);
  data.inner.set_small(7);
  data.set_scale(2.0F);
}

TEST(TilingDef, AlignsFieldsToTheirSizeAndClassesToEightBytes) {
  Outer original;
  Fill(original);
  const Outer data = original;
  original.set_flag(9);
  std::array<uint32_t, 8> saved = {};
  ASSERT_EQ(data.GetDataSize(), sizeof(saved));
  data.SaveToBuffer(saved.data(), sizeof(saved));
  EXPECT_THAT(saved, ElementsAre(1, 5, 6, 0, 7, 0, 0x40000000, 0));

  std::array<uint32_t, 8> in_place = {};
  Outer bound;
  bound.SetDataPtr(in_place.data());
  Fill(bound);
  EXPECT_EQ(in_place, saved);
}

ASCENDC_TPL_ARGS_DECL(Any, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_BF16),
                      ASCENDC_TPL_UINT_DECL(tiles, 4, ASCENDC_TPL_UI_MIX, 2, 0, 2, 3, 5, 10, 12),
                      ASCENDC_TPL_BOOL_DECL(split, 0, 1));

TEST(TemplateKey, HoldsTypesByValueAndUnsignedFieldsByIndex) {
  EXPECT_EQ(GET_TPL_TILING_KEY(ge::DT_BF16, 12, true), 27 | 7 << 8 | 1 << 12);
  testing::internal::CaptureStderr();
  EXPECT_EQ(GET_TPL_TILING_KEY(ge::DT_BF16, 12, true, ), 27 | 7 << 8 | 1 << 12);
  EXPECT_EQ(GET_TPL_TILING_KEY(ge::DT_FLOAT, 11, false), INVALID_TILING_KEY);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              HasSubstr("tiles is 11, and is declared as one of 0, 1, 2, 3, 4, 5, 10, 12"));
}

struct Figures {
  uint64_t ub_bytes;
};

ge::graphStatus Parse(gert::TilingParseContext* context) {
  context->GetPlatformInfo()->GetLocalMemSize(fe::LocalMemType::UB, context->GetCompiledInfo<Figures>()->ub_bytes);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetOptionalInputShape(2));
  const gert::RuntimeAttrs& attributes = *context->GetAttrs();
  gert::TilingData& data = *context->GetRawTilingData();
  data << context->GetOptionalInputTensor(2)->GetData<int64_t>()[1] << *attributes.GetInt(0)
       << attributes.GetListInt(1)->GetData()[1]
       << static_cast<const int64_t*>(attributes.GetListListInt(2)->Get(1)->GetData())[0]
       << int64_t{attributes.GetStr(3)[0]} << context->GetCompileInfo<Figures>()->ub_bytes;
  context->GetWorkspaceSizes(1)[0] = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  return context->SetBlockDim(platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv());
}

IMPL_OP_OPTILING(HandBuilt).Tiling(Tile).TilingParse<Figures>(Parse);

TEST(ContextBuilder, GivesATilingFunctionAllThatItWasGiven) {
  Figures figures = {};
  fe::PlatFormInfos platform;
  const auto parsing =
      context_ascendc::ContextBuilder().Inputs({nullptr, &platform}).Outputs({&figures}).BuildKernelRunContext();
  Parse(parsing->GetContext<gert::TilingParseContext>());

  const auto data = gert::TilingData::CreateCap(48);
  const auto workspaces = gert::ContinuousVector::Create<size_t>(1);
  int64_t axes[] = {3, 4};
  const auto holder = context_ascendc::ContextBuilder()
                          .SetOpNameType("node", "HandBuilt")
                          .NodeIoNum(2, 1)
                          .IrInstanceNum({1, 0, 1})
                          .AddInputTd(0, ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND, {{6, 7}, {6, 7}})
                          .AddInputTd(1, ge::DT_INT64, ge::FORMAT_ND, ge::FORMAT_ND, {{2}, {2}}, axes)
                          .AddOutputTd(0, ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND, {{6}, {6}})
                          .AddAttr("count", 5)
                          .AddAttr("list", std::vector<int64_t>{8, 9})
                          .AddAttr("lists", std::vector<std::vector<int64_t>>{{1}, {2, 3}})
                          .AddAttr("mode", "A")
                          .CompileInfo(&figures)
                          .AddPlatformInfo("Ascend910B3")
                          .TilingData(data.get())
                          .Workspace(reinterpret_cast<gert::ContinuousVector*>(workspaces.get()))
                          .BuildTilingContext();
  gert::TilingContext* context = holder->GetContext<gert::TilingContext>();
  ASSERT_EQ(context_ascendc::OpTilingRegistry().GetTilingFunc("HandBuilt")(context), ge::GRAPH_SUCCESS);

  EXPECT_EQ(context->GetOptionalInputDesc(1), nullptr);
  EXPECT_EQ(context->GetBlockDim(), 40);
  EXPECT_EQ(context->GetWorkspaceSizes(1)[0], 42);
  EXPECT_EQ(context->GetWorkspaceSizes(2), nullptr);
  EXPECT_EQ(context->GetRawTilingData()->Append(0), ge::GRAPH_FAILED);
  EXPECT_THAT((*context->GetTilingData<std::array<int64_t, 6>>()), ElementsAre(4, 5, 9, 2, 'A', 192 * 1024 - 256));
}

TEST(ContextBuilder, BuildsNothingAfterAMistake) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(context_ascendc::ContextBuilder()
                .NodeIoNum(1, 1)
                .AddOutputTd(1, ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND, {})
                .BuildTilingContext(),
            nullptr);
  EXPECT_EQ(context_ascendc::ContextBuilder().AddPlatformInfo("Ascend1").BuildTilingContext(), nullptr);
  EXPECT_EQ(context_ascendc::OpTilingRegistry().GetTilingFunc("Nobody"), nullptr);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::AllOf(HasSubstr("no tensor 1"), HasSubstr("'Ascend1'"), HasSubstr("'Nobody'")));
}

TEST(HostHelpers, InferShapesAsNumPyDoes) {
  const gert::Shape a = {5, 1, 4}, b = {3, 1}, c = {2};
  gert::Shape result;
  EXPECT_TRUE(BroadcastShape(&a, &b, &result));
  EXPECT_EQ(ToString(result), "[5, 3, 4]");
  const int32_t axes[] = {0, -1, 3};
  ReduceDimsWithKeepDims(&a, axes, 1, &result);
  EXPECT_EQ(ToString(result), "[1, 1, 4]");
  ReduceDimsWithoutKeepDims(&a, axes, 2, &result);
  EXPECT_EQ(ToString(result), "[1]");
  testing::internal::CaptureStderr();
  EXPECT_FALSE(BroadcastShape(&a, &c, &result));
  EXPECT_EQ(ReduceDimsWithKeepDims(&a, axes, 3, &result), ge::GRAPH_FAILED);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::AllOf(HasSubstr("do not broadcast"), HasSubstr("no axis 3")));
}

TEST(HostHelpers, RoundAndMeasure) {
  EXPECT_THAT((std::array{CeilDiv(7, 2), CeilDiv(-7, 2), CeilDiv(7, 0), CeilAlign(33, 32), FloorAlign(33, 32),
                          CeilAlign(INT32_MAX, 32)}),
              ElementsAre(4, -3, 7, 64, 32, INT32_MAX));
  SplitResult split;
  ASSERT_TRUE(SplitIntoEqualByParts(10, 4, split));
  EXPECT_THAT((std::array<int64_t, 3>{split.splitCount, split.splitFactor, split.splitTailFactor}),
              ElementsAre(4, 3, 1));
  EXPECT_THAT((std::array{ge::GetSizeByDataType(ge::DT_BF16), ge::GetSizeByDataType(ge::DT_INT4),
                          ge::GetSizeByDataType(ge::DT_STRING)}),
              ElementsAre(2, 1004, -1));
  EXPECT_EQ(ge::GetSizeInBytes(3, ge::DT_INT4), 2);

  char text[6];
  EXPECT_EQ(sprintf_s(text, sizeof(text), "%d", 123), 3);
  EXPECT_EQ(strcat_s(text, sizeof(text), "45"), EOK);
  EXPECT_STREQ(text, "12345");
  EXPECT_NE(strcat_s(text, sizeof(text), "6"), EOK);
  EXPECT_STREQ(text, "");
}

TEST(HostLog, NamesTheLineAndEvaluatesOnlyWhatItPrints) {
  int evaluated = 0;
  testing::internal::CaptureStderr();
  OP_LOGD("Scale", "%d", ++evaluated);
  const int line = __LINE__ + 1;
  OP_LOGE_FOR_INVALID_DTYPE(std::string("Scale"), "x", ToString(ge::DT_INT8), "DT_FLOAT");
  EXPECT_THAT(
      testing::internal::GetCapturedStderr(),
      testing::EndsWith(std::to_string(line) + ": error: Scale: the type of x is DT_INT8, and should be DT_FLOAT\n"));
  EXPECT_EQ(evaluated, 0);
}

}  // namespace
}  // namespace optiling
