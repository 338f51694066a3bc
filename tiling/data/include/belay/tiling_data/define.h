// Defines tiling data. The host fills a class with setters, and the kernel reads the same bytes as a plain struct.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>

namespace belay::detail {

template <typename Data>
void SaveTilingData(const Data& data, void* buffer, size_t capacity) {
  if (buffer != nullptr && capacity >= sizeof(Data)) {
    __builtin_memcpy(buffer, &data, sizeof(Data));
  } else {
    std::fprintf(stderr, "belay: error: SaveToBuffer needs a buffer of %zu bytes, and saved nothing\n", sizeof(Data));
  }
}

/// Copies tiling data from one of its two spellings to the other.
template <typename To, typename From>
void CopyTilingData(To& to, const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(To));
}

}  // namespace belay::detail

#define BEGIN_TILING_DATA_DEF(Name)                     \
  class alignas(8) Name {                               \
   public:                                              \
    size_t GetDataSize() const { return sizeof(Name); } \
    void SaveToBuffer(void* buffer, size_t capacity) const { belay::detail::SaveTilingData(*this, buffer, capacity); }

#define TILING_DATA_FIELD_DEF(Type, name)          \
  void set_##name(Type value) { name##_ = value; } \
  Type get_##name() const { return name##_; }      \
  Type name##_ = {};

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                           \
  void set_##name(const Type* values) { __builtin_memmove(name##_, values, sizeof(name##_)); } \
  Type* get_##name() { return name##_; }                                                       \
  Type name##_[count] = {};

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name;

#define END_TILING_DATA_DEF \
  }                         \
  ;

/// Names an operator's tiling data. Host and kernel share the struct itself, so nothing has to look the name up.
#define REGISTER_TILING_DATA_CLASS(Operator, Name) static_assert(sizeof(Name) > 0);

#define BELAY_PLAIN_TILING_FIELD(Type, name) Type name = {};

/// Defines AscendC::tiling::Name and optiling::Name. FIELDS(F) expands to F(type, name) for each field.
#define BELAY_TILING_DATA(Name, FIELDS) \
  namespace AscendC::tiling {           \
  struct alignas(8) Name {              \
    FIELDS(BELAY_PLAIN_TILING_FIELD)    \
  };                                    \
  }                                     \
  namespace optiling {                  \
  BEGIN_TILING_DATA_DEF(Name)           \
  FIELDS(TILING_DATA_FIELD_DEF)         \
  END_TILING_DATA_DEF                   \
  }
