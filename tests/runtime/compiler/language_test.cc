// The rules of the device language. A line that must draw a message ends in `// error: WORDS` or `// warning: WORDS`,
// and no other line may draw one.
#include <gmock/gmock.h>

#include <map>
#include <regex>
#include <sstream>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string BuiltWith() {
  const std::string layout = ReadFile(BuildFolder() / "lib/belay/layout.json");
  std::smatch match;
  std::regex_search(layout, match, std::regex("\"compiler\": (\".*\")"));
  return match[1];
}

class DeviceLanguage : public testing::Test {
 protected:
  void ExpectMarkedLines(const std::string& source, std::vector<std::string> options = {},
                         const std::string& file = "source.asc") const {
    project_.Write(file, source);
    options.insert(options.begin(), {"belay-cc", "--sanitizer", "-fsyntax-only", "-ferror-limit=0", "-w", file});
    const CommandResult result = project_.Run(options);
    std::multimap<int, std::string> messages;
    std::smatch match;
    std::istringstream errors(result.errors), lines(source);
    const std::regex heading(R"(^source\.\w+:(\d+):\d+: ((error|warning): .*))"), mark("// (error|warning): (.*)");
    for (std::string line; std::getline(errors, line);) {
      if (std::regex_search(line, match, heading)) messages.emplace(std::stoi(match[1]), match[2]);
    }
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      const auto message = messages.find(number);
      const std::string found = message != messages.end() ? message->second : "";
      if (std::regex_search(line, match, mark)) {
        EXPECT_THAT(found, AllOf(HasSubstr(match.str(1) + ": [device-language]"), HasSubstr(match.str(2)))) << line;
      } else {
        EXPECT_EQ(found, "") << line;
      }
    }
    EXPECT_EQ(result.status != 0, source.find("// error: ") != std::string::npos) << result;
  }

  Project project_;
};

TEST_F(DeviceLanguage, LetsOnlyDeviceCodeUseABlockLocalVariable) {
  ExpectMarkedLines(R"(
    #include "kernel_operator.h"
    __BLOCK_LOCAL__ __inline__ uint32_t calls;
    __global__ __vector__ void count(__gm__ uint32_t* out) { *out = ++calls; }
    int main() { return calls; }  // error: host code cannot
  )");
}

