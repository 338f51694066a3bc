// An operator as a value: load it, infer its outputs, and run it on the caller's memory.
//
//   const Operator op({.folder = "scaled_add"});
//   const Arguments arguments = {.inputs = {{"x", {x}}, {"y", {y}}}};
//   const std::vector<InferredOutput> inferred = op.Infer(arguments);
//   ... make z to fit ...
//   const RunResult result = op.Prepare(arguments, {{"z", {z}}}).Run(Reporting::kCheckAndCollect);
//
// Mistakes and refusals throw Error. A source that does not compile throws ToolFailed, once the compiler has written
// its diagnostics to standard error. What goes wrong in a kernel is a finding.
#pragma once

#include "runtime/operators/inference.h"
#include "runtime/operators/kernel_cache.h"
#include "runtime/operators/prepared_call.h"
#include "runtime/operators/project.h"

namespace belay::operators {

class Operator {
 public:
  /// Loads a project's host code as it is on disk now. To follow an edit, make a new Operator: this one keeps its host
  /// code, and the kernels that it has run.
  explicit Operator(const ProjectOptions& options) : Operator(Project(options), options.on_compile) {}
  /// For an operator whose host code is linked into the program.
  Operator(Signature signature, KernelCache::SourceFinder find_kernel)
      : signature_(std::move(signature)), kernels_(signature_, std::move(find_kernel), {}) {}

  const Signature& signature() const { return signature_; }

  std::vector<InferredOutput> Infer(const Arguments& arguments, const OutputHints& hints = {}) const {
    return InferOutputs(signature_, arguments, hints);
  }

  /// Runs the tiling function. This operator and the views' memory must outlive the result.
  PreparedCall Prepare(const Arguments& arguments, const Tensors& outputs) const {
    return {signature_, kernels_, arguments, outputs};
  }

  KernelSource FindKernel() const { return kernels_.FindSource(); }

  /// Builds a variant of the kernel without running it.
  void Compile(const KernelVariant& variant) const { kernels_.Get(variant); }

 private:
  Operator(const Project& project, const CompileNotice& on_compile)
      : signature_(project.ChooseOperator()),
        kernels_(signature_, [project, this] { return project.KernelOf(signature_); }, on_compile) {}

  const Signature signature_;
  mutable KernelCache kernels_;
};

}  // namespace belay::operators
