// belay-cc and `belay run`, as a user meets them.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kMain = R"(
#include <stdio.h>
#include "acl/acl.h"
int main(int argc, char** argv) {
  int *out = NULL, copy[64] = {0};
  aclrtMalloc((void**)&out, 256, ACL_MEM_MALLOC_HUGE_FIRST);
  kernel<<<1, 0, NULL>>>(out);
  const aclError status = aclrtSynchronizeDevice();
  aclrtMemcpy(copy, 256, out, 256, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%d %d %s", copy[0], copy[16], argv[argc - 1][0] == '-' ? argv[argc - 1] : "");
  return status != ACL_SUCCESS;
}
)";

std::string Storing(const std::string& value) {
  return "__global__ __vector__ void kernel(__gm__ int* out) { *out = " + value + "; }" + std::string(kMain);
}

class Compiler : public testing::Test {
 protected:
  /// The output of a command that must succeed.
  std::string Output(const std::vector<std::string>& command) const {
    const CommandResult result = project_.Run(command);
    EXPECT_EQ(result.status, 0) << result;
    return result.output;
  }

  /// The one line of a command that must fail.
  std::string Refusal(const std::vector<std::string>& command) const {
    const CommandResult result = project_.Run(command);
    EXPECT_NE(result.status, 0);
    EXPECT_EQ(std::ranges::count(result.errors, '\n'), 1) << result;
    return result.errors;
  }

  Project project_;
};

TEST_F(Compiler, RunsSourcesInCAndCppAndPassesArgumentsOn) {
  project_.Write("in.cpp", Storing("VALUE"));
  EXPECT_EQ(Output({"belay", "run", "-D", "VALUE=3", "in.cpp", "--", "-x y"}), "3 0 -x y");
  project_.Write("in.c",
                 "__global__ __vector__ void kernel(__gm__ int out[]) { __ubuf__ int new[4]; int i = 0;\n"
                 "while (i < 4) { new[i] = i; ++i; } out[0] = new[3] + sizeof(new); }" +
                     std::string(kMain));
  EXPECT_EQ(Output({"belay", "run", "in.c"}), "19 0 ");
}

TEST_F(Compiler, TakesANumberThatIsCastToAUbPointerForAnOffset) {
  project_.Write("in.cpp", R"(#include "kernel_operator.h"
struct Places { struct { uint64_t offset; } each[2]; };
enum { kFourth = 76 };
__global__ __vector__ void kernel(__gm__ int* out) {
  const Places places = {{{0}, {64}}}, *const pointer = &places;
  constexpr uint32_t kSecond = 68;
  __ubuf__ int* first = (__ubuf__ int*)pointer->each[1].offset;
  *first = 1;
  [] { *reinterpret_cast<__ubuf__ int*>(kSecond) = 20; }();
  ((volatile __ubuf__ int*)(uint64_t)64 + 1)[1] = 300;
  *(__ubuf__ int*)kFourth = 4000;
  *(__ubuf__ int*)0 = 50000;
  const AscendC::LocalTensor<int> all(AscendC::TPosition::VECCALC, 0, 32);
  out[0] = all(0) + all(16) + all(17) + all(18) + ((__ubuf__ int*)first)[3];
  out[16] = (uint32_t)(uint64_t)first + sizeof(__ubuf__ int*) * 100;
})" + std::string(kMain));
  EXPECT_EQ(Output({"belay", "check", "in.cpp"}), "54321 864 ");
}

TEST_F(Compiler, PrefersADeviceFunctionToOneForBothSidesOnlyInATie) {
  project_.Write("in.cpp", R"(#include "kernel_operator.h"
__aicore__ inline int Pick(uint64_t) { return 1; }
__host_aicore__ inline int Pick(int64_t) { return 2; }
template <typename T> __aicore__ inline int Pick(T, T) { return 3; }
[host, aicore] constexpr int Pick(int, int) { return 4; }
__global__ __vector__ void kernel(__gm__ int* out) { *out = Pick(0) * 100 + Pick(int64_t{0}) * 10 + Pick(0, 0); }
)" + std::string(kMain));
  EXPECT_EQ(Output({"belay", "check", "in.cpp"}), "124 0 ");
}

