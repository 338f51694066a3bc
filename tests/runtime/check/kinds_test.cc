// Each kind of finding, beside the correct code that looks most like it.
#include "kernel_operator.h"
#include "tests/support/checking.h"
#include "tests/support/random.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::HasSubstr;
using testing::Not;

LocalTensor<float> UbAt(uint32_t offset, uint32_t count = 64) { return {TPosition::VECCALC, offset, count}; }
LocalTensor<float> Filled(uint32_t offset, float value = 1, uint32_t count = 64) {
  return PlaceInUb(offset, std::vector<float>(count, value));
}

void StoreExactly(const GlobalTensor<float>& dst, const LocalTensor<float>& src, uint32_t count) {
  PipeBarrier<PIPE_ALL>();
  DataCopyPad(dst, src, DataCopyExtParams(1, count * sizeof(float), 0, 0, 0));
  PipeBarrier<PIPE_ALL>();
}

void Flush(GlobalTensor<float> line) {
  DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(line);
}

TEST(PipeRace, NamesBothSidesAndTheCureOnceForAllCoresAndIterations) {
  const DeviceBuffer<float> out(48 * 64);
  const std::string findings = CheckKernel({.blocks = 48}, [&] {
    for (int i = 0; i < 10; ++i) {
      Duplicate(UbAt(0), 1.0f, 64);
      DataCopy(out.tensor()[GetBlockIdx() * 64], UbAt(0), 64);
      PipeBarrier<PIPE_ALL>();
    }
  });
  EXPECT_THAT(findings,
              Finds("pipe-race", "DataCopy on MTE3 reads 256 bytes of UB that Duplicate on V may still be writing"));
  EXPECT_THAT(findings, HasSubstr("SetFlag and WaitFlag<HardEvent::V_MTE3>"));
  EXPECT_THAT(findings, HasSubstr("vector core 0 (and 47 more cores), 480 times"));
  EXPECT_EQ(findings.find("error:"), findings.rfind("error:"));
}

TEST(PipeRace, TellsApartTheBytesOfOneBlock) {
  const auto read_first = [](uint32_t count) {
    return CheckKernel({.auto_sync = false}, [&] {
      const auto tile = Filled(0);
      PipeBarrier<PIPE_ALL>();
      tile.SetValue(3, 2.0f);
      Muls(UbAt(256), tile, 2.0f, count);
    });
  };
  EXPECT_EQ(read_first(3), "");
  EXPECT_THAT(read_first(4), Finds("pipe-race", "reads 4 bytes"));
}

TEST(PipeRace, TakesADataBarrierOnUbToFinishScalarStoresAlone) {
  const auto store_then_read = [](void (*barrier)(), bool is_scalar_store) {
    return CheckKernel({.auto_sync = false}, [&] {
      const auto tile = Filled(0);
      PipeBarrier<PIPE_ALL>();
      is_scalar_store ? tile.SetValue(3, 2.0f) : Duplicate(tile, 2.0f, 64);
      barrier();
      Muls(UbAt(256), tile, 2.0f, 64);
    });
  };
  EXPECT_EQ(store_then_read(DataSyncBarrier<MemDsbT::UB>, true), "");
  EXPECT_EQ(store_then_read(DataSyncBarrier<MemDsbT::ALL>, true), "");
  EXPECT_THAT(store_then_read(DataSyncBarrier<MemDsbT::DDR>, true), Finds("pipe-race", "SetValue on S"));
  EXPECT_THAT(store_then_read(DataSyncBarrier<MemDsbT::UB>, false), Finds("pipe-race", "Duplicate on V"));
}

TEST(PipeRace, AllowsLoadingTheSameFractalTwiceButNotTwoInOnePlace) {
  std::vector<half> values(512, 1);
  values.back() = 2;
  const DeviceBuffer<half> fractals(values);
  const auto load_first_and = [&](uint16_t second) {
    return CheckKernel({.cube = 1, .vector = 0}, [&] {
      const LocalTensor<half> l1(TPosition::A1, 0, 512), l0(TPosition::A2, 0, 256);
      DataCopy(l1, fractals.tensor(), 512);
      PipeBarrier<PIPE_ALL>();
      for (const uint16_t index : {uint16_t{0}, second})
        LoadData(l0, l1, LoadData2DParams(index, 1, 1, 0, 0, false, 0));
    });
  };
  EXPECT_EQ(load_first_and(0), "");
  EXPECT_THAT(load_first_and(1), Finds("pipe-race", "PipeBarrier<PIPE_MTE1>"));
}

