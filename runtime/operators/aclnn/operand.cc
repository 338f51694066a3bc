#include "runtime/operators/aclnn/operand.h"

#include "runtime/operators/elements.h"

namespace belay::operators {

using belay::Error;

std::vector<Operand> Operand::From(const detail::AclnnArgument& argument, std::optional<ge::DataType> host_type) {
  std::vector<Operand> operands;
  const auto add_scalars = [&](const std::vector<const aclScalar*>& scalars, const std::vector<int64_t>& shape) {
    std::vector<long double> values;
    for (const aclScalar* scalar : scalars) {
      if (scalar == nullptr) throw Error("a list of scalars holds null");
      host_type = host_type.value_or(static_cast<ge::DataType>(scalar->type));
      const Elements elements(static_cast<ge::DataType>(scalar->type));
      for (int part = 0; part < Elements(*host_type).numbers_per_element(); ++part)
        values.push_back(part < elements.numbers_per_element() ? elements.At(scalar->bytes.data(), part) : 0);
    }
    operands.push_back({host_type.value_or(ge::DT_FLOAT), shape, values});
  };
  const auto add = [&]<typename T>(T given) {
    using Object = std::remove_const_t<std::remove_pointer_t<T>>;
    if constexpr (std::is_class_v<Object>) {
      if (given == nullptr) return;
      if constexpr (std::is_same_v<Object, aclTensor>) {
        operands.push_back(Operand(given));
      } else if constexpr (std::is_same_v<Object, aclScalar>) {
        add_scalars({given}, {});
      } else if constexpr (std::is_same_v<Object, aclTensorList>) {
        for (const aclTensor* tensor : *given) operands.push_back(Operand(tensor));
      } else if constexpr (std::is_same_v<Object, aclScalarList>) {
        add_scalars(*given, {std::ssize(*given)});
      } else {
        operands.push_back(
            {host_type.value(), {std::ssize(*given)}, std::vector<long double>(given->begin(), given->end())});
      }
    }
  };
  std::visit(add, argument);
  return operands;
}

Operand::Operand(const aclTensor* tensor) : callers_(const_cast<aclTensor*>(tensor)) {
  if (tensor == nullptr) throw Error("a list of tensors holds null");
  view_ = *tensor;
  if (std::ranges::any_of(view_.shape, [](int64_t extent) { return extent < 0; }))
    throw Error("a tensor has a negative extent");
  if (Elements(type()).bits_per_number() < 8 && (!IsContiguous() || view_.offset % 2 != 0))
    throw Error("a tensor of {} must be contiguous", NameOf(type()));
}

Operand::Operand(ge::DataType type, std::vector<int64_t> shape, const std::vector<long double>& values) {
  std::vector<uint8_t> bytes(ge::GetSizeInBytes(ToShape(shape).GetShapeSize(), type));
  for (size_t i = 0; i < values.size(); ++i) Elements(type).Set(bytes.data(), i, values[i]);
  view_ = {shape,
           RowMajorStrides(shape),
           shape,
           0,
           static_cast<aclDataType>(type),
           ACL_FORMAT_ND,
           copy_.emplace(bytes.size(), bytes.data()).get()};
}

char* Operand::start() const { return static_cast<char*>(view_.data) + ge::GetSizeInBytes(view_.offset, type()); }

bool Operand::IsContiguous() const {
  if (!IsPlain(static_cast<ge::Format>(view_.format)) || std::ranges::count(view_.shape, 0) != 0) return true;
  const std::vector<int64_t> dense = RowMajorStrides(view_.shape);
  for (size_t axis = 0; axis < dense.size(); ++axis) {
    if (view_.shape[axis] != 1 && view_.strides[axis] != dense[axis]) return false;
  }
  return true;
}

template <typename Copy>
void Operand::ForEachRun(Copy copy) const {
  const int64_t element_bytes = ge::GetSizeInBytes(1, type());
  const int64_t run = view_.strides.back() == 1 ? view_.shape.back() : 1;
  for (int64_t element = 0, count = ToShape(view_.shape).GetShapeSize(); element < count; element += run) {
    int64_t place = 0;
    for (int64_t axis = std::ssize(view_.shape), rest = element; axis-- > 0; rest /= view_.shape[axis])
      place += rest % view_.shape[axis] * view_.strides[axis];
    copy(start() + place * element_bytes, static_cast<char*>(copy_->get()) + element * element_bytes,
         run * element_bytes);
  }
}

const std::vector<int64_t>& Operand::StoredShape() const {
  return IsPlain(static_cast<ge::Format>(view_.format)) ? view_.shape : view_.storage_shape;
}

void* Operand::Gather(aclrtStream stream) {
  if (!IsContiguous())
    ForEachRun([&](const void* in_view, void* dense, size_t bytes) { CopyOnStream(dense, in_view, bytes, stream); });
  return copy_ ? copy_->get() : start();
}

TensorView Operand::Describe() {
  if (!IsContiguous()) {
    if (!copy_) copy_.emplace(ge::GetSizeInBytes(ToShape(view_.shape).GetShapeSize(), type()));
    ForEachRun([](const void* in_view, void* dense, size_t bytes) { CopyBytes(dense, in_view, bytes); });
  }
  return {.type = type(),
          .shape = StoredShape(),
          .data = copy_ ? copy_->get() : start(),
          .format = static_cast<ge::Format>(view_.format),
          .origin_shape = view_.shape};
}

void Operand::Scatter(const std::vector<int64_t>& shape, aclrtStream stream) {
  if (!IsContiguous())
    ForEachRun([&](void* in_view, const void* dense, size_t bytes) { CopyOnStream(in_view, dense, bytes, stream); });
  if (shape == StoredShape()) return;
  callers_->shape = callers_->storage_shape = shape;
  callers_->strides = RowMajorStrides(callers_->shape);
}

}  // namespace belay::operators