TEST_F(Compiler, RefusesAPaddingThatNdDmaCannotHold) {
  project_.Write("in.asc", R"(#include "kernel_operator.h"
using namespace AscendC;
constexpr NdDmaConfig kConfig = {false, PADDING};
__aicore__ void Copy(LocalTensor<float> to, GlobalTensor<float> from, NdDmaParams<float, 1> params) {
  DataCopy<float, 1, kConfig>(to, from, params);
})");
  const auto compile = [&](const std::string& padding) {
    return project_.Run({"belay-cc", "--npu-arch=dav-3510", "-c", "in.asc", "-DPADDING=" + padding});
  };
  EXPECT_EQ(compile("255,255").status, 0);
  EXPECT_THAT(compile("256,0").errors, HasSubstr("at most 255"));
  EXPECT_THAT(compile("0,256").errors, HasSubstr("at most 255"));
}

TEST_F(Compiler, TestsAnAssertionThatHasNoSemicolon) {
  project_.Write("in.cpp", R"(#include "kernel_operator.h"
__global__ __vector__ void kernel(__gm__ int* out) {
  ASSERT(out == nullptr)
  const int value = 5;
  if (value > 1) ASSERT(true); else return;
  *out = value;
})" + std::string(kMain));
  EXPECT_EQ(Output({"belay", "run", "in.cpp"}), "5 0 ");
  EXPECT_THAT(project_.Run({"belay", "check", "in.cpp"}).errors, HasSubstr("`out == nullptr` is false"));
}

TEST_F(Compiler, RunsEachObjectOnTheChipThatItWasBuiltFor) {
  project_.Write("chip.asc", R"(
    #include "kernel_operator.h"
    __attribute__((noinline)) __aicore__ inline int Chip() { return __NPU_ARCH__; }
    __global__ __vector__ void KERNEL(__gm__ int* out) { out[0] = Chip(), out[1] = int(belay::detail::CurrentCore().arch); }
    void LAUNCH(int* out) { KERNEL<<<1, 0, nullptr>>>(out); })");
  project_.Write("main.cpp", R"(
    #include <cstdio>
    #include "acl/acl.h"
    void older(int*), newer(int*);
    int main() {
      int* out = nullptr;
      aclrtMalloc((void**)&out, 256, ACL_MEM_MALLOC_HUGE_FIRST);
      older(out), newer(out + 16);
      printf("%d %d %d %d %s", out[0], out[1], out[16], out[17], aclrtGetSocName());
    })");
  Output({"belay-cc", "-c", "chip.asc", "-DKERNEL=a", "-DLAUNCH=older", "-o", "older.o"});
  Output({"belay-cc", "-c", "chip.asc", "-DKERNEL=b", "-DLAUNCH=newer", "-o", "newer.o", "--npu-arch=dav-3510"});
  Output({"belay-cc", "main.cpp", "newer.o", "older.o", "-o", "both"});
  EXPECT_EQ(Output({"./both"}), "2201 2201 3510 3510 Ascend950PR_9589");
  EXPECT_THAT(project_.Run({"BELAY_SOC=Ascend910B1", "./both"}).errors,
              HasSubstr("built for dav-3510, and the device is Ascend910B1, a dav-2201 part"));
}

