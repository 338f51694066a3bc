// The timing model, judged by laws that any chip obeys and by the vendor's documented rates.
#include "belay/basic_api/all.h"
#include "runtime/host/process.h"
#include "runtime/tools/profile/kernel_profile.h"
#include "runtime/tools/profile/recorder.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using namespace AscendC;
using namespace detail::profile;
using detail::Pipe;
using testing::Contains;
using testing::Field;
using testing::Not;

// Of Ascend910B1, from the vendor's examples.
constexpr double kCyclesPerUs = 1850, kPeakBytesPerUs = 1.8e6;

class Profiler final : public Recorder {
 public:
  Profiler() : Recorder(std::filesystem::temp_directory_path()) { detail::CurrentDevice().Attach(*this); }
  ~Profiler() override { detail::CurrentDevice().Detach(*this); }

  KernelProfile last = {};

 private:
  void OnRecorded(const Recording& recording, detail::SiteTable& sites) override {
    last = ProfileOf(recording, sites, 1000);
    last.advice = AdviceFor(last, recording, sites);
  }
  void OnFailure(const std::string& why) override { ADD_FAILURE() << why; }
};

KernelProfile Profile(Cores cores, const std::function<void()>& body) {
  Profiler profiler;
  RunKernel(cores, body);
  return profiler.last;
}

double BusyCycles(const KernelProfile& profile, Pipe pipe) { return profile.timing.cores.front().busy[Index(pipe)]; }
auto Advises(const char* kind) { return Contains(Field(&Advice::kind, kind)); }

struct Stream {
  uint32_t blocks = 1;
  uint32_t elements = 1 << 18, tile = 4096;
  uint8_t buffers = 2;
  int exps = 1;
  uint32_t offset = 0;
  bool has_barrier = false;
};

/// Copies tiles in, works on them, and copies them out.
KernelProfile ProfileOfStream(const Stream& stream) {
  const DeviceBuffer<float> x(stream.elements + stream.offset), y(stream.elements + stream.offset);
  return Profile({.blocks = stream.blocks}, [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(in, stream.buffers, stream.tile * sizeof(float));
    pipe.InitBuffer(out, stream.buffers, stream.tile * sizeof(float));
    for (uint64_t at = GetBlockIdx() * stream.tile; at < stream.elements; at += uint64_t{stream.blocks} * stream.tile) {
      LocalTensor<float> input = in.AllocTensor<float>();
      DataCopy(input, x.tensor()[at + stream.offset], stream.tile);
      in.EnQue(input);
      input = in.DeQue<float>();
      LocalTensor<float> output = out.AllocTensor<float>();
      Abs(output, input, static_cast<int32_t>(stream.tile));
      for (int i = 0; i < stream.exps; ++i) Exp(output, input, static_cast<int32_t>(stream.tile));
      in.FreeTensor(input);
      out.EnQue(output);
      output = out.DeQue<float>();
      DataCopy(y.tensor()[at + stream.offset], output, stream.tile);
      out.FreeTensor(output);
      if (stream.has_barrier) PipeBarrier<PIPE_ALL>();
    }
  });
}

TEST(Timing, DoubleBufferingShortensTheEstimateByNoMoreThanTheAdviceSays) {
  const KernelProfile single = ProfileOfStream({.buffers = 1, .exps = 3}), twin = ProfileOfStream({.exps = 3});
  EXPECT_LT(twin.estimated_us, 0.8 * single.estimated_us);
  ASSERT_THAT(single.advice, Advises("no-overlap"));
  EXPECT_GE(std::ranges::find(single.advice, "no-overlap", &Advice::kind)->gain_us,
            single.estimated_us - twin.estimated_us);
  EXPECT_THAT(twin.advice, Not(Advises("no-overlap")));
}

TEST(Timing, ABandwidthBoundKernelStopsScalingWithCores) {
  const auto on = [](uint32_t blocks) {
    return ProfileOfStream({.blocks = blocks, .elements = 24 << 20, .tile = 8192, .exps = 0});
  };
  WithoutChecker([&] {
    const KernelProfile one = on(1), four = on(4), many = on(32), all = on(48);
    EXPECT_NEAR(one.estimated_us / four.estimated_us, 4, 0.3);
    EXPECT_GT(all.estimated_us, 0.9 * many.estimated_us);
    EXPECT_EQ(all.bound_by, "memory bandwidth");
    EXPECT_EQ(one.bound_by, "MTE2");
    EXPECT_THAT(one.advice, Advises("idle-cores"));
    EXPECT_THAT(all.advice, testing::IsEmpty());
  });
}

