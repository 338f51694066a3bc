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

TEST(BlindSpots, OfScalarsFlagsAndHarmlessRaces) {
  ExpectMarkedFindings(R"(
    class Rows {
     public:
      __aicore__ Rows() {}
      __aicore__ void Init(bool sets) { if (sets) first_ = 1; Pass(unused_); }
      __aicore__ static void Pass(uint64_t) {}
      __aicore__ void Count(__gm__ float* y) {
        for (uint32_t row = first_; row < 4; ++row) y[row] = 1;  // warning: [uninitialized]
      }
     private:
      uint32_t first_;
      uint64_t unused_;
    };
    __global__ __vector__ void Unset(__gm__ float* y, bool is_faulty) {
      Rows rows;
      rows.Init(!is_faulty);
      rows.Count(y);
      int64_t limit;
      if (!is_faulty) limit = 3;
      if (limit > 2) y[0] = 2;  // warning: [uninitialized]
    }
    __global__ __vector__ void Overruns(uint32_t count) {
      TPipe pipe;
      TBuf<TPosition::VECCALC> first, second;
      pipe.InitBuffer(first, 64), pipe.InitBuffer(second, 64);
      auto* words = (volatile __ubuf__ uint32_t*)first.Get<uint32_t>().GetPhyAddr();
      for (uint32_t i = 0; i < count; ++i) words[i] = i;  // error: [out-of-bounds]
    }
    __global__ __vector__ void Transposes(uint8_t repeats) {
      TPipe pipe;
      TBuf<TPosition::VECCALC> to, from;
      pipe.InitBuffer(to, 512), pipe.InitBuffer(from, 2048);
      uint64_t dst[16], src[16];
      for (int i = 0; i < 16; ++i) dst[i] = (uint64_t)to.Get<half>()[16 * i].GetPhyAddr();
      for (int i = 0; i < 16; ++i) src[i] = (uint64_t)from.Get<half>()[1024 - 512 + 16 * i].GetPhyAddr();
      const uint16_t stride = repeats - 1;
      TransDataTo5HD<half>(dst, src, {false, false, repeats, uint16_t(16 * stride), 0});  // error: [out-of-bounds]
    }
    __global__ __vector__ void Signals(__gm__ float* data, __gm__ float* flag, bool is_faulty) {
      LocalTensor<float> tile(TPosition::VECCALC, 0, 64);
      if (GetBlockIdx() == 0) {
        Duplicate(tile, 5.0f, 64);
        PipeBarrier<PIPE_ALL>();
        DataCopy(Global(data), tile, 64);
        if (!is_faulty) PipeBarrier<PIPE_MTE3>();
        DataCopy(Global(flag), tile, 8);
      } else {
        while (ReadGmByPassDCache((__gm__ uint32_t*)flag) == 0x01010101) {}
        DataCopy(tile, Global(data), 64);  // error: [core-race]
      }
    }
    __global__ __vector__ void UnusedLanes(__gm__ float* x, __gm__ float* y, bool is_faulty) {
      LocalTensor<float> rows(TPosition::VECCALC, 0, 64), out(TPosition::VECCALC, 256, 64);
      DataCopy(rows, Global(x), 16);
      PipeBarrier<PIPE_ALL>();
      Muls(out, rows, 2.0f, is_faulty ? 64 : 16);
      DataCopy(rows[16], Global(x), 16);  // warning: [pipe-race]
      PipeBarrier<PIPE_ALL>();
      DataCopy(Global(y), out, 16);
    }
    template <bool kIsRead> __global__ __vector__ void Overwrites(__gm__ float* x, __gm__ float* y, bool is_faulty) {
      LocalTensor<float> tile(TPosition::VECCALC, 0, 64);
      Duplicate(tile, 1.0f, 64);
      if (!is_faulty) PipeBarrier<PIPE_ALL>();
      if (!kIsRead) DataCopy(tile, Global(x), 64);  // warning: [pipe-race]
      if (kIsRead) DataCopy(tile, Global(x), 64);   // error: [pipe-race]
      PipeBarrier<PIPE_ALL>();
      if (kIsRead) DataCopy(Global(y), tile, 64);
    }
    __global__ __vector__ void Saturates(bool is_faulty) {
      SetSaturationFlag<SaturationMode::CAST>(false);
      LocalTensor<half> tile(TPosition::VECCALC, 0, 16);
      Duplicate(tile, half(1), 16);  // warning: [unpaired-event]
      if (!is_faulty) SetSaturationFlag<SaturationMode::CAST>(true);
    }
    int main(int argc, char**) {
      const bool is_faulty = argc > 1;
      Unset<<<1>>>(Allocate(8), is_faulty);
      Overruns<<<1>>>(is_faulty ? 17 : 16);
      Transposes<<<1>>>(is_faulty ? 2 : 1);
      Signals<<<2>>>(Allocate(64), Allocate(8), is_faulty);
      UnusedLanes<<<1>>>(Allocate(16), Allocate(16), is_faulty);
      Overwrites<false><<<1>>>(Allocate(64), Allocate(64), is_faulty);
      Overwrites<true><<<1>>>(Allocate(64), Allocate(64), is_faulty);
      Saturates<<<1>>>(is_faulty);
      return aclrtSynchronizeDevice();
    })",
                       "dav-2201");
}