TEST_F(Compiler, RunsALibraryAsThePartThatItsBuildNames) {
  project_.Write("library.asc", R"(
    #include "kernel_operator.h"
    __global__ __vector__ void barrier() { AscendC::SyncAll(); }
    extern "C" void Launch() { barrier<<<48>>>(); })");
  project_.Write("main.cpp", R"(
    #include <dlfcn.h>
    #include <cstdio>
    #include "acl/acl.h"
    int main() {
      printf("%s ", aclrtGetSocName());
      reinterpret_cast<void (*)()>(dlsym(dlopen("./library.so", RTLD_NOW), "Launch"))();
      printf("%s", aclrtGetSocName());
    })");
  Output({"belay-cc", "-shared", "library.asc", "--npu-soc=ascend910b4", "-o", "library.so"});
  const CommandResult result = project_.Run({"belay", "run", "main.cpp"});
  EXPECT_EQ(result.output, "Ascend910B1 Ascend910B4");
  EXPECT_THAT(result.errors, HasSubstr("8 of the 48 blocks cannot start")) << "that part has 40 vector cores";
}

TEST_F(Compiler, GivesTheSameResultForAwkwardFilesAndNames) {
  std::string text = "\xEF\xBB\xBF// \xD6\xD0\xCE\xC4 <<< in GBK\n" + Storing("7 /* \xB0\xA1 */");
  for (size_t at = 0; (at = text.find('\n', at)) != std::string::npos; at += 2) text.insert(at, "\r");
  const std::string name = "算子 目录/a $(b) 'c\".asc";
  project_.Write(name, text);
  const CommandResult result = project_.Run({"belay", "run", name});
  EXPECT_EQ(result.output + result.errors, "7 0 ");
}

