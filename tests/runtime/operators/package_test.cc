// `belay new`, `msopgen gen` and `belay package`, with hand-written aclnn layers and the built-in operators.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

CommandResult RunInToolkit(const Project& project, const std::string& script) {
  const std::string toolkit = BuildFolder() / "libexec/belay/toolkit";
  return project.Run(
      {"XDG_DATA_HOME=" + project.folder().string(), "bash", "-ec", "source " + toolkit + "/set_env.sh\n" + script});
}

constexpr std::string_view kHostHelpers = R"(#include <cstdio>
#include <vector>
#include "acl/acl.h"
#include "aclnn/acl_meta.h"
using Extents = std::vector<int64_t>;
template <typename T>
struct OnDevice {
  explicit OnDevice(std::vector<T> values) : count(values.size()) {
    aclrtMalloc(&data, count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(data, count * sizeof(T), values.data(), count * sizeof(T), ACL_MEMCPY_HOST_TO_DEVICE);
  }
  aclTensor* As(aclDataType type, Extents shape, Extents strides = {}, int64_t offset = 0) const {
    return tensors.emplace_back(aclCreateTensor(shape.data(), shape.size(), type, strides.empty() ? nullptr : strides.data(), offset,
                                                ACL_FORMAT_ND, &count, 1, data));
  }
  ~OnDevice() {
    for (aclTensor* tensor : tensors) aclDestroyTensor(tensor);
  }
  void Print() const {
    std::vector<T> values(count);
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(values.data(), count * sizeof(T), data, count * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST);
    for (const T value : values) std::printf("%g ", static_cast<double>(value));
    std::printf("\n");
  }
  int64_t count;
  void* data;
  mutable std::vector<aclTensor*> tensors;
};
uint64_t bytes;
aclOpExecutor* executor;
#define CALL(name, ...) \
  if (int status = name##GetWorkspaceSize(__VA_ARGS__, &bytes, &executor); status != 0 || (status = name(nullptr, bytes, executor, nullptr)) != 0) \
    std::printf("%d %s\n", status, aclGetRecentErrMsg())
)";

TEST(NewProject, RunsCleanlyAndIsNeverOverwritten) {
  const Project project;
  const CommandResult result = RunInToolkit(project, R"(belay new my_scale
      belay op my_scale --check --strict --input x=float32:3,5000:1,-2 --expect y=float32:3,5000:2,-4)");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.output, HasSubstr("MyScale on"));
  project.Write("my_scale/build.sh", "mine");
  EXPECT_THAT(project.Run({"belay", "new", "MyScale"}).errors, HasSubstr("exists already"));
  EXPECT_EQ(ReadFile(project.folder() / "my_scale/build.sh"), "mine");
  EXPECT_THAT(project.Run({"belay", "new", "../up"}).errors, HasSubstr("is no name"));
}

TEST(Msopgen, MakesAProjectThatBuildsAndHasTheDefinition) {
  const Project project;
  // As Notepad saves it.
  project.Write("mix.json",
                "\xEF\xBB\xBF"
                R"([{"op": "MixRMSNorm",)"
                "\r\n"
                R"(
    "input_desc": [{"name": "x", "param_type": "required", "format": ["ND", "ND"], "type": ["fp16", "float"]},
                   {"name": "bias", "param_type": "optional", "format": "ND", "type": ["bf16", "int32"]}],
    "output_desc": [{"name": "y", "param_type": "required", "format": ["ND"], "type": ["float16", "float"]}],
    "attr": [{"name": "eps", "param_type": "optional", "type": "float", "default_value": "1e-6"},
             {"name": "axes", "param_type": "optional", "type": "list_int", "default_value": [1, 2]},
             {"name": "mode", "param_type": "required", "type": "string", "default_value": ""}]}])");
  const CommandResult result = RunInToolkit(project, R"(msopgen gen -i mix.json -c ai_core-Ascend910B1 -lan cpp -out Mix
      belay op Mix --list; belay op Mix --compile 0
      Mix/build.sh >&2; ls Mix/build_out/custom_opp_*.run
      OPS_PROJECT_NAME=aclnnInner cmake -S Mix -B inner >&2; grep -q aclnnInnerMix inner/autogen/aclnnInner_mix*.h)");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.output, AllOf(HasSubstr("inputs: x, bias (optional)"), HasSubstr("bfloat16"),
                                   HasSubstr("eps (optional float), axes (optional list of int), mode (string)")));
  project.Write("bad.json", R"([{"op": "Bad", "input_desc": [{"name": "x", "type": ["float17"]}]}])");
  EXPECT_THAT(RunInToolkit(project, "msopgen gen -i bad.json -c ai_core-Ascend910B1 -out Bad").errors,
              HasSubstr("no type 'float17'"));
  EXPECT_THAT(RunInToolkit(project, "msopgen gen -i mix.json -c aicpu -out Bad").errors, HasSubstr("not for aicpu"));
  EXPECT_FALSE(std::filesystem::exists(project.folder() / "Bad"));
}

