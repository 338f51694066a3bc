// Making, resizing and copying tensors. Where releases of torch_npu differ, this follows 26.0.0.
#include <ATen/EmptyTensor.h>
#include <ATen/ExpandUtils.h>
#include <ATen/ops/_to_copy_native.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like_native.h>
#include <ATen/ops/empty_strided.h>
#include <ATen/ops/resize_native.h>
#include <c10/util/strides.h>
#include <torch/library.h>

#include "backend.h"
#include "host_call.h"

namespace belay::backend {
namespace {

std::atomic<bool> allows_internal_format = false;

c10::intrusive_ptr<c10::StorageImpl> MakeStorage(c10::StorageImpl::use_byte_size_t tag, c10::SymInt bytes,
                                                 c10::DataPtr data, c10::Allocator* allocator, bool is_resizable) {
  if (data.get() == nullptr && allocator != nullptr) data = allocator->allocate(bytes.expect_int());
  return c10::make_intrusive<torch_npu::NPUStorageImpl>(tag, bytes, std::move(data), allocator, is_resizable);
}

[[maybe_unused]] const bool has_storage = (c10::SetStorageImplCreate(kNpu, MakeStorage), true);

/// Notes that the tensor's storage is for its shape, both for extensions and for findings.
void Describe(const at::Tensor& tensor) {
  torch_npu::NPUStorageDesc& description = DescriptionOf(tensor);
  description.base_sizes_ = description.storage_sizes_ = tensor.sizes();
  description.base_strides_ = tensor.strides();
  description.data_type_ = tensor.dtype();
  detail::NameAllocation(tensor.storage().data(),
                         c10::str("the ", c10::getDtypeNames(tensor.scalar_type()).first, tensor.sizes(), " tensor"));
}

at::Tensor Allocate(c10::IntArrayRef sizes, c10::IntArrayRef strides, c10::ScalarType type, c10::Device device,
                    size_t bytes) {
  const c10::DeviceGuard guard(device);
  at::Tensor tensor = at::detail::make_tensor<c10::TensorImpl>(
      c10::Storage(MakeStorage({}, static_cast<int64_t>(bytes), {}, DeviceAllocator(), /*is_resizable=*/true)),
      c10::DispatchKeySet(c10::DispatchKey::PrivateUse1), c10::scalarTypeToTypeMeta(type));
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides);
  Describe(tensor);
  return tensor;
}

at::Tensor EmptyStrided(c10::IntArrayRef sizes, c10::IntArrayRef strides, std::optional<c10::ScalarType> type,
                        std::optional<c10::Layout> /*layout*/, std::optional<c10::Device> device,
                        std::optional<bool> is_pinned) {
  TORCH_CHECK(!is_pinned.value_or(false), "only tensors of the CPU can be pinned");
  at::detail::check_size_nonnegative(sizes);
  const c10::ScalarType chosen = c10::dtype_or_default(type);
  return Allocate(sizes, strides, chosen, device.value_or(kNpu),
                  at::detail::computeStorageNbytes(sizes, strides, c10::elementSize(chosen)));
}

at::Tensor EmptyInMemoryFormat(c10::IntArrayRef sizes, std::optional<c10::ScalarType> type,
                               std::optional<c10::Layout> layout, std::optional<c10::Device> device,
                               std::optional<bool> is_pinned, std::optional<c10::MemoryFormat> memory_format) {
  const at::Tensor tensor = EmptyStrided(sizes, c10::contiguous_strides(sizes), type, layout, device, is_pinned);
  if (memory_format) tensor.unsafeGetTensorImpl()->empty_tensor_restride(*memory_format);
  return tensor;
}

at::Tensor EmptyWithFormat(c10::IntArrayRef sizes, c10::ScalarType type, c10::Device device, int64_t format,
                           bool keeps_format) {
  TORCH_CHECK(device.is_privateuseone(), "only a tensor on an NPU has a format, and this one is for ", device);
  if (format == ACL_FORMAT_FRACTAL_NZ && !keeps_format && !allows_internal_format) {
    TORCH_WARN_ONCE("the tensor stays in the format ND, since torch.npu.config.allow_internal_format is off");
    format = ACL_FORMAT_ND;
  }
  if (format != ACL_FORMAT_FRACTAL_NZ) {
    constexpr int64_t kPlain[] = {ACL_FORMAT_ND, ACL_FORMAT_NCHW, ACL_FORMAT_NHWC, ACL_FORMAT_NCDHW};
    TORCH_CHECK_NOT_IMPLEMENTED(std::ranges::count(kPlain, format) != 0, "Belay's torch_npu has no format ", format,
                                "; its only blocked format is FRACTAL_NZ, 29");
    const at::Tensor tensor = Empty(sizes, type, device);
    DescriptionOf(tensor).npu_format_ = static_cast<aclFormat>(format);
    return tensor;
  }
  at::detail::check_size_nonnegative(sizes);
  const std::vector<int64_t> blocked = BlockedShape(sizes, type);
  const at::Tensor tensor = Allocate(sizes, c10::contiguous_strides(sizes), type, device,
                                     at::detail::computeStorageNbytesContiguous(blocked, c10::elementSize(type)));
  DescriptionOf(tensor).npu_format_ = ACL_FORMAT_FRACTAL_NZ;
  DescriptionOf(tensor).storage_sizes_ = c10::IntArrayRef(blocked);
  return tensor;
}

/// It is contiguous whatever the strides of `self` are, and kernels count on that.
at::Tensor EmptyLike(const at::Tensor& self, std::optional<c10::ScalarType> type, std::optional<c10::Layout> layout,
                     std::optional<c10::Device> device, std::optional<bool> is_pinned,
                     std::optional<c10::MemoryFormat> memory_format) {
  const c10::Device place = device.value_or(self.device());
  if (place.is_privateuseone() && IsBlocked(self))
    return EmptyWithFormat(self.sizes(), type.value_or(self.scalar_type()), place, ACL_FORMAT_FRACTAL_NZ, false);
  if (!memory_format || (memory_format == c10::MemoryFormat::Preserve && place.is_privateuseone()))
    memory_format = c10::MemoryFormat::Contiguous;
  return at::native::empty_like(self, type, layout, device, is_pinned, memory_format);
}

at::Tensor Clone(const at::Tensor& self, std::optional<c10::MemoryFormat> memory_format) {
  return EmptyLike(self, {}, {}, {}, {}, memory_format).copy_(self);
}

at::Tensor ToCopy(const at::Tensor& self, std::optional<c10::ScalarType> type, std::optional<c10::Layout> layout,
                  std::optional<c10::Device> device, std::optional<bool> is_pinned, bool is_non_blocking,
                  std::optional<c10::MemoryFormat> memory_format) {
  if (type == c10::kDouble && self.scalar_type() != c10::kDouble && !layout && !device) {
    TORCH_WARN("the device has no double, so a cast to it gives float");
    type = c10::kFloat;
  }
  if (!memory_format && self.is_privateuseone()) memory_format = c10::MemoryFormat::Contiguous;
  return at::native::_to_copy(self, type, layout, device, is_pinned, is_non_blocking, memory_format);
}

const at::Tensor& Resize(const at::Tensor& self, c10::IntArrayRef sizes,
                         std::optional<c10::MemoryFormat> memory_format) {
  TORCH_CHECK(!IsBlocked(self) || self.sizes() == sizes, "a tensor in FRACTAL_NZ cannot be resized");
  at::detail::check_size_nonnegative(sizes);
  const size_t bytes = at::detail::computeStorageNbytesContiguous(sizes, self.itemsize(), self.storage_offset());
  const bool grows = bytes > self.storage().nbytes();
  if (grows) ResizeStorage(self.storage(), bytes);
  at::native::resize_(self, sizes, memory_format);
  if (grows) Describe(self);
  return self;
}

/// Whether a copy from one to the other moves one range of bytes as it is.
bool HaveSameBytes(const at::Tensor& a, const at::Tensor& b) {
  const bool are_laid_out_alike =
      (a.is_contiguous() && b.is_contiguous()) || (a.strides() == b.strides() && a.is_non_overlapping_and_dense());
  return a.sizes() == b.sizes() && are_laid_out_alike && a.dtype() == b.dtype() && a.is_conj() == b.is_conj() &&
         a.is_neg() == b.is_neg() && !IsBlocked(a) && !IsBlocked(b);
}

void CopyBytes(const at::Tensor& to, const at::Tensor& from, bool is_non_blocking) {
  const aclrtStream stream = CurrentStream((from.is_cpu() ? to : from).device());
  NPU_CHECK_ERROR(aclrtMemcpyAsync(to.mutable_data_ptr(), to.nbytes(), from.const_data_ptr(), from.nbytes(),
                                   ACL_MEMCPY_DEFAULT, stream));
  if (!to.is_cpu() && !from.is_cpu()) {
    // The copy runs on the stream of the source's device, and the other device must not overtake it.
    if (to.device() != from.device()) NPU_CHECK_ERROR(aclrtSynchronizeStream(stream));
    return;
  }
  const void* on_host = (from.is_cpu() ? from : to).const_data_ptr();
  if (is_non_blocking && IsPinned(on_host)) return RecordUse(on_host, stream);
  NPU_CHECK_ERROR(aclrtSynchronizeStream(stream));
}

at::Tensor& Copy(at::Tensor& to, const at::Tensor& from, bool is_non_blocking) {
  TORCH_CHECK(at::is_expandable_to(from.sizes(), to.sizes()), "a tensor of the shape ", from.sizes(),
              " cannot be copied to one of the shape ", to.sizes());
  if (to.numel() == 0 || to.is_same(from)) return to;
  // A copy that reaches another device must also wait for the work that is under way there.
  if (to.is_privateuseone() && from.is_privateuseone() && to.device() != from.device())
    NPU_CHECK_ERROR(aclrtSynchronizeStream(CurrentStream(to.device())));
  if (HaveSameBytes(to, from)) {
    CopyBytes(to, from, is_non_blocking);
  } else if (to.device() == from.device()) {
    static const c10::OperatorHandle copy = c10::Dispatcher::singleton().findSchemaOrThrow("aten::copy_", "");
    torch::jit::Stack stack = {to, from, is_non_blocking};
    RunOnHost(copy, &stack);
  } else {
    // Only contiguous bytes travel. Each side rearranges or converts its own.
    at::Tensor sent = at::empty(from.sizes(), from.options()),
               received = at::empty(from.sizes(), from.options().device(to.device()));
    if (HaveSameBytes(sent, from)) {
      sent = from;
    } else {
      sent.copy_(from);
    }
    CopyBytes(received, sent, /*is_non_blocking=*/false);
    to.copy_(received);
  }
  return to;
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("empty.memory_format", TORCH_FN(EmptyInMemoryFormat));
  library.impl("empty_strided", TORCH_FN(EmptyStrided));
  library.impl("empty_like", TORCH_FN(EmptyLike));
  library.impl("clone", TORCH_FN(Clone));
  library.impl("_to_copy", TORCH_FN(ToCopy));
  library.impl("resize_", TORCH_FN(Resize));
  library.impl("copy_", TORCH_FN(Copy));
  library.impl("record_stream", [](at::Tensor& self, c10::Stream stream) {
    RecordUse(self.storage().data(), c10_npu::NPUStream(stream));
  });
}

TORCH_LIBRARY_FRAGMENT(belay, library) {
  library.def(
      "empty_with_format(int[] sizes, ScalarType dtype, Device device, int format, bool keeps_format) -> Tensor",
      EmptyWithFormat);
  library.def("format_of(Tensor self) -> int",
              [](const at::Tensor& self) -> int64_t { return DescriptionOf(self).npu_format_; });
  library.def("allow_internal_format(bool is_allowed) -> ()",
              [](bool is_allowed) { allows_internal_format = is_allowed; });
}

}  // namespace

at::Tensor Empty(c10::IntArrayRef sizes, c10::ScalarType type, c10::Device device) {
  return EmptyInMemoryFormat(sizes, type, {}, device, {}, {});
}

void ResizeStorage(const c10::Storage& storage, size_t bytes) {
  TORCH_CHECK(storage.resizable(), "this storage cannot be resized");
  const c10::DeviceGuard guard(storage.device());
  c10::DataPtr data = DeviceAllocator()->allocate(bytes);
  if (const size_t kept = std::min(bytes, storage.nbytes()); kept != 0)
    DeviceAllocator()->copy_data(data.get(), storage.data(), kept);
  storage.set_data_ptr_noswap(std::move(data));
  storage.set_nbytes(bytes);
}

}  // namespace belay::backend
