// Rules of vector calls, copies and buffers that Belay could run without, and the device cannot.
#include <sstream>

#include "belay/basic_api/copy/atomic.h"
#include "belay/basic_api/copy/data_copy.h"
#include "belay/basic_api/copy/layout_copy.h"
#include "belay/basic_api/pipe/tpipe.h"
#include "belay/basic_api/sync/event.h"
#include "belay/basic_api/vector/binary_scalar.h"
#include "belay/basic_api/vector/compound_cast.h"
#include "belay/basic_api/vector/gather.h"
#include "belay/basic_api/vector/select.h"
#include "tests/support/checking.h"
#include "tests/support/project.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::Each;
using testing::HasSubstr;
using testing::Not;

constexpr Cores kCube = {.cube = 1, .vector = 0};
constexpr Cores kNewerChip = {.arch = detail::Arch::kDav3510};

template <typename T>
LocalTensor<T> Ub(uint32_t offset, uint32_t count) {
  return {TPosition::VECCALC, offset, count};
}

template <typename Dst, typename Src>
std::string TryCast(Cores cores, RoundMode mode) {
  return CheckKernel(cores, [=] { Cast(Ub<Dst>(1024, 16), PlaceInUb(0, std::vector<Src>(16)), mode, 16); });
}

TEST(CastRules, RefuseWhatTheChipHasNoInstructionForWhenItRuns) {
  EXPECT_THAT((TryCast<bfloat16_t, half>({}, RoundMode::CAST_RINT)), Finds("bad-parameter", "cannot convert"));
  EXPECT_THAT((TryCast<half, half>(kNewerChip, RoundMode::CAST_RINT)), Finds("bad-parameter", "cannot convert"));
  EXPECT_THAT((TryCast<int32_t, float>(kNewerChip, RoundMode::CAST_NONE)), Finds("bad-parameter", "is CAST_NONE"));
  EXPECT_THAT((TryCast<bfloat16_t, float>(kNewerChip, RoundMode::CAST_NONE)), Finds("bad-parameter", "is CAST_NONE"));
  EXPECT_THAT((TryCast<float, half>(kNewerChip, RoundMode::CAST_RINT)), Finds("bad-parameter", "only with CAST_NONE"));
  EXPECT_EQ((TryCast<bfloat16_t, half>(kNewerChip, RoundMode::CAST_RINT)), "");
  EXPECT_EQ((TryCast<int8_t, half>(kNewerChip, RoundMode::CAST_NONE)), "");
}

TEST(CastRules, LetAPlainRunGoOnWithNothingWritten) {
  WithoutChecker([] {
    RunKernel(kNewerChip, [] {
      const auto dst = PlaceInUb(1024, std::vector<int32_t>(16, 5));
      Cast(dst, PlaceInUb(0, std::vector<float>(16, 9)), RoundMode::CAST_NONE, 16);
      EXPECT_THAT(ReadOnChip(dst), Each(5));
    });
  });
}

TEST(CastRules, KeepTheHalfScaleApartOnlyOnTheNewerChip) {
  const auto convert_three = [] {
    Cast(Ub<half>(1024, 16), PlaceInUb(0, std::vector<int32_t>(16, 3)), RoundMode::CAST_NONE, 16);
    return static_cast<float>(ReadOnChip(Ub<half>(1024, 16))[0]);
  };
  RunKernel(kNewerChip, [&] {
    EXPECT_EQ(convert_three(), 3);
    SetDeqScale(half{2});
    SetDeqScale(1.0F, 0, true);
    EXPECT_EQ(convert_three(), 6);
  });
  EXPECT_THAT(CheckKernel(convert_three), Finds("uninitialized", "call SetDeqScale first"));
  RunKernel([&] {
    SetDeqScale(half{0});
    EXPECT_EQ(convert_three(), 0);
  });
}

