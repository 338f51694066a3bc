// Tries each grid of cores, and for each the base blocks that fill L0C, under a rough count of cycles.
#include "tiling/matmul/search.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

namespace belay::detail {

using matmul_tiling::ScheduleType;

namespace {

struct Extents {
  int64_t m, n, k;
};

struct Candidate {
  Extents single, base;
  int64_t cores;
  double cycles;
};

/// One way to share out an axis.
struct Cut {
  int64_t single, parts;
};

/// The distinct cuts into at most `cores` parts, by rising number of parts.
std::vector<Cut> CutsOf(char name, const Axis& axis, int64_t cores, bool counts_parts = true) {
  if (axis.single_is_fixed) return {{axis.single.most, counts_parts ? CeilDivide(axis.length, axis.single.most) : 1}};
  std::vector<Cut> cuts;
  for (int64_t parts = 1; parts <= std::min(cores, CeilDivide(axis.length, axis.single.unit)); ++parts) {
    const int64_t share = RoundUpTo(CeilDivide(axis.length, parts), axis.single.unit);
    const int64_t single = std::min(axis.length, std::max(share, axis.single.least));
    if (single > axis.single.most || (!cuts.empty() && cuts.back().single == single)) continue;
    cuts.push_back({single, CeilDivide(axis.length, single)});
  }
  if (cuts.empty())
    throw NoTiling("{} cores cannot cover {} = {} with at most {} each", cores, name, axis.length, axis.single.most);
  return cuts;
}

/// The shortest base length that needs no more blocks than one of `limit` would. 0 if there is none.
int64_t EvenBase(int64_t single, const Choices& base, int64_t limit) {
  limit = std::min(limit, base.most) / base.unit * base.unit;
  if (limit < base.least) return 0;
  return std::max(base.least, RoundUpTo(CeilDivide(single, CeilDivide(single, limit)), base.unit));
}

/// The longest base K with which `copies` blocks of each operand fit in L0, and one of each in L1. 0 if there is none.
int64_t BaseK(const Problem& problem, const Extents& single, int64_t m, int64_t n, int64_t copies) {
  const Choices& base = problem.k.base;
  const int64_t a = problem.traits.a.BytesOf(m, base.unit), b = problem.traits.b.BytesOf(n, base.unit);
  const int64_t room = problem.l1_bytes - problem.traits.SideBytes(n);
  const int64_t units = std::min({problem.l0a_bytes / (copies * a), problem.l0b_bytes / (copies * b),
                                  room / (copies * (a + b)), base.most / base.unit});
  if (units * base.unit < base.least) return 0;
  // Short of all of K, a power of two keeps rows of blocks on whole cache lines.
  const int64_t length = units * base.unit >= single.k
                             ? RoundUpTo(single.k, base.unit)
                             : static_cast<int64_t>(std::bit_floor<uint64_t>(units)) * base.unit;
  return std::max(length, base.least);
}

/// The cube unit multiplies two fractals a cycle. Each block of C loads a strip of A and one of B, and is stored once.
double CyclesOf(const Problem& problem, const Extents& single, const Extents& base) {
  constexpr double kBytesPerCycle = 64, kCyclesPerMmad = 32;
  const auto m = static_cast<double>(RoundUpTo(single.m, kFractalEdge)),
             n = static_cast<double>(RoundUpTo(single.n, kFractalEdge));
  const auto rows = static_cast<double>(CeilDivide(single.m, base.m)),
             columns = static_cast<double>(CeilDivide(single.n, base.n));
  const double k_bytes = static_cast<double>(RoundUpTo(single.k, problem.k.base.unit) * problem.traits.a.bits) / 8;
  const double multiplying = m * n * k_bytes / (kFractalEdge * kFractalEdge * kBlockBytes);
  const double moved = (m * columns + n * rows) * k_bytes + m * n * static_cast<double>(problem.c_bits) / 8;
  return multiplying + moved / kBytesPerCycle +
         rows * columns * static_cast<double>(CeilDivide(single.k, base.k)) * kCyclesPerMmad;
}

std::optional<Candidate> BestBase(const Problem& problem, const Extents& single) {
  std::optional<Candidate> best;
  int64_t last = 0;
  for (const int64_t limit :
       {problem.m.base.least, int64_t{32}, int64_t{64}, int64_t{128}, int64_t{256}, int64_t{512}}) {
    const int64_t m = EvenBase(single.m, problem.m.base, limit);
    if (m == 0 || m == std::exchange(last, m)) continue;
    const int64_t widest = problem.l0b_bytes * 8 / (2 * problem.k.base.least * problem.traits.b.bits);
    int64_t n =
        EvenBase(single.n, problem.n.base,
                 std::min(problem.block_elements / m, std::max(std::min<int64_t>(widest, 512), problem.n.base.least)));
    // With little L1, narrower blocks may fit.
    while (n != 0 && BaseK(problem, single, m, n, 1) == 0) n = EvenBase(single.n, problem.n.base, n / 2);
    if (n == 0) continue;
    const int64_t doubled = BaseK(problem, single, m, n, 2);
    const Extents base = {m, n, doubled != 0 ? doubled : BaseK(problem, single, m, n, 1)};
    const double cycles = CyclesOf(problem, single, base);
    if (!best || cycles < best->cycles) best = {single, base, 1, cycles};
  }
  return best;
}

[[noreturn]] void ExplainNoBase(const Problem& problem) {
  const Extents least = {problem.m.base.least, problem.n.base.least, problem.k.base.least};
  const int64_t a = problem.traits.a.BytesOf(least.m, least.k), b = problem.traits.b.BytesOf(least.n, least.k);
  const char* memory = least.m * least.n > problem.block_elements ? "L0C, or in UB where C goes there"
                       : a > problem.l0a_bytes                    ? "L0A"
                       : b > problem.l0b_bytes                    ? "L0B"
                                                                  : "L1";
  throw NoTiling("a base block of {} x {} x {} does not fit in {}", least.m, least.n, least.k, memory);
}

/// A grid that leaves a core a shorter piece, or a piece a shorter fixed block, must gain something to be chosen. Many
/// small kernels count on that, and handle no tails.
double WithPenalty(const Problem& problem, const Candidate& candidate) {
  constexpr double kShare = 0.03, kCycles = 2000;
  const auto ragged = [](const Axis& axis, int64_t single, int64_t base) {
    const bool base_is_fixed = axis.base.least == axis.base.most;
    return axis.length % single != 0 || (base_is_fixed && single % base != 0) ? 1 : 0;
  };
  int axes = ragged(problem.m, candidate.single.m, candidate.base.m) +
             ragged(problem.n, candidate.single.n, candidate.base.n) +
             (problem.k.length % candidate.single.k != 0 ? 1 : 0);
  // Nor do they step through the scales of B, whose columns come in pairs of bytes.
  if (problem.traits.is_scaled && candidate.single.n < problem.n.length) ++axes;
  return candidate.cycles + axes * (kShare * candidate.cycles + kCycles);
}

/// Of equal grids the one that cuts M most wins, since a core's rows are contiguous. With a fixed baseN it is the one
/// that cuts N most, as programs written for the vendor's search expect.
Candidate BestGrid(const Problem& problem, bool splits_k) {
  // Far fewer columns than the cores allow pay only if they divide N.
  constexpr size_t kColumnCutsTried = 3;
  const bool may_overrun = problem.m.single_is_fixed || problem.n.single_is_fixed || problem.k.single_is_fixed;
  const std::vector<Cut> columns = CutsOf('N', problem.n, problem.cores), rows = CutsOf('M', problem.m, problem.cores);
  std::optional<Candidate> best;
  const bool prefers_rows = problem.n.base.least != problem.n.base.most;
  bool has_grid = false;
  for (const Cut& k : CutsOf('K', problem.k, problem.cores, splits_k)) {
    for (const Cut& m : rows) {
      size_t end =
          std::ranges::upper_bound(columns, problem.cores / m.parts / k.parts, {}, &Cut::parts) - columns.begin();
      if (end == 0 && may_overrun && !has_grid) end = 1;
      for (size_t i = 0; i < end; ++i) {
        if (i + kColumnCutsTried < end && problem.n.length % columns[i].single != 0) continue;
        has_grid = true;
        std::optional<Candidate> candidate = BestBase(problem, {m.single, columns[i].single, k.single});
        if (!candidate) continue;
        candidate->cores = std::min(problem.cores, std::min(problem.cores, m.parts * columns[i].parts) * k.parts);
        candidate->cycles = WithPenalty(problem, *candidate);
        const bool wins_tie = best && prefers_rows && candidate->cores <= best->cores;
        if (!best || candidate->cycles < best->cycles || (wins_tie && candidate->cycles == best->cycles))
          best = candidate;
      }
    }
  }
  if (!has_grid)
    throw NoTiling("{} cores cannot cover the product with pieces in the range of SetSingleRange", problem.cores);
  if (!best) ExplainNoBase(problem);
  return *best;
}

/// The vendor chooses its grid in fractals too, but then gives each core an equal share of the elements. So a piece
/// often ends inside a fractal, and a kernel that cannot handle that must fail here as well.
int64_t EvenShare(const Axis& axis, int64_t single) {
  return axis.cuts_anywhere ? CeilDivide(axis.length, CeilDivide(axis.length, single)) : single;
}

/// An operand that the kernel keeps in L1 takes room from the other.
int64_t L1Left(const Problem& problem, const Extents& single) {
  const ProductTraits& traits = problem.traits;
  const auto held = [&](const OperandTraits& operand, int64_t outer) {
    return operand.in_l1 ? operand.BytesOf(std::min(outer, problem.l1_bytes), std::min(single.k, 2 * problem.l1_bytes))
                         : 0;
  };
  return problem.l1_bytes - held(traits.a, single.m) - held(traits.b, single.n);
}

/// The steps of NBuffer33, if A is at most 3 by 3 blocks: all of A, and two columns of B.
void HoldAllOfA(CubeTiling& tiling, const ProductTraits& traits, int64_t l1_bytes) {
  constexpr int32_t kMostBlocks = 3;
  CubeTiling held = tiling;
  held.stepM = CeilDivide(tiling.singleCoreM, tiling.baseM);
  held.stepKa = held.stepKb = CeilDivide(tiling.singleCoreK, tiling.baseK);
  if (std::max(held.stepM, held.stepKa) > kMostBlocks) return;
  held.stepN = 1;
  held.depthA1 = held.stepM * held.stepKa;
  held.depthB1 = 2 * held.stepKb;
  held.shareL1Size = static_cast<int32_t>(L1BytesOf(held, traits));
  if (held.shareL1Size <= l1_bytes) tiling = held;
}

}  // namespace

CubeTiling FindTiling(const MatmulRequest& request) {
  const Problem problem = ProblemOf(request);
  auto [single, base, cores, cycles] = BestGrid(problem, request.splits_k);
  single.m = EvenShare(problem.m, single.m);
  single.n = EvenShare(problem.n, single.n);
  const auto narrow = [](int64_t value) { return static_cast<int32_t>(value); };
  const auto copies = [](int64_t bytes, int64_t room) { return 2 * bytes <= room ? 2 : 1; };

  CubeTiling tiling = request.given;
  if (tiling.M == 0) tiling.M = narrow(problem.m.length);
  if (tiling.N == 0) tiling.N = narrow(problem.n.length);
  if (tiling.Ka == 0) tiling.Ka = tiling.Kb = narrow(problem.k.length);
  tiling.usedCoreNum = narrow(cores);
  std::tie(tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK) =
      std::tuple(narrow(single.m), narrow(single.n), narrow(single.k));
  std::tie(tiling.baseM, tiling.baseN, tiling.baseK) = std::tuple(narrow(base.m), narrow(base.n), narrow(base.k));
  tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
  tiling.dbL0A = copies(problem.traits.a.BytesOf(base.m, base.k), problem.l0a_bytes);
  tiling.dbL0B = copies(problem.traits.b.BytesOf(base.n, base.k), problem.l0b_bytes);
  tiling.dbL0C = copies(base.m * base.n, problem.block_elements);
  tiling.shareL0CSize = narrow(AccumulatorBytes(base.m, base.n) * tiling.dbL0C);

  // NBuffer33 keeps A while the columns go by.
  const int32_t order = request.schedule == ScheduleType::N_BUFFER_33 ? 1 : static_cast<int32_t>(request.traverse) - 1;
  if (!PlanL1(tiling, problem.traits, L1Left(problem, single), order)) {
    throw NoTiling("the operands that stay in L1 leave no room there for a base block of {} x {} x {}", base.m, base.n,
                   base.k);
  }
  if (request.schedule == ScheduleType::N_BUFFER_33) HoldAllOfA(tiling, problem.traits, L1Left(problem, single));
  return tiling;
}

}  // namespace belay::detail
