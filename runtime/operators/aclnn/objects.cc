#include "runtime/operators/aclnn/objects.h"

#include <algorithm>
#include <cstdarg>
#include <cstring>

#include "belay/host/for_frameworks.h"
#include "runtime/operators/device_buffer.h"
#include "runtime/operators/elements.h"

namespace belay::operators {

aclnnStatus Reject(aclnnStatus status, std::string_view call, std::string_view reason) {
  if (CheckLogLevel(OP, DLOG_ERROR) == 1) fmt::print(stderr, "belay: error: {}: {}\n", call, reason);
  detail::SetRecentError(fmt::format("{}: {}", call, reason));
  return status;
}

aclnnStatus Guard(std::string_view call, const std::function<void(aclnnStatus& status)>& steps) {
  aclnnStatus status = ACLNN_ERR_PARAM_INVALID;
  try {
    steps(status);
    return OK;
  } catch (const HostError& error) {
    return Reject(ACLNN_ERR_INNER_TILING_ERROR, call, error.what());
  } catch (const Error& error) {
    return Reject(status, call, error.place.empty() ? error.what() : error.place + ": " + error.what());
  } catch (const std::exception& error) {
    return Reject(status, call, error.what());
  } catch (const ToolFailed&) {
    if (status != ACLNN_ERR_RUNTIME_ERROR)
      detail::SetRecentError(fmt::format("{}: a source does not compile; see standard error", call));
    return status;
  }
}

aclTensor MakeWorkspaceTensor(const gert::Shape& shape, ge::DataType type, ge::Format format) {
  aclTensor tensor = {.storage_shape = shape,
                      .original_shape = shape,
                      .type = type,
                      .view_format = format,
                      .storage_format = format,
                      .original_format = format};
  tensor.SetViewShape(shape);
  tensor.storage->is_from_workspace = true;
  Reserve(tensor);
  return tensor;
}

void Reserve(const aclTensor& tensor) {
  if (!tensor.IsFromWorkspace()) return;
  const int64_t bytes = ge::GetSizeInBytes(tensor.Size(), tensor.type);
  tensor.storage->bytes = std::max<int64_t>(static_cast<int64_t>(tensor.storage->bytes), bytes);
}

aclTensor MakeTensor(ge::DataType type, const std::vector<int64_t>& shape, const std::vector<long double>& values) {
  aclTensor tensor = MakeWorkspaceTensor(ToShape(shape), type, ge::FORMAT_ND);
  std::vector<uint8_t> bytes(tensor.storage->bytes);
  for (size_t i = 0; i < values.size(); ++i) Elements(type).Set(bytes.data(), i, values[i]);
  CopyBytes(AddressForRun(tensor), bytes.data(), bytes.size());
  tensor.storage->is_from_workspace = false;
  return tensor;
}

std::byte* AddressForRun(const aclTensor& tensor) {
  int64_t offset = ge::GetSizeInBytes(tensor.offset, tensor.type);
  detail::TensorStorage* storage = tensor.storage.get();
  for (; storage->host != nullptr; storage = storage->host.get()) offset += storage->offset_in_host;
  if (storage->is_from_workspace && storage->address == nullptr) {
    const auto buffer = std::make_shared<DeviceBuffer>(storage->bytes);
    storage->address = buffer->get();
    storage->allocation = buffer;
  }
  return storage->address != nullptr ? static_cast<std::byte*>(storage->address) + offset : nullptr;
}

}  // namespace belay::operators

void belay::detail::LogFromAclnnLayer(int level, bool is_cause, const char* file, int line, const char* format, ...) {
  const bool is_printed = CheckLogLevel(OP, level) == 1;
  if (!is_printed && !is_cause) return;
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof(message), format, arguments);
  va_end(arguments);
  const char* label = level == DLOG_ERROR ? "error" : level == DLOG_WARN ? "warning" : "note";
  if (is_printed) fmt::print(stderr, "{}:{}: {}: {}\n", file, line, label, message);
  if (is_cause) SetRecentError(message);
}

long double aclScalar::Value() const { return belay::operators::Elements(type).At(bytes.data(), 0); }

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
    for (size_t i = 0; object != nullptr && i < object->Size(); ++i) Destroy((*object)[i]);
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
  if (std::max(rank, storageRank) > gert::Shape::kMaxDimNum) {
    Reject(ACLNN_ERR_PARAM_INVALID, __func__, "a shape has too many axes");
    return nullptr;
  }
  const op::Format layout = op::ToOpFormat(format);
  auto* tensor = new aclTensor{.offset = offset,
                               .type = op::ToOpDataType(type),
                               .view_format = layout,
                               .storage_format = layout,
                               .original_format = layout};
  tensor->SetViewShape(belay::operators::ToShape({shape, shape + rank}));
  if (strides != nullptr) tensor->strides.assign(strides, strides + rank);
  tensor->storage_shape = tensor->original_shape =
      belay::operators::ToShape({storageShape, storageShape + storageRank});
  tensor->storage->address = data;
  return tensor;
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** extents, uint64_t* rank) {
  return WithPointers({tensor, extents, rank}, [&] { HandOut(op::ToShapeVector(tensor->view_shape), extents, rank); });
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** extents, uint64_t* rank) {
  return WithPointers({tensor, extents, rank},
                      [&] { HandOut(op::ToShapeVector(tensor->storage_shape), extents, rank); });
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank) {
  return WithPointers({tensor, strides, rank}, [&] { HandOut(tensor->strides, strides, rank); });
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return WithPointers({tensor, offset}, [&] { *offset = tensor->offset; });
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type) {
  return WithPointers({tensor, type}, [&] { *type = op::ToAclDataType(tensor->type); });
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return WithPointers({tensor, format}, [&] { *format = op::ToAclFormat(tensor->view_format); });
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** data) {
  return WithPointers({tensor, data}, [&] { *data = tensor->storage->address; });
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* data) {
  return WithPointers({tensor}, [&] { tensor->storage->address = data; });
}

aclScalar* aclCreateScalar(void* value, aclDataType type) {
  const int64_t bytes = ge::GetSizeInBytes(1, static_cast<ge::DataType>(type));
  if (value != nullptr && bytes > 0)
    return new aclScalar{op::ToOpDataType(type), {static_cast<uint8_t*>(value), static_cast<uint8_t*>(value) + bytes}};
  Reject(ACLNN_ERR_PARAM_INVALID, __func__, "the value is null, or the type has no size");
  return nullptr;
}

#define BELAY_DEFINE_DESTROY(Name)                        \
  aclnnStatus aclDestroy##Name(const acl##Name* object) { \
    Destroy(object);                                      \
    return OK;                                            \
  }

#define BELAY_DEFINE_LIST(Name, Element)                                           \
  BELAY_DEFINE_DESTROY(Name)                                                       \
  acl##Name* aclCreate##Name(Element const* values, uint64_t size) {               \
    return values != nullptr || size == 0 ? new acl##Name(values, size) : nullptr; \
  }                                                                                \
  aclnnStatus aclGet##Name##Size(const acl##Name* list, uint64_t* size) {          \
    return WithPointers({list, size}, [&] { *size = list->Size(); });              \
  }

BELAY_DEFINE_DESTROY(Tensor)
BELAY_DEFINE_DESTROY(Scalar)
BELAY_DEFINE_LIST(IntArray, int64_t)
BELAY_DEFINE_LIST(FloatArray, float)
BELAY_DEFINE_LIST(BoolArray, bool)
BELAY_DEFINE_LIST(TensorList, const aclTensor*)
BELAY_DEFINE_LIST(ScalarList, const aclScalar*)
