// The arguments of aclnn calls. Each aclCreate function copies what it is given, but for a tensor's data, and returns
// null for a mistake.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "acl/acl_base.h"
#include "belay/export.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t aclnnStatus;
#define ACLNN_SUCCESS 0
#define ACLNN_ERR_PARAM_NULLPTR 161001
#define ACLNN_ERR_PARAM_INVALID 161002
#define ACLNN_ERR_RUNTIME_ERROR 361001
#define ACLNN_ERR_INNER 561000
#define ACLNN_ERR_INNER_INFERSHAPE_ERROR 561001
#define ACLNN_ERR_INNER_TILING_ERROR 561002
#define ACLNN_ERR_INNER_FIND_KERNEL_ERROR 561003
#define ACLNN_ERR_INNER_CREATE_EXECUTOR 561101
#define ACLNN_ERR_INNER_NOT_TRANS_EXECUTOR 561102
#define ACLNN_ERR_INNER_NULLPTR 561103
#ifdef __cplusplus
constexpr aclnnStatus OK = ACLNN_SUCCESS;
#endif

/// These begin and end the use of aclnn. Belay has nothing to set up, so both only return ACLNN_SUCCESS.
///@{
BELAY_API aclnnStatus aclnnInit(const char* configPath);
BELAY_API aclnnStatus aclnnFinalize(void);
///@}

typedef struct aclTensor aclTensor;
/// Describes a tensor in device memory. Strides and the offset are in elements, and null strides mean row-major order.
/// The storage shape counts only for a blocked format, such as ACL_FORMAT_FRACTAL_NZ.
BELAY_API aclTensor* aclCreateTensor(const int64_t* shape, uint64_t rank, aclDataType type, const int64_t* strides,
                                     int64_t offset, aclFormat format, const int64_t* storageShape,
                                     uint64_t storageRank, void* data);
/// Destroys the description of a tensor. Its data stays allocated.
BELAY_API aclnnStatus aclDestroyTensor(const aclTensor* tensor);
/// Each gives a new array of `rank` numbers, which the caller frees with delete[]. Strides count elements.
///@{
BELAY_API aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** extents, uint64_t* rank);
BELAY_API aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** extents, uint64_t* rank);
BELAY_API aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank);
///@}
/// Gives the number of elements from the start of the storage to the first element of the view.
BELAY_API aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset);
/// Gives the tensor's element type.
BELAY_API aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type);
/// Gives the tensor's format.
BELAY_API aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format);
/// Gives the device address at which the tensor's storage starts.
BELAY_API aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** data);
/// Points the tensor's storage at another device address.
BELAY_API aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* data);

typedef struct aclScalar aclScalar;
/// Copies one value of this type from the host's memory.
BELAY_API aclScalar* aclCreateScalar(void* value, aclDataType type);
/// Destroys a scalar that aclCreateScalar made.
BELAY_API aclnnStatus aclDestroyScalar(const aclScalar* scalar);

// Destroying a list of tensors or scalars destroys them too.
#define BELAY_ACLNN_LIST(Name, Element)                                            \
  typedef struct acl##Name acl##Name;                                              \
  BELAY_API acl##Name* aclCreate##Name(Element const* values, uint64_t size);      \
  BELAY_API aclnnStatus aclGet##Name##Size(const acl##Name* list, uint64_t* size); \
  BELAY_API aclnnStatus aclDestroy##Name(const acl##Name* list);
/// These create a list from `size` values, give its length, and destroy it.
///@{
BELAY_ACLNN_LIST(IntArray, int64_t)
BELAY_ACLNN_LIST(FloatArray, float)
BELAY_ACLNN_LIST(BoolArray, bool)
///@}
/// These create a list from `size` objects, give its length, and destroy it. Destroying it destroys the objects too.
///@{
BELAY_ACLNN_LIST(TensorList, const aclTensor*)
BELAY_ACLNN_LIST(ScalarList, const aclScalar*)
///@}
#undef BELAY_ACLNN_LIST

typedef struct aclOpExecutor aclOpExecutor;
/// Lets an executor be run more than once. The executor then outlives its run, until it is destroyed.
BELAY_API aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);
/// Destroys an executor that was made repeatable.
BELAY_API aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);
/// These point a tensor of a repeatable executor to other data. `index` counts its input tensors, its output tensors or
/// all of them.
///@{
BELAY_API aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data);
BELAY_API aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data);
BELAY_API aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data);
///@}

#ifdef __cplusplus
}
#endif
