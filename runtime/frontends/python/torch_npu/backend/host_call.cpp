#include "host_call.h"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>
#include <c10/core/CPUAllocator.h>

namespace belay::backend {
namespace {

constexpr int64_t kFractalRows = 16;

c10::Storage StorageOver(void* start, size_t bytes) {
  // It has an allocator so that a kernel can resize an output, which then moves to the host's own memory.
  return {c10::Storage::use_byte_size_t(), bytes, c10::DataPtr(start, c10::kCPU), c10::GetCPUAllocator(), true};
}

/// A tensor of the CPU that lies in `storage` as `model` lies in its own.
at::Tensor ViewLike(const at::Tensor& model, c10::Storage storage) {
  const at::Tensor view = at::detail::make_tensor<c10::TensorImpl>(
      std::move(storage), c10::DispatchKeySet(c10::DispatchKey::CPU), model.dtype());
  view.unsafeGetTensorImpl()->set_sizes_and_strides(model.sizes(), model.strides(), model.storage_offset());
  view._set_conj(model.is_conj());
  view._set_neg(model.is_neg());
  return view;
}

/// The bytes of a buffer in FRACTAL_NZ, as a view of the shape [..., M / 16, 16, N / n0, n0].
at::Tensor InRowOrder(const HostCall::Buffer& buffer, std::byte* start) {
  return at::from_blob(start, buffer.description.storage_sizes_, at::dtype(buffer.description.data_type_))
      .movedim(-4, -2);
}

/// A vector counts as one column.
std::pair<int64_t, int64_t> RowsAndColumns(c10::IntArrayRef sizes) {
  if (sizes.size() >= 2) return {sizes[sizes.size() - 2], sizes.back()};
  return {sizes.empty() ? 1 : sizes[0], 1};
}

at::Tensor Unblock(const HostCall::Buffer& buffer, std::byte* start) {
  const auto [rows, columns] = RowsAndColumns(buffer.description.base_sizes_);
  const at::Tensor padded = InRowOrder(buffer, start).flatten(-2, -1).flatten(-3, -2);
  return padded.narrow(-2, 0, rows).narrow(-1, 0, columns).clone(c10::MemoryFormat::Contiguous);
}

void StoreBlocked(const at::Tensor& plain, const HostCall::Buffer& buffer, std::byte* start) {
  const at::Tensor blocked = InRowOrder(buffer, start);
  const int64_t more_columns = blocked.size(-2) * blocked.size(-1) - plain.size(-1);
  const int64_t more_rows = blocked.size(-4) * blocked.size(-3) - plain.size(-2);
  blocked.copy_(at::constant_pad_nd(plain, {0, more_columns, 0, more_rows}).view(blocked.sizes()));
}

/// sums += a * b, for row-major matrices. Each sum takes its terms in the order of k.
#if defined(__x86_64__)
[[gnu::target_clones("avx2", "default")]]
#endif
void AddProduct(const float* a, const float* b, float* __restrict sums, int64_t rows, int64_t depth, int64_t columns) {
  constexpr int64_t kTile = 256;  // A tile of b stays in the cache while every row of a passes it.
  for (int64_t first_k = 0; first_k < depth; first_k += kTile) {
    for (int64_t first_column = 0; first_column < columns; first_column += kTile) {
      const int64_t end_column = std::min(first_column + kTile, columns);
      for (int64_t row = 0; row < rows; ++row) {
        for (int64_t k = first_k; k < std::min(first_k + kTile, depth); ++k) {
          const float factor = a[row * depth + k];
          for (int64_t column = first_column; column < end_column; ++column)
            sums[row * columns + column] += factor * b[k * columns + column];
        }
      }
    }
  }
}

/// Tests hold kernels to the device's own torch.bmm within less than a unit in the last place. So products of 16-bit
/// floats are summed as Mmad sums them, which the CPU's kernels do not do. Returns false for any other call.
bool MultiplyAsCube(const c10::OperatorHandle& op, torch::jit::Stack& stack) {
  const c10::OperatorName& name = op.operator_name();
  if ((name.name != "aten::mm" && name.name != "aten::bmm") || name.overload_name != "out") return false;
  const at::Tensor left = stack[0].toTensor(), right = stack[1].toTensor(), out = stack[2].toTensor();
  const c10::ScalarType type = out.scalar_type();
  if ((type != c10::kHalf && type != c10::kBFloat16) || left.scalar_type() != type || right.scalar_type() != type)
    return false;
  // The CPU's kernel resizes an output, and explains shapes that do not fit.
  const int64_t rank = name.name == "aten::mm" ? 2 : 3;
  if (left.dim() != rank || right.dim() != rank || out.dim() != rank || left.size(-1) != right.size(-2) ||
      out.size(-2) != left.size(-2) || out.size(-1) != right.size(-1) ||
      (rank == 3 && (left.size(0) != out.size(0) || right.size(0) != out.size(0))))
    return false;
  const at::Tensor a = left.to(c10::kFloat).contiguous(), b = right.to(c10::kFloat).contiguous();
  const at::Tensor sums = at::zeros(out.sizes(), c10::kFloat);
  const int64_t rows = a.size(-2), depth = a.size(-1), columns = b.size(-1);
  for (int64_t batch = 0; batch < (rank == 3 ? out.size(0) : 1); ++batch) {
    AddProduct(a.const_data_ptr<float>() + batch * rows * depth, b.const_data_ptr<float>() + batch * depth * columns,
               sums.mutable_data_ptr<float>() + batch * rows * columns, rows, depth, columns);
  }
  stack = {out.copy_(sums)};
  return true;
}

/// Whether the operator gives every element of an argument a value that owes nothing to the old one.
bool Overwrites(const c10::OperatorHandle& op, size_t argument) {
  const std::string& name = op.operator_name().name;
  const bool fills = name == "aten::copy_" || name == "aten::fill_" || name == "aten::zero_" ||
                     op.hasTag(at::Tag::nondeterministic_seeded);
  return op.schema().arguments()[argument].is_out() || (fills && argument == 0);
}

bool IsGenerator(const c10::Argument& argument) {
  const auto optional = argument.type()->cast<c10::OptionalType>();
  return optional != nullptr && optional->getElementType()->kind() == c10::TypeKind::GeneratorType;
}

}  // namespace

std::vector<int64_t> BlockedShape(c10::IntArrayRef sizes, c10::ScalarType type) {
  const auto [rows, columns] = RowsAndColumns(sizes);
  const int64_t width = c10::elementSize(type) == 1 ? 32 : 16;
  std::vector<int64_t> shape(sizes.begin(), sizes.end() - std::min<size_t>(sizes.size(), 2));
  shape.insert(shape.end(),
               {(columns + width - 1) / width, (rows + kFractalRows - 1) / kFractalRows, kFractalRows, width});
  return shape;
}

c10::IValue MapTensors(const c10::IValue& value, const std::function<at::Tensor(const at::Tensor&)>& change) {
  if (value.isTensor()) return value.toTensor().defined() ? change(value.toTensor()) : value;
  if (!value.isTensorList() && !value.isOptionalTensorList()) return value;
  c10::impl::GenericList list(value.toList().elementType());
  for (const c10::IValue& each : value.toListRef()) list.push_back(MapTensors(each, change));
  return list;
}

HostCall::HostCall(const c10::OperatorHandle& op, c10::ArrayRef<c10::IValue> arguments, c10::Device device,
                   std::vector<at::Tensor>& operands)
    : op_(op) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const c10::Argument& declared = op.schema().arguments()[i];
    const bool is_written = declared.alias_info() != nullptr && declared.alias_info()->isWrite();
    const auto take = [&](const at::Tensor& tensor) {
      if (!tensor.is_privateuseone()) return tensor;
      TORCH_CHECK(tensor.device() == device, op.operator_name().name, " has tensors on both ", device, " and ",
                  tensor.device());
      auto* const start = static_cast<std::byte*>(tensor.storage().mutable_data());
      const size_t index = std::ranges::find(buffers_, start, &Buffer::start) - buffers_.begin();
      if (index == buffers_.size()) buffers_.push_back({start, tensor.storage().nbytes(), DescriptionOf(tensor)});
      buffers_[index].bytes = std::max(buffers_[index].bytes, tensor.storage().nbytes());
      buffers_[index].is_written |= is_written;
      const TensorBytes region = IsBlocked(tensor)
                                     ? TensorBytes{start, tensor.storage().nbytes(), {}}
                                     : TensorBytes::OfTensor(start + tensor.storage_offset() * tensor.itemsize(),
                                                             tensor.itemsize(), tensor.sizes(), tensor.strides());
      // A part of a blocked tensor is written by reading and writing all of it.
      const bool is_part =
          IsBlocked(tensor) && tensor.numel() != c10::multiply_integers(DescriptionOf(tensor).base_sizes_);
      const bool is_read = !is_written || !Overwrites(op, i) || is_part;
      operands.push_back(tensor);
      operands_.push_back({index, ViewLike(tensor, StorageOver(nullptr, 0)), region, is_read, is_written});
      return operands_.back().layout;
    };
    if (IsGenerator(declared)) {
      arguments_.emplace_back(HostGeneratorOf(arguments[i].toOptional<at::Generator>(), device));
    } else if (arguments[i].isDevice()) {
      arguments_.emplace_back(c10::Device(c10::kCPU));
    } else {
      arguments_.push_back(MapTensors(arguments[i], take));
    }
  }
}

