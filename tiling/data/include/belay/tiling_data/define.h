// Defines tiling data. The host fills a class with setters, and the kernel reads the saved bytes as a plain struct.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <type_traits>

namespace belay::detail {
struct TilingField;
}

namespace optiling {

/// The base of every class that BEGIN_TILING_DATA_DEF makes. Fields are saved in order, each aligned to its size; a
/// nested class, and the whole, are aligned to 8 bytes.
class TilingDef {
 public:
  /// Gives the bytes that SaveToBuffer writes, which is a multiple of 8.
  size_t GetDataSize() const { return (end_ + kAlignment - 1) / kAlignment * kAlignment; }
  /// Gives the name of the class.
  const char* GetTilingClassName() const { return name_; }
  /// Writes the fields as the kernel's plain struct has them. If `capacity` is too small, it logs an error and writes
  /// nothing.
  void SaveToBuffer(void* buffer, size_t capacity) const;
  /// Moves the fields to `data`, where from now on they lie as they would be saved.
  void SetDataPtr(void* data);

  void belay_load(const void* saved);
  /// Calls `visit(field)` for each field, from the last to the first.
  template <typename Visit>
  void belay_visit(Visit visit) const;

 protected:
  explicit TilingDef(const char* name) : name_(name) {}

 private:
  friend struct belay::detail::TilingField;
  static constexpr size_t kAlignment = 8;

  const char* name_;
  char* bound_ = nullptr;
  size_t end_ = 0;
  ptrdiff_t last_field_ = 0;
};

}  // namespace optiling

namespace belay::detail {

/// Describes one field of a TilingDef. Places are counted from that object's start, so that it may be copied.
struct TilingField {
  enum class Kind : uint8_t { kUnsigned, kSigned, kFloat, kBool, kNested };

  template <typename T>
  TilingField(optiling::TilingDef& owner, const char* field_name, T* values, size_t array_length = 0)
      : name(field_name), length(array_length), previous(owner.last_field_), own(Distance(owner, values)) {
    size_t alignment = sizeof(T);
    if constexpr (std::is_base_of_v<optiling::TilingDef, T>) {
      alignment = optiling::TilingDef::kAlignment;
      element_bytes = values->GetDataSize();
    } else {
      element_bytes = sizeof(T);
      kind = std::is_same_v<T, bool>                        ? Kind::kBool
             : !std::is_integral_v<T> && !std::is_enum_v<T> ? Kind::kFloat
             : std::is_signed_v<T>                          ? Kind::kSigned
                                                            : Kind::kUnsigned;
    }
    offset = (owner.end_ + alignment - 1) / alignment * alignment;
    owner.end_ = offset + bytes();
    owner.last_field_ = Distance(owner, this);
  }

  bool is_nested() const { return kind == Kind::kNested; }
  size_t bytes() const { return element_bytes * (length == 0 ? 1 : length); }
  /// Where the value is now. For a nested class, its object.
  void* In(const optiling::TilingDef& owner) const {
    if (owner.bound_ != nullptr && !is_nested()) return owner.bound_ + offset;
    return const_cast<char*>(reinterpret_cast<const char*>(&owner)) + own;
  }
  optiling::TilingDef& NestedIn(const optiling::TilingDef& owner) const {
    return *static_cast<optiling::TilingDef*>(In(owner));
  }

  const char* name;
  Kind kind = Kind::kNested;
  size_t element_bytes;
  size_t length;  ///< 0 unless it is an array.
  size_t offset;  ///< In the saved bytes.
  ptrdiff_t previous, own;

 private:
  static ptrdiff_t Distance(const optiling::TilingDef& owner, const void* member) {
    return static_cast<const char*>(member) - reinterpret_cast<const char*>(&owner);
  }
};

/// Copies tiling data from one of its two spellings to the other, or to the same.
template <typename To, typename From>
void CopyTilingData(To& to, const From& from) {
  if constexpr (std::is_same_v<To, From>) {
    to = from;
  } else if constexpr (std::is_base_of_v<optiling::TilingDef, To>) {
    to.belay_load(&from);
  } else {
    from.SaveToBuffer(&to, sizeof(To));
  }
}

}  // namespace belay::detail