TEST_F(DeviceLanguage, KeepsHostAndDeviceCodeApart) {
  ExpectMarkedLines(R"(
    #include <algorithm>
    #include <cmath>
    #include <cstdlib>
    #include <limits>
    #include <tuple>
    #include <vector>
    int counter;
    __gm__ int in_global_memory;
    const int kTable[2] = {1, 2};
    inline int OfHost(int n) { return n; }
    constexpr int Half(int n) { return n / 2; }
    __host__ __aicore__ inline int OfBoth(int n) { return n; }
    inline [aicore] int Bracketed(int n) { return n; }
    __aicore__ inline int Declared(int n);
    inline int Declared(int n) { return n; }
    template <typename T> __aicore__ T Same(T n) { return n; }
    template <> inline char Same(char n) { return n; }
    __aicore__ inline int Merged(__gm__ int* p) { return *p; }
    __aicore__ inline int Merged(__ubuf__ int* p) { return *p; }
    inline int AfterMerged() { return rand(); }
    struct Shape { __aicore__ virtual int Area() { return 1; } };
    struct Plain { int n = 1; };
    struct Owner { __aicore__ Owner() {} ~Owner() {} };
    template <typename T> __aicore__ int NeverUsed(T n) { return OfHost(n); }
    template <typename T> __aicore__ int Deep(T n) { return OfHost(n); }  // error: host function OfHost
    __aicore__ inline int Depth(int n) { return n == 0 ? 0 : Depth(n - 1); }  // warning: recurse
    __global__ __vector__ void Other() {}
    __global__ __vector__ void Kernel(__gm__ int* out, __ubuf__ int* tile, Shape* shape) {  // error: __ubuf__ pointer
      const int n = *out;
      static int calls;
      Plain plain;
      *out = OfBoth(n) + Bracketed(n) + Declared(n) + Same(n) + Same('a') + Depth(n) + Deep(n) + Half(8) + ++calls;
      *out = std::min(n, 2) + std::abs(n) + std::numeric_limits<int>::max() + std::sqrt(1.0f * n) + kTable[n];
      *out = Merged(out) + Merged(tile) + in_global_memory + sizeof(OfHost(n)) + [&]() __aicore__ { return n + plain.n; }();
      if constexpr (sizeof(int) == 1) OfHost(n);
      std::tie(*out, plain.n) = std::make_tuple(n, n);
      *out = OfHost(n);                        // error: host function OfHost
      *out = AfterMerged();                    // error: host function AfterMerged
      [&](auto m) __aicore__ { *out = OfHost(m); }(n);  // error: host function OfHost
      *out = Half(n);                          // warning: lacks __aicore__
      *out = counter;                          // error: host's variable counter
      *out = shape->Area();                    // error: virtual
      std::vector<int> values(n);              // error: host's library
      out = (__gm__ int*)malloc(4);            // error: malloc
      *out = *new int;                         // error: no heap
      if (n == 0) throw 1;                     // error: exceptions
      Owner owner;                             // error: ~Owner
      Other();                                 // error: kernel Other
    }
    int main(int argc, char**) {
      Other<<<1>>>();
      return OfBoth(argc) + OfHost(argc) +
             Same(argc);  // error: device function Same
    })");
}

TEST_F(DeviceLanguage, JudgesTheSignaturesOfKernels) {
  ExpectMarkedLines(R"(
    #include <vector>
    struct Tiling { int rows = 1; struct { float scale[2]; } inner; };
    __global__ __vector__ void Right(float* x, __gm__ float* y, Tiling tiling, uint8_t flag) { __gm__ float* z = x; }
    __global__ __vector__ int Counts() { return 0; }                   // error: must return void
    __global__ __vector__ void Owns(std::vector<float> values) {}      // error: not plain data
    __global__ __vector__ void Refers(const Tiling& tiling) {}         // error: a reference
    struct Group { static __global__ __vector__ void Member() {} };    // error: member of a class
    )");
}

constexpr std::string_view kArithmetic = R"(
    __global__ __vector__ void Kernel(__gm__ float* x, __gm__ half* h, __gm__ bfloat16_t* b, uint32_t count) {
      constexpr uint32_t kCount = 8;
      constexpr double kScale = 1.0 / 3;
      x[0] = x[1] * 0.5 + 1.0 / count + kScale * x[2] + static_cast<float>(kCount) + float(int32_t(count));
      h[0] = static_cast<half>(static_cast<float>(h[1]) + 1.0f), b[0] = b[1], b[2] = bfloat16_t(1.0f);
      double sum = x[0];
      x[0] = sum * 2;     // error: double
      sum += 1;           // error: double
      x[0] = float(b[0]); // warning: bfloat16_t
)";

TEST_F(DeviceLanguage, KnowsWhichScalarArithmeticEachChipHas) {
  ExpectMarkedLines(std::string(kArithmetic) + R"(
      x[0] = static_cast<float>(count);  // error: unsigned integer
      count = (uint32_t)x[0];            // error: unsigned integer
      h[0] = h[1] + h[2];                // error: half
    })");
  ExpectMarkedLines(std::string(kArithmetic) + R"(
      x[0] = static_cast<float>(count);
      h[0] = h[1] + h[2];  // warning: half
    })",
                    {"--npu-arch=dav-3510"});
}

