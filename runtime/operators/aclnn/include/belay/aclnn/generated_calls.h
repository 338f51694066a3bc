// What the code that npu_op_code_gen and npu_op_kernel_library write is made of.
#pragma once

#include <initializer_list>
#include <variant>

#include "aclnn/acl_meta.h"

namespace belay::detail {

using AclnnArgument =
    std::variant<const aclTensor*, const aclTensorList*, const aclScalar*, const aclScalarList*, const aclIntArray*,
                 const aclFloatArray*, const aclBoolArray*, bool, int64_t, double, const char*, const void*>;
using AclnnArguments = std::initializer_list<AclnnArgument>;

/// There is an argument for each parameter and attribute of the definition.
BELAY_API aclnnStatus PrepareOperator(const char* op_type, AclnnArguments inputs, AclnnArguments attributes,
                                      AclnnArguments outputs, uint64_t* workspace_bytes, aclOpExecutor** executor);
BELAY_API aclnnStatus ExecuteOperator(void* workspace, uint64_t workspace_bytes, aclOpExecutor* executor, void* stream);

/// One thing that a package's CMake files say about its kernels. An empty operator or part stands for all.
struct KernelSetting {
  enum Kind { kFolder, kFile, kOption } kind;
  const char* op_type;
  const char* part;
  const char* value;
};

/// The settings hold for the operators that are named after them.
BELAY_API bool RegisterKernels(std::initializer_list<KernelSetting> settings,
                               std::initializer_list<const char*> op_names);

/// For `belay package`: the operator's host code and its kernel are built from this folder, at its first call.
BELAY_API bool RegisterProject(const char* op_type, const char* folder, std::initializer_list<const char*> options);

}  // namespace belay::detail
