// REG_OP declares an operator to the graph compiler. Belay reads the OpDef, so a prototype is accepted and dropped.
#pragma once

#include "belay/tiling/op/op_impl.h"

namespace belay::detail {
struct GraphPrototype {
  constexpr GraphPrototype Next() const { return {}; }
};
}  // namespace belay::detail

/// These make up a prototype, from REG_OP to OP_END_FACTORY_REG. It compiles, and Belay does not use it.
///@{
#define REG_OP(OpType) BELAY_REGISTRATION = ::belay::detail::GraphPrototype()
#define INPUT(...) Next()
#define OPTIONAL_INPUT(...) Next()
#define DYNAMIC_INPUT(...) Next()
#define OUTPUT(...) Next()
#define DYNAMIC_OUTPUT(...) Next()
#define ATTR(...) Next()
#define REQUIRED_ATTR(...) Next()
#define DATATYPE(...) Next()
#define OP_END_FACTORY_REG(OpType) Next();
///@}