TEST(Timing, NoEstimateBeatsThePeakRates) {
  std::mt19937 random(9);
  for (int i = 0; i < 24; ++i) {
    const Stream stream = {1 + static_cast<uint32_t>(random() % 100), 1U << (14 + random() % 8), 64U << random() % 8,
                           static_cast<uint8_t>(1 + random() % 2), static_cast<int>(random() % 4)};
    const KernelProfile profile = ProfileOfStream(stream);
    // A core does Abs on 64 floats a cycle, and Exp on 32.
    const double cycles = stream.elements * (1 / 64.0 + stream.exps / 32.0) / std::min(stream.blocks, 48U);
    EXPECT_GT(profile.estimated_us, std::max(cycles / kCyclesPerUs, stream.elements * 4.0 / kPeakBytesPerUs));
    EXPECT_EQ(profile.timing.traffic.read_bytes, stream.elements * 4);
    EXPECT_EQ(profile.timing.traffic.written_bytes, stream.elements * 4);
    EXPECT_EQ(profile.peak_bytes[Index(detail::Memory::kUb)],
              2 * std::min<uint32_t>(stream.buffers, detail::CeilDivide(stream.elements / stream.tile, stream.blocks)) *
                  stream.tile * 4);
  }
}

/// Products of 128 by 128 by 128, each stored when it is done.
template <typename T>
KernelProfile ProfileOfProducts(uint8_t unit_flag) {
  const DeviceBuffer<float> c(size_t{100} * 128 * 128);
  KernelProfile profile;
  WithoutChecker([&] {
    profile = Profile({.cube = 1, .vector = 0}, [&] {
      const LocalTensor<float> product(TPosition::CO1, 0, 128 * 128);
      for (uint64_t i = 0; i < 100; ++i) {
        Mmad(product, LocalTensor<T>(TPosition::A2, 0, 128 * 128), LocalTensor<T>(TPosition::B2, 0, 128 * 128),
             MmadParams(128, 128, 128, unit_flag, false, true));
        if (unit_flag == 0) detail::OrderPipes(HardEvent::M_FIX);
        FixpipeParamsV220 params(128, 128, 128, 128, false);
        params.unitFlag = unit_flag;
        Fixpipe(c.tensor()[i * 128 * 128], product, params);
        if (unit_flag == 0) detail::OrderPipes(HardEvent::FIX_M);
      }
    });
  });
  return profile;
}

TEST(Timing, TheCubeRunsAtItsDocumentedRateAndUnitFlagsOverlapItsStores) {
  // A cycle multiplies 16 by 16 by 16 halves, or 16 by 16 by 4 floats.
  const KernelProfile halves = ProfileOfProducts<half>(0), floats = ProfileOfProducts<float>(0),
                      flagged = ProfileOfProducts<half>(3);
  EXPECT_THAT(BusyCycles(halves, Pipe::kCube) / (100 * 512), testing::AllOf(testing::Ge(1), testing::Le(1.2)));
  EXPECT_THAT(BusyCycles(floats, Pipe::kCube) / (100 * 2048), testing::AllOf(testing::Ge(1), testing::Le(1.05)));
  EXPECT_GT(halves.timing.cycles, BusyCycles(halves, Pipe::kCube) + BusyCycles(halves, Pipe::kFixpipe));
  EXPECT_LT(flagged.timing.cycles, halves.timing.cycles - 100 * 512);
}

TEST(Timing, BankConflictsCostTheDocumentedCycles) {
  const auto cycles = [](uint32_t lhs, uint32_t rhs, uint8_t dst_block_stride) {
    double cycles = 0;
    WithoutChecker([&] {
      const auto at = [](uint32_t offset) { return LocalTensor<float>(TPosition::VECCALC, offset, 16384); };
      const auto add = [&] { Add(at(0x20000), at(lhs), at(rhs), 64, 200, {dst_block_stride, 1, 1, 8, 8, 8}); };
      cycles = BusyCycles(Profile({}, add), Pipe::kVector);
    });
    return std::floor(cycles / 200);
  };
  EXPECT_EQ(cycles(0, 0x10100, 1), 1);
  EXPECT_EQ(cycles(0, 0x10000, 1), 2);
  EXPECT_EQ(cycles(0, 0x10100, 8), 4);
  EXPECT_EQ(cycles(0, 0x10100, 16), 8);
}

TEST(Timing, ASecondReadComesFromL2UnlessTheTensorAvoidsIt) {
  const DeviceBuffer<float> x(1 << 14);
  const auto hits = [&](CacheMode mode) {
    const auto read_twice = [&] {
      GlobalTensor<float> tensor = x.tensor();
      tensor.SetL2CacheHint(mode);
      for (const uint32_t offset : {0, 1 << 16})
        DataCopy(LocalTensor<float>(TPosition::VECIN, offset, 1 << 14), tensor, 1 << 14);
    };
    return Profile({}, read_twice).timing.traffic.hit_bytes;
  };
  EXPECT_EQ(hits(CacheMode::CACHE_MODE_NORMAL), x.bytes());
  EXPECT_EQ(hits(CacheMode::CACHE_MODE_DISABLE), 0);
}