TEST_F(DeviceLanguage, KeepsAddressSpacesApart) {
  ExpectMarkedLines(R"(
    #include "kernel_operator.h"
    typedef __gm__ float Global;
    struct Holder { __ubuf__ float* tile; };
    __aicore__ inline void TakesPlain(float* p) {}
    __aicore__ inline void TakesGlobal(const __gm__ float* p) {}
    template <typename T> __aicore__ void TakesAny(T* p) { TakesGlobal(p); }
    template <typename T> __aicore__ void Reads(T* p) { TakesGlobal(p); }  // error: __ubuf__ pointer does not convert
    template <typename P> __aicore__ void Forwards(P p) { Reads(p + 1); }
    __global__ __vector__ void Kernel(__gm__ float* x, GM_ADDR raw) {
      float local[4];
      __ubuf__ float array[8];
      __ubuf__ float* tile = array;
      Global* hidden = x;
      auto* deduced = x + 1;
      __gm__ uint8_t* bytes = raw;
      TakesPlain(local), TakesPlain(&local[1]), TakesAny(x), TakesGlobal(hidden), TakesGlobal(deduced);
      TakesGlobal(reinterpret_cast<__gm__ float*>(raw)), TakesGlobal(nullptr);
      __ubuf__ float* wrong = x;          // error: __gm__ pointer does not convert to a __ubuf__ pointer
      Holder holder;
      holder.tile = &x[2];                // error: __gm__ pointer does not convert
      TakesPlain(x + 1);                  // error: to a pointer with no address space
      TakesGlobal(tile);                  // error: __ubuf__ pointer does not convert
      TakesGlobal(local);                 // error: no address space does not convert
      TakesGlobal((float*)raw);           // error: no address space does not convert
      TakesPlain(deduced);                // error: __gm__ pointer does not convert
      uint8_t* unmarked = raw;            // error: __gm__ pointer does not convert
      Forwards(x), Forwards(tile);
    })");
}

TEST_F(DeviceLanguage, JudgesVectorFunctionsAndTheirStacks) {
  ExpectMarkedLines(R"(
    struct Scale { float factor; };
    __simd_vf__ inline void Right(__ubuf__ float* x, uint32_t count) {}
    __simd_vf__ inline void Global(__gm__ float* x) {}    // error: __gm__ pointer
    __simd_vf__ inline void Refers(float& x) {}           // error: a reference
    __aicore__ inline half Twice(half h) { return h + h; }
    __simt_vf__ inline void Threads(__gm__ half* h, __ubuf__ float* tile, Scale scale) { float few[64]; *h = Twice(*h); }
    __simt_vf__ inline void Stack(float* table) {}        // error: no address space
    __simt_callee__ inline void Inner() { volatile float table[200]; }
    __simt_vf__ inline void Outer() { volatile float table[200]; Inner(); }  // warning: take 1600 bytes
    __global__ __vector__ void Kernel(__gm__ float* x, __gm__ half* h) {
      __ubuf__ float tile[8];
      float local[1024];
      asc_vf_call<Right>(tile, 8), asc_vf_call<Global>(x), asc_vf_call<Refers>(local[0]);
      asc_vf_call<Threads>(dim3(8), h, tile, Scale{}), asc_vf_call<Stack>(dim3(8), local), asc_vf_call<Outer>(dim3(8));
    })",
                    {"--npu-arch=dav-3510"});
}

TEST_F(DeviceLanguage, CountsArraysThatAreAliveTogetherAndObeysTheStackOption) {
  const std::string apart = "__global__ __vector__ void Apart() { { char a[20000]; } { char b[20000]; } }\n";
  const std::string together = "__global__ __vector__ void Together() { char a[20000]; { char b[20000]; } }";
  ExpectMarkedLines(apart + together + "  // warning: take 40000 bytes");
  ExpectMarkedLines(together, {"-mllvm", "-cce-aicore-stack-size=0x10000"});
}

