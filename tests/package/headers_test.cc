// The public headers, as production code uses them.
#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/project.h"

namespace belay::test {
namespace {

/// The headers that the vendor's spellings bring in for these layers, each once.
std::vector<std::string> HeadersOf(const std::vector<std::string>& layers) {
  std::vector<std::string> headers;
  std::istringstream rows(ReadFile(SourceFolder() / "cmake/include_spellings.txt"));
  for (std::string row; std::getline(rows, row);) {
    std::istringstream words(row);
    std::string layer, spelling;
    if (!(words >> layer >> spelling) || std::ranges::count(layers, layer) == 0) continue;
    for (std::string header; words >> header;) {
      if (header.starts_with("belay/") && std::ranges::count(headers, header) == 0) headers.push_back(header);
    }
  }
  return headers;
}

/// With these two orders, each header comes both before and after every other.
void ExpectEitherOrderToCompile(std::vector<std::string> headers, const std::string& chip) {
  ASSERT_GT(headers.size(), 5);
  const Project project;
  for (int order = 0; order < 2; ++order) {
    std::string source = "#define CANN_ASC_USE_EXPERIMENTAL\n";
    for (const std::string& header : headers) source += "#include \"" + header + "\"\n";
    project.Write("all.asc", source);
    const CommandResult result = project.Run({"belay-cc", "--npu-arch=" + chip, "-fsyntax-only", "all.asc"});
    EXPECT_EQ(result.status, 0) << source << result;
    std::ranges::reverse(headers);
  }
}

TEST(PublicHeaders, CompileInAnyOrderInAKernel) {
  std::vector<std::string> headers = HeadersOf({"basic_api", "adv_api", "c_api"});
  ExpectEitherOrderToCompile(headers, "dav-3510");
  std::erase_if(headers, [](const std::string& header) {
    return header.find("/simt/") != std::string::npos || header.find("/tensor_api/") != std::string::npos ||
           header.ends_with("/experimental.h");
  });
  ExpectEitherOrderToCompile(headers, "dav-2201");
}

TEST(PublicHeaders, CompileInAnyOrderOnTheHost) { ExpectEitherOrderToCompile(HeadersOf({"tiling"}), "dav-2201"); }

TEST(PublicHeaders, OfTheCInterfacesCompileInsideExternC) {
  const Project project;
  project.Write("host.cpp", R"(extern "C" {
#include "acl/acl.h"
#include "acl/acl_rt_compile.h"
#include "aclnn/aclnn_base.h"
#include "hccl/hccl.h"
#include "runtime/rt.h"
#include "securec.h"
#include "toolchain/slog.h"
})");
  const CommandResult result = project.Run(
      {"bash", "-c", R"sh(eval "$(belay env)"; g++ -fsyntax-only "-I$ASCEND_HOME_PATH/include" host.cpp)sh"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(PublicHeaders, OfAclnnAndHcclCompileOverAProjectsOwnAclHeaders) {
  const Project project;
  project.Write("own/acl/acl_base.h", R"(#pragma once
#include <stddef.h>
#include <stdint.h>
typedef void* aclrtStream;
typedef enum { ACL_FLOAT } aclDataType;
typedef enum { ACL_FORMAT_ND = 2 } aclFormat;
)");
  project.Write("own/acl/acl.h", "#include \"acl/acl_base.h\"\n");
  project.Write("aclnn.cpp", "#include \"aclnnop/aclnn_add.h\"\n");
  project.Write("hccl.cpp", "#include \"hccl/hccl.h\"\n");
  const CommandResult result = project.Run(
      {"bash", "-c", R"sh(eval "$(belay env)"; g++ -fsyntax-only -Iown "-I$ASCEND_HOME_PATH/include" *.cpp)sh"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(PublicHeaders, GiveOperatorsTheUndocumentedFormsThatTheyUse) {
  const Project project;
  project.Write("host.cpp", R"(#include <shared_mutex>
#include "exe_graph/runtime/infer_shape_context.h"
#include "log/log.h"
#include "util/platform_util.h"
void Retype(const gert::ComputeNodeInfo& node) { node.MutableOutputTdInfo(0)->SetDataType(ge::DT_INT8); }
int Probe(std::shared_mutex& mutex) { return std::unique_lock(mutex), access("file", F_OK); }
auto threads = Ops::Base::GetSimtMaxThreadNum<gert::TilingParseContext>;
)");
  const CommandResult host = project.Run({"belay-cc", "-fsyntax-only", "host.cpp"});
  EXPECT_EQ(host.status, 0) << host;

  const CommandResult kernel = project.CheckSyntax(R"(#include "lib/matmul_intf.h"
static_assert(Std::is_same_v<decltype(GetAccVal()), int64_t>);
static_assert(MatmulInputAType<MatmulType<TPosition::GM, CubeFormat::ND, half>>::TAG == InputTypeTag::A && FOUR == 4);
static_assert(AscendC::Align(33, 16) == 48 && AscendC::Align(5, 0) == 0);
__BLOCK_LOCAL__ __inline__ int* total;
__aicore__ inline float Hides(float total) { return total * 2; }
)");
  EXPECT_EQ(kernel.status, 0) << kernel;
}

TEST(PublicHeaders, LeaveFreeTheNamesThatTheVendorsLeaveFree) {
  const Project project;
  const CommandResult older = project.CheckSyntax(R"(
constexpr int ONE_BLOCK_SIZE = 32;
static_assert(ONE_BLOCK_SIZE == 32);
namespace AscendC::Std {
template <typename...> constexpr bool always_false_v = false;
}
template <typename T> constexpr T Align(T, T) { return 7; }
static_assert(Align(1, 2) == 7);
)");
  EXPECT_EQ(older.status, 0) << older;
  const CommandResult newer = project.CheckSyntax("static_assert(ONE_BLOCK_SIZE == 32);", "dav-3510");
  EXPECT_EQ(newer.status, 0) << newer;
}

/// Kernels pass these calls as template arguments. The types are those of the vendor's declarations.
TEST(PublicHeaders, GiveEachOverloadTheVendorsExactType) {
  const std::string source = R"(
template <class T> using In = const LocalTensor<T>&;
template <class Function> constexpr bool Has(Function* overload) { return overload != nullptr; }
#define FORMS(name, Strides, ...)                                                \
  static_assert(Has<void(__VA_ARGS__, uint64_t, uint8_t, const Strides&)>(name)); \
  static_assert(Has<void(__VA_ARGS__, uint64_t[], uint8_t, const Strides&)>(name)); \
  static_assert(Has<void(__VA_ARGS__, const int32_t&)>(name));
#define BINARY(name, T) FORMS(name, BinaryRepeatParams, In<T>, In<T>, In<T>)
#define UNARY(name, T) FORMS(name, UnaryRepeatParams, In<T>, In<T>)
#define WITH_SCALAR(name, T) FORMS(name, UnaryRepeatParams, In<T>, In<T>, const T&)
BINARY(Add, float) BINARY(Sub, half) BINARY(Mul, int32_t) BINARY(Div, float) BINARY(Max, half) BINARY(Min, int16_t)
BINARY(And, uint16_t) BINARY(Or, int16_t) BINARY(AddRelu, half) BINARY(SubRelu, float) BINARY(FusedMulAdd, float)
BINARY(MulAddDst, float)
UNARY(Exp, float) UNARY(Ln, half) UNARY(Abs, float) UNARY(Sqrt, half) UNARY(Rsqrt, float) UNARY(Reciprocal, half)
UNARY(Relu, int32_t) UNARY(Not, uint16_t)
WITH_SCALAR(Adds, float) WITH_SCALAR(Muls, half) WITH_SCALAR(Maxs, int32_t) WITH_SCALAR(Mins, float)
WITH_SCALAR(LeakyRelu, half) WITH_SCALAR(ShiftLeft, int32_t) WITH_SCALAR(Axpy, float)
static_assert(Has<void(In<half>, const half&, const int32_t&)>(Duplicate));
static_assert(Has<void(In<half>, const half&, uint64_t, uint8_t, uint16_t, uint8_t)>(Duplicate));
static_assert(Has<void(In<half>, const half&, uint64_t[], uint8_t, uint16_t, uint8_t)>(Duplicate));
static_assert(Has<void(In<half>, In<float>, const RoundMode&, uint32_t)>(Cast));
static_assert(Has<void(In<half>, In<float>, const RoundMode&, uint64_t, uint8_t, const UnaryRepeatParams&)>(Cast));
static_assert(Has<void(In<half>, In<float>, const RoundMode&, const uint64_t[], uint8_t, const UnaryRepeatParams&)>(Cast));
)";
  for (const char* chip : {"dav-2201", "dav-3510"}) {
    const CommandResult result = Project().CheckSyntax(source, chip);
    EXPECT_EQ(result.status, 0) << chip << result;
  }
}

}  // namespace
}  // namespace belay::test