TEST(CastRules, HoldTheSignModeToTheTypeOfDst) {
  EXPECT_THAT(CheckKernel([] {
                SetDeqScale(1.0F, 0, false);
                CastDequant<int8_t, int16_t, false, false>(Ub<int8_t>(1024, 32), PlaceInUb(0, std::vector<int16_t>(16)),
                                                           16);
              }),
              Finds("bad-parameter", "signMode of SetDeqScale must be true"));
}

TEST(MaskRules, WarnOfMoreLanesThanARepeatHas) {
  const auto add = [](uint64_t mask) {
    return CheckKernel([=] { Adds(Ub<float>(1024, 64), PlaceInUb(0, std::vector<float>(64)), 1.0F, mask, 1, {}); });
  };
  EXPECT_EQ(add(64), "");
  EXPECT_THAT(add(65), Finds("bad-parameter", "mask is 65, and a repeat has only 64"));
}

std::string CheckGather(uint32_t dst_offset, uint32_t count, uint32_t step) {
  std::vector<uint32_t> reversed(count);
  for (uint32_t i = 0; i < count; ++i) reversed[i] = (count - 1 - i) * step;
  return CheckKernel([&] {
    Gather(Ub<float>(dst_offset, count), PlaceInUb(0, std::vector<float>(count)), PlaceInUb(4096, reversed), 0, count);
  });
}

TEST(GatherRules, ReportOffsetsInElementsAndOverwrittenSources) {
  EXPECT_EQ(CheckGather(2048, 128, sizeof(float)), "");
  EXPECT_THAT(CheckGather(2048, 128, 1), HasSubstr("error: [misaligned]"));
  EXPECT_THAT(CheckGather(0, 128, sizeof(float)), Finds("bad-parameter", "an earlier repeat has overwritten"));
  EXPECT_THAT(CheckGather(0, 64, sizeof(float)), HasSubstr("warning: [bad-parameter]"));
}

TEST(CopyRules, ReportPiecesThatOverlapInL1) {
  const DeviceBuffer<half> rows(512);
  const auto load = [&](uint16_t piece_stride) {
    return CheckKernel(kCube, [&] {
      DataCopy(LocalTensor<half>(TPosition::A1, 0, 512), rows.tensor(),
               Nd2NzParams(1, 16, 32, 0, 32, piece_stride, 1, 0));
    });
  };
  EXPECT_EQ(load(16), "");
  EXPECT_THAT(load(15), Finds("bad-parameter", "two pieces go to byte 480"));
}

TEST(CopyRules, ReportShapesThatTheLibraryCopiesWronglyIntoUb) {
  const DeviceBuffer<half> rows(512);
  const auto load = [&](Nd2NzParams params) {
    return CheckKernel([&] { DataCopy(Ub<half>(0, 512), rows.tensor(), params); });
  };
  EXPECT_EQ(load({1, 8, 32, 0, 32, 8, 1, 0}), "");
  EXPECT_THAT(load({2, 8, 16, 128, 16, 8, 1, 128}), Finds("bad-parameter", "only the second matrix"));
  EXPECT_THAT(load({1, 8, 16, 128, 16, 8, 1, 0}), Finds("bad-parameter", "even to the first matrix"));
  EXPECT_THAT(load({1, 8, 16, 0, 16, 16, 2, 0}), Finds("bad-parameter", "ignores dstNzNStride"));
}

TEST(CopyRules, LeaveTheRestOfAShortRowInUbUndefined) {
  const DeviceBuffer<int16_t> rows(64, 7);
  RunKernel([&] {
    DataCopy(Ub<int16_t>(0, 64), rows.tensor(), Nd2NzParams(1, 2, 20, 0, 20, 2, 1, 0));
    const std::vector<int16_t> pieces = ReadOnChip(Ub<int16_t>(0, 64));
    for (size_t i = 0; i < pieces.size(); ++i) EXPECT_EQ(pieces[i], i < 32 || i % 16 < 4 ? 7 : -1) << i;
  });
}

