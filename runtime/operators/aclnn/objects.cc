#include "runtime/operators/aclnn/objects.h"

#include <algorithm>
#include <cstring>

#include "belay/tiling/op/system_log.h"
#include "belay/tiling/types.h"

namespace belay::operators {

std::vector<int64_t> RowMajorStrides(const std::vector<int64_t>& shape) {
  std::vector<int64_t> strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) __builtin_mul_overflow(strides[axis], shape[axis], &strides[axis - 1]);
  return strides;
}

aclnnStatus Reject(aclnnStatus status, std::string_view call, std::string_view reason) {
  if (CheckLogLevel(OP, DLOG_ERROR) == 1) fmt::print(stderr, "belay: error: {}: {}\n", call, reason);
  return status;
}

}  // namespace belay::operators

namespace {

using belay::operators::Reject;

/// Runs `body` unless one of the pointers is null.
template <typename Body>
aclnnStatus WithPointers(std::initializer_list<const void*> pointers, Body body,
                         const char* call = __builtin_FUNCTION()) {
  if (std::ranges::count(pointers, nullptr) != 0) return Reject(ACLNN_ERR_PARAM_NULLPTR, call, "an argument is null");
  body();
  return OK;
}

void HandOut(const std::vector<int64_t>& values, int64_t** copy, uint64_t* count) {
  *copy = new int64_t[values.size()];
  std::ranges::copy(values, *copy);
  *count = values.size();
}

template <typename T>
void Destroy(const T* object) {
  if constexpr (std::is_same_v<T, aclTensorList> || std::is_same_v<T, aclScalarList>) {
    for (size_t i = 0; object != nullptr && i < object->size(); ++i) Destroy((*object)[i]);
  }
  delete object;
}

}  // namespace

aclnnStatus aclnnInit(const char* /*configPath*/) { return OK; }
aclnnStatus aclnnFinalize() { return OK; }

aclTensor* aclCreateTensor(const int64_t* shape, uint64_t rank, aclDataType type, const int64_t* strides,
                           int64_t offset, aclFormat format, const int64_t* storageShape, uint64_t storageRank,
                           void* data) {
  if ((shape == nullptr && rank != 0) || (storageShape == nullptr && storageRank != 0)) {
    Reject(ACLNN_ERR_PARAM_NULLPTR, __func__, "a shape is null");
    return nullptr;
  }
  auto* tensor =
      new aclTensor{{shape, shape + rank}, {}, {storageShape, storageShape + storageRank}, offset, type, format, data};
  tensor->strides =
      strides != nullptr ? std::vector(strides, strides + rank) : belay::operators::RowMajorStrides(tensor->shape);
  return tensor;
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** extents, uint64_t* rank) {
  return WithPointers({tensor, extents, rank}, [&] { HandOut(tensor->shape, extents, rank); });
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** extents, uint64_t* rank) {
  return WithPointers({tensor, extents, rank}, [&] { HandOut(tensor->storage_shape, extents, rank); });
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank) {
  return WithPointers({tensor, strides, rank}, [&] { HandOut(tensor->strides, strides, rank); });
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return WithPointers({tensor, offset}, [&] { *offset = tensor->offset; });
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type) {
  return WithPointers({tensor, type}, [&] { *type = tensor->type; });
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return WithPointers({tensor, format}, [&] { *format = tensor->format; });
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** data) {
  return WithPointers({tensor, data}, [&] { *data = tensor->data; });
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* data) {
  return WithPointers({tensor}, [&] { tensor->data = data; });
}

aclScalar* aclCreateScalar(void* value, aclDataType type) {
  const int64_t bytes = ge::GetSizeInBytes(1, static_cast<ge::DataType>(type));
  if (value != nullptr && bytes > 0)
    return new aclScalar{type, {static_cast<uint8_t*>(value), static_cast<uint8_t*>(value) + bytes}};
  Reject(ACLNN_ERR_PARAM_INVALID, __func__, "the value is null, or the type has no size");
  return nullptr;
}

#define BELAY_DEFINE_DESTROY(Name)                        \
  aclnnStatus aclDestroy##Name(const acl##Name* object) { \
    Destroy(object);                                      \
    return OK;                                            \
  }

#define BELAY_DEFINE_LIST(Name, Element)                                                                          \
  BELAY_DEFINE_DESTROY(Name)                                                                                      \
  acl##Name* aclCreate##Name(Element const* values, uint64_t size) {                                              \
    return values != nullptr || size == 0 ? new acl##Name{std::vector<Element>(values, values + size)} : nullptr; \
  }                                                                                                               \
  aclnnStatus aclGet##Name##Size(const acl##Name* list, uint64_t* size) {                                         \
    return WithPointers({list, size}, [&] { *size = list->size(); });                                             \
  }

BELAY_DEFINE_DESTROY(Tensor)
BELAY_DEFINE_DESTROY(Scalar)
BELAY_DEFINE_LIST(IntArray, int64_t)
BELAY_DEFINE_LIST(FloatArray, float)
BELAY_DEFINE_LIST(BoolArray, bool)
BELAY_DEFINE_LIST(TensorList, const aclTensor*)
BELAY_DEFINE_LIST(ScalarList, const aclScalar*)
