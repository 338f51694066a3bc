#pragma once

#include <memory>

#include "runtime/operators/arguments.h"
#include "runtime/operators/kernel_cache.h"
#include "runtime/operators/launch.h"
#include "runtime/report/finding.h"

namespace belay::operators {

/// What the tiling function chose.
struct Tiling {
  uint64_t key = 0;
  uint32_t blocks = 0;
  uint64_t workspace_bytes = 0;
  size_t data_bytes = 0;
  bool asks_determinism = false;  ///< It has called GetDeterministic.
};

/// Where the findings of a run go. If the process's settings turn the checker on, that also reports them in any case.
enum class Reporting : uint8_t {
  /// Where those of any launch do: they are printed, and the process's settings decide about the checker.
  kToProcess,
  /// What stops the kernel goes to the result.
  kCollect,
  /// The kernel runs under the checker, and all findings go to the result.
  kCheckAndCollect,
};

struct RunResult {
  /// False if the kernel stopped, or an instruction was skipped. The outputs are then left as they were.
  bool has_completed = false;
  std::vector<detail::Finding> findings;
};

/// A call of an operator whose tiling function has run. It can be run any number of times, by one thread at a time.
class PreparedCall {
 public:
  /// Throws Error if the arguments do not fit the definition, and HostError if its tiling function fails.
  PreparedCall(const Signature& signature, KernelCache& kernels, const Arguments& arguments, const Tensors& outputs);

  /// Empty if every output is empty, so that no kernel runs.
  std::optional<Tiling> tiling() const;
  /// In the order of the definition. A run may make those smaller that the kernel shapes.
  std::vector<std::vector<int64_t>> OutputShapes() const;
  /// Whether an output tensor starts with an input's values or a declared initial value.
  bool IsInitialized(size_t output) const;
  /// The input tensor whose memory an output tensor shares.
  std::optional<size_t> InputUpdatedBy(size_t output) const { return call_->InputUpdatedBy(output); }

  /// For views of host memory: copies them to the current device, runs the kernel, and copies the outputs back. Bytes
  /// that the kernel leaves unwritten keep their values. An output whose `data` is null is not read back.
  RunResult Run(Reporting reporting);

  /// Builds the kernel now, so that Launch need not.
  void LoadKernel();
  /// The tiling keys that the kernel has for these types. It is built if it has not been.
  std::set<uint64_t> DeclaredKeys();
  /// For data that is on the device already. A fault in the kernel stays with the stream.
  void Launch(const Addresses& addresses, void* stream);

 private:
  KernelVariant VariantFor(Reporting reporting) const;
  void LaunchKernel(Reporting reporting, const Addresses& addresses, void* stream);
  bool CopyAndRun(Reporting reporting);

  KernelCache* kernels_;
  std::vector<TensorView> inputs_;
  std::vector<TensorView> outputs_;
  Combination combination_;
  std::unique_ptr<Call> call_;
  /// As the caller described them, before any kernel gave them its own shapes.
  std::vector<gert::Tensor> declared_outputs_;
};

}  // namespace belay::operators