TEST(CopyRules, WarnOfASliceThatIsNotWholePieces) {
  const DeviceBuffer<float> row(64);
  const SliceInfo slice[] = {{0, 19, 0, 1, 64}};
  EXPECT_THAT(CheckKernel([&] { DataCopy(Ub<float>(0, 64), row.tensor(), slice, slice); }),
              Finds("bad-parameter", "not whole pieces of 8 elements"));
}

TEST(CopyForms, MoveFractalsFromL1ToL0C) {
  std::vector<float> values(512, 1);
  std::fill(values.begin() + 256, values.end(), 2);
  const DeviceBuffer<float> fractals(values);
  RunKernel(kCube, [&] {
    const LocalTensor<float> l1(TPosition::A1, 0, 512), l0c(TPosition::CO1, 0, 768);
    DataCopy(l1, fractals.tensor(), 512);
    PipeBarrier<PIPE_ALL>();
    DataCopyEnhancedParams matrix;
    matrix.blockMode = BlockMode::BLOCK_MODE_MATRIX;
    DataCopy(l0c, l1, DataCopyParams(2, 1, 0, 1), matrix);
    EXPECT_THAT(ReadOnChip(l0c, 256), Each(1));
    EXPECT_THAT(ReadOnChip(l0c[512], 256), Each(2));
  });
}

TEST(CopyRules, LetAnAtomicCountTakeTheRestOfItsBlockAlong) {
  const DeviceBuffer<int32_t> total(8);
  RunKernel({.blocks = 2}, [&] {
    PlaceInUb(0, std::vector<int32_t>{1});
    SetAtomicAdd<int32_t>();
    DataCopy(total.tensor(), Ub<int32_t>(0, 8), 8);
    SetAtomicNone();
  });
  EXPECT_EQ(total.Read()[0], 2);
}

TEST(PipeRules, WarnOfTwoPipesAtOnceAndOfAScalarBarrier) {
  EXPECT_THAT(CheckKernel([] { const TPipe first, second; }), Finds("queue-misuse", "another TPipe is still in use"));
  RunKernel([] {
    TPipe first;
    first.Destroy();
    const TPipe second;
  });
  EXPECT_THAT(CheckKernel([] { PipeBarrier<PIPE_S>(); }), Finds("bad-parameter", "PIPE_S takes no barrier"));
}

TEST(EventRules, ReportAnIdPastTheLastAndRunOn) {
  int passed = 0;
  const auto use_two_ids = [&passed] {
    TQueSync<PIPE_V, PIPE_MTE3> sync;
    SetFlag<HardEvent::MTE2_V>(13);
    sync.SetFlag(8);
    WaitFlag<HardEvent::MTE2_V>(13);
    sync.WaitFlag(8);
    ++passed;
  };
  WithoutChecker([&] { RunKernel(use_two_ids); });
  EXPECT_EQ(passed, 1);
  EXPECT_THAT(CheckKernel(use_two_ids), testing::AllOf(Finds("bad-parameter", "the event ID is 13"),
                                                       Finds("bad-parameter", "the event ID is 8")));
  EXPECT_THAT(TryKernel([] { SetFlag<HardEvent::MTE2_V>(-1); }), Finds("bad-parameter", "the event ID is -1"));
}