TEST(BlindSpots, OfArraysFloatsAndUpdatesThatNothingHasSet) {
  ExpectMarkedFindings(R"(
    struct Stage {
      float scale;
    };
    struct Stages {
      __aicore__ explicit Stages(int count) {
        for (int i = 0; i < count; ++i) lengths[i] = 2, stages[i].scale = 3;
      }
      __aicore__ void Store(__gm__ float* y) {
        if (lengths[1] == 2) y[0] = 1;  // warning: [uninitialized]
        y[1] = 2 * stages[1].scale;     // warning: [uninitialized]
      }
      int32_t lengths[2];
      Stage stages[2];
    };
    __aicore__ inline void Locals(__gm__ float* y, bool is_faulty) {
      int64_t extents[2][3];
      for (int i = 0; i < (is_faulty ? 5 : 6); ++i) extents[i / 3][i % 3] = i;
      if (extents[1][2] == 5) y[2] = 1;  // warning: [uninitialized]
      Stage pair[2];
      pair[is_faulty ? 0 : 1].scale = 4;
      y[3] = -pair[1].scale;  // warning: [uninitialized]
      float sum;
      uint32_t count;
      if (!is_faulty) sum = 1, count = 1;
      y[4] = (sum += 2);  // warning: [uninitialized]
      y[5] = count++ + 1 == 2;  // warning: [uninitialized]
      int32_t bins[3], next = 0;
      bins[0] = 6;
      bins[next++] += 1;
      y[6] = bins[0] + next;
    }
    __global__ __vector__ void Unset(__gm__ float* y, bool is_faulty) {
      Stages stages(is_faulty ? 1 : 2);
      stages.Store(y);
      Locals(y, is_faulty);
    }
    int main(int argc, char**) {
      float* y = Allocate(7);
      Unset<<<1>>>(y, argc > 1);
      aclrtSynchronizeDevice();
      float results[7];
      aclrtMemcpy(results, sizeof(results), y, sizeof(results), ACL_MEMCPY_DEVICE_TO_HOST);
      const float expected[7] = {1, 6, 1, -4, 3, 1, 8};
      if (argc == 1 && __builtin_memcmp(results, expected, sizeof(results)) != 0) __builtin_trap();
    })",
                       "dav-2201");
}

