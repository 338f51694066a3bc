// Makes REG_OP define an operator, for one on the AI CPU that has no OpDef. Its types come from its JSON file, so only
// the names, the kinds of parameter and the attributes are read here.
#pragma once

#include "belay/tiling/op/graph_prototype.h"
#include "belay/tiling/op/op_def.h"

namespace belay::detail {

class PrototypeReader {
 public:
  explicit PrototypeReader(const char* type) : definition_(type) {}

  PrototypeReader& AddInput(const char* name, ops::Option option) {
    definition_.Input(name).ParamType(option);
    return *this;
  }
  PrototypeReader& AddOutput(const char* name, ops::Option option) {
    definition_.Output(name).ParamType(option);
    return *this;
  }
  /// `set_default` gives the attribute its type too.
  PrototypeReader& AddAttribute(const char* name, ops::Option option, void (*set_default)(ops::OpAttrDef&)) {
    set_default(definition_.Attr(name).AttrType(option));
    return *this;
  }
  PrototypeReader& Next() { return *this; }
  ops::OpDef Finish() { return definition_; }

 private:
  ops::OpDef definition_;
};

}  // namespace belay::detail

#undef REG_OP
#undef INPUT
#undef OPTIONAL_INPUT
#undef DYNAMIC_INPUT
#undef OUTPUT
#undef DYNAMIC_OUTPUT
#undef ATTR
#undef REQUIRED_ATTR
#undef OP_END_FACTORY_REG

// REG_OP opens a function, which OP_END_FACTORY_REG closes.
// clang-format off
#define REG_OP(OpType) \
  BELAY_REGISTRATION = ::belay::detail::RegisterDefinition(#OpType, [] { return ::belay::detail::PrototypeReader(#OpType)
#define OP_END_FACTORY_REG(OpType) Finish(); });
// clang-format on
#define INPUT(name, ...) AddInput(#name, ::ops::REQUIRED)
#define OPTIONAL_INPUT(name, ...) AddInput(#name, ::ops::OPTIONAL)
#define DYNAMIC_INPUT(name, ...) AddInput(#name, ::ops::DYNAMIC)
#define OUTPUT(name, ...) AddOutput(#name, ::ops::REQUIRED)
#define DYNAMIC_OUTPUT(name, ...) AddOutput(#name, ::ops::DYNAMIC)
#define ATTR(name, Type, ...) \
  AddAttribute(#name, ::ops::OPTIONAL, [](::ops::OpAttrDef& attribute) { attribute.Type(__VA_ARGS__); })
#define REQUIRED_ATTR(name, Type) \
  AddAttribute(#name, ::ops::REQUIRED, [](::ops::OpAttrDef& attribute) { attribute.Type(); })