TEST(PipeRace, AllowsTransposingLoadsToOverwriteEachOtherAndFillsToAgree) {
  const DeviceBuffer<half> fractals(Counting<half>(512));
  const auto fill_twice_and_load = [&](half second) {
    return CheckKernel({.cube = 1, .vector = 0}, [&] {
      const LocalTensor<half> l1(TPosition::A1, 0, 1024), l0(TPosition::A2, 0, 256);
      DataCopy(l1, fractals.tensor(), 512);
      for (const half value : {half{1}, second}) Fill(l1[512], InitConstValueParams<half>(1, 32, 0, value));
      PipeBarrier<PIPE_ALL>();
      for (const uint16_t index : {0, 1}) LoadData(l0, l1, LoadData2DParams(index, 1, 1, 0, 0, true, 0));
    });
  };
  EXPECT_EQ(fill_twice_and_load(1), "");
  EXPECT_THAT(fill_twice_and_load(2), Finds("pipe-race", "Fill on MTE2"));
}

TEST(CoreRace, AllowsNeighbouringBytesEqualBytesAndAtomics) {
  const DeviceBuffer<float> out(64);
  const auto store = [&](uint32_t step, bool same_value, bool atomic) {
    return CheckKernel({.blocks = 4}, [&] {
      if (atomic) SetAtomicAdd<float>();
      StoreExactly(out.tensor()[GetBlockIdx() * step], Filled(0, same_value ? 9 : GetBlockIdx()), 3);
      SetAtomicNone();
    });
  };
  EXPECT_EQ(store(3, false, false), "");
  EXPECT_EQ(store(2, true, false), "");
  EXPECT_EQ(store(0, false, true), "");
  EXPECT_THAT(store(2, false, false), Finds("core-race", "writes 4 bytes of global memory"));
}

TEST(CoreRace, FindsAWriteAfterAnotherCoresReadOnlyWithoutABarrier) {
  const DeviceBuffer<float> shared(64);
  const auto run = [&](bool has_barrier) {
    return CheckKernel({.blocks = 8}, [&] {
      DataCopy(UbAt(0), shared.tensor(), 64);
      if (has_barrier) SyncAll();
      if (GetBlockIdx() == 7) StoreExactly(shared.tensor(), UbAt(0), 64);
    });
  };
  EXPECT_EQ(run(true), "");
  EXPECT_THAT(run(false), Finds("core-race", "may still be reading"));
}

TEST(CoreRace, TakesAPolledFlagAsASignalWhicheverCoreRunsFirst) {
  for (const int writer : {0, 1}) {
    for (const bool polls : {true, false}) {
      const DeviceBuffer<float> data(64), flag(16);
      const std::string findings = CheckKernel({.blocks = 2}, [&] {
        if (GetBlockIdx() == writer) {
          StoreExactly(data.tensor(), Filled(0), 64);
          return StoreExactly(flag.tensor(), Filled(0), 8);
        }
        do {
          if (polls) detail::Poll();
          Flush(flag.tensor());
        } while (flag.tensor().GetValue(0) == 0 && polls);
        DataCopy(UbAt(0), data.tensor(), 64);
      });
      EXPECT_EQ(findings.find("[core-race]") == std::string::npos, polls) << findings;
    }
  }
}

TEST(CacheCoherence, FindsAStaleLoadUnlessTheLineIsDropped) {
  const auto run = [](bool drops) {
    const DeviceBuffer<float> value(16);
    return CheckKernel([&] {
      const float first = value.tensor().GetValue(0);
      StoreExactly(value.tensor(), Filled(0, first + 1), 8);
      if (drops) Flush(value.tensor());
      EXPECT_EQ(value.tensor().GetValue(0), 1);
    });
  };
  EXPECT_EQ(run(true), "");
  EXPECT_THAT(run(false), Finds("cache-coherence", "old value"));
}