TEST(BlindSpots, OfTheCachesLocksAndQueuesOfDav3510) {
  ExpectMarkedFindings(R"(
    #include "c_api/asc_simd.h"
    __global__ __vector__ void Rereads(__gm__ float* x, bool is_faulty) {
      LocalTensor<float> tile(TPosition::VECCALC, 0, 16);
      const NdDmaParams<float, 1> all = {{{1}, {1}, {16}, {0}, {0}}, 0};
      for (int turn = 0; turn < 2; ++turn) {
        if (!is_faulty) NdDmaDci();
        DataCopy<float, 1>(tile, Global(x), all);  // error: [cache-coherence]
        PipeBarrier<PIPE_ALL>();
        Duplicate(tile, 3.0f, 16);
        PipeBarrier<PIPE_ALL>();
        DataCopy(Global(x), tile, 16);
        PipeBarrier<PIPE_ALL>();
      }
    }
    __global__ __vector__ void Locks(__gm__ float* y, bool is_faulty) {
      LocalTensor<float> tile(TPosition::VECCALC, 0, 16);
      asc_lock(PIPE_V, 0);
      Duplicate(tile, 3.0f, 16);
      asc_unlock(PIPE_V, 0);
      asc_lock(PIPE_MTE3, 0, is_faulty ? ASC_LOCK_NON_BLOCK : ASC_LOCK_BLOCK);
      DataCopy(Global(y), tile, 16);  // error: [pipe-race]
      asc_unlock(PIPE_MTE3, 0);
    }
    __global__ __vector__ void Queues(__gm__ float* x, bool is_faulty) {
      TPipe pipe;
      TQue<TPosition::VECIN, 8> queue;
      pipe.InitBuffer(queue, 8, 64);
      LocalTensor<float> tiles[8];
      for (auto& tile : tiles) {
        tile = queue.AllocTensor<float>();
        DataCopy(tile, Global(x), 16);
        queue.EnQue(tile);
      }
      if (is_faulty) Abs(tiles[7], tiles[7], 16);  // error: [pipe-race]
      for (int i = 0; i < 8; ++i) {
        LocalTensor<float> tile = queue.DeQue<float>();
        queue.FreeTensor(tile);
      }
    }
    __global__ __mix__(1, 1) void Shares(__gm__ uint32_t* y, bool is_faulty) {
      auto* words = (volatile __ssbuf__ uint32_t*)0;
      if ASCEND_IS_AIC {
        words[1] = 7;
        words[0] = 0x600D;
      } else {
        if (!is_faulty) while (words[0] != 0x600D) {}
        *y = words[1];  // error: [core-race]
      }
    }
    __global__ __vector__ void Reserved(uint32_t offset) {
      Duplicate(LocalTensor<float>(TPosition::VECCALC, offset, 8), 1.0f, 8);  // error: [capacity]
    }
    int main(int argc, char**) {
      const bool is_faulty = argc > 1;
      Rereads<<<1>>>(Allocate(16), is_faulty);
      Locks<<<1>>>(Allocate(16), is_faulty);
      Queues<<<1>>>(Allocate(16), is_faulty);
      Shares<<<1>>>((uint32_t*)Allocate(8), is_faulty);
      Reserved<<<1>>>(248 * 1024 - (is_faulty ? 0 : 32));
      return aclrtSynchronizeDevice();
    })",
                       "dav-3510");
}

TEST(BlindSpots, OfMaskRegistersThatNothingHasSet) {
  ExpectMarkedFindings(R"(
    __simd_vf__ inline void Doubles(__ubuf__ float* data, bool is_faulty) {
      Reg::RegTensor<float> values;
      Reg::MaskReg all = Reg::CreateMask<float>(), either, some, ignored;
      if (!is_faulty) some = all;
      Reg::Duplicate(values, 1.0f);
      Reg::Or(either, all, all, some);     // error: [uninitialized]
      Reg::Muls(values, values, 2.0f, some);  // error: [uninitialized]
      Reg::StoreAlign(data, values, some);    // error: [uninitialized]
      Reg::StoreAlign<float, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(data + 64, values, ignored);
    }
    __global__ __vector__ void Masks(bool is_faulty) {
      LocalTensor<float> tile(TPosition::VECCALC, 0, 128);
      asc_vf_call<Doubles>((__ubuf__ float*)tile.GetPhyAddr(), is_faulty);
    }
    int main(int argc, char**) {
      Masks<<<1>>>(argc > 1);
      return aclrtSynchronizeDevice();
    })",
                       "dav-3510");
}

