#include "tests/runtime/check/order_model.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace belay::test {
namespace {

using Kind = Step::Kind;

/// Three nodes for each step: the scalar unit hands it to its pipe, it starts, and it ends.
class Graph {
 public:
  enum Phase { kHandedOver, kStart, kEnd };

  explicit Graph(const Program& program)
      : stride_(std::max(program.cores[0].size(), program.cores[1].size()) + 1), edges_(6 * stride_) {}

  int Node(int core, int step, Phase phase) const { return (core * stride_ + step) * 3 + phase; }
  void Connect(int from, int to) { edges_[from].push_back(to); }

  bool Reaches(int from, int to) const {
    std::vector<bool> seen(edges_.size());
    for (std::vector<int> pending = {from}; !pending.empty() && !seen[to];) {
      const int node = pending.back();
      pending.pop_back();
      if (!seen[node]) pending.insert(pending.end(), edges_[node].begin(), edges_[node].end());
      seen[node] = true;
    }
    return seen[to];
  }

 private:
  int stride_;
  std::vector<std::vector<int>> edges_;
};

bool Shares(const std::vector<Slot>& a, const std::vector<Slot>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

void ConnectStep(const Program& program, int core, int at, Graph& graph) {
  const std::vector<Step>& steps = program.cores[core];
  const Step& step = steps[at];
  const auto node = [&](int index, Graph::Phase phase) { return graph.Node(core, index, phase); };
  graph.Connect(node(at, Graph::kHandedOver), node(at + 1, Graph::kHandedOver));
  graph.Connect(node(at, Graph::kHandedOver), node(at, Graph::kStart));
  graph.Connect(node(at, Graph::kStart), node(at, Graph::kEnd));
  if (step.pipe == Pipe::kScalar) graph.Connect(node(at, Graph::kStart), node(at + 1, Graph::kHandedOver));
  for (int before = 0; before < at; ++before) {
    const bool is_same_pipe = steps[before].pipe == step.pipe;
    if (is_same_pipe) graph.Connect(node(before, Graph::kStart), node(at, Graph::kStart));
    if (is_same_pipe && (step.kind == Kind::kSet || step.kind == Kind::kSignal))
      graph.Connect(node(before, Graph::kEnd), node(at, Graph::kEnd));
    if (step.kind == Kind::kBarrierAll || (is_same_pipe && step.kind == Kind::kBarrier))
      graph.Connect(node(before, Graph::kEnd), node(at, Graph::kStart));
  }
  if (const int wait = PartnerOf(program, core, at); wait >= 0) {
    graph.Connect(node(at, Graph::kEnd), graph.Node(step.kind == Kind::kSignal ? 1 - core : core, wait, Graph::kStart));
  }
}

/// Judges a step against an earlier one of its core.
void JudgePair(const Program& program, int core, int before, int at, Graph& graph, Verdict& verdict) {
  const std::vector<Step>& steps = program.cores[core];
  const Step& first = steps[before];
  const Step& second = steps[at];
  const bool flows =
      Shares(first.writes, second.reads) || (first.pipe != Pipe::kScalar && Shares(first.reads, second.writes));
  if (!flows && !Shares(first.writes, second.writes)) return;
  if (first.pipe == Pipe::kScalar && second.pipe == Pipe::kScalar) return;
  if (graph.Reaches(graph.Node(core, before, Graph::kEnd), graph.Node(core, at, Graph::kStart))) return;
  const bool is_covered = first.pipe == Pipe::kScalar || second.pipe == Pipe::kScalar ||
                          (first.pipe == Pipe::kVector && second.pipe == Pipe::kVector);
  if (!program.auto_sync || !is_covered) {
    (flows || (first.writes[0].memory != Memory::kGlobal && first.pipe != Pipe::kMte1) ? verdict.has_race
                                                                                       : verdict.has_overwrite) = true;
    return;
  }
  for (int each = 0; each < at; ++each) {
    if (steps[each].pipe == first.pipe)
      graph.Connect(graph.Node(core, each, Graph::kEnd), graph.Node(core, at, Graph::kStart));
  }
}

}  // namespace

int PartnerOf(const Program& program, int core, int at) {
  const Step& set = program.cores[core][at];
  if (set.kind != Kind::kSet && set.kind != Kind::kSignal) return -1;
  const bool is_signal = set.kind == Kind::kSignal;
  auto earlier = std::count_if(program.cores[core].begin(), program.cores[core].begin() + at, [&](const Step& each) {
    return each.kind == set.kind && each.id == set.id &&
           (is_signal || (each.pipe == set.pipe && each.peer == set.peer));
  });
  const std::vector<Step>& steps = program.cores[is_signal ? 1 - core : core];
  const auto wait = std::ranges::find_if(steps, [&](const Step& each) {
    const bool is_match = is_signal ? each.kind == Kind::kAwaitSignal
                                    : each.kind == Kind::kWait && each.pipe == set.peer && each.peer == set.pipe;
    return is_match && each.id == set.id && earlier-- == 0;
  });
  return wait != steps.end() ? static_cast<int>(wait - steps.begin()) : -1;
}

Verdict Judge(const Program& program) {
  Graph graph(program);
  Verdict verdict;
  const int sizes[] = {static_cast<int>(program.cores[0].size()), static_cast<int>(program.cores[1].size())};
  for (int core = 0; core < 2; ++core) {
    for (int at = 0; at < sizes[core]; ++at) ConnectStep(program, core, at, graph);
  }
  for (int core = 0; core < 2; ++core) {
    for (int at = 0; at < sizes[core]; ++at) {
      for (int before = at - 1; before >= 0; --before) JudgePair(program, core, before, at, graph, verdict);
    }
  }
  for (int a = 0; a < sizes[0]; ++a) {
    for (int b = 0; b < sizes[1]; ++b) {
      const Step& vector = program.cores[0][a];
      const Step& cube = program.cores[1][b];
      const bool flows = Shares(vector.writes, cube.reads) || Shares(vector.reads, cube.writes);
      if (!flows && !Shares(vector.writes, cube.writes)) continue;
      if (graph.Reaches(graph.Node(0, a, Graph::kEnd), graph.Node(1, b, Graph::kStart))) continue;
      if (graph.Reaches(graph.Node(1, b, Graph::kEnd), graph.Node(0, a, Graph::kStart))) continue;
      (flows ? verdict.has_race : verdict.has_overwrite) = true;
    }
  }
  return verdict;
}

TEST(OrderModel, LetsTwoInstructionsOfOnePipeOverlapUnlessABarrierPartsThem) {
  const Step write = {.kind = Kind::kWork, .pipe = Pipe::kVector, .writes = {{Memory::kUb, 0}}};
  EXPECT_TRUE(Judge({{{write, write}, {}}}).has_race);
  EXPECT_FALSE(Judge({{{write, {Kind::kBarrier, Pipe::kVector}, write}, {}}}).has_race);
}

}  // namespace belay::test