TEST_F(Compiler, ShowsAnErrorInTheUsersOwnText) {
  project_.Write("sub/wrong.h",
                 "#define SCALE 2\r\n__aicore__ inline void Scale(__gm__ int* p) {\r\n  *(__gm__ int*)p = SCALE * "
                 "nothing_so_named;  // note\r\n}\r\n");
  project_.Write("a.asc", "#include \"kernel_operator.h\"\n#include \"sub/wrong.h\"\n");
  const CommandResult result = project_.Run({"belay-cc", "-c", "a.asc"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors,
              AllOf(HasSubstr("In file included from a.asc:2:"),
                    HasSubstr("sub/wrong.h:3:29: error: use of undeclared identifier 'nothing_so_named'\n"
                              "    3 |   *(__gm__ int*)p = SCALE * nothing_so_named;  // note\n      |                 "
                              "            ^\n")));
  EXPECT_FALSE(fs::exists(project_.folder() / "a.o"));
}

TEST_F(Compiler, NamesTheCauseAndTheCureInOneLine) {
  project_.Write("a.asc", Storing("1"));
  EXPECT_THAT(Refusal({"belay", "run", "absent.asc"}), HasSubstr("no such file: absent.asc"));
  EXPECT_THAT(Refusal({"belay-cc", "--npu-arch=dav-9", "a.asc"}),
              HasSubstr("unknown chip 'dav-9'; use --npu-arch=dav-2201"));
  EXPECT_THAT(Refusal({"belay-cc", "--frobnicate", "a.asc"}), HasSubstr("unknown option '--frobnicate'"));
  EXPECT_THAT(Refusal({"belay-cc", "a.asc", "-o", "a.asc"}), HasSubstr("a.asc is an input"));
  EXPECT_THAT(Refusal({"BELAY_CLANG=/absent/clang", "belay", "run", "a.asc"}),
              HasSubstr("BELAY_CLANG names /absent/clang"));
  EXPECT_THAT(Refusal({"belay", "frobnicate"}), HasSubstr("frobnicate"));
  EXPECT_THAT(project_.Run({"BELAY_SOC=Ascend1", "belay", "run", "a.asc"}).errors,
              HasSubstr("BELAY_SOC=Ascend1 is no known part"));
}

TEST_F(Compiler, RefusesByNameWhatItCannotRun) {
  const auto refusal = [&](const std::string& source) {
    project_.Write("a.asc", "\n" + source);
    return Refusal({"belay-cc", "-c", "a.asc"});
  };
  EXPECT_THAT(refusal("__global__ __mix__(2, 1) void k() {}"), HasSubstr("a.asc:2: error: __mix__ takes"));
  EXPECT_THAT(refusal("__global__ __aicpu__ int k(void*) { return 0; }"), HasSubstr("AI CPU"));
  EXPECT_THAT(
      refusal("__aicore__ int f(__cbuf__ int* p) { return 1; } __aicore__ int f(__ubuf__ int* p) { return 2; }"),
      HasSubstr("overloads of f differ only in address space"));
  EXPECT_THAT(project_.CheckSyntax("#include \"acl/acl_op.h\"").errors,
              HasSubstr("Belay does not support single-operator calls"));
}

TEST_F(Compiler, AcceptsTheVendorsOptionsThatMeanNothingHere) {
  project_.Write("a.cce", Storing("4"));
  Output({"belay-cc", "-xcce", "--cce-aicore-arch=dav-c220", "-mllvm", "-cce-aicore-stack-size=0x8000",
          "--run-mode=sim", "-Xhost-start", "-Wall", "-Xhost-end", "a.cce", "-lascendcl", "-ltiling_api", "-lm"});
  EXPECT_EQ(Output({"belay", "run", "a.out"}), "4 0 ");
}

TEST_F(Compiler, LinksTheCubeCopyOfADeviceFunctionFromAnotherFile) {
  project_.Write(
      "callee.asc",
      "namespace n { __aicore__ int Pass(int) {\n#ifdef __DAV_CUBE__\nreturn 1;\n#else\nreturn 2;\n#endif\n} }");
  project_.Write("caller.asc",
                 "namespace n { extern __aicore__ int Pass(int); }\n"
                 "__global__ __mix__(1, 1) void kernel(__gm__ int* out) { out[16 * (n::Pass(0) - 1)] = n::Pass(0); }");
  project_.Write("main.cpp", "__global__ __aicore__ void kernel(__gm__ int* out);" + std::string(kMain));
  Output({"belay-cc", "-dc", "--sanitizer", "callee.asc", "caller.asc"});
  Output({"belay-cc", "-lib", "callee.o", "caller.o", "-o", "libstatic.a"});
  Output({"belay-cc", "main.cpp", "libstatic.a", "-o", "with_static"});
  EXPECT_EQ(Output({"./with_static"}), "1 2 ");
  Output({"belay-cc", "-shared", "callee.o", "caller.o", "-o", "libshared.so"});
  EXPECT_EQ(Output({"belay", "run", "main.cpp", "-L.", "-lshared", "-Wl,-rpath,."}), "1 2 ");
}

TEST_F(Compiler, ListsTheHeadersOfBothPassesForMake) {
  project_.Write("cube only.h", "");
  project_.Write("a.asc", "#ifdef __DAV_CUBE__\n#include \"cube only.h\"\n#endif\n__global__ __cube__ void k() {}");
  Output({"belay-cc", "-c", "a.asc", "-MD"});
  EXPECT_THAT(ReadFile(project_.folder() / "a.d"),
              AllOf(testing::StartsWith("a.o: a.asc"), HasSubstr("cube\\ only.h")));
}

TEST_F(Compiler, MeansTheSameWithAndWithoutPrecompiledHeaders) {
  project_.Write("a.asc", "#include \"kernel_operator.h\"\n" + Storing("K_MAX_SHAPE_DIM"));
  project_.Write("b.asc",
                 "#define K_MAX_SHAPE_DIM 1\n#include "
                 "\"kernel_operator.h\"\n" +
                     Storing("K_MAX_SHAPE_DIM"));
  project_.Write("c.asc", "namespace AscendC { constexpr int Add = 9; }\n" + Storing("AscendC::Add"));
  std::set<std::string> outputs;
  for (const std::string source : {"a.asc", "b.asc", "c.asc"}) {
    Output({"belay-cc", source, "-o", "with"});
    Output({"BELAY_PCH=0", "belay-cc", source, "-o", "without"});
    EXPECT_EQ(Output({"./with"}), Output({"./without"}));
    outputs.insert(Output({"./with"}));
  }
  EXPECT_EQ(outputs.size(), 3);
}

TEST_F(Compiler, LetsADivisorStillBeZeroAfterTheDivision) {
  if (__has_feature(undefined_behavior_sanitizer)) GTEST_SKIP() << "the sanitizer stops at the division";
  project_.Write("a.asc", R"(__global__ __vector__ void kernel(__gm__ int* out) {
  const unsigned tiles = out[1];
  out[16] = 7U % tiles;
  out[0] = tiles == 0 ? 1 : 2;
})" + std::string(kMain));
  EXPECT_EQ(Output({"belay", "run", "-O2", "a.asc"}), "1 7 ");
}

