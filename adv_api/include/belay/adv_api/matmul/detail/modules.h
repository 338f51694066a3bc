// Joins a policy's own modules into one object, and gives the engine plain functions by which to call them.
#pragma once

#include "belay/adv_api/matmul/detail/module_queries.h"

namespace belay::detail::gemm {

template <class Module>
inline constexpr bool kIsOwn = !std::is_base_of_v<BuiltInModule, Module>;

template <class Types>
class PolicyModules;

/// The template arguments of a Matmul. Its policy is given PolicyModules as IMPL.
template <class A, class B, class C, class Bias, const auto& kSettings,
          template <const auto&, typename...> class Template>
struct MatmulTypes {
  using Operands = std::pair<typename A::T, typename B::T>;
  using Result = typename C::T;
  using Policy = Template<kSettings, PolicyModules<MatmulTypes>, A, B, C, Bias>;

  static constexpr bool HasOwnModules() {
    static_assert(!kIsOwn<typename Policy::Scheduler> && !kIsOwn<typename Policy::BatchScheduler> &&
                      !kIsOwn<typename Policy::BiasScheduler> && !kIsOwn<typename Policy::CubeOutBuffer>,
                  "Belay runs no Scheduler, BatchScheduler, BiasScheduler or CubeOutBuffer of a policy's own");
    static_assert((kIsOwn<typename Policy::CopyCubeInA> || !kIsOwn<typename Policy::CubeInBufferA>) &&
                      (kIsOwn<typename Policy::CopyCubeInB> || !kIsOwn<typename Policy::CubeInBufferB>),
                  "Belay runs a policy's own CubeInBuffer only through its own CopyCubeIn");
    return kIsOwn<typename Policy::CopyCubeInA> || kIsOwn<typename Policy::CopyCubeInB> ||
           kIsOwn<typename Policy::CopyCubeOut>;
  }
};

struct NoModules {
  static constexpr ModuleHooks Hooks() { return {}; }
};

template <class Types>
class PolicyModules : public Types::Policy::Context,
                      public Types::Policy::CopyCubeInA,
                      public Types::Policy::CopyCubeInB,
                      public Types::Policy::CubeInBufferA,
                      public Types::Policy::CubeInBufferB,
                      public Types::Policy::CopyCubeOut {
  using Policy = typename Types::Policy;
  template <uint8_t kSide>
  using Element =
      std::conditional_t<kSide == 0, typename Types::Operands::first_type, typename Types::Operands::second_type>;
  template <uint8_t kSide>
  using Loader = std::conditional_t<kSide == 0, typename Policy::CopyCubeInA, typename Policy::CopyCubeInB>;

 public:
  static constexpr ModuleHooks Hooks() {
    ModuleHooks hooks = {};
    if constexpr (kIsOwn<Loader<0>>) hooks.operands[0] = {Load<0>, Release<0>, End<0>};
    if constexpr (kIsOwn<Loader<1>>) hooks.operands[1] = {Load<1>, Release<1>, End<1>};
    if constexpr (kIsOwn<typename Policy::CopyCubeOut>) hooks.store = Store;
    return hooks;
  }

  /// A module finds this through its template argument IMPL.
  template <class Module>
  friend PolicyModules* belay_modules_of(const Module* module) {
    return static_cast<PolicyModules*>(const_cast<Module*>(module));
  }

  // What MATMUL_USE_MODULE can name.
  typename Policy::Context* ContextModule() { return this; }
  ProductQueries* MatmulShapeTilingModule() { return &product_; }
  ProductQueries* MatmulShapeInfoModule() { return &product_; }
  ProductQueries* MatmulUserDefineInfoModule() { return &product_; }
  ProductQueries* MatmulSubBlockInfoModule() { return &product_; }
  ProductQueries* MatmulQuantProcessorModule() { return &product_; }

  // What MATMUL_USE_MODULE_ON can name.
  template <AscendC::InputTypeTag kTag>
  auto* CubeInBufferModule() {
    using Buffer = std::conditional_t<kTag == AscendC::InputTypeTag::A, typename Policy::CubeInBufferA,
                                      typename Policy::CubeInBufferB>;
    static_assert(kIsOwn<Buffer>, "a policy's own CopyCubeIn needs a CubeInBuffer of its own in Belay");
    return static_cast<Buffer*>(this);
  }
  template <AscendC::InputTypeTag kTag>
  auto* MatmulTensorInfoModule() {
    if constexpr (kTag == AscendC::InputTypeTag::A) {
      return &a_;
    } else {
      return &b_;
    }
  }
  template <AscendC::InputTypeTag kTag>
  auto* CopyCubeInParamsModule() {
    return MatmulTensorInfoModule<kTag>();
  }
  template <AscendC::InputTypeTag kTag>
  auto* DataCopyUtilsModule() {
    return MatmulTensorInfoModule<kTag>();
  }

 private:
  struct LoaderState {
    bool is_initialized = false;
    bool has_input = false;
    uint32_t version = 0;
    Address source;
  };

  static PolicyModules& Enter(const ModuleCall& call) {
    auto& modules = *static_cast<PolicyModules*>(call.modules);
    modules.product_.call = modules.a_.call = modules.b_.call = &call;
    return modules;
  }

  template <uint8_t kSide>
  static Address Load(const ModuleCall& call, const ModuleTile& tile) {
    PolicyModules& modules = Enter(call);
    Loader<kSide>& loader = modules;
    LoaderState& state = modules.loaders_[kSide];
    const InputMatrix& input = kSide == 0 ? call.product.a : call.product.b;
    const Address source = input.at + input.batch.index * input.batch.pitch;
    if (!state.is_initialized) loader.Init();
    if (!state.has_input || state.version != input.version || state.source.host != source.host) {
      if (source.memory != Memory::kGlobal)
        Fail(FindingKind::kUnsupported, "Belay gives a policy's own CopyCubeIn only operands in global memory or UB");
      loader.SetInput(GlobalTensorAt<Element<kSide>>(source.host, 0), input.transposed);
    }
    state = {.is_initialized = true, .has_input = true, .version = input.version, .source = source};
    auto& loaded = modules.template LoadedTile<kSide>();
    loaded = loader.LoadData(tile.row, tile.column, tile.height, tile.width);
    return AddressOf(loaded);
  }

  template <uint8_t kSide>
  static void Release(const ModuleCall& call, const ModuleTile& tile) {
    PolicyModules& modules = Enter(call);
    static_cast<Loader<kSide>&>(modules).ClearLoadData(modules.template LoadedTile<kSide>(), tile.row, tile.column);
  }

  template <uint8_t kSide>
  static void End(const ModuleCall& call) {
    PolicyModules& modules = Enter(call);
    if (modules.loaders_[kSide].has_input) static_cast<Loader<kSide>&>(modules).Destroy();
    modules.loaders_[kSide].has_input = false;
  }

  static void Store(const ModuleCall& call, const Destination& to, Address accumulator, const ModuleTile& tile) {
    using Result = typename Types::Result;
    typename Policy::CopyCubeOut& storer = Enter(call);
    const int32_t bands = CeilDivide(tile.height, 16);
    const int32_t strips = CeilDivide(tile.width, 16);
    const auto block = LocalTensorAt<typename Policy::L0cT>(AscendC::TPosition::CO1, accumulator,
                                                            RoundUpTo(bands, 2) * strips * 16 * 16);
    const auto copy = [&](const auto& dst) {
      if (to.sequential) {
        storer.template Copy<true>(dst, block, tile.row, tile.column, tile.height, tile.width, bands, strips);
      } else {
        storer.template Copy<false>(dst, block, tile.row, tile.column, tile.height, tile.width, bands, strips);
      }
    };
    if (to.at.memory == Memory::kGlobal) return copy(GlobalTensorAt<Result>(to.at.host, 0));
    const uint32_t end = to.at.buffer_end != 0 ? to.at.buffer_end : kTargetChip.CapacityOf(to.at.memory);
    const int64_t room = end - static_cast<uint32_t>(reinterpret_cast<uintptr_t>(to.at.host));
    const AscendC::TPosition position =
        to.at.memory == Memory::kUb ? AscendC::TPosition::VECIN : AscendC::TPosition::A1;
    copy(LocalTensorAt<Result>(position, to.at, room * 8 / kBitsOf<Result>));
  }

  template <uint8_t kSide>
  auto& LoadedTile() {
    if constexpr (kSide == 0) {
      return loaded_a_;
    } else {
      return loaded_b_;
    }
  }

  ProductQueries product_;
  OperandQueries<0, Element<0>> a_;
  OperandQueries<1, Element<1>> b_;
  LoaderState loaders_[2];
  AscendC::LocalTensor<Element<0>> loaded_a_;
  AscendC::LocalTensor<Element<1>> loaded_b_;
};

}  // namespace belay::detail::gemm