void Work(int turns) {
  for (int i = 0; i < turns; ++i) Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 8192), 1.0F, 8192);
}

TEST(Timing, CoresWaitForEachOtherThroughFlagsAndThroughMemory) {
  // Each of two cores works while the other waits, which takes as long as one core doing both.
  const double alone = Profile({}, [] { Work(2000); }).estimated_us;
  const auto in_turn = [](const std::function<void()>& meet) {
    return Profile({.blocks = 2}, [&] {
      Work(GetBlockIdx() == 1 ? 1000 : 0);
      meet();
      Work(GetBlockIdx() == 0 ? 1000 : 0);
    });
  };
  EXPECT_NEAR(in_turn([] { SyncAll(); }).estimated_us, alone, 2);
  const DeviceBuffer<int32_t> counters(64);
  const KernelProfile polled =
      in_turn([&] { SyncAll(counters.tensor(), LocalTensor<int32_t>(TPosition::VECCALC, 1 << 16, 64)); });
  EXPECT_NEAR(polled.estimated_us, alone, 2);
  EXPECT_LT(polled.instructions, 2020) << "the polls that failed are left out";
}

TEST(Timing, AutoSyncMakesTheScalarUnitWaitForTheVectorPipe) {
  const auto cycles = [](uint32_t read_offset) {
    const auto body = [&] {
      const LocalTensor<float> all(TPosition::VECCALC, 0, 16384);
      all.SetValue(16000, 0);
      for (int i = 0; i < 100; ++i) {
        Duplicate(all, 1.0F, 6400);
        for (int j = 0; j < 10; ++j) static_cast<void>(all.GetValue(read_offset));
      }
    };
    return Profile({}, body).timing.cycles;
  };
  EXPECT_GT(cycles(0), cycles(16000) + 100 * 90);
}

TEST(Timing, AWaitWrittenLongBeforeItsSetStillEnds) {
  KernelProfile profile;
  WithoutChecker([&] {
    profile = Profile({}, [] {
      WaitFlag<HardEvent::MTE2_V>(0);
      Work(100);
      SetFlag<HardEvent::MTE2_V>(0);
    });
  });
  EXPECT_GT(BusyCycles(profile, Pipe::kVector), 100 * 128);
}

TEST(Advice, NamesSmallAndUnalignedTransfersAndANeedlessBarrier) {
  const KernelProfile small = ProfileOfStream({.tile = 64});
  ASSERT_THAT(small.advice, Advises("small-transfers"));
  EXPECT_THAT(std::ranges::find(small.advice, "small-transfers", &Advice::kind)->place.file,
              testing::EndsWith("model_test.cc"));
  EXPECT_THAT(ProfileOfStream({.blocks = 48, .elements = 1 << 21, .tile = 256, .offset = 8}).advice,
              Advises("unaligned-transfers"));
  EXPECT_THAT(ProfileOfStream({.has_barrier = true}).advice, Advises("needless-barrier"));
}

TEST(Advice, KeepsQuietAboutABarrierThatOrdersSomethingAndNamesBankConflicts) {
  const DeviceBuffer<float> x(8192);
  const KernelProfile profile = Profile({}, [&] {
    const LocalTensor<float> tile(TPosition::VECIN, 0, 8192);
    for (int i = 0; i < 100; ++i) {
      DataCopy(tile, x.tensor(), 8192);
      PipeBarrier<PIPE_ALL>();
      Add(LocalTensor<float>(TPosition::VECOUT, 1 << 16, 4096), tile, tile[4096], 4096);
      PipeBarrier<PIPE_ALL>();
    }
  });
  EXPECT_THAT(profile.advice, Not(Advises("needless-barrier")));
  EXPECT_THAT(profile.advice, Advises("bank-conflict"));
}

TEST(Tape, ReadsBackWhatOutgrewItsMemoryAndForgetsWhatIsRewound) {
  TapeStore store(std::filesystem::temp_directory_path(), 100'000);
  Tape tape;
  TapeWriter writer(store, tape);
  const auto append = [&](uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; ++i) writer.Append({0, Pipe::kScalar, Issuer::kKernel, ScalarAccesses{i, 0}});
  };
  append(0, 50'000);
  const TapeWriter::Position middle = writer.position();
  append(0, 20'000);
  writer.Rewind(middle);
  append(50'000, 100'000);
  writer.Flush();
  EXPECT_NE(tape[3].packed_bytes, 0);
  TapeReader reader;
  reader.Open(store, tape);
  uint32_t count = 0;
  for (Op op; reader.Next(op); ++count) ASSERT_EQ(std::get<ScalarAccesses>(op.action).count, count);
  EXPECT_EQ(count, 100'000);
}

}  // namespace
}  // namespace belay::test