TEST(CacheCoherence, FindsAStaleLoadAfterLoadsFromOtherTensors) {
  const DeviceBuffer<float> value(16), other(16);
  EXPECT_THAT(CheckKernel([&] {
                const float first = value.tensor().GetValue(0);
                StoreExactly(value.tensor(), Filled(0, first + 1), 8);
                EXPECT_EQ(other.tensor().GetValue(0), 0);
                EXPECT_EQ(value.tensor().GetValue(0), 1);
              }),
              Finds("cache-coherence", "old value"));
}

TEST(CacheCoherence, FindsACopyThatAWriteBackUndoes) {
  const DeviceBuffer<float> out(64);
  const auto store_then_copy = [&](uint32_t first_copied, bool flushes) {
    return CheckKernel([&] {
      out.tensor().SetValue(0, 1.0f);
      if (flushes) Flush(out.tensor());
      StoreExactly(out.tensor()[first_copied], Filled(0, 2), 8);
    });
  };
  EXPECT_EQ(store_then_copy(0, true), "");
  EXPECT_EQ(store_then_copy(16, false), "");
  EXPECT_THAT(store_then_copy(0, false), Finds("cache-coherence", "undoes the copy"));
  EXPECT_THAT(store_then_copy(8, false), Finds("cache-coherence", "undoes the copy"));
}

TEST(CacheCoherence, FindsTwoCoresInOneLineEvenWithFlushes) {
  const DeviceBuffer<float> out(64);
  const auto run = [&](uint32_t step) {
    return CheckKernel({.blocks = 2}, [&] {
      out.tensor().SetValue(GetBlockIdx() * step, 1.0f);
      Flush(out.tensor()[GetBlockIdx() * step]);
    });
  };
  EXPECT_EQ(run(16), "");
  EXPECT_THAT(run(15), Finds("cache-coherence", "64-byte line"));
}

TEST(OutOfBounds, WarnsOfAReadRoundedUpToABlockAndFailsALongerOne) {
  const DeviceBuffer<float> input(10);
  EXPECT_THAT(CheckKernel([&] { DataCopy(UbAt(0), input.tensor(), 16); }), HasSubstr("warning: [out-of-bounds]"));
  EXPECT_THAT(CheckKernel([&] { DataCopy(UbAt(0), input.tensor(), 24); }), HasSubstr("error: [out-of-bounds]"));
}

TEST(OutOfBounds, FollowsATensorThatStartsInANeighboursBuffer) {
  EXPECT_THAT(CheckKernel([] {
                TPipe pipe;
                TBuf<TPosition::VECCALC> first, second;
                pipe.InitBuffer(first, 256);
                pipe.InitBuffer(second, 512);
                Duplicate(first.Get<float>()[72], 0.0f, 8);
              }),
              Finds("out-of-bounds", "64 bytes past the end of its buffer"));
}

/// Computes on 64 lanes of which 40 are defined, and reads back the first `count` results.
std::string CheckOutput(uint32_t count,
                        const std::function<void(const LocalTensor<float>&, const LocalTensor<float>&)>& compute) {
  const DeviceBuffer<float> out(count);
  RunKernel([&] {
    Filled(0, 1, 40);
    compute(UbAt(1024), UbAt(0));
    StoreExactly(out.tensor(), UbAt(1024), count);
  });
  EXPECT_EQ(TakeFindings(), "");
  EXPECT_EQ(out.Read().size(), count);
  return TakeFindings();
}

TEST(Uninitialized, FollowsEachLaneToTheHost) {
  const auto through_half = [](const auto& dst, const auto& src) {
    const LocalTensor<half> narrow(TPosition::VECCALC, 512, 64);
    Cast(narrow, src, RoundMode::CAST_RINT, 64);
    Cast(dst, narrow, RoundMode::CAST_NONE, 64);
  };
  EXPECT_EQ(CheckOutput(40, through_half), "");
  EXPECT_THAT(CheckOutput(41, through_half),
              testing::AllOf(Finds("uninitialized", "reads 4 bytes of it back"), HasSubstr("first read here")));
}