HostCall::Outcome HostCall::Run(const std::vector<std::byte*>& starts) const {
  // Whatever stands above the backend, such as autograd or a Python mode, has seen this call already.
  const c10::impl::ForceDispatchKeyGuard keys(
      c10::DispatchKeySet(c10::DispatchKey::BackendSelect),
      c10::default_excluded_set | c10::autograd_dispatch_keyset_with_ADInplaceOrView);
  std::vector<c10::Storage> storages;
  std::map<size_t, at::Tensor> unblocked;
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const bool is_blocked = buffers_[i].description.npu_format_ == ACL_FORMAT_FRACTAL_NZ;
    if (is_blocked) unblocked[i] = Unblock(buffers_[i], starts[i]);
    storages.push_back(is_blocked ? unblocked[i].storage() : StorageOver(starts[i], buffers_[i].bytes));
  }

  Outcome outcome;
  const auto bind = [&](const at::Tensor& tensor) {
    const size_t next = outcome.operands.size();
    if (next == operands_.size() || !tensor.is_same(operands_[next].layout)) return tensor;
    return outcome.operands.emplace_back(ViewLike(tensor, storages[operands_[next].buffer]));
  };
  for (const c10::IValue& argument : arguments_) outcome.results.push_back(MapTensors(argument, bind));
  if (!MultiplyAsCube(op_, outcome.results))
    op_.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), &outcome.results);
  for (const auto& [index, plain] : unblocked) {
    if (buffers_[index].is_written) StoreBlocked(plain, buffers_[index], starts[index]);
  }
  return outcome;
}

}  // namespace belay::backend
