#include "runtime/operators/aclnn/operand.h"

#include "runtime/operators/aclnn/element_wise.h"
#include "runtime/operators/elements.h"

namespace belay::operators {

using belay::Error;

std::vector<Operand> Operand::From(const detail::AclnnArgument& argument, std::optional<ge::DataType> host_type,
                                   Passing passing) {
  std::vector<Operand> operands;
  const auto add_scalars = [&](const std::vector<const aclScalar*>& scalars, const std::vector<int64_t>& shape) {
    std::vector<long double> values;
    for (const aclScalar* scalar : scalars) {
      if (scalar == nullptr) throw Error("a list of scalars holds null");
      // PyTorch gives every real scalar as a double, which the device's framework passes on as a float.
      host_type = host_type.value_or(scalar->type == ge::DT_DOUBLE ? ge::DT_FLOAT : scalar->type);
      const Elements elements(scalar->type);
      for (int part = 0; part < Elements(*host_type).numbers_per_element(); ++part)
        values.push_back(part < elements.numbers_per_element() ? elements.At(scalar->bytes.data(), part) : 0);
    }
    operands.push_back(Operand(MakeTensor(host_type.value_or(ge::DT_FLOAT), shape, values)));
  };
  const auto add = [&]<typename T>(T given) {
    using Object = std::remove_const_t<std::remove_pointer_t<T>>;
    if constexpr (std::is_class_v<Object>) {
      if (given == nullptr) return;
      if constexpr (std::is_same_v<Object, aclTensor>) {
        operands.push_back({given, passing});
      } else if constexpr (std::is_same_v<Object, aclScalar>) {
        add_scalars({given}, {});
      } else if constexpr (std::is_same_v<Object, aclTensorList>) {
        for (const aclTensor* tensor : *given) operands.push_back({tensor, passing});
      } else if constexpr (std::is_same_v<Object, aclScalarList>) {
        add_scalars({given->begin(), given->end()}, {static_cast<int64_t>(given->Size())});
      } else {
        if (!host_type) throw Error("an array stands where the operator takes a tensor");
        operands.push_back(Operand(MakeTensor(*host_type, {static_cast<int64_t>(given->Size())},
                                              std::vector<long double>(given->begin(), given->end()))));
      }
    } else {
      throw Error("a number or a text stands where the operator takes a tensor");
    }
  };
  std::visit(add, argument);
  return operands;
}

Operand::Operand(const aclTensor* tensor, Passing passing) : callers_(const_cast<aclTensor*>(tensor)) {
  if (tensor == nullptr) throw Error("a list of tensors holds null");
  if (std::ranges::any_of(ExtentsOf(tensor->view_shape), [](int64_t extent) { return extent < 0; }))
    throw Error("a tensor has a negative extent");
  tensor_ = passed_ = *tensor;
  const bool is_contiguous = op::IsContiguous(tensor);
  if (Elements(tensor->type).bits_per_number() < 8 && (!is_contiguous || tensor->offset % 2 != 0))
    throw Error("a tensor of {} must be contiguous", NameOf(tensor->type));
  if (passing == Passing::kAsItIs) {
    Reserve(passed_);
  } else if (!is_contiguous) {
    passed_ = MakeWorkspaceTensor(tensor->view_shape, tensor->type, tensor->storage_format);
  } else {
    passed_.original_shape = tensor->view_shape;
    if (!op::IsPrivateFormat(tensor->storage_format)) passed_.storage_shape = tensor->view_shape;
  }
}

TensorView Operand::Describe(bool is_read_on_host) const {
  if (is_read_on_host && passed_.storage != tensor_.storage) CopyNow(passed_, tensor_);
  return {.type = passed_.type,
          .shape = ExtentsOf(passed_.storage_shape),
          .data = passed_.GetData(),
          .format = passed_.storage_format,
          .origin_shape = ExtentsOf(passed_.original_shape)};
}

void* Operand::Gather(aclrtStream stream) const {
  if (passed_.storage != tensor_.storage) SubmitCopy(passed_, tensor_, stream);
  return AddressForRun(passed_);
}

void Operand::Scatter(const std::vector<int64_t>& shape, aclrtStream stream) const {
  if (passed_.storage != tensor_.storage) SubmitCopy(tensor_, passed_, stream);
  if (shape == ExtentsOf(passed_.storage_shape)) return;
  callers_->SetViewShape(callers_->storage_shape = ToShape(shape));
}

}  // namespace belay::operators