TEST(Package, PassesAScalarOfTypeDoubleAsAFloat) {
  const Project project;
  project.Write("echo/op_host/echo.cpp", R"(#include "register/op_def_registry.h"
namespace ops {
struct Echo : OpDef {
  explicit Echo(const char* name) : OpDef(name) {
    Input("value").Scalar().DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().SetTiling([](gert::TilingContext* context) { return context->SetBlockDim(1); }).AddConfig("ascend910b");
  }
};
OP_ADD(Echo);
})");
  project.Write("echo/op_kernel/echo.cpp", R"(#include "kernel_operator.h"
extern "C" __global__ __vector__ void echo(GM_ADDR value, GM_ADDR y, GM_ADDR, GM_ADDR) {
  *(__gm__ float*)y = *(__gm__ float*)value;
})");
  project.Write("main.cpp", std::string(kHostHelpers) + R"(#include "aclnn_echo.h"
int main() {
  double value = 2.5;
  const OnDevice<float> y({0});
  aclScalar* scalar = aclCreateScalar(&value, ACL_DOUBLE);
  CALL(aclnnEcho, scalar, y.As(ACL_FLOAT, {1}));
  aclDestroyScalar(scalar);
  y.Print();
})");
  const CommandResult result = RunInToolkit(project, R"(belay package echo --out mine >&2; source mine/bin/set_env.bash
      g++ ${LDFLAGS:-} main.cpp -I$ASCEND_HOME_PATH/include -Imine/op_api/include -L$ASCEND_HOME_PATH/lib64 -Lmine/op_api/lib \
        -lcust_opapi -lnnopbase -lascendcl
      ./a.out)");
  EXPECT_EQ(result.output, "2.5 \n") << result;
}

