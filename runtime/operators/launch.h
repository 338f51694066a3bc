#pragma once

#include "runtime/operators/call.h"
#include "runtime/operators/kernel.h"

namespace belay::operators {

/// Where a call's data is on the device. The lists run beside the node's tensors.
struct Addresses {
  std::vector<void*> inputs, outputs;
  void* workspace = nullptr;
};

/// Runs the kernel of a call that has been tiled, and updates the shapes that the kernel decides. A fault in the kernel
/// stays with the stream.
void Launch(Call& call, const Combination& combination, KernelLauncher kernel, const Addresses& addresses,
            void* stream);

/// Gives an output the shape that its kernel has decided. Throws Error if that has more elements than the output.
void TakeShapeFromKernel(const ParameterDefinition& parameter, const gert::Shape& shape, gert::Tensor& tensor);

}  // namespace belay::operators