TEST(BlindSpots, OfUndefinedBitsInRegisters) {
  // Only the low byte of lane 0 is defined. A shift brings four undefined bits into it.
  ExpectMarkedFindings(R"(
    __simd_vf__ inline void Shifts(__ubuf__ uint16_t* data, uint16_t kept) {
      Reg::RegTensor<uint16_t> values, bits;
      Reg::MaskReg first = Reg::CreateMask<uint16_t, Reg::MaskPattern::VL1>();
      Reg::LoadAlign(values, data);
      Reg::ShiftRights(values, values, int16_t{4}, first);
      Reg::Duplicate(bits, kept);
      Reg::And(values, values, bits, first);
      Reg::Reduce<Reg::ReduceType::MAX>(values, values, first);  // error: [uninitialized]
    }
    __simd_vf__ inline void Subtracts(__ubuf__ int32_t* data, bool is_faulty) {
      Reg::RegTensor<int32_t> left, right;
      Reg::MaskReg all = Reg::CreateMask<int32_t>();
      Reg::LoadAlign(left, data);
      Reg::LoadAlign(right, data + 64);
      Reg::Sub(left, left, is_faulty ? right : left, all);
      Reg::Reduce<Reg::ReduceType::MAX>(left, left, all);  // error: [uninitialized]
    }
    __global__ __vector__ void Bits(bool is_faulty) {
      LocalTensor<uint8_t> tile(TPosition::VECCALC, 0, 1024);
      tile.SetValue(0, 0xA5);
      PipeBarrier<PIPE_ALL>();
      asc_vf_call<Shifts>((__ubuf__ uint16_t*)tile.GetPhyAddr(), is_faulty ? 0x1F : 0x0F);
      asc_vf_call<Subtracts>((__ubuf__ int32_t*)tile[512].GetPhyAddr(), is_faulty);
    }
    int main(int argc, char**) {
      Bits<<<1>>>(argc > 1);
      return aclrtSynchronizeDevice();
    })",
                       "dav-3510");
}

TEST(BlindSpots, OfGridStrideLoopsThatPause) {
  ExpectMarkedFindings(R"(
    __simt_vf__ inline void Shifts(__gm__ float* y, uint32_t distance) {
      for (uint32_t i = threadIdx.x; i < 4096; i += blockDim.x)
        y[i] = y[i < 4000 ? i : i - distance] + 1;  // error: [thread-race]
    }
    __global__ __vector__ void Strides(__gm__ float* y, bool is_faulty) {
      asc_vf_call<Shifts>(dim3(64), y, is_faulty ? 3999 : 3968);
    }
    int main(int argc, char**) {
      Strides<<<1>>>(Allocate(4096), argc > 1);
      return aclrtSynchronizeDevice();
    })",
                       "dav-3510");
}

TEST(Findings, WithOneCauseArePrintedAsOneAndSuppressedOneByOne) {
  const Project project;
  project.Write("k.asc", std::string(kStart) + R"(__global__ __vector__ void Unordered(__gm__ float* x) {
      LocalTensor<float> tile(TPosition::VECCALC, 0, 64), a(TPosition::VECCALC, 256, 64), b(TPosition::VECCALC, 512, 64);
      DataCopy(tile, Global(x), 64);
      Abs(a, tile, 64);
      Exp(b, tile, 64);
    }
    int main() { Unordered<<<1>>>(Allocate(64)); })");
  const std::string report = project.Run({"belay", "check", "k.asc"}).errors;
  EXPECT_THAT(report, testing::HasSubstr("k.asc:18: error: [pipe-race] Abs"));
  EXPECT_THAT(report, testing::HasSubstr("k.asc:19: note: for the same reason, Exp"));
  project.Write("known", "belay-suppressions 2\npipe-race file:k.asc:18\n");
  const CommandResult rest = project.Run({"belay", "check", "--suppressions", "known", "k.asc"});
  EXPECT_EQ(rest.status, 1);
  EXPECT_THAT(rest.errors, testing::HasSubstr("k.asc:19: error: [pipe-race] Exp"));
}

