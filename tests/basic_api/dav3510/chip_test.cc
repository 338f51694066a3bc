// What dav-3510 orders by itself, and the paths between the cores of a block.
#include "kernel_operator.h"
#include "tests/support/checking.h"
#include "tests/support/fractals.h"

namespace belay::test {
namespace {

using namespace AscendC;

constexpr Cores kByHand = {.auto_sync = false};
constexpr Cores kBlockByHand = {.cube = 1, .vector = 2, .auto_sync = false};

template <HardEvent kEvent>
void Fence() {
  SetFlag<kEvent>(0);
  WaitFlag<kEvent>(0);
}

TEST(Dav3510, OrdersVectorInstructionsWithoutBarriers) {
  RunKernel(kByHand, [] {
    const LocalTensor<float> x = PlaceInUb(0, std::vector<float>(64, 3));
    Mul(x, x, x, 64);
    Adds(x, x, 1.0F, 64);
    EXPECT_THAT(ReadOnChip(x), testing::Each(10));
  });
}

TEST(Dav3510, ReadsBitsOfCtrlThatOnlyOtherCallsSet) {
  RunKernel(Cores{.cube = 1, .vector = 0}, [] {
    SetHF32Mode(true);
    EXPECT_EQ((GetCtrlSpr<HF32_MODE_BIT, HF32_MODE_BIT>()), 1);
    SetHF32Mode(false);
    EXPECT_EQ((GetCtrlSpr<HF32_MODE_BIT, HF32_MODE_BIT>()), 0);
  });
}

TEST(Dav3510, RefusesAConversionOfABiasOnlyWhenItRuns) {
  const auto copy = [](bool has_bias) {
    return TryKernel(Cores{.cube = 1, .vector = 0}, [&] {
      const LocalTensor<float> table(TPosition::C2, 0, 16);
      if (has_bias) DataCopy(table, LocalTensor<int32_t>(TPosition::C1, 0, 16), DataCopyParams(1, 2, 0, 0));
    });
  };
  EXPECT_EQ(copy(false), "");
  EXPECT_THAT(copy(true), testing::HasSubstr("does not convert a bias"));
}

TEST(Dav3510, AMutexOrdersThePipesThatTakeIt) {
  const DeviceBuffer<float> in(64, 2), out(64);
  const auto run = [&](MutexID vector_mutex) {
    return CheckKernel(kByHand, [&] {
      const LocalTensor<float> x(TPosition::VECCALC, 0, 64);
      Mutex::Lock<PIPE_MTE2>(1), DataCopy(x, in.tensor(), 64), Mutex::Unlock<PIPE_MTE2>(1);
      Mutex::Lock<PIPE_V>(vector_mutex), Muls(x, x, 4.0F, 64), Mutex::Unlock<PIPE_V>(vector_mutex);
      Mutex::Lock<PIPE_MTE3>(1), DataCopy(out.tensor(), x, 64), Mutex::Unlock<PIPE_MTE3>(1);
    });
  };
  EXPECT_EQ(run(1), "");
  EXPECT_THAT(out.Read(), testing::Each(8));
  EXPECT_THAT(run(2), Finds("pipe-race"));
}

TEST(Dav3510, ReportsAMutexThatIsLockedTwice) {
  EXPECT_THAT(CheckKernel(kByHand, [] { Mutex::Lock<PIPE_V>(3), Mutex::Lock<PIPE_MTE2>(3); }),
              Finds("unpaired-event", "mutex 3"));
}

TEST(Dav3510, PadsEachBurstWithTheValueEvenIfNoPaddingIsAskedFor) {
  const DeviceBuffer<int64_t> in({1, 2, 3, 4, 5, 6});
  RunKernel([&] {
    const LocalTensor<int32_t> x(TPosition::VECCALC, 0, 16);
    DataCopyPad(x, in.tensor<int32_t>(), DataCopyExtParams{2, 24, 0, 0, 0}, {true, 0, 0, -1});
    EXPECT_THAT(ReadOnChip(x), testing::ElementsAre(1, 0, 2, 0, 3, 0, -1, -1, 4, 0, 5, 0, 6, 0, -1, -1));
  });
}

TEST(Dav3510, LetsBothVectorCoresSendTheSameBytesToL1) {
  const auto send = [](bool are_equal) {
    return CheckKernel(kBlockByHand, [&] {
      if (!detail::RunsHere(detail::Unit::kVector)) return;
      const auto staged = PlaceInUb(0, std::vector<float>(8, are_equal ? 1 : GetSubBlockIdx()));
      DataCopy(LocalTensor<float>(TPosition::A1, 0, 8), staged, 8);
    });
  };
  EXPECT_EQ(send(true), "");
  EXPECT_THAT(send(false), Finds("core-race", "L1"));
}

TEST(Dav3510, DumpsSmallFloatsByValue) {
  testing::internal::CaptureStdout();
  RunKernel([] { DumpTensor(PlaceInUb<uint8_t>(0, {0x38, 0xC4}).ReinterpretCast<fp8_e4m3fn_t>(), 0, 2); });
  EXPECT_THAT(testing::internal::GetCapturedStdout(), testing::HasSubstr("[1.000000, -3.000000]"));
}

TEST(Dav3510, OrdersOverlappingStoresOfOnePairOfRegisters) {
  RunKernel([] {
    const LocalTensor<int64_t> x(TPosition::VECCALC, 0, 96);
    __VEC_SCOPE__ {
      Reg::RegTensor<int64_t, Reg::RegTraitNumTwo> pair;
      Reg::MaskReg all = Reg::CreateMask<int64_t, Reg::MaskPattern::ALL, Reg::RegTraitNumTwo>();
      for (const int64_t first : {0, 32}) {
        Reg::Duplicate(pair, first, all);
        Reg::StoreAlign(detail::AddressOf(x).As<int64_t>() + first, pair, all);
      }
    }
    EXPECT_EQ(ReadOnChip(x)[40], 32);
  });
}

/// One vector core sends the left operand to L1, and each gets half of the product's rows.
std::string MultiplyWithinABlock(bool waits_for_product, const Matrix& a, const Matrix& b,
                                 const DeviceBuffer<float>& out) {
  const DeviceBuffer<half> left(a.As<half>()), right(b.As<half>());
  return CheckKernel(kBlockByHand, [&] {
    const LocalTensor<half> a1(TPosition::A1, 0, 512), b1(TPosition::B1, 1024, 256), staged(TPosition::VECCALC, 0, 512);
    const LocalTensor<float> result(TPosition::VECCALC, 4096, 256);
    if (detail::RunsHere(detail::Unit::kVector)) {
      if (GetSubBlockIdx() == 0) {
        DataCopy(staged, left.tensor(), 512);
        Fence<HardEvent::MTE2_MTE3>();
        DataCopy(a1, staged, 512);
        CrossCoreSetFlag<4, PIPE_MTE3>(0);
      }
      if (waits_for_product) CrossCoreWaitFlag<4, PIPE_MTE3>(1);
      DataCopy(out.tensor()[GetSubBlockIdx() * 256], result, 256);
      if (!waits_for_product) CrossCoreWaitFlag<4, PIPE_MTE3>(1);
      return;
    }
    const LocalTensor<half> a2(TPosition::A2, 0, 512), b2(TPosition::B2, 0, 256);
    const LocalTensor<float> c(TPosition::CO1, 0, 512);
    DataCopy(b1, right.tensor(), Dn2NzParams(1, 16, 16, 0, 16, 16, 1, 0));
    Fence<HardEvent::MTE2_MTE1>();
    CrossCoreWaitFlag<4, PIPE_MTE1>(0);
    LoadData(a2, a1, LoadData2DParamsV2(0, 0, 2, 1, 2, 2, false, 0));
    LoadData(b2, b1, LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0));
    Fence<HardEvent::MTE1_M>();
    Mmad(c, a2, b2, MmadParams(32, 16, 16, 0, false, true));
    Fence<HardEvent::M_FIX>();
    FixpipeParamsArch3510<> halves(16, 32, 32, 16);
    halves.dualDstCtl = 1;
    Fixpipe<float, float, Impl::CFG_ROW_MAJOR_UB>(result, c, halves);
    CrossCoreSetFlag<4, PIPE_FIX>(1);
    CrossCoreSetFlag<4, PIPE_FIX>(17);
  });
}

TEST(Dav3510, PassesOperandsAndResultsBetweenTheCoresOfABlock) {
  Random random{1};
  const Matrix a{32, 16, random, 7}, b{16, 16, random, 7};
  const DeviceBuffer<float> out(512);
  EXPECT_EQ(MultiplyWithinABlock(true, a, b, out), "");
  EXPECT_EQ(out.Read(), (a * b).As<float>());
  EXPECT_THAT(MultiplyWithinABlock(false, a, b, out), testing::HasSubstr("race"));
}

TEST(Dav3510, ScalesEach32ElementsOfAnMxProduct) {
  // Every element is 1. A row's two scales are 2^(row % 4) and 1, and a column's are 1 and 1/2.
  std::vector<uint8_t> scales(64);
  for (int i = 0; i < 16; ++i)
    scales[2 * i] = 127 + i % 4, scales[2 * i + 1] = scales[32 + 2 * i] = 127, scales[33 + 2 * i] = 126;
  const DeviceBuffer<uint8_t> ones(1024, 0x38), codes(scales);
  const DeviceBuffer<float> out(256);
  RunKernel(kOneCubeCore, [&] {
    const LocalTensor<fp8_e4m3fn_t> l1(TPosition::A1, 0, 1024), a(TPosition::A2, 0, 1024), b(TPosition::B2, 0, 1024);
    const LocalTensor<fp8_e8m0_t> l1_scales(TPosition::A1, 1024, 64);
    const LocalTensor<float> c(TPosition::CO1, 0, 256);
    DataCopy(l1, ones.tensor<fp8_e4m3fn_t>(), 1024);
    DataCopy(l1_scales, codes.tensor<fp8_e8m0_t>(), 64);
    PipeBarrier<PIPE_ALL>();
    const LoadData2DParamsV2 whole(0, 0, 1, 2, 1, 1, false, 0);
    LoadData(a, l1, l1_scales, whole, {0, 0, 1, 1, 1, 1});
    LoadData(b, l1, l1_scales[32], whole, {0, 0, 1, 1, 1, 1});
    PipeBarrier<PIPE_ALL>();
    MmadMx(c, a, b, MmadParams(16, 16, 64, 0, false, true));
    PipeBarrier<PIPE_ALL>();
    Fixpipe(out.tensor(), c, FixpipeParamsArch3510<>(16, 16, 16, 16));
  });
  const std::vector<float> product = out.Read();
  for (int i = 0; i < 256; ++i) ASSERT_EQ(product[i], 32 * (1 << i / 16 % 4) + 16) << i;
}

TEST(Dav3510, CopiesQuantisationWordsInUnitsOf128Bytes) {
  std::vector<uint64_t> words(32);
  for (int column = 0; column < 32; ++column) words[column] = std::bit_cast<uint32_t>(column + 1.0F);
  const DeviceBuffer<uint64_t> scales(words);
  const DeviceBuffer<int8_t> ones(1024, 1);
  const DeviceBuffer<half> out(16 * 32);
  RunKernel(kOneCubeCore, [&] {
    const LocalTensor<int8_t> l1(TPosition::A1, 0, 1024), a(TPosition::A2, 0, 512), b(TPosition::B2, 0, 1024);
    const LocalTensor<uint64_t> staged(TPosition::C1, 1024, 32), table(TPosition::C2PIPE2GM, 0, 32);
    const LocalTensor<int32_t> c(TPosition::CO1, 0, 16 * 32);
    DataCopy(l1, ones.tensor(), 1024);
    DataCopy(staged, scales.tensor(), 32);
    PipeBarrier<PIPE_ALL>();
    LoadData(a, l1, LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0));
    LoadData(b, l1, LoadData2DParamsV2(0, 0, 2, 1, 2, 2, false, 0));
    DataCopy(table, staged, DataCopyParams(1, 2, 0, 0));
    SetFixPipeConfig(table);
    PipeBarrier<PIPE_ALL>();
    Mmad(c, a, b, MmadParams(16, 32, 32, 0, false, true));
    PipeBarrier<PIPE_ALL>();
    SetFixpipeNz2ndFlag(1, 0, 0);
    DataCopy(out.tensor(), c, DataCopyCO12DstParams(32, 16, 32, 16, QuantMode_t::VDEQF16, 0, false, true));
  });
  const std::vector<half> product = out.Read();
  for (int i = 0; i < 16 * 32; ++i) ASSERT_EQ(static_cast<float>(product[i]), 32 * (i % 32 + 1)) << i;
}