TEST(Uninitialized, FollowsOnlyTheLanesThatASelectOrAGatherTakes) {
  const auto select_first = [](uint32_t lanes) {
    return [=](const auto& dst, const auto& src) {
      Select(dst, PlaceInUb<uint64_t>(512, {(uint64_t{1} << lanes) - 1}), src, 0.5f, SELMODE::VSEL_TENSOR_SCALAR_MODE,
             64);
    };
  };
  const auto gather = [](uint32_t element) {
    return [=](const auto& dst, const auto& src) {
      Gather(dst, src, PlaceInUb(512, std::vector<uint32_t>(64, element * 4)), 0, 64);
    };
  };
  EXPECT_EQ(CheckOutput(64, select_first(40)), "");
  EXPECT_THAT(CheckOutput(64, select_first(42)), Finds("uninitialized", "reads 8 bytes"));
  EXPECT_EQ(CheckOutput(64, gather(39)), "");
  EXPECT_THAT(CheckOutput(64, gather(40)), Finds("uninitialized"));
}

TEST(Uninitialized, FollowsTheUndefinedEndOfAMaskIntoTheLanesThatItSelects) {
  const auto select = [](const auto& dst, const auto& /*src*/) {
    const auto mask = PlaceInUb<uint8_t>(512, {1, 2, 3, 4, 5});
    Select(dst, mask, Filled(2048, 3), 0.5f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
  };
  EXPECT_EQ(CheckOutput(40, select), "");
  EXPECT_THAT(CheckOutput(42, select), Finds("uninitialized", "reads 8 bytes"));
}

TEST(Uninitialized, SpoilsOnlyTheGroupOfASortThatHasAnUndefinedScore) {
  // The first group of 32 scores is defined, and makes 64 words of records.
  const auto sort = [](const auto& dst, const auto& src) {
    Sort32(dst, src, PlaceInUb(512, Counting<uint32_t>(64)), 2);
  };
  EXPECT_EQ(CheckOutput(64, sort), "");
  EXPECT_THAT(CheckOutput(66, sort), Finds("uninitialized"));
}

TEST(Uninitialized, FollowsRowsThroughMmadAndFixpipe) {
  const DeviceBuffer<half> ones(256, 1);
  // Of the 16 rows of the left matrix, only the first 10 are loaded.
  const auto store_rows = [&](uint16_t rows) {
    const DeviceBuffer<float> out(rows * 16);
    RunKernel({.cube = 1, .vector = 0}, [&] {
      const LocalTensor<half> l1(TPosition::A1, 0, 256), left(TPosition::A2, 0, 256), right(TPosition::B2, 0, 256);
      const LocalTensor<float> sums(TPosition::CO1, 0, 256);
      DataCopy(l1, ones.tensor(), 10 * 16);
      PipeBarrier<PIPE_ALL>();
      LoadData(left, l1, LoadData2DParams(0, 1, 1, 0, 0, false, 0));
      LoadData(right, ones.tensor(), LoadData2DParams(0, 1, 1, 0, 0, false, 0));
      PipeBarrier<PIPE_ALL>();
      Mmad(sums, left, right, MmadParams(16, 16, 16, 0, false, true));
      PipeBarrier<PIPE_ALL>();
      Fixpipe(out.tensor(), sums, FixpipeParamsV220(16, rows, 16, 16, false));
    });
    EXPECT_EQ(out.Read()[0], 16);
    return TakeFindings();
  };
  EXPECT_EQ(store_rows(10), "");
  EXPECT_THAT(store_rows(11), Finds("uninitialized", "reads 64 bytes of it back"));
}

TEST(Uninitialized, IsCarriedThroughAWorkspaceIntoTheNextKernel) {
  const DeviceBuffer<float> workspace(64);
  EXPECT_EQ(CheckKernel([&] { StoreExactly(workspace.tensor(), Filled(0, 1, 40), 64); }), "");
  EXPECT_EQ(CheckKernel([&] { EXPECT_EQ(workspace.tensor().GetValue(39), 1); }), "");
  EXPECT_THAT(CheckKernel([&] { EXPECT_NE(workspace.tensor().GetValue(40), 1); }),
              Finds("uninitialized", "read as a scalar"));
}

TEST(Uninitialized, AllowsTheRestOfTheBlockThatCarriesALoneResultUntilAKernelUsesIt) {
  const DeviceBuffer<float> out(8);
  const auto store_block_of = [&](uint32_t defined) {
    RunKernel([&] { StoreExactly(out.tensor(), Filled(0, 1, defined), 8); });
    EXPECT_EQ(out.Read()[0], 1);
    return TakeFindings();
  };
  EXPECT_THAT(store_block_of(3), Finds("uninitialized", "reads 20 bytes of it back"));
  EXPECT_EQ(store_block_of(1), "");
  EXPECT_THAT(CheckKernel([&] { EXPECT_NE(out.tensor().GetValue(1), 1); }), Finds("uninitialized", "as a scalar"));
}

TEST(Uninitialized, OnlyWarnsOfOutputThatNothingWrote) {
  float* out = nullptr;
  float host[64];
  ASSERT_EQ(aclrtMalloc(reinterpret_cast<void**>(&out), sizeof(host), ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  RunKernel([&] {
    GlobalTensor<float> global;
    global.SetGlobalBuffer(out);
    StoreExactly(global, Filled(0), 60);
  });
  aclrtMemcpy(host, sizeof(host), out, sizeof(host), ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtFree(out);
  EXPECT_THAT(TakeFindings(), testing::AllOf(HasSubstr("warning: [uninitialized]"), HasSubstr("nothing has written 16"),
                                             Not(HasSubstr("error"))));
}

TEST(BadParameter, FindsOperandsThatOverlapInPart) {
  const auto shift_by = [](uint32_t elements) {
    return CheckKernel([&] { Muls(Filled(0, 1, 512)[elements], UbAt(0), 2.0f, 128); });
  };
  EXPECT_EQ(shift_by(0), "");
  EXPECT_EQ(shift_by(128), "");
  EXPECT_THAT(shift_by(64), Finds("bad-parameter", "a repeat reads what an earlier repeat has written"));
}

TEST(UnpairedEvent, FindsASecondSetAndModesLeftOn) {
  EXPECT_THAT(CheckKernel([] {
                for (int i = 0; i < 2; ++i) SetFlag<HardEvent::V_MTE3>(EVENT_ID1);
                for (int i = 0; i < 2; ++i) WaitFlag<HardEvent::V_MTE3>(EVENT_ID1);
              }),
              Finds("unpaired-event", "is set while it is still set"));
  EXPECT_THAT(CheckKernel([] { SetAtomicAdd<float>(); }), Finds("unpaired-event", "atomic mode"));
  EXPECT_THAT(CheckKernel([] { SetMaskCount(); }), Finds("unpaired-event", "counter mode"));
}

TEST(Capacity, WarnsOfManySignalsUnlessRepliesHoldTheSenderBack) {
  const auto signal_with_reply_after = [](int period) {
    return CheckKernel({.cube = 1, .vector = 2}, [=] {
      const bool is_cube = detail::CurrentCore().place.kind == detail::CoreKind::kCube;
      for (int i = 1; i <= 100; ++i) {
        if (is_cube) {
          CrossCoreSetFlag<2, PIPE_FIX>(1);
          if (i % period == 0) CrossCoreWaitFlag(2);
        } else {
          CrossCoreWaitFlag(1);
          if (i % period == 0) CrossCoreSetFlag<2, PIPE_MTE3>(2);
        }
      }
    });
  };
  EXPECT_EQ(signal_with_reply_after(15), "");
  EXPECT_THAT(signal_with_reply_after(16), testing::AllOf(HasSubstr("warning: [capacity]"), Not(HasSubstr("error"))));
}

}  // namespace
}  // namespace belay::test