TEST(ReservedUb, IsOverwrittenBySelectOnTheOlderChip) {
  const auto select_beside = [](uint32_t offset) {
    std::vector<float> kept;
    RunKernel([&] {
      const LocalTensor<float> live = PlaceInUb(offset, std::vector<float>(8, 5)),
                               work = PlaceInUb(0, std::vector<float>(64));
      Select(work, PlaceInUb(1024, std::vector<uint8_t>(32)), work, 1.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
      kept = ReadOnChip(live);
    });
    return kept;
  };
  EXPECT_THAT(select_beside(184 * 1024 - 32), Each(5));
  EXPECT_THAT(select_beside(184 * 1024), Each(Not(5)));
  EXPECT_THAT(select_beside(185 * 1024), Each(5));
}

TEST(ReservedUb, IsAnErrorWhenTouchedOnTheNewerChip) {
  const auto touch = [](uint32_t offset) {
    return CheckKernel(kNewerChip, [=] { PlaceInUb(offset, std::vector<float>(8)); });
  };
  EXPECT_EQ(touch(248 * 1024 - 32), "");
  EXPECT_THAT(touch(248 * 1024), Finds("capacity", "from offset 253952 on"));
}

std::string CompileErrors(std::string_view source, std::vector<std::string> options) {
  const Project project;
  project.Write("kernel.asc", source);
  options.insert(options.begin(), {"belay-cc", "-fsyntax-only", "kernel.asc"});
  return project.Run(options).errors;
}

TEST(DeviceAsserts, RefuseACallThatNeedsTheUbThatAnOptionGaveAway) {
  EXPECT_THAT(CompileErrors(R"(
    #include "kernel_operator.h"
    static_assert(ASC_UB_SIZE == 192 * 1024 - 256 && ASC_L1_SIZE == 512 * 1024 - 256, "wrong sizes");
    __aicore__ void Use(AscendC::LocalTensor<float> x, AscendC::LocalTensor<uint8_t> bits) {
      AscendC::Select(x, bits, x, 1.0f, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    })",
                            {"--sanitizer", "--cce-disable-asc-reserved-ubuf"}),
              testing::AllOf(HasSubstr("Select needs the end of UB"), Not(HasSubstr("wrong sizes"))));
}

/// Each line of `source` that ends in a comment must draw an error with that text from a checked build, and none from
/// a plain one.
void ExpectRefusedOnlyWhenChecked(const std::string& source, const std::string& chip) {
  const std::string whole =
      "#include \"kernel_operator.h\"\n#include \"lib/matmul_intf.h\"\nusing namespace AscendC;" + source;
  EXPECT_EQ(CompileErrors(whole, {"--npu-arch=" + chip}), "");
  const std::string errors = CompileErrors(whole, {"--npu-arch=" + chip, "--sanitizer", "-ferror-limit=0"});
  std::istringstream lines(source);
  int expected = 0;
  for (std::string line; std::getline(lines, line);) {
    const size_t comment = line.find("// ");
    if (comment == std::string::npos) continue;
    ++expected;
    EXPECT_THAT(errors, testing::ContainsRegex("error: [^\n]*" + line.substr(comment + 3)));
  }
  EXPECT_THAT(errors, HasSubstr(std::to_string(expected) + " errors generated"));
}

TEST(DeviceAsserts, RefuseTheConfigurationsThatTheVendorsTemplatesRefuse) {
  ExpectRefusedOnlyWhenChecked(R"(
    using Half = MatmulType<TPosition::GM, CubeFormat::ND, half>;
    using Rows = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
    template <auto field, auto value> constexpr MatmulConfig kWith = [] { auto c = CFG_NORM; c.*field = value; return c; }();
    template <auto field, auto value = true, class T = Half> using With = Matmul<T, T, T, Half, kWith<field, value>>;
    constexpr NormalizeConfig kOneRow = {ReducePattern::AR, 1};
    constexpr TransDataConfig kToBlocks = {DataFormat::NCDHW, DataFormat::NDC1HWC0};
    __aicore__ void Use(TCubeTiling* tiling, GlobalTensor<half> c, LocalTensor<float> x, LocalTensor<half> h) {
      With<&MatmulConfig::doIBShareNorm>().Init(tiling);  // doNorm and doIBShareNorm
      With<&MatmulConfig::isEnableChannelSplit>().Init(tiling);  // isEnableChannelSplit needs
      With<&MatmulConfig::batchMode, BatchMode::BATCH_LARGE_THAN_L1>().Init(tiling);  // larger than L1
      With<&MatmulConfig::batchMode, BatchMode::BATCH_LARGE_THAN_L1, Rows>().Init(tiling);
      With<&MatmulConfig::enableGetTensorC, false>().GetTensorC(c);  // GetTensorC needs
      With<&MatmulConfig::enableMixDualMaster>().IterateAll(c);  // needs IBSHARE
      With<&MatmulConfig::isNBatch, true, Rows>().IterateNBatch(1, 1, 1, false);  // only the layouts
      TQue<TPosition::VECIN, 0>().HasIdleBuffer();  // HasIdleBuffer needs
      TBufPool<TPosition::CO1> pool;  // TBufPool cannot be
      Normalize<float, float, false, kOneRow>(x, x, x, x, x, x, x, 0.1f, {});  // aLength
      auto five = MakeLayout(MakeShape(1, 16, 1, 1, 16), MakeStride(0, 0, 0, 0, 0));
      TransData<kToBlocks>(h, h, TransDataParams<decltype(five), decltype(five)>{five, five});  // has 6
    })",
                               "dav-2201");
  ExpectRefusedOnlyWhenChecked(R"(
    #include "c_api/asc_simd.h"
    using Half = MatmulType<TPosition::GM, CubeFormat::ND, half>;
    using InUb = MatmulType<TPosition::VECOUT, CubeFormat::ND, half>;
    constexpr MatmulConfig kSpreadsL1 = [] { auto c = CFG_NORM; c.enableL1BankConflictOptimise = true; return c; }();
    constexpr SyncAllConfig kFromVector = {PIPE_V, PIPE_MTE2};
    constexpr TQueConfig kStaticEvents = {.enableStaticEvtId = true};
    constexpr NdDmaConfig kNearest = {true};
    __aicore__ void Use(TCubeTiling* tiling, GlobalTensor<half> a, __ubuf__ float* x, __ca__ half* left) {
      Matmul<Half, Half, Half, Half, kSpreadsL1>().Init(tiling);  // enableL1BankConflictOptimise needs
      Matmul<InUb, Half, Half>().SetTensorA(a);  // takes no GlobalTensor
      SyncAll<true, kFromVector>();  // pipes of a SyncAllConfig
      TQue<TPosition::VECIN, 1, &kStaticEvents> into_ub;  // enableStaticEvtId
      TQue<TPosition::A1, 1, &kStaticEvents> into_l1;
      DataCopy<int64_t, 1, kNearest>(LocalTensor<int64_t>(), GlobalTensor<int64_t>(), {});  // isNearestValueMode
      asc_add(x, x, x, 64);  // asc_add
      asc_fill_l0a(left, half(0), {});  // asc_fill_l0a
    })",
                               "dav-3510");
}

