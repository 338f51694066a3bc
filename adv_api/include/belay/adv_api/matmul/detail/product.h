// A Matmul without its template arguments, as plain data that a vector core can send to its cube core.
#pragma once

#include "belay/adv_api/matmul/types.h"
#include "belay/tiling_data/cube_plan.h"

namespace belay::detail::gemm {

struct MatrixKind {
  DataType type;
  CubeFormat format;
  LayoutMode layout;
  Memory memory;
  bool shared;  ///< Between the vector cores of a block.
};

struct Destination;
struct ModuleCall;

/// A tile of an operand or of C. `row` and `column` count base blocks, and the others elements.
struct ModuleTile {
  int32_t row, column, height, width;
};

/// The ways into a policy's own modules. Each is null where the engine does the work itself.
struct ModuleHooks {
  struct {
    Address (*load)(const ModuleCall&, const ModuleTile&);
    void (*release)(const ModuleCall&, const ModuleTile&);
    void (*end)(const ModuleCall&);
  } operands[2];  ///< Of A and of B.
  void (*store)(const ModuleCall&, const Destination&, Address accumulator, const ModuleTile&);
};

/// What the template arguments say.
struct ProductKind {
  MatrixKind a, b, c, bias;
  MatmulConfig config;
  Triangle triangle;
  bool sparse;
  LoadCallback load_a, load_b;
  StoreCallback store_c;
  bool loads_a_by_rows = false;
  Split split = Split::kNone;
  bool is_scaled = false;
  CubeFormat scale_formats[2] = {};  ///< Of A and of B.
  ModuleHooks modules = {};
};

struct InputMatrix {
  Address at;
  bool transposed = false;
  bool is_set = false;
  /// Changes with each SetTensorA or SetTensorB, so that L1 is not trusted beyond it.
  uint32_t version = 0;
  /// It is matrix `index` of `count`, which lie `pitch` bytes apart from `at` on, and which L1 may hold together.
  struct {
    int64_t count = 1, index = 0, pitch = 0;
  } batch = {};
};

enum class Scaling : uint8_t { kNone, kAllColumns, kEachColumn };

/// What the calls so far have said.
struct Product {
  /// With the shapes of SetOrgShape and SetTail.
  CubeTiling tiling;
  int32_t c_columns = 0;  ///< Between the rows of C, unless 0.
  InputMatrix a, b;
  InputMatrix a_scales, b_scales;
  Address bias, scales, positions;
  bool has_bias = false;
  Scaling scaling = Scaling::kNone;
  uint64_t scale = 0;
  uint64_t user_info = 0, user_data = 0;  ///< For the callbacks.
};

/// Where results go.
struct Destination {
  static constexpr uint8_t kAtomicAdd = 1;

  Address at;
  uint8_t atomic = 0;  ///< As `enAtomic` numbers the operations.
  /// Each base block is stored as a matrix of its own, baseM * baseN elements after the last.
  bool sequential = false;
  uint8_t sub_block = 0;  ///< Whose UB it is.
};

/// The request that a cube core is working on, as a policy's own modules see it.
struct ModuleCall {
  const ProductKind* kind;
  Product product;
  void* modules;
  uint8_t sub_block;      ///< Of the vector core that asked.
  Address staged_scales;  ///< Room in L1 for the quantisation words of a block's columns.
};

/// What one slot of L1 holds: a step of base blocks of one operand.
struct L1Slot {
  struct Key {
    const std::byte* source;
    int64_t version, transposed, pitch, outer_length, k_length, outer_step, k_step;
  };
  static constexpr size_t kMostBlocks = 1024;

  Key key = {};
  uint64_t loaded[kMostBlocks / 64] = {};  ///< A bit for each piece that is loaded on its own.
  bool is_arriving = false;                ///< MTE1 is not yet ordered after the last load.
};

/// What a cube core remembers of a Matmul between its requests.
struct Residency {
  L1Slot slots[2][2];  ///< Of A and of B.
  uint8_t current[2] = {};
  bool current_was_read[2] = {};
  int64_t layout[9] = {};  ///< The lengths that decide where in L1 a block is.
};

}  // namespace belay::detail::gemm
