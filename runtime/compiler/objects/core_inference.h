// Finds the cores for a kernel that names none, from the instructions that it reaches.
#pragma once

#include "belay/chip/architecture.h"
#include "runtime/compiler/objects/object_file.h"

namespace belay::compiler {

/// The section that holds the records of such kernels in the first pass.
inline constexpr std::string_view kInferredKernelsSection = "belay_inferred_kernels";
inline constexpr std::string_view kCubeKernelsSection = "belay_cube_kernels";

/// Writes into each such kernel's record whether it reaches an instruction of this pass's kind of core.
/// The object must have a section for each function.
void RecordReachedUnits(ObjectFile& object, detail::CoreKind pass);

bool HasCubeInstructions(const ObjectFile& object);

}  // namespace belay::compiler