TEST_F(Compiler, GivesTheCodesOfTypesAsEnumeratorsInAscAndAsMacrosElsewhere) {
  const std::string headers = "#include \"kernel_operator.h\"\n#include \"kernel_type.h\"\n";
  project_.Write("a.asc", headers + Storing("AscendC::DT_BF16"));
  project_.Write("b.cpp", headers + "using namespace AscendC;\nenum DataType {} type;\nDataType same;\n#if DT_BF16\n" +
                              Storing("DT_BF16") + "#endif\n");
  EXPECT_EQ(Output({"belay", "run", "a.asc"}), "26 0 ");
  EXPECT_EQ(Output({"belay", "run", "b.cpp"}), "27 0 ");
}

TEST_F(Compiler, TakesVoidPointersForAddressesAndNumbersForPlacesInTheSharedScratchpad) {
  project_.Write("a.cpp", R"(#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
namespace optiling { struct Own {}; }
using namespace optiling;
extern "C" __global__ __vector__ void kernel(GM_ADDR out, int value, GM_ADDR unused) {
  [[maybe_unused]] SoftMaxTiling plain;
  reinterpret_cast<__ssbuf__ int*>(0)[2] = value;
  __ssbuf__ int* base = (__ssbuf__ int*)AscendC::GetSsbufBaseAddr();
  *(__gm__ int*)out = base[2] + *((__ssbuf__ int*)8);
}
int main() {
  void* out;
  aclrtMalloc(&out, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  kernel<<<1, nullptr, nullptr>>>(out, 21, nullptr);
  std::printf("%d", *static_cast<int*>(out));
})");
  EXPECT_EQ(Output({"belay", "run", "--npu-arch=dav-3510", "a.cpp"}), "42");
}

TEST_F(Compiler, OnlyWarnsOfNarrowingInBraces) {
  project_.Write("a.asc", Storing("unsigned{(out[1] + 1) * sizeof(int)}"));
  const CommandResult result = project_.Run({"belay", "run", "a.asc"});
  EXPECT_EQ(result.output, "4 0 ") << result;
  EXPECT_THAT(result.errors, HasSubstr("warning: non-constant-expression cannot be narrowed"));
}

TEST_F(Compiler, KeepsTheLineOfAFaultAtEveryOptimisationLevel) {
  project_.Write(
      "a.asc",
      "#include \"kernel_operator.h\"\nusing namespace AscendC;\n__global__ __vector__ void kernel(__gm__ int* out) {\n"
      "LocalTensor<float> t(TPosition::VECCALC, 0, 8);\nif (*out != 0) Add(t, t, t, 8);\nelse Add(t, t[1], t, 8);\n}" +
          std::string(kMain));
  for (const std::string level : {"-O0", "-O3"}) {
    EXPECT_THAT(project_.Run({"belay", "run", level, level == "-O0" ? "-g" : "-g0", "a.asc"}).errors,
                AllOf(testing::StartsWith("a.asc:6: error: [misaligned] Add: src0"), Not(HasSubstr("called from"))));
  }
}

}  // namespace
}  // namespace belay::test
