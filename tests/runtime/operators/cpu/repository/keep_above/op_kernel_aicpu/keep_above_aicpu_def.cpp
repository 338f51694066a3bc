#include "register/op_def_registry.h"

// Tests change these.
#ifndef PROCESSOR
#define PROCESSOR AICPU().Engine("DNN_VM_AICPU").OpKernelLib("CUSTAICPUKernel")
#endif
#ifndef COST
#define COST "100"
#endif

namespace ops {

/// The elements of x that exceed a limit.
class KeepAbove : public OpDef {
 public:
  explicit KeepAbove(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_INT32});
    Input("unused").ParamType(OPTIONAL).DataType({ge::DT_INT64});
    Input("limit").ParamType(OPTIONAL).DataType({ge::DT_INT32});
    Output("y").DataType({ge::DT_INT32, ge::DT_FLOAT});
    Attr("mistake").AttrType(OPTIONAL).String("");
    PROCESSOR.ComputeCost(COST).FlagAsync(false).FlagPartial(false).UserDefined(true);
    PROCESSOR.FunctionName("RunCpuKernel").KernelSo("libkeep.so").ExtendCfgInfo("opInfo.subTypeOfInferShape", "3");
  }
};

OP_ADD(KeepAbove);

}  // namespace ops