TEST(Dav3510, QueuesLeaveTheEventIdsToTheKernel) {
  constexpr int kBuffers = 12;
  const DeviceBuffer<float> out(8 * kBuffers);
  RunKernel([&] {
    TPipe pipe;
    TQue<TPosition::VECOUT, kBuffers> queue;
    pipe.InitBuffer(queue, kBuffers, 32);
    for (int i = 0; i < 2 * kBuffers; ++i) {
      const LocalTensor<float> tile = queue.AllocTensor<float>();
      Duplicate(tile, static_cast<float>(i), 8);
      queue.EnQue(tile);
      SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
      WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
      for (int j = 0; i % kBuffers == kBuffers - 1 && j < kBuffers; ++j) {
        LocalTensor<float> ready = queue.DeQue<float>();
        DataCopy(out.tensor()[8 * j], ready, 8);
        queue.FreeTensor(ready);
      }
    }
  });
  EXPECT_EQ(out.Read().back(), 2 * kBuffers - 1);
}

TEST(Dav3510, CopiesAGridWithPadding) {
  const DeviceBuffer<int32_t> in(std::vector<int32_t>{1, 2, 3, 4, 5, 6});
  static constexpr NdDmaConfig kNearest = {true};
  RunKernel([&] {
    const LocalTensor<int32_t> x(TPosition::VECCALC, 0, 9);
    const NdDmaParams<int32_t, 2> transposed = {{{3, 1}, {1, 3}, {2, 3}, {1, 0}, {0, 0}}, -1};
    DataCopy(x, in.tensor(), transposed);
    EXPECT_THAT(ReadOnChip(x), testing::ElementsAre(-1, 1, 4, -1, 2, 5, -1, 3, 6));
    DataCopy<int32_t, 2, kNearest>(x, in.tensor(), transposed);
    EXPECT_THAT(ReadOnChip(x), testing::ElementsAre(1, 1, 4, 2, 2, 5, 3, 3, 6));
  });
}

TEST(Dav3510, ComputesOnLongIntegersAndConvertsToFp8) {
  RunKernel([] {
    const LocalTensor<int64_t> x = PlaceInUb<int64_t>(0, {int64_t{1} << 40, -7, 0, 9});
    Muls(x, x, int64_t{3}, 4);
    Adds(x, x, int64_t{1}, 4);
    EXPECT_THAT(ReadOnChip(x), testing::ElementsAre((int64_t{3} << 40) + 1, -20, 1, 28));

    const LocalTensor<uint8_t> codes(TPosition::VECCALC, 256, 4);
    Cast(codes.ReinterpretCast<fp8_e4m3fn_t>(), PlaceInUb<float>(512, {1, -448, 1.0625, 0x1p-9}), RoundMode::CAST_RINT,
         4);
    EXPECT_THAT(ReadOnChip(codes), testing::ElementsAre(0x38, 0xFE, 0x38, 0x01));
  });
}

}  // namespace
}  // namespace belay::test