TEST_F(DeviceLanguage, WantsTheMaskModeSetBeforeAMaskIsUsed) {
  ExpectMarkedLines(R"(
    #include "kernel_operator.h"
    using namespace AscendC;
    __aicore__ inline void Clear() { Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 64), 0.0f, 64, 1, 1, 8); }
    __global__ __vector__ void Initializes() { InitSocState(); Clear(); }
    __global__ __vector__ void HasPipe() { TPipe pipe; Clear(); }
    __global__ __vector__ void Counts() { Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 64), 0.0f, 64); }
    __global__ __vector__ void Inherits() {
      Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 64), 0.0f, 64, 1, 1, 8);  // warning: InitSocState
    })");
}

TEST_F(DeviceLanguage, WantsRegistersSetBeforeTheyAreReadAndLambdasMarked) {
  ExpectMarkedLines(R"(
    #include "kernel_operator.h"
    using namespace AscendC;
    __aicore__ inline LocalTensor<float> Tile() { return {TPosition::VECCALC, 0, 64}; }
    __global__ __vector__ void Compares() {
      InitSocState();
      Compare(Tile(), Tile(), CMPMODE::EQ, 64, {});
      GetCmpMask(Tile());
    }
    __global__ __vector__ void Inherits(__gm__ float* y) {
      SetMaskNorm();
      Abs<float, false>(Tile(), Tile(), MASK_PLACEHOLDER, 1, {});  // warning: call SetVectorMask first
      GetCmpMask(Tile());                                          // warning: call Compare first
      *y = GetAccVal<float>();                                     // warning: call ReduceSum first
      const auto marked = [&]() __aicore__ { *y = 1; };
      const auto unmarked = [&] { *y = 2; };
      marked();
      unmarked();  // warning: lacks __aicore__
    })");
}

TEST_F(DeviceLanguage, TakesTheStackOfAThreadFromAclInit) {
  project_.Write("k.asc", R"(#include "acl/acl.h"
    __global__ void Deep(int at) { volatile char bytes[2000]; bytes[at] = 1; }
    int main(int, char** argv) {
      if (aclInit(argv[1]) != ACL_SUCCESS) return 2;
      Deep<<<1, 1, 0, nullptr>>>(0);
    })");
  const auto check = [&](const std::string& configuration) {
    project_.Write("acl.json", configuration);
    return project_.Run(
        {"belay", "check", "--strict", "--npu-arch=dav-3510", "--enable-simt", "k.asc", "--", "acl.json"});
  };
  EXPECT_THAT(check(R"({"StackSize": {"simt_stack_size": 1920}})").errors, HasSubstr("take 2000 bytes"));
  EXPECT_EQ(check("\xEF\xBB\xBF{\"StackSize\": {\"simt_stack_size\": 2048}}\r\n").errors, "");
  EXPECT_THAT(check("{\"StackSize\": ").errors, HasSubstr("cannot read acl.json"));
}

TEST_F(DeviceLanguage, AppliesToC) {
  ExpectMarkedLines(R"(
    static int OfHost(int n) { return n; }
    __aicore__ static int OfDevice(__gm__ int* p) { return *p; }
    __global__ __vector__ void Kernel(__gm__ int* out) {
      *out = OfDevice(out);
      *out = OfHost(*out);  // error: host function OfHost
    }
    int main(void) { Kernel<<<1, 0, 0>>>(0); })",
                    {}, "source.c");
}

constexpr std::string_view kTwoKernels = R"(#include "acl/acl.h"
    __aicore__ int Depth(int n) { return n == 0 ? 0 : 1 + Depth(n - 1); }
    __global__ __vector__ void Recurses(int n) { Depth(n); }
    __global__ __vector__ void Idles() {}
    int main(int argc, char**) {
      if (argc > 1) Recurses<<<1>>>(2);
      Idles<<<1>>>();
      return aclrtSynchronizeDevice();
    })";