template <typename Visit>
void optiling::TilingDef::belay_visit(Visit visit) const {
  for (ptrdiff_t at = last_field_; at != 0;) {
    const auto& field = *reinterpret_cast<const belay::detail::TilingField*>(reinterpret_cast<const char*>(this) + at);
    visit(field);
    at = field.previous;
  }
}

inline void optiling::TilingDef::SaveToBuffer(void* buffer, size_t capacity) const {
  if (buffer == nullptr || capacity < GetDataSize()) {
    std::fprintf(stderr, "belay: error: SaveToBuffer needs a buffer of %zu bytes, and saved nothing\n", GetDataSize());
    return;
  }
  belay_visit([&](const belay::detail::TilingField& field) {
    char* const place = static_cast<char*>(buffer) + field.offset;
    if (field.is_nested()) return field.NestedIn(*this).SaveToBuffer(place, field.bytes());
    __builtin_memmove(place, field.In(*this), field.bytes());
  });
}

inline void optiling::TilingDef::belay_load(const void* saved) {
  belay_visit([&](const belay::detail::TilingField& field) {
    const char* const place = static_cast<const char*>(saved) + field.offset;
    if (field.is_nested()) return field.NestedIn(*this).belay_load(place);
    __builtin_memmove(field.In(*this), place, field.bytes());
  });
}

inline void optiling::TilingDef::SetDataPtr(void* data) {
  if (data == nullptr) return;
  bound_ = static_cast<char*>(data);
  belay_visit([&](const belay::detail::TilingField& field) {
    if (field.is_nested()) field.NestedIn(*this).SetDataPtr(bound_ + field.offset);
  });
}

/// Starts a class of tiling data, which END_TILING_DATA_DEF ends.
#define BEGIN_TILING_DATA_DEF(Name)           \
  class Name : public ::optiling::TilingDef { \
   public:                                    \
    Name() : ::optiling::TilingDef(#Name) {}  \
    explicit Name(void* data) : Name() { SetDataPtr(data); }

/// Adds a field, with the members set_NAME and get_NAME.
#define TILING_DATA_FIELD_DEF(Type, name)                                               \
  void set_##name(Type value) { *static_cast<Type*>(name##_field_.In(*this)) = value; } \
  Type get_##name() const { return *static_cast<Type*>(name##_field_.In(*this)); }      \
  Type name##_ = {};                                                                    \
  ::belay::detail::TilingField name##_field_{*this, #name, &name##_};

/// Adds an array of `count` elements, with the members set_NAME and get_NAME.
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                                \
  void set_##name(const Type* values) { __builtin_memmove(get_##name(), values, sizeof(name##_)); } \
  Type* get_##name() { return static_cast<Type*>(name##_field_.In(*this)); }                        \
  Type name##_[count] = {};                                                                         \
  ::belay::detail::TilingField name##_field_{*this, #name, name##_, sizeof(name##_) / sizeof(Type)};

/// Adds a nested class of tiling data, as a member of this name.
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
  Type name;                                     \
  ::belay::detail::TilingField name##_field_{*this, #name, &name};

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define BELAY_PLAIN_TILING_FIELD(Type, name) Type name = {};

/// Defines AscendC::tiling::Name and the class that host code knows as optiling::Name. FIELDS(F) expands to F(type,
/// name) for each field.
#define BELAY_TILING_DATA(Name, FIELDS) BELAY_TILING_DATA_WITH(Name, FIELDS, TILING_DATA_FIELD_DEF)
/// The same, for one whose fields are all tiling structs.
#define BELAY_NESTED_TILING_DATA(Name, FIELDS) BELAY_TILING_DATA_WITH(Name, FIELDS, TILING_DATA_FIELD_DEF_STRUCT)
#define BELAY_TILING_DATA_WITH(Name, FIELDS, HOST_FIELD) \
  namespace AscendC::tiling {                            \
  struct alignas(8) Name {                               \
    FIELDS(BELAY_PLAIN_TILING_FIELD)                     \
  };                                                     \
  }                                                      \
  namespace optiling::belay_library {                    \
  class Name : public TilingDef {                        \
   public:                                               \
    Name() : TilingDef("AscendC::tiling::" #Name) {}     \
    FIELDS(HOST_FIELD)                                   \
  };                                                     \
  }
