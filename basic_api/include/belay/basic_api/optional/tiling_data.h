// How a kernel reads its tiling data. Only an operator's build and tikicpulib's have these macros.
#pragma once

namespace belay::detail {

/// A copy of tiling data on the core's stack, made without running T's constructor.
template <typename T>
class TilingCopy {
 public:
  explicit TilingCopy(const void* source) { __builtin_memcpy(bytes_, source, sizeof(T)); }
  T& value() { return *reinterpret_cast<T*>(bytes_); }

 private:
  alignas(T) unsigned char bytes_[sizeof(T)];
};

}  // namespace belay::detail

/// Copies a `Struct` from global memory at `source` to the stack, and declares `name` as a reference to the copy.
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, source)        \
  ::belay::detail::TilingCopy<Struct> belay_copy_##name(source); \
  auto& name = belay_copy_##name.value();
/// Is GET_TILING_DATA_WITH_STRUCT for the operator's own tiling struct, or for the one that REGISTER_TILING_DEFAULT
/// names.
#define GET_TILING_DATA(name, source) GET_TILING_DATA_WITH_STRUCT(belay_tiling_struct, name, source)
/// Is GET_TILING_DATA_WITH_STRUCT for one member of a `Struct`.
#define GET_TILING_DATA_MEMBER(Struct, member, name, source) \
  GET_TILING_DATA_WITH_STRUCT(decltype(static_cast<Struct*>(nullptr)->member), name, &((Struct*)(source))->member)

#define __tiling_data_ptr__ __gm__
/// Declares `name` as a pointer to the `Struct` in global memory, and copies nothing.
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, source) auto* name = (Struct*)(source);
/// Copies a `Struct` to the stack, and declares `name` as a pointer to the copy.
#define COPY_TILING_WITH_STRUCT(Struct, source, name)            \
  ::belay::detail::TilingCopy<Struct> belay_copy_##name(source); \
  auto* name = &belay_copy_##name.value();
/// Copies `count` elements to the stack, and declares `name` as a pointer to that array.
#define COPY_TILING_WITH_ARRAY(Element, count, source, name) COPY_TILING_WITH_STRUCT(Element[count], source, name)
