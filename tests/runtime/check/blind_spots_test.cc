// Faults that hide behind raw pointers, registers and the library's own staging, and the harmless forms of each.
// One program for each chip holds the kernels, and its argument says whether they are to be faulty.
#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/project.h"

namespace belay::test {
namespace {

constexpr std::string_view kStart = R"(#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
float* Allocate(size_t count, aclError (*allocate)(void**, size_t, aclrtMemMallocPolicy) = aclrtMalloc) {
  void* memory = nullptr;
  allocate(&memory, count * 4, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(memory, count * 4, 1, count * 4);
  return static_cast<float*>(memory);
}
__aicore__ inline GlobalTensor<float> Global(__gm__ float* data) {
  GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer(data);
  return tensor;
}
)";

/// With "faulty", each line that ends in `// SEVERITY: [KIND]` must draw that finding, and no
/// other finding may come. With no argument there must be none.
void ExpectMarkedFindings(const std::string& body, const std::string& chip) {
  const Project project;
  const std::string source = std::string(kStart) + body;
  project.Write("k.asc", source);
  EXPECT_EQ(project.Run({"belay", "check", "--npu-arch=" + chip, "k.asc"}).errors, "");
  const std::string report = project.Run({"belay", "check", "--npu-arch=" + chip, "k.asc", "--", "faulty"}).errors;

  std::istringstream lines(source);
  int number = 1, errors = 0, warnings = 0;
  for (std::string line; std::getline(lines, line); ++number) {
    const size_t mark = line.find("// ");
    if (mark == std::string::npos) continue;
    ++(line.substr(mark + 3).starts_with("error") ? errors : warnings);
    EXPECT_THAT(report, testing::HasSubstr("k.asc:" + std::to_string(number) + ": " + line.substr(mark + 3))) << line;
  }
  EXPECT_THAT(report, testing::ContainsRegex("belay: " + std::to_string(errors) + " errors? and " +
                                             std::to_string(warnings) + " warning"));
}

TEST(BlindSpots, OfDav2201) {
  ExpectMarkedFindings(R"(
    __global__ __vector__ void Fills(__gm__ float* y, bool is_faulty) {
      TPipe pipe;
      InitGlobalMemory(Global(y), 64, 3.0f);
      InitGlobalMemory(Global(y + 64), 64, is_faulty ? 5.0f : 3.0f);  // error: [pipe-race]
    }
    template <int kWhich> __global__ __vector__ void Stores(__gm__ float* y, uint32_t count) {
      LocalTensor<float> tile(TPosition::VECCALC, 0, count);
      Duplicate(tile, 7.0f, count);
      PipeBarrier<PIPE_ALL>();
      if (kWhich == 0) DataCopy(Global(y), tile, count);  // warning: [out-of-bounds]
      if (kWhich == 1) DataCopy(Global(y), tile, count);  // error: [out-of-bounds]
    }
    template <int kDefined> __global__ __vector__ void Pads(__gm__ float* y, bool is_faulty) {
      LocalTensor<float> tile(TPosition::VECCALC, 0, 16);
      Duplicate(tile, 7.0f, is_faulty ? kDefined : 16);
      PipeBarrier<PIPE_ALL>();
      if (kDefined == 13) DataCopy(Global(y), tile, 16);  // warning: [uninitialized]
      if (kDefined == 7) DataCopy(Global(y), tile, 16);   // error: [uninitialized]
    }
    int main(int argc, char**) {
      const bool is_faulty = argc > 1;
      Fills<<<1>>>(Allocate(128), is_faulty);
      Stores<0><<<1>>>(Allocate(250), is_faulty ? 264 : 248);
      Stores<1><<<1>>>(Allocate(250, aclrtMallocAlign32), is_faulty ? 264 : 248);
      float *y = Allocate(32), host[32];
      Pads<13><<<1>>>(y, is_faulty);
      Pads<7><<<1>>>(y + 16, is_faulty);
      aclrtSynchronizeDevice();
      return aclrtMemcpy(host, sizeof(host), y, sizeof(host), ACL_MEMCPY_DEVICE_TO_HOST);
    })",
                       "dav-2201");
}

TEST(BlindSpots, OfDav3510) {
  ExpectMarkedFindings(R"(
    __simd_vf__ inline void Least(__ubuf__ float* values, __ubuf__ float* result, uint32_t count) {
      Reg::RegTensor<float> loaded, scaled, least;
      Reg::MaskReg all = Reg::CreateMask<float>(), valid = Reg::UpdateMask<float>(count);
      Reg::LoadAlign(loaded, values);
      Reg::Muls(scaled, loaded, 2.0f, all);
      Reg::Reduce<Reg::ReduceType::MIN>(least, scaled, valid);  // error: [uninitialized]
      Reg::StoreAlign(result, scaled, all);
    }
    __global__ __vector__ void Reduces(__gm__ float* x, __gm__ float* y, uint32_t count) {
      LocalTensor<float> values(TPosition::VECCALC, 0, 64), result(TPosition::VECCALC, 256, 64);
      DataCopy(values, Global(x), 40);
      PipeBarrier<PIPE_ALL>();
      asc_vf_call<Least>((__ubuf__ float*)values.GetPhyAddr(), (__ubuf__ float*)result.GetPhyAddr(), count);
      PipeBarrier<PIPE_ALL>();
      DataCopy(Global(y), result, count);  // error: [uninitialized]
    }
    __simd_vf__ inline void Rows(__ubuf__ float* first, __ubuf__ float* second, uint32_t step, uint32_t count) {
      Reg::RegTensor<float> ones;
      Reg::MaskReg row = Reg::CreateMask<float, Reg::MaskPattern::VL8>(), some = Reg::UpdateMask<float>(count);
      Reg::Duplicate(ones, 1.0f);
      for (uint16_t i = 0; i < 4; ++i) Reg::StoreAlign(first + i * step, ones, row);  // error: [out-of-bounds]
      for (uint16_t i = 0; i < 4; ++i) Reg::StoreAlign(i % 2 == 0 ? first : second, ones, row);
      Reg::StoreAlign(second, ones, some);  // error: [out-of-bounds]
    }
    __global__ __vector__ void Overruns(bool is_faulty) {
      TPipe pipe;
      TBuf<TPosition::VECCALC> first, second, third;
      pipe.InitBuffer(first, 128), pipe.InitBuffer(second, 128), pipe.InitBuffer(third, 128);
      asc_vf_call<Rows>((__ubuf__ float*)first.Get<float>().GetPhyAddr(), (__ubuf__ float*)second.Get<float>().GetPhyAddr(),
                        is_faulty ? 16 : 8, is_faulty ? 33 : 32);
    }
    __global__ __vector__ void Stores(__gm__ float* y, uint32_t count) {
      LocalTensor<float> tile(TPosition::VECCALC, 0, count);
      Duplicate(tile, 7.0f, count);
      PipeBarrier<PIPE_ALL>();
      DataCopy(Global(y), tile, count);  // error: [out-of-bounds]
    }
    int main(int argc, char**) {
      const bool is_faulty = argc > 1;
      float *y = Allocate(64), host[64];
      Reduces<<<1>>>(Allocate(40), y, is_faulty ? 64 : 40);
      Overruns<<<1>>>(is_faulty);
      Stores<<<1>>>(Allocate(250), is_faulty ? 264 : 248);
      aclrtSynchronizeDevice();
      return aclrtMemcpy(host, sizeof(host), y, sizeof(host), ACL_MEMCPY_DEVICE_TO_HOST);
    })",
                       "dav-3510");
}

}  // namespace
}  // namespace belay::test
