// The checker against the model of order_model.h: on correct kernels with each synchronising call removed in turn, and
// on random streams of instructions. Then the checker against --shake, on the same.
#include <bit>
#include <iostream>
#include <random>

#include "kernel_operator.h"
#include "runtime/host/process.h"
#include "tests/runtime/check/order_model.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using namespace AscendC;
using Kind = Step::Kind;
using Steps = std::vector<Step>;

constexpr Pipe kS = Pipe::kScalar, kV = Pipe::kVector, kM = Pipe::kCube, kMte1 = Pipe::kMte1, kMte2 = Pipe::kMte2,
               kMte3 = Pipe::kMte3, kFix = Pipe::kFixpipe;
constexpr uint16_t kSide = 16;
constexpr uint32_t kTile = kSide * kSide;
constexpr int kGlobalSlots = 16;

Slot Gm(int index) { return {Memory::kGlobal, index}; }
Slot Ub(int index) { return {Memory::kUb, index}; }
Slot L1(int index) { return {Memory::kL1, index}; }

Steps Work(Pipe pipe, std::vector<Slot> writes, std::vector<Slot> reads) {
  return {{Kind::kWork, pipe, kS, 0, std::move(reads), std::move(writes)}};
}
Steps Load(int ub, int gm) { return Work(kMte2, {Ub(ub)}, {Gm(gm)}); }
Steps Store(int gm, int ub) { return Work(kMte3, {Gm(gm)}, {Ub(ub)}); }
Steps Sum(int dst, int a, int b) { return Work(kV, {Ub(dst)}, {Ub(a), Ub(b)}); }
Steps Peek(int ub) { return Work(kS, {}, {Ub(ub)}); }
Steps Poke(int ub) { return Work(kS, {Ub(ub)}, {}); }
Steps Stage(int l1, int gm) { return Work(kMte2, {L1(l1)}, {Gm(gm)}); }
Steps Feed(Memory side, int l0, int l1) { return Work(kMte1, {{side, l0}}, {L1(l1)}); }
Steps Multiply(int l0c, int l0) { return Work(kM, {{Memory::kL0C, l0c}}, {{Memory::kL0A, l0}, {Memory::kL0B, l0}}); }
Steps Drain(int gm, int l0c) { return Work(kFix, {Gm(gm)}, {{Memory::kL0C, l0c}}); }
Steps Set(Pipe from, Pipe to, int id = 0) { return {{Kind::kSet, from, to, id}}; }
Steps Wait(Pipe from, Pipe to, int id = 0) { return {{Kind::kWait, to, from, id}}; }
Steps Fence(Pipe pipe) { return {{Kind::kBarrier, pipe}}; }
Steps FenceAll() { return {{Kind::kBarrierAll, kS}}; }
Steps Signal(Pipe pipe, int flag) { return {{Kind::kSignal, pipe, kS, flag}}; }
Steps Await(int flag) { return {{Kind::kAwaitSignal, kS, kS, flag}}; }