TEST_F(DeviceLanguage, ReportsAWarningWheneverItsKernelIsLaunched) {
  project_.Write("two.asc", kTwoKernels);
  EXPECT_EQ(project_.Run({"belay", "check", "--strict", "two.asc"}).errors, "");
  // These come from the cache.
  EXPECT_EQ(project_.Run({"belay", "check", "two.asc", "--", "recurse"}).status, 0);
  const CommandResult strict = project_.Run({"belay", "check", "--strict", "two.asc", "--", "recurse"});
  EXPECT_EQ(strict.status, 1);
  EXPECT_THAT(strict.errors, AllOf(HasSubstr("two.asc:2: warning: [unsupported]"), HasSubstr("in kernel Recurses")));
}

TEST_F(DeviceLanguage, SaysSoWhenAnotherCompilerCannotLoadTheRules) {
  project_.Write("two.asc", kTwoKernels);
  project_.Write("other-clang", "#!/bin/sh\nexec " + BuiltWith() + " \"$@\"\n");
  std::filesystem::permissions(project_.folder() / "other-clang", std::filesystem::perms::owner_all);
  const CommandResult result = project_.Run({"BELAY_CLANG=./other-clang", "belay", "check", "--strict", "two.asc"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, HasSubstr("warning: [incomplete] the rules of the device language were skipped"));
}

TEST_F(DeviceLanguage, LeavesAPlainBuildAlone) {
  project_.Write("double.asc", "__global__ __vector__ void Kernel(__gm__ double* x) { x[0] += x[1]; }");
  EXPECT_EQ(project_.Run({"belay-cc", "-fsyntax-only", "double.asc"}).status, 0);
}

TEST_F(DeviceLanguage, ShowsHostCodeNoMacroOfTheDevice) {
  project_.Write("host_only.h",
                 "#include <numeric>\n#pragma pack(push, 1)\nstruct Packed { char c; int n; };\n#pragma pack(pop)\n");
  project_.Write("macros.asc", R"(#include <cstdio>
    #include "acl/acl.h"
    #if !defined(__NPU_ARCH__) && defined(__NPU_HOST__) && !defined(__NPU_DEVICE__)
    #include "host_only.h"
    static int OnlyOnHost() { return std::gcd(10, 15) * sizeof(Packed); }
    #endif
    #if __CCE_AICORE__ >= 220
    #define SIDE "device"
    int Either() { return 1; }
    #else
    #define SIDE "host"
    int Either() { return 2; }
    #endif
    namespace n { struct Both {
      Both() : side{SIDE} {}
      __aicore__ static int Chip() {
    #if defined(__NPU_DEVICE__) && !defined(__NPU_HOST__)
        return __NPU_ARCH__;
    #else
        return 0;
    #endif
      }
      const char* side;
    }; }
    struct Unpacked { char c; int n; };
    template <int kIndex> __global__ __mix__(1, 1) void Store(__gm__ int* out) { out[kIndex] = n::Both::Chip(); }
    int main() {
      int* out = nullptr;
      aclrtMalloc((void**)&out, 8, ACL_MEM_MALLOC_HUGE_FIRST);
      aclrtMemset(out, 8, 0, 8);
    #ifdef __DAV_C220_VEC__
      Store<0><<<1>>>(out);
    #else
      Store<1><<<1>>>(out);
    #endif
      int stored[2];
      aclrtSynchronizeDevice();
      aclrtMemcpy(stored, 8, out, 8, ACL_MEMCPY_DEVICE_TO_HOST);
      printf("%d %d %s %d %d %zu %d", stored[0], stored[1], n::Both().side, Either(), OnlyOnHost(), sizeof(Unpacked),
             __builtin_LINE());
    })");
  const CommandResult result = project_.Run({"belay", "run", "macros.asc"});
  EXPECT_EQ(result.output, "0 2201 host 2 25 8 40") << result;
  project_.Write("host_only.h", "#include <numeric>\nstruct Packed { char c; };\n");
  EXPECT_THAT(project_.Run({"belay", "run", "macros.asc"}).output, HasSubstr("host 2 5 8"));
}

TEST_F(DeviceLanguage, LeavesOutDeviceFunctionsThatOnlyTheHostsPassSees) {
  project_.Write("chips.asc", R"(#include "kernel_operator.h"
    struct Kernel {
    #if defined(__NPU_ARCH__) && __NPU_ARCH__ == 2201
      __aicore__ void WithTensors() {}
    #else
      __aicore__ void WithRegisters() { AscendC::Reg::MaskReg mask; }
    #endif
    };
    #if __NPU_ARCH__ != 2201
    namespace newer { struct Step {
      __aicore__ void Run() { AscendC::Reg::MaskReg mask; }
      static int Count() { return 7; }
    }; }
    #endif
    int main() { return newer::Step::Count(); })");
  EXPECT_EQ(project_.Run({"belay", "run", "chips.asc"}).status, 7);
}

TEST_F(DeviceLanguage, LetsEachSideCallItsOwnOfTwoFunctionsWithOneSignature) {
  project_.Write("twins.asc", R"(#include <cstdio>
    #include "acl/acl.h"
    int Round(int count, int) { return count + 1; }
    __aicore__ inline int Round(int n, int step) { return n + step; }
    __global__ __vector__ void Store(__gm__ int* out) { *out = Round(10, 20); }
    int main() {
      int *out = nullptr, stored = 0;
      aclrtMalloc((void**)&out, 4, ACL_MEM_MALLOC_HUGE_FIRST);
      Store<<<1>>>(out);
      aclrtSynchronizeDevice();
      aclrtMemcpy(&stored, 4, out, 4, ACL_MEMCPY_DEVICE_TO_HOST);
      printf("%d %d", stored, Round(10, 20));
    })");
  const CommandResult result = project_.Run({"belay", "check", "twins.asc"});
  EXPECT_EQ(result.output, "30 11") << result;
  EXPECT_EQ(result.status, 0) << result;
}

TEST_F(DeviceLanguage, HoldsTheSecondResultsOfMathFunctionsToTheirAllocation) {
  project_.Write("results.asc", R"(#include "acl/acl.h"
    #include "simt_api/asc_simt.h"
    __global__ void Split(float* out, int call) {
      float* const past = out + 100;
      if (call == 0) sincosf(1.0f, out, past);
      if (call == 1) *out = modff(1.5f, past);
      if (call == 2) *out = frexpf(1.5f, (int*)past);
      if (call == 3) *out = remquof(7.0f, 2.0f, (int*)past);
    }
    int main(int, char** argv) {
      float* out = nullptr;
      aclrtMalloc((void**)&out, 32, ACL_MEM_MALLOC_HUGE_FIRST);
      Split<<<1, 1, 0, nullptr>>>(out, atoi(argv[1]));
      aclrtSynchronizeDevice();
    })");
  for (const char* call : {"0", "1", "2", "3"}) {
    const CommandResult result =
        project_.Run({"belay", "check", "--npu-arch=dav-3510", "--enable-simt", "results.asc", "--", call});
    EXPECT_THAT(result.errors, HasSubstr("error: [out-of-bounds]")) << result;
  }
}

TEST_F(DeviceLanguage, PreprocessesForTheHostOnlyASourceThatNeedsIt) {
  project_.Write("plain.asc", "#include \"kernel_operator.h\"\nint main() {}");
  project_.Write("tests.asc", "#ifdef __NPU_ARCH__\n#endif\nint main() {}");
  EXPECT_THAT(project_.Run({"belay-cc", "-v", "-E", "plain.asc"}).errors, Not(HasSubstr("host_pass.h")));
  EXPECT_THAT(project_.Run({"belay-cc", "-v", "-E", "tests.asc"}).errors, HasSubstr("host_pass.h"));
}

}  // namespace
}  // namespace belay::test