TEST(Package, ServesGeneratedWrappedAndHandWrittenCalls) {
  const Project project;
  ASSERT_EQ(RunInToolkit(project, "for name in plain wrapped layered; do belay new $name --out ops/$name; done").status,
            0);
  project.Write("ops/wrapped/op_host/op_api/aclnn_wrapped.cpp", R"(#include "aclnnInner_wrapped.h"
#include "opdev/op_log.h"
#include "opdev/shape_utils.h"
extern "C" aclnnStatus aclnnWrappedGetWorkspaceSize(const aclTensor* x, uint64_t* bytes, aclOpExecutor** executor) {
  CHECK_COND(x->GetViewShape().GetDimNum() == 1, ACLNN_ERR_PARAM_INVALID, "x is %s", op::ToString(x->GetViewShape()).GetString());
  return aclnnInnerWrappedGetWorkspaceSize(x, x, bytes, executor);
}
extern "C" aclnnStatus aclnnWrapped(void* workspace, uint64_t bytes, aclOpExecutor* executor, aclrtStream stream) {
  return aclnnInnerWrapped(workspace, bytes, executor, stream);
})");
  project.Write("ops/layered/op_api/aclnn_layered.cpp", R"(#include "aclnn_kernels/cast.h"
#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/contiguous.h"
#include "opdev/make_op_executor.h"
#include "opdev/platform.h"
using namespace op;
namespace l0op {
OP_TYPE_REGISTER(Layered);
const aclTensor* Layered(const aclTensor* x, aclOpExecutor* executor) {
  L0_DFX(Layered, x);
  aclTensor* y = executor->AllocTensor(x->GetDataType(), Format::FORMAT_ND, Format::FORMAT_ND);
  if (INFER_SHAPE(Layered, OP_INPUT(x), OP_OUTPUT(y)) != ACLNN_SUCCESS) return nullptr;
  ADD_TO_LAUNCHER_LIST_AICORE(Layered, OP_INPUT(x), OP_OUTPUT(y));
  return y;
}
}
extern "C" aclnnStatus aclnnLayeredGetWorkspaceSize(const aclTensor* x, aclTensor* out, uint64_t* bytes, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnLayered, DFX_IN(x), DFX_OUT(out));
  static const std::initializer_list<DataType> types = {DataType::DT_INT32, DataType::DT_FLOAT};
  OP_CHECK_DTYPE_NOT_SUPPORT(x, types, return ACLNN_ERR_PARAM_INVALID);
  CHECK_RET(GetCurrentPlatformInfo().GetSocVersion() == SocVersion::ASCEND910B, ACLNN_ERR_INNER);
  auto made = CREATE_EXECUTOR();
  const int64_t axes[] = {1, 0};
  const aclTensor* value = l0op::Cast(l0op::Contiguous(x, made.get()), DataType::DT_FLOAT, made.get());
  value = l0op::Layered(l0op::Transpose(value, made->AllocIntArray(axes, 2), made.get()), made.get());
  value = l0op::Cast(l0op::Reshape(value, {-1}, made.get()), out->GetDataType(), made.get());
  CHECK_RET(l0op::ViewCopy(value, out, made.get()) != nullptr, ACLNN_ERR_INNER_NULLPTR);
  *bytes = made->GetWorkspaceSize();
  made.ReleaseTo(executor);
  return ACLNN_SUCCESS;
}
extern "C" aclnnStatus aclnnLayered(void* workspace, uint64_t bytes, aclOpExecutor* executor, aclrtStream stream) {
  return CommonOpExecutorRun(workspace, bytes, executor, stream);
})");
  project.Write("main.cpp", std::string(kHostHelpers) + R"(#include "aclnn_plain.h"
extern "C" aclnnStatus aclnnWrappedGetWorkspaceSize(const aclTensor*, uint64_t*, aclOpExecutor**);
extern "C" aclnnStatus aclnnLayeredGetWorkspaceSize(const aclTensor*, aclTensor*, uint64_t*, aclOpExecutor**);
extern "C" decltype(aclnnPlain) aclnnWrapped, aclnnLayered;
int main() {
  const OnDevice<float> x({1, 2, 3, 4.25}), y({0, 0, 0, 0});
  CALL(aclnnPlain, x.As(ACL_FLOAT, {2, 2}, {1, 2}), y.As(ACL_FLOAT, {2, 2}));
  y.Print();
  CALL(aclnnWrapped, y.As(ACL_FLOAT, {2, 2}));
  CALL(aclnnWrapped, y.As(ACL_FLOAT, {2}, {2}));
  y.Print();
  CALL(aclnnLayered, x.As(ACL_FLOAT, {2, 2}), y.As(ACL_FLOAT, {4}));
  y.Print();
  const OnDevice<int32_t> whole({1, 9, -2, 9, 3, 9, 100, 9});
  const OnDevice<int8_t> small({7, 7, 7, 7, 7, 7, 7, 7});
  CALL(aclnnLayered, whole.As(ACL_INT32, {2, 2}, {4, 2}), small.As(ACL_INT8, {4}, {2}, 1));
  small.Print();
  CALL(aclnnLayered, small.As(ACL_INT8, {2, 2}), y.As(ACL_FLOAT, {4}));
  CALL(aclnnLayered, x.As(ACL_FLOAT, {2, 2}), y.As(ACL_FLOAT, {3}));
})");
  const CommandResult result = RunInToolkit(project, R"(belay package ops --out mine >&2; source mine/bin/set_env.bash
      g++ ${LDFLAGS:-} main.cpp -Imine/op_api/include -Lmine/op_api/lib -lcust_opapi "-I$ASCEND_HOME_PATH/$(arch)-linux/include" \
          "-L$ASCEND_HOME_PATH/lib64" -lopapi -lascendcl
      cd /; BELAY_CHECK_STRICT=1 "$OLDPWD/a.out")");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.output,
            "2 6 4 8.5 \n161002 x is [2, 2]\n4 6 8 8.5 \n2 6 4 8.5 \n7 2 7 6 7 -4 7 127 \n"
            "161002 the type of x is DT_INT8, and must be one of [DT_INT32, DT_FLOAT]\n"
            "561103 l0op::ViewCopy: float32[4] cannot be copied to float32[3]\n");

  const std::string library = ReadFile(project.folder() / "mine/op_api/lib/libcust_opapi.so");
  project.Write("ops/plain/op_api/more.cpp", "namespace l0op { void Sort(); }\nvoid Use() { l0op::Sort(); }");
  EXPECT_THAT(project.Run({"belay", "package", "ops/plain", "--out", "mine"}).errors,
              AllOf(HasSubstr("l0op::Sort"), HasSubstr("does not link")));
  EXPECT_TRUE(ReadFile(project.folder() / "mine/op_api/lib/libcust_opapi.so") == library);
}