Steps Join(const std::vector<Steps>& parts) {
  Steps all;
  for (const Steps& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Steps Order(Pipe from, Pipe to, int id = 0) { return Join({Set(from, to, id), Wait(from, to, id)}); }

Steps Repeat(int count, const std::function<Steps(int)>& body) {
  std::vector<Steps> parts(count);
  for (int i = 0; i < count; ++i) parts[i] = body(i);
  return Join(parts);
}

Steps Product(int gm_out, int gm_in, int buffer = 0) {
  return Join({Stage(buffer, gm_in), Order(kMte2, kMte1), Feed(Memory::kL0A, buffer, buffer),
               Feed(Memory::kL0B, buffer, buffer), Order(kMte1, kM), Multiply(buffer, buffer), Order(kM, kFix),
               Drain(gm_out, buffer)});
}

Steps Double(int gm_out, int gm_in, int buffer = 0) {
  return Join(
      {Load(buffer, gm_in), Order(kMte2, kV), Sum(buffer, buffer, buffer), Order(kV, kMte3), Store(gm_out, buffer)});
}

/// `body` on each of `buffers` buffers in turn, each given back from pipe `last` to pipe `first`.
Steps Pipelined(int buffers, Pipe last, Pipe first, const std::function<Steps(int, int)>& body) {
  return Join({Repeat(buffers, [&](int id) { return Set(last, first, id); }),
               Repeat(4,
                      [&](int i) {
                        return Join(
                            {Wait(last, first, i % buffers), body(i, i % buffers), Set(last, first, i % buffers)});
                      }),
               Repeat(buffers, [&](int id) { return Wait(last, first, id); })});
}

std::vector<Program> CorrectKernels() {
  const Steps scalar_between = Join({Load(0, 0), Order(kMte2, kS), Peek(0), Poke(0), Order(kS, kV), Sum(1, 0, 0),
                                     Order(kV, kS), Poke(1), Order(kS, kMte3), Store(1, 1)});
  const Steps chain = Join({Load(0, 0), Load(1, 1), Order(kMte2, kV), Sum(2, 0, 1), Fence(kV), Sum(0, 2, 2), Fence(kV),
                            Sum(2, 0, 1), Order(kV, kMte3), Store(2, 2)});
  const auto doubling = [](int i, int buffer) { return Double(8 + i, i, buffer); };
  const auto multiplying = [](int i, int buffer) { return Product(8 + i, i, buffer); };
  const Steps accumulate =
      Join({Stage(0, 0), Order(kMte2, kMte1), Feed(Memory::kL0A, 0, 0), Feed(Memory::kL0B, 0, 0), Order(kMte1, kM),
            Multiply(0, 0), Fence(kM), Multiply(0, 0), Order(kM, kFix), Drain(1, 0)});
  return {
      {{Double(1, 0), {}}},
      {{chain, {}}},
      {{chain, {}}, true},
      {{scalar_between, {}}},
      {{scalar_between, {}}, true},
      {{Pipelined(1, kMte3, kMte2, doubling), {}}},
      {{Pipelined(2, kMte3, kMte2, doubling), {}}},
      {{Join({Double(1, 0), FenceAll(), Double(2, 1), Order(kMte3, kMte2), Load(1, 2), Fence(kMte2), Load(1, 3)}), {}}},
      {{Steps(), Product(1, 0)}},
      {{Steps(), accumulate}},
      {{Steps(), Pipelined(2, kFix, kMte2, multiplying)}},
      {{Join({Await(0), Double(2, 1)}), Join({Product(1, 0), Signal(kFix, 0)})}},
      {{Join({Double(1, 0), Signal(kMte3, 0)}), Join({Await(0), Product(2, 1)})}},
      {{Repeat(3, [](int i) { return Join({Await(0), Double(8 + i, 4, i), Signal(kMte2, 1)}); }),
        Repeat(3, [](int i) { return Join({Product(4, i, i), Signal(kFix, 0), Await(1)}); })}},
  };
}

void DoWork(const Step& step, const GlobalTensor<half>& global) {
  constexpr TPosition kPositions[] = {TPosition::VECCALC, TPosition::A1, TPosition::A2, TPosition::B2};
  const auto local = [&](Slot slot) {
    return LocalTensor<half>(kPositions[detail::Index(slot.memory)], slot.index * kTile * sizeof(half), kTile);
  };
  const auto product = [](Slot slot) {
    return LocalTensor<float>(TPosition::CO1, slot.index * kTile * sizeof(float), kTile);
  };
  FixpipeParamsV220 to_half(kSide, kSide, kSide, kSide, false);
  to_half.quantPre = QuantMode_t::F322F16;
  switch (step.pipe) {
    case kS:
      return step.writes.empty() ? static_cast<void>(local(step.reads[0]).GetValue(1))
                                 : local(step.writes[0]).SetValue(1, half{1});
    case kV:
      return Add(local(step.writes[0]), local(step.reads[0]), local(step.reads[1]), kTile);
    case kM:
      return Mmad(product(step.writes[0]), local(step.reads[0]), local(step.reads[1]),
                  MmadParams(kSide, kSide, kSide, 0, false, true));
    case kMte1:
      return LoadData(local(step.writes[0]), local(step.reads[0]), LoadData2DParams(0, 1, 1, 0, 0, false, 0));
    case kMte2:
      return DataCopy(local(step.writes[0]), global[step.reads[0].index * kTile], kTile);
    case kMte3:
      return DataCopy(global[step.writes[0].index * kTile], local(step.reads[0]), kTile);
    case kFix:
      return Fixpipe(global[step.writes[0].index * kTile], product(step.reads[0]), to_half);
  }
}

struct Outcome {
  std::string findings;
  std::vector<uint16_t> bits;
};

Outcome RunProgram(const Program& program) {
  using namespace detail;
  std::vector<half> values(kGlobalSlots * kTile);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<half>(static_cast<float>(i % 509) / 512);
  const DeviceBuffer<half> global(values);
  const std::string fault = TryKernel({.cube = 1, .auto_sync = program.auto_sync}, [&] {
    for (const Step& step : program.cores[Index(CurrentCore().place.kind)]) {
      switch (step.kind) {
        case Kind::kWork:
          DoWork(step, global.tensor());
          break;
        case Kind::kSet:
          Issue(SetEvent{{step.pipe, step.peer, step.id}});
          break;
        case Kind::kWait:
          Issue(WaitEvent{{step.peer, step.pipe, step.id}});
          break;
        case Kind::kBarrier:
          Issue(detail::Barrier{step.pipe, false});
          break;
        case Kind::kBarrierAll:
          PipeBarrier<PIPE_ALL>();
          break;
        case Kind::kSignal:
          Issue(CrossCoreSet{FlagScope::kCubeAndVectors, step.pipe, static_cast<uint32_t>(step.id)});
          break;
        case Kind::kAwaitSignal:
          CrossCoreWaitFlag(step.id);
          break;
      }
    }
  });
  Outcome outcome;
  for (const half value : global.Read()) outcome.bits.push_back(std::bit_cast<uint16_t>(value));
  outcome.findings = fault + TakeFindings();
  return outcome;
}

std::string Check(const Program& program) { return RunProgram(program).findings; }

/// Returns whether there is a race.
bool ExpectAgreement(const Program& program) {
  const Verdict verdict = Judge(program);
  const std::string findings = Check(program);
  const bool reports_race = findings.find("-race]") != std::string::npos;
  if (verdict.has_race || !verdict.has_overwrite) EXPECT_EQ(reports_race, verdict.has_race) << findings;
  return verdict.has_race;
}

Program Without(Program program, int core, int at) {
  program.cores[core].erase(program.cores[core].begin() + at);
  return program;
}

TEST(Mutation, EveryRemovalThatLeavesAConflictUnorderedIsReportedAndNoOther) {
  int races = 0;
  int harmless = 0;
  const std::vector<Program> kernels = CorrectKernels();
  for (const Program& kernel : kernels) {
    SCOPED_TRACE(testing::Message() << "kernel " << &kernel - kernels.data());
    ASSERT_FALSE(Judge(kernel).has_race);
    ASSERT_EQ(Check(kernel), "");
    for (int core = 0; core < 2; ++core) {
      for (int at = 0; at < std::ssize(kernel.cores[core]); ++at) {
        SCOPED_TRACE(testing::Message() << "core " << core << ", step " << at);
        const Kind kind = kernel.cores[core][at].kind;
        Program mutant = Without(kernel, core, at);
        if (kind == Kind::kSet || kind == Kind::kSignal) {
          EXPECT_THAT(Check(mutant), Finds("deadlock"));
          const int wait = PartnerOf(kernel, core, at);
          mutant = kind == Kind::kSet ? Without(mutant, core, wait - 1) : Without(mutant, 1 - core, wait);
        }
        if (kind == Kind::kWait) {
          EXPECT_THAT(Check(mutant), Finds("unpaired-event"));
        } else if (kind != Kind::kWork) {
          ++(ExpectAgreement(mutant) ? races : harmless);
        }
      }
    }
  }
  EXPECT_GT(races, 80);
  EXPECT_GT(harmless, 10);
}

Steps RandomStream(std::mt19937& random, bool is_cube) {
  const auto pick = [&](int count) { return static_cast<int>(random() % count); };
  const std::vector<Pipe> pipes = is_cube ? std::vector{kMte2, kMte1, kM, kFix} : std::vector{kS, kV, kMte2, kMte3};
  Steps steps;
  Steps waits;
  for (int works = 2 + pick(5); works > 0;) {
    const Pipe from = pipes[pick(4)];
    const Pipe to = pipes[pick(4)];
    const int a = pick(2), b = pick(2), gm = pick(4);
    const int choice = pick(12);
    const auto is_pending = [&](const Step& wait) { return wait.peer == from && wait.pipe == to; };
    if (choice < 2) {
      const std::vector<Steps> work = is_cube ? std::vector{Stage(a, gm), Feed(Memory::kL0A, a, b),
                                                            Feed(Memory::kL0B, a, b), Multiply(a, b), Drain(gm, a)}
                                              : std::vector{Load(a, gm), Store(gm, a), Sum(a, b, b), Peek(a), Poke(a)};
      steps.push_back(work[pick(5)][0]);
      --works;
    } else if (choice < 7 && from != to && std::ranges::none_of(waits, is_pending)) {
      steps.push_back(Set(from, to)[0]);
      waits.push_back(Wait(from, to)[0]);
    } else if (choice < 11 && !waits.empty()) {
      const auto wait = waits.begin() + pick(waits.size());
      steps.push_back(*wait);
      waits.erase(wait);
    } else if (from != kS) {
      steps.push_back((pick(8) == 0 ? FenceAll() : Fence(from))[0]);
    }
  }
  return Join({steps, waits});
}

Program RandomProgram(int seed) {
  std::mt19937 random(seed);
  Program program = {.auto_sync = seed % 2 == 0};
  if (seed % 3 != 0) program.cores[0] = RandomStream(random, false);
  if (seed % 3 != 1) program.cores[1] = RandomStream(random, true);
  if (seed % 3 == 2) {
    Steps& cube = program.cores[1];
    cube.insert(cube.end() - random() % 3, Signal(random() % 2 == 0 ? kFix : kMte2, 0)[0]);
    program.cores[0].insert(program.cores[0].begin() + random() % 3, Await(0)[0]);
  }
  return program;
}

TEST(Mutation, RandomStreamsRaceExactlyWhenTheModelSaysSo) {
  constexpr int kStreams = 3000;
  int races = 0;
  for (int seed = 0; seed < kStreams && !HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    races += ExpectAgreement(RandomProgram(seed)) ? 1 : 0;
  }
  EXPECT_GT(races, kStreams / 5);
  EXPECT_LT(races, kStreams * 4 / 5);
}

/// Counts programs by what the checker says of them and by what --shake does to them.
struct Tally {
  void Add(const Program& program) {
    const Outcome checked = RunProgram(program);
    bool changes = false;
    WithoutChecker([&] {
      for (uint64_t seed = 1; seed <= 8 && !changes; ++seed) {
        detail::CurrentDevice().SetShakeSeed(seed);
        const Outcome shaken = RunProgram(program);
        changes = !shaken.findings.empty() || shaken.bits != checked.bits;
      }
      detail::CurrentDevice().SetShakeSeed(std::nullopt);
    });
    EXPECT_FALSE(checked.findings.empty() && changes) << "the checker is silent, and a seed changes the result";
    ++(checked.findings.empty() ? silent : changes ? reported_and_shown : only_reported);
  }

  int silent = 0, reported_and_shown = 0, only_reported = 0;
};

std::ostream& operator<<(std::ostream& stream, const Tally& tally) {
  return stream << tally.silent << " silent, " << tally.reported_and_shown << " reported and shown, "
                << tally.only_reported << " only reported";
}

TEST(Shake, ChangesOnlyMutantsThatTheCheckerReportsAndMostOfThose) {
  Tally tally;
  const std::vector<Program> kernels = CorrectKernels();
  for (const Program& kernel : kernels) {
    SCOPED_TRACE(testing::Message() << "kernel " << &kernel - kernels.data());
    tally.Add(kernel);
    for (int core = 0; core < 2; ++core) {
      for (int at = 0; at < std::ssize(kernel.cores[core]); ++at) {
        SCOPED_TRACE(testing::Message() << "core " << core << ", step " << at);
        const Kind kind = kernel.cores[core][at].kind;
        const Program mutant = Without(kernel, core, at);
        if (kind == Kind::kBarrier || kind == Kind::kBarrierAll) tally.Add(mutant);
        if (kind == Kind::kSet) tally.Add(Without(mutant, core, PartnerOf(kernel, core, at) - 1));
        if (kind == Kind::kSignal) tally.Add(Without(mutant, 1 - core, PartnerOf(kernel, core, at)));
      }
    }
  }
  std::cout << tally << '\n';
  EXPECT_GT(tally.silent, 20);
  EXPECT_GT(tally.reported_and_shown, 2 * tally.only_reported);
}

TEST(Shake, ChangesOnlyRandomStreamsThatTheCheckerReports) {
  // Every buffer starts defined, so that what is left to report is order.
  const Steps vector_start = Join({Load(0, 8), Load(1, 9), FenceAll()});
  const Steps cube_start = Join({Product(14, 10, 0), Product(15, 11, 1), FenceAll()});
  constexpr int kStreams = 600;
  Tally tally;
  for (int seed = 0; seed < kStreams && !HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Program program = RandomProgram(seed);
    program.cores[0] = Join({vector_start, program.cores[0]});
    program.cores[1] = Join({cube_start, program.cores[1]});
    tally.Add(program);
  }
  std::cout << tally << '\n';
  EXPECT_GT(tally.silent, kStreams / 5);
  EXPECT_GT(tally.reported_and_shown, kStreams / 20);
}

}  // namespace
}  // namespace belay::test
