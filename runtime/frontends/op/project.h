// An operator project on disk: op_host/ beside op_kernel/, often inside a repository of many.
#pragma once

#include "runtime/compiler/driver/options.h"
#include "runtime/frontends/op/repository.h"
#include "runtime/frontends/operator_request.h"
#include "runtime/operators/kernel.h"

namespace belay::operators {

class Project {
 public:
  /// Builds and loads the host code.
  explicit Project(const compiler::OperatorRequest& request);

  /// Of the operator that the request names, or the only one. Throws Error if it has no kernel for the part.
  Signature ChooseOperator() const;
  KernelSource KernelOf(const Signature& signature) const;

  const detail::Part& part() const { return part_; }

 private:
  const compiler::OperatorRequest& request_;
  const compiler::Options options_;
  const detail::Part& part_;
  std::filesystem::path folder_;
  std::optional<Repository> repository_;
};

}  // namespace belay::operators
