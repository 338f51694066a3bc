// The built-in operators and steps.
#include <fmt/format.h>

#include <set>

#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_mul.h"
#include "belay/aclnn/optional/built_in_steps.h"
#include "runtime/operators/aclnn/element_wise.h"
#include "runtime/operators/elements.h"

using namespace belay::operators;
using belay::Error;

namespace {

using Inputs = std::span<const std::byte* const>;

std::string Spell(const aclTensor& tensor) {
  return fmt::format("{}[{}]", NameOf(tensor.type), fmt::join(ExtentsOf(tensor.view_shape), ", "));
}

void RequireReal(ge::DataType type) {
  if (op::IsComplexType(type) || Elements(type).bits_per_number() < 8)
    throw Error("Belay does no arithmetic on {}", NameOf(type));
}

/// The bits of an integer, widened by its sign, so that arithmetic on them wraps around.
uint64_t ToBits(long double integer) {
  return integer < 0 ? static_cast<uint64_t>(static_cast<int64_t>(integer)) : static_cast<uint64_t>(integer);
}

long double Rounded(long double value, ge::DataType type) {
  std::byte element[sizeof(double)];
  StoreNumber(element, type, value);
  return Elements(type).At(element, 0);
}

void StoreInteger(std::byte* element, ge::DataType type, uint64_t bits) {
  Elements(type).SetBits(element, 0, type == ge::DT_BOOL ? static_cast<uint64_t>(bits != 0) : bits);
}

/// Converts one element to another type.
void Convert(std::byte* to, ge::DataType to_type, const std::byte* from, ge::DataType from_type) {
  const long double value = Elements(from_type).At(from, 0);
  if (Elements(from_type).is_integer() && Elements(to_type).is_integer())
    return StoreInteger(to, to_type, ToBits(value));
  StoreNumber(to, to_type, value);
}

/// The first step of out = self + alpha * other or, without alpha, of out = self * other.
aclnnStatus PrepareArithmetic(const char* call, const aclTensor* self, const aclTensor* other,
                              std::optional<const aclScalar*> alpha, const aclTensor* out, uint64_t* workspace_bytes,
                              aclOpExecutor** result) {
  if (self == nullptr || other == nullptr || alpha == nullptr || out == nullptr || workspace_bytes == nullptr ||
      result == nullptr)
    return Reject(ACLNN_ERR_PARAM_NULLPTR, call, "an argument is null");
  return Guard(call, [&](aclnnStatus&) {
    const ge::DataType type = op::PromoteType(self->type, other->type);
    op::Shape shape;
    if (type == ge::DT_UNDEFINED || !op::CanCast(type, out->type) ||
        !op::BroadcastInferShape(self->view_shape, other->view_shape, shape) || shape != out->view_shape)
      throw Error("{} and {} cannot give {}", Spell(*self), Spell(*other), Spell(*out));
    for (const aclTensor* tensor : {self, other, out}) {
      RequireReal(tensor->type);
      if (op::IsPrivateFormat(tensor->storage_format)) throw Error("a tensor has a private format");
    }
    if (alpha && !op::CanCast((*alpha)->type, type == ge::DT_BOOL ? ge::DT_INT64 : type))
      throw Error("alpha is of {}, and the tensors are of {}", NameOf((*alpha)->type), NameOf(type));

    const std::optional<long double> factor = alpha ? std::optional((*alpha)->Value()) : std::nullopt;
    // The 16-bit floats are computed in float.
    const ge::DataType working_type = type == ge::DT_DOUBLE ? type : ge::DT_FLOAT;
    const auto compute = [=, types = std::array{self->type, other->type, out->type}](std::byte* stored, Inputs inputs) {
      const long double a = Elements(types[0]).At(inputs[0], 0), b = Elements(types[1]).At(inputs[1], 0);
      std::byte promoted[sizeof(double)];
      if (Elements(type).is_integer()) {
        StoreInteger(promoted, type, factor ? ToBits(a) + ToBits(*factor) * ToBits(b) : ToBits(a) * ToBits(b));
      } else {
        const long double x = Rounded(a, type), y = Rounded(b, type);
        const long double product = Rounded(y * (factor ? Rounded(*factor, working_type) : x), working_type);
        StoreNumber(promoted, type, factor ? Rounded(x + product, working_type) : product);
      }
      Convert(stored, types[2], promoted, type);
    };
    UniqueExecutor executor(call);
    executor->inputs = {self->storage, other->storage};
    executor->outputs = {out->storage};
    executor->steps.emplace_back(
        [name = executor->name, output = *out, inputs = std::vector{*self, *other}, compute](
            void*, aclrtStream stream) { SubmitElementWise(name, output, inputs, compute, stream); });
    *workspace_bytes = 0;
    executor.ReleaseTo(result);
  });
}

/// Runs the body of an l0op function, whose pointers must not be null.
const aclTensor* BuiltInStep(std::initializer_list<const void*> pointers, const std::function<const aclTensor*()>& body,
                             const char* name = __builtin_FUNCTION()) {
  const aclTensor* result = nullptr;
  Guard(fmt::format("l0op::{}", name), [&](aclnnStatus&) {
    if (std::ranges::count(pointers, nullptr) != 0) throw Error("an argument is null");
    result = body();
  });
  return result;
}

void AddCopy(const aclTensor& to, const aclTensor& from, aclOpExecutor& executor) {
  executor.steps.emplace_back([to, from](void*, aclrtStream stream) { SubmitCopy(to, from, stream); });
}

}  // namespace

aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor* self, const aclTensor* other, const aclScalar* alpha,
                                     aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PrepareArithmetic(__func__, self, other, alpha, out, workspaceSize, executor);
}

aclnnStatus aclnnAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnMulGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PrepareArithmetic(__func__, self, other, std::nullopt, out, workspaceSize, executor);
}

aclnnStatus aclnnMul(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}

namespace l0op {

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor) {
  return BuiltInStep({x, executor}, [&]() -> const aclTensor* {
    if (op::IsContiguous(x)) return executor->CreateView(x, x->view_shape, x->offset);
    const aclTensor* copy = executor->AllocTensor(x->view_shape, x->type, x->view_format);
    AddCopy(*copy, *x, *executor);
    return copy;
  });
}

const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  return BuiltInStep({x, y, executor}, [&] {
    const bool are_single = x->Numel() == 1 && y->Numel() == 1;
    if (x->type != y->type || (x->view_shape != y->view_shape && !are_single))
      throw Error("{} cannot be copied to {}", Spell(*x), Spell(*y));
    belay::detail::TensorStorage& storage = *x->storage;
    const bool is_whole =
        x->offset == 0 && static_cast<int64_t>(storage.bytes) == ge::GetSizeInBytes(x->Numel(), x->type);
    if (storage.is_from_workspace && is_whole && x->storage != y->storage && op::IsContiguous(x) &&
        op::IsContiguous(y)) {
      storage = {.host = y->storage, .offset_in_host = ge::GetSizeInBytes(y->offset, y->type)};
    } else {
      AddCopy(*y, *x, *executor);
    }
    return y;
  });
}

const aclTensor* Cast(const aclTensor* x, op::DataType type, aclOpExecutor* executor) {
  return BuiltInStep({x, executor}, [&]() -> const aclTensor* {
    if (x->type == type) return x;
    for (const ge::DataType each : {x->type, type}) RequireReal(each);
    if (op::IsPrivateFormat(x->storage_format)) throw Error("the tensor has a private format");
    const aclTensor* result = executor->AllocTensor(x->view_shape, type, x->view_format);
    const auto convert = [from = x->type, type](std::byte* stored, Inputs inputs) {
      Convert(stored, type, inputs[0], from);
    };
    executor->steps.emplace_back([to = *result, from = *x, convert](void*, aclrtStream stream) {
      SubmitElementWise("a cast", to, {from}, convert, stream);
    });
    return result;
  });
}

const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor) {
  return BuiltInStep({x, executor}, [&] {
    std::vector<int64_t> extents = ExtentsOf(shape);
    if (const auto open = std::ranges::find(extents, -1); open != extents.end()) {
      *open = 1;
      *open = x->Numel() / std::max<int64_t>(ToShape(extents).GetShapeSize(), 1);
    }
    if (!op::IsContiguous(x) || std::ranges::any_of(extents, [](int64_t extent) { return extent < 0; }) ||
        ToShape(extents).GetShapeSize() != x->Numel())
      throw Error("{} is not contiguous, or cannot have the shape [{}]", Spell(*x), fmt::join(ExtentsOf(shape), ", "));
    return executor->CreateView(x, ToShape(extents), x->offset);
  });
}

const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
  return BuiltInStep({shape}, [&] { return Reshape(x, ToShape({shape->begin(), shape->end()}), executor); });
}

const aclTensor* Transpose(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor) {
  return BuiltInStep({x, axes, executor}, [&] {
    const int64_t rank = std::ssize(x->strides);
    aclTensor view = *x;
    std::set<int64_t> seen;
    for (int64_t i = 0; i < rank && std::cmp_equal(axes->Size(), rank); ++i) {
      const int64_t axis = (*axes)[i] < 0 ? (*axes)[i] + rank : (*axes)[i];
      if (axis < 0 || axis >= rank || !seen.insert(axis).second) break;
      view.view_shape[i] = x->view_shape[axis];
      view.strides[i] = x->strides[axis];
    }
    if (std::ssize(seen) != rank || op::IsPrivateFormat(x->storage_format))
      throw Error("{} cannot have its axes in the order [{}]", Spell(*x), fmt::join(*axes, ", "));
    return Contiguous(&view, executor);
  });
}

const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor) {
  return BuiltInStep({x}, [&] {
    aclTensor* renamed = executor != nullptr ? executor->Own(*x) : const_cast<aclTensor*>(x);
    renamed->view_format = renamed->storage_format = renamed->original_format = format;
    return renamed;
  });
}

}  // namespace l0op