TEST(DeviceAsserts, HoldOnlyUnderTheSanitizer) {
  constexpr std::string_view kSource = R"(
    #include "kernel_operator.h"
    #include "simt_api/asc_simt.h"
    using namespace AscendC;
    static_assert(ASC_UB_SIZE == 254 * 1024, "wrong size");
    __simd_vf__ void Multiply() {
      Reg::RegTensor<float> x;
      Reg::MaskReg all = Reg::CreateMask<float>();
      Reg::Add<float, Reg::MaskMergeMode::MERGING>(x, x, x, all);
      Reg::Mul<float, Reg::MaskMergeMode::MERGING>(x, x, x, all);
    }
    __aicore__ void Wait() { PipeBarrier<PIPE_S>(); }
    __simt_callee__ void Subtract(__gm__ half* x) { asc_atomic_sub(x, half(1)); })";
  EXPECT_EQ(CompileErrors(kSource, {"--npu-arch=dav-3510", "--cce-disable-vf-stack-reserved-ubuf"}), "");
  EXPECT_THAT(CompileErrors(kSource, {"--npu-arch=dav-3510", "--sanitizer"}),
              testing::AllOf(HasSubstr("Mul takes only MaskMergeMode::ZEROING"), Not(HasSubstr("Add takes only")),
                             HasSubstr("PipeBarrier does not take PIPE_S"), HasSubstr("16-bit floats only in pairs")));
}

}  // namespace
}  // namespace belay::test
