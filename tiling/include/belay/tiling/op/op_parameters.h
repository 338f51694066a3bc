// The inputs, outputs and attributes of an operator's definition.
#pragma once

#include <optional>
#include <vector>

#include "belay/tiling/op/attribute.h"
#include "belay/tiling/op/type_utils.h"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope : uint32_t { ALL, TILING, INVALID_SCOPE };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE, INVALID_TYPE };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
  template <typename Number>
  ScalarVar(ScalarType type, Number number) : scalar_type(type), value(number) {}

  ScalarType scalar_type;
  long double value;
};

}  // namespace ops

namespace belay::detail {

/// The values that a parameter takes. Lists of all parameters run side by side, each place in them being one supported
/// combination, unless they are `independent`: then any value goes with any combination.
template <typename T>
struct Choices {
  std::vector<T> values;
  bool independent = false;
};

struct ParameterDefinition {
  /// How an aclnn call takes it.
  enum class Form : uint8_t { kTensor, kScalar, kScalarList, kArray };

  ge::AscendString name;
  std::optional<ops::Option> option;
  Choices<ge::DataType> types;
  Choices<ge::Format> formats;
  Form form = Form::kTensor;
  /// For a scalar: the type that it is converted to, or the parameter that has it.
  ge::DataType scalar_type = ge::DT_UNDEFINED;
  ge::AscendString scalar_type_of;
  ge::AscendString leader;
  ops::FollowType follows = ops::FollowType::INVALID_TYPE;
  /// What an output is filled with before the launch: one value, or one for each combination.
  std::vector<long double> initial_values;
  bool is_shaped_by_kernel = false;
};

struct AttributeDefinition {
  ge::AscendString name;
  bool is_required = true;
  Attribute default_value{int64_t{0}};
};

}  // namespace belay::detail

namespace ops {

class OpParamDef {
  using Self = OpParamDef;
  using Form = belay::detail::ParameterDefinition::Form;

 public:
  explicit OpParamDef(const char* name) { belay_definition.name = name; }

  /// Says whether the tensor is required, optional or dynamic.
  Self& ParamType(Option option) { return Set(belay_definition.option, option); }
  /// These list the element types and the formats. In DataType and Format, each place is one combination across all
  /// tensors. In the two List forms, any value goes with any combination.
  ///@{
  Self& DataType(std::vector<ge::DataType> types) { return Set(belay_definition.types, {types, false}); }
  Self& DataTypeList(std::vector<ge::DataType> types) { return Set(belay_definition.types, {types, true}); }
  Self& Format(std::vector<ge::Format> formats) { return Set(belay_definition.formats, {formats, false}); }
  Self& FormatList(std::vector<ge::Format> formats) { return Set(belay_definition.formats, {formats, true}); }
  ///@}

  /// Gives an output the type, the format or the shape of the input of this name.
  Self& Follow(const char* name, FollowType what = FollowType::ALL) {
    return Set(belay_definition.leader, name).Set(belay_definition.follows, what);
  }
  /// Says that the kernel writes this output's shape.
  Self& OutputShapeDependOnCompute() { return Set(belay_definition.is_shaped_by_kernel, true); }
  /// Fills the output with a value before the launch. Without it, an output starts undefined.
  Self& InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
  Self& InitValue(const ScalarVar& value) { return InitValue(std::vector<ScalarVar>{value}); }
  Self& InitValue(const std::vector<ScalarVar>& values) {
    belay_definition.initial_values.clear();
    for (const ScalarVar& each : values) belay_definition.initial_values.push_back(each.value);
    return *this;
  }

  /// Says that the host functions read this input's values. An aclnn call then takes it as an array.
  Self& ValueDepend(Option option, DependScope /*scope*/ = DependScope::ALL) {
    return option == IGNORE ? *this : Set(belay_definition.form, Form::kArray);
  }
  /// These make an aclnn call take the input as a scalar, or as a list of scalars.
  ///@{
  Self& Scalar() { return Set(belay_definition.form, Form::kScalar); }
  Self& ScalarList() { return Set(belay_definition.form, Form::kScalarList); }
  ///@}
  /// Converts such a scalar to this type, or to that of the named input.
  Self& To(ge::DataType type) { return Set(belay_definition.scalar_type, type); }
  Self& To(const char* name) { return Set(belay_definition.scalar_type_of, name); }

  /// These have no effect, since Belay makes every tensor contiguous.
  ///@{
  Self& AutoContiguous() { return *this; }
  Self& IgnoreContiguous() { return *this; }
  ///@}

  /// These describe the operator to the graph compiler, to its prebuilt binaries or to readers, and have no effect
  /// here.
  ///@{
  Self& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return *this; }
  Self& DataTypeForBinQuery(const std::vector<ge::DataType>& /*types*/) { return *this; }
  Self& FormatForBinQuery(const std::vector<ge::Format>& /*formats*/) { return *this; }
  Self& Version(uint32_t /*version*/) { return *this; }
  Self& Comment(const char* /*text*/) { return *this; }
  ///@}

  belay::detail::ParameterDefinition belay_definition;

 private:
  template <typename Member>
  Self& Set(Member& member, std::common_type_t<Member> value) {
    member = std::move(value);
    return *this;
  }
};

/// The argument of each type is the attribute's default.
class OpAttrDef {
  using Self = OpAttrDef;

 public:
  explicit OpAttrDef(const char* name) { belay_definition.name = name; }

  /// Says whether the attribute is required or optional.
  Self& AttrType(Option option) {
    belay_definition.is_required = option == REQUIRED;
    return *this;
  }
  /// Each gives the attribute its type, and its default value.
  ///@{
  Self& Bool(bool value = false) { return Default(value); }
  Self& Int(int64_t value = 0) { return Default(value); }
  Self& Float(float value = 0) { return Default(value); }
  Self& String(const char* value = "") { return Default(value); }
  Self& ListBool(const std::vector<bool>& value = {}) { return Default(value); }
  Self& ListInt(const std::vector<int64_t>& value = {}) { return Default(value); }
  Self& ListFloat(const std::vector<float>& value = {}) { return Default(value); }
  Self& ListListInt(const std::vector<std::vector<int64_t>>& value = {}) { return Default(value); }
  ///@}

  /// These are for readers, and have no effect here.
  ///@{
  Self& Version(uint32_t /*version*/) { return *this; }
  Self& Comment(const char* /*text*/) { return *this; }
  ///@}

  belay::detail::AttributeDefinition belay_definition;

 private:
  template <typename T>
  Self& Default(const T& value) {
    belay_definition.default_value = belay::detail::Attribute(value);
    return *this;
  }
};

}  // namespace ops
