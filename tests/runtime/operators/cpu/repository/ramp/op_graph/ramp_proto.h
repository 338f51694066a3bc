#include "graph/operator_reg.h"

namespace ge {
REG_OP(Ramp)
    .DYNAMIC_INPUT(start, TensorType({DT_FLOAT}))
    .OUTPUT(y, "T")
    .REQUIRED_ATTR(step, Float)
    .ATTR(extras, ListInt, {1, 2})
    .ATTR(rows, ListListInt, {})
    .DATATYPE(T, TensorType({DT_FLOAT}))
    .OP_END_FACTORY_REG(Ramp)
}