TEST(BuiltInOperators, BroadcastPromoteReplayAndAreChecked) {
  const Project project;
  project.Write("main.cpp", std::string(kHostHelpers) + R"(#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_mul.h"
int main() {
  float half_of_one = 0.5;
  const aclScalar* alpha = aclCreateScalar(&half_of_one, ACL_FLOAT);
  const OnDevice<float> rows({10, 20}), sums({0, 0, 0, 0, 0, 0});
  const OnDevice<int8_t> columns({1, -3, 100}), products({0, 0, 0});
  CALL(aclnnAdd, rows.As(ACL_FLOAT, {2, 1}), columns.As(ACL_INT8, {3}), alpha, sums.As(ACL_FLOAT, {2, 3}));
  sums.Print();
  CALL(aclnnMul, columns.As(ACL_INT8, {3}), columns.As(ACL_INT8, {3}), products.As(ACL_INT8, {3}));
  products.Print();
  CALL(aclnnMul, rows.As(ACL_FLOAT, {2}), columns.As(ACL_INT8, {3}), sums.As(ACL_FLOAT, {3}));
  CALL(aclnnAdd, columns.As(ACL_INT8, {3}), columns.As(ACL_INT8, {3}), alpha, products.As(ACL_INT8, {3}));

  aclrtStream stream;
  aclmdlRI graph;
  aclrtCreateStream(&stream);
  aclTensor* squared = rows.As(ACL_FLOAT, {2});
  aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL);
  aclnnMulGetWorkspaceSize(squared, squared, squared, &bytes, &executor);
  aclnnMul(nullptr, bytes, executor, stream);
  aclmdlRICaptureEnd(stream, &graph);
  aclDestroyTensor(squared);
  rows.tensors.pop_back();
  for (int i = 0; i < 2; ++i) aclmdlRIExecuteAsync(graph, stream);
  CALL(aclnnMul, rows.As(ACL_FLOAT, {2}), rows.As(ACL_FLOAT, {2}), sums.As(ACL_FLOAT, {2}));  // It does not wait.
  aclrtSynchronizeStream(stream);
  rows.Print();
})");
  const CommandResult result = RunInToolkit(project, R"(
      g++ ${LDFLAGS:-} main.cpp "-I$ASCEND_HOME_PATH/include" "-L$ASCEND_HOME_PATH/lib64" -lopapi -lascendcl
      BELAY_CHECK=1 ./a.out)");
  EXPECT_EQ(result.output,
            "10.5 8.5 60 20.5 18.5 70 \n1 9 16 \n"
            "161002 aclnnMulGetWorkspaceSize: float32[2] and int8[3] cannot give float32[3]\n"
            "161002 aclnnAddGetWorkspaceSize: alpha is of float32, and the tensors are of int8\n10000 160000 \n")
      << result;
  EXPECT_THAT(result.errors,
              HasSubstr("[stream-race] aclnnMul reads 8 bytes that aclnnMul on another stream may still be writing"));
}

}  // namespace
}  // namespace belay::test