TEST(Suppressions, LetAnOverrunRunOnWhereTheHostIsSafe) {
  const Project project;
  project.Write("k.asc", std::string(kStart) + R"(__global__ __vector__ void Fills(__gm__ float* y, uint32_t count) {
      LocalTensor<float> tile(TPosition::VECCALC, 0, count);
      Duplicate(tile, 7.0f, count);
      PipeBarrier<PIPE_ALL>();
      DataCopy(Global(y), tile, count);
    }
    int main(int, char** argv) {
      float *y = Allocate(8), last = 0;
      Fills<<<1>>>(y, atoi(argv[1]));
      if (aclrtSynchronizeDevice() != 0) return 2;
      aclrtMemcpy(&last, 4, y + 7, 4, ACL_MEMCPY_DEVICE_TO_HOST);
      return last == 7 ? 0 : 3;
    })");
  project.Write("known", "belay-suppressions 2\nout-of-bounds kernel:Fills\n");
  EXPECT_EQ(project.Run({"belay", "check", "k.asc", "--", "256"}).status, 2);
  EXPECT_EQ(project.Run({"belay", "check", "--suppressions", "known", "k.asc", "--", "256"}).status, 0);
  EXPECT_EQ(project.Run({"belay", "check", "--suppressions", "known", "k.asc", "--", "32768"}).status, 2);
}

TEST(CompilerOptions, KeepSubnormalsAndReclaimTheEndOfUb) {
  const Project project;
  project.Write("k.asc", std::string(kStart) + R"(#include "simt_api/asc_simt.h"
    __simt_vf__ inline void Root(__gm__ float* y, float x) { y[8] = sqrtf(x); }
    __global__ __vector__ void Roots(__gm__ float* y, float x, uint32_t offset) {
      LocalTensor<float> tile(TPosition::VECCALC, offset, 8);
      Duplicate(tile, x, 8);
      Sqrt(tile, tile, 8);
      PipeBarrier<PIPE_ALL>();
      DataCopy(Global(y), tile, 8);
      asc_vf_call<Root>(dim3{1}, y, x);
    }
    int main(int, char** argv) {
      float *y = Allocate(16), host[16];
      Roots<<<1>>>(y, 0x1p-140f, atoi(argv[1]));
      aclrtSynchronizeDevice();
      aclrtMemcpy(host, sizeof(host), y, sizeof(host), ACL_MEMCPY_DEVICE_TO_HOST);
      printf("%a %a", host[0], host[8]);
    })");
  const auto run = [&](const std::string& option, uint32_t offset = 0) {
    return project.Run({"belay", "check", "--npu-arch=dav-3510", option, "k.asc", "--", std::to_string(offset)});
  };
  EXPECT_EQ(run("--cce-ftz=false").output, "0x1p-70 0x1p-70");
  EXPECT_EQ(run("--cce-use-fast-math=false").output, "0x0p+0 0x1p-70");
  const CommandResult reclaimed = run("--cce-disable-vf-stack-reserved-ubuf", 254 * 1024 - 32);
  EXPECT_EQ(reclaimed.output + reclaimed.errors, "0x0p+0 0x0p+0");
  EXPECT_THAT(run("--cce-disable-vf-stack-reserved-ubuf", 254 * 1024).errors,
              testing::HasSubstr("from offset 260096 on"));
}

}  // namespace
}  // namespace belay::test
