// The start and end of a vector function, and its operations on registers.
#include "runtime/core/registers/vector_function.h"

#include <cstring>

#include <utility>
#include "belay/isa/register_op_kinds.h"
#include "runtime/core/launch_context.h"
#include "runtime/execute/lookahead.h"
#include "runtime/execute/register_kernels.h"
#include "runtime/execute/register_masks.h"
#include "runtime/isa/register_access.h"

using namespace belay::detail;

namespace {

constexpr uint8_t kHalfCode = static_cast<uint8_t>(DataType::kHalf),
                  kFloatCode = static_cast<uint8_t>(DataType::kFloat);

[[gnu::noinline]] void ComputeInGeneral(belay_reg_form form, void* dst, const void* a, const void* b,
                                        const belay_mask* mask) {
  Core& core = Core::Current();
  const RegisterKernels& kernels = *core.vector_unit().kernels;
  if (kernels.Find(form) == nullptr)
    Fail(FindingKind::kBadParameter, "dav-3510 has no such operation for %s", NameOf(static_cast<DataType>(form.type)));
  Compute(kernels, form, dst, a, b, mask, core.vector.saturation);
}

/// `kind` is the member of RegisterWork that counts it. An operation on masks does not break a chain of the others.
void CountOperation(VectorUnit& unit, uint32_t RegisterWork::* kind, const void* dst, const void* a, const void* b,
                    bool is_on_masks = false) {
  ++unit.operations;
  const void* const last = unit.last_result;
  if (!is_on_masks) unit.last_result = dst;
  // The two registers of a pair hold the halves of its elements on the device, so they take one operation together.
  const bool is_wide = kind == &RegisterWork::wide || kind == &RegisterWork::wide_divisions;
  if (is_wide && last == static_cast<const std::byte*>(dst) - BELAY_REG_BYTES) {
    unit.last_result = nullptr;
    return;
  }
  ++(unit.work.*kind);
  if (last != nullptr && (last == a || last == b)) ++unit.work.dependent;
}

uint32_t RegisterWork::* KindOf(belay_reg_form form) {
  const bool is_iterative = form.op >= BELAY_REG_DIV && form.op <= BELAY_REG_LOG10;
  if (BitsOf(static_cast<DataType>(form.type)) == 64 && !IsOnMasks(form.op))
    return is_iterative ? &RegisterWork::wide_divisions : &RegisterWork::wide;
  if (is_iterative) return &RegisterWork::iterative;
  return ReducesWholeRegister(form.op) ? &RegisterWork::reductions : &RegisterWork::plain;
}

/// The kernel that does the whole of an operation.
[[gnu::always_inline]] inline RegisterKernel KernelFor(Core& core, belay_reg_form form, const belay_mask* mask) {
  const RegisterKernel kernel = core.vector_unit().kernels->Find(form);
  const Saturation& saturation = core.vector.saturation;
  const bool is_dense = form.op < BELAY_REG_LT && kernel != nullptr && !saturation.floats && !saturation.integers &&
                        (mask == nullptr || HasEveryLaneOf(*mask, static_cast<DataType>(form.type)));
  return is_dense ? kernel : ComputeInGeneral;
}

RegisterWatcher::Dependence DependenceOf(int op) {
  using enum RegisterWatcher::Dependence;
  if (ReducesWholeRegister(op)) return kOnAllLanes;
  return IsLaneWise(op) && !IsArithmetic(op) ? kOnBits : kOnLanes;
}

[[gnu::noinline]] void WatchOperation(Core& core, belay_reg_form form, void* dst, const void* a, const void* b,
                                      const belay_mask* mask) {
  const RegisterKernels& kernels = *core.vector_unit().kernels;
  const bool gives_mask = IsComparison(form.op) || IsOnMasks(form.op);
  if (gives_mask || kernels.Find(form) == nullptr) return;
  const auto step = [&](void* to, const void* first, const void* second) {
    Compute(kernels, form, to, first, second, mask, core.vector.saturation);
  };
  if (ReducesWholeRegister(form.op)) core.BeginInstruction(__builtin_frame_address(0));
  core.vector_unit().watcher->OnOperation(core, dst, a, b, DependenceOf(form.op), std::cref(step));
}

[[gnu::noinline]] void ComputeObserved(belay_reg_form form, void* dst, const void* a, const void* b,
                                       const belay_mask* mask) {
  Core& core = Core::Current();
  CountOperation(core.vector_unit(), KindOf(form), dst, a, b, IsOnMasks(form.op));
  CheckMaskIsSet(core.vector_unit(), mask);
  if (FollowsUndefinedData(core.vector_unit())) WatchOperation(core, form, dst, a, b, mask);
  [[clang::musttail]] return KernelFor(core, form, mask)(form, dst, a, b, mask);
}

}  // namespace

bool belay_enter_vector_function() {
  Core& core = Core::Current();
  if (core.place.kind != CoreKind::kVector) return false;
  VectorUnit& unit = core.vector_unit();
  if (unit.depth++ != 0) return true;
  if (!core.chip().has_vector_registers)
    Fail(FindingKind::kUnsupported, "%s has no vector functions", ArchitectureOf(core.arch).name);
  core.BeforeFunction();
  unit.kernels = &RegisterKernels::Get();
  unit.lookahead = &Lookahead::OfThisThread();
  unit.unobserved_end = core.run().shows_every_access() ? 0 : ArchitectureOf(core.arch).CapacityOf(Memory::kUb);
  unit.watcher = nullptr;
  for (CoreObserver* observer : core.run().observers()) {
    if (unit.watcher == nullptr) unit.watcher = observer->register_watcher();
  }
  unit.work = {};
  unit.operations = 0;
  unit.last_result = nullptr;
  return true;
}

void belay_leave_vector_function(const bool* has_entered) {
  Core& core = Core::Current();
  VectorUnit& unit = core.vector_unit();
  if (!*has_entered || --unit.depth != 0) return;
  unit.kernels = nullptr;
  if (core.observed) Issue(VectorFunctionEnd{unit.work});
}

void belay_reg_compute(belay_reg_form form, void* dst, const void* a, const void* b, const belay_mask* mask) {
  Core& core = CoreInVectorFunction();
  if (core.observed) [[unlikely]]
    [[clang::musttail]] return ComputeObserved(form, dst, a, b, mask);
  [[clang::musttail]] return KernelFor(core, form, mask)(form, dst, a, b, mask);
}

void belay_reg_compute_two(belay_reg_form first, void* dst0, belay_reg_form second, void* dst1, const void* a,
                           const void* b, const belay_mask* mask) {
  Register result;
  belay_reg_compute(first, &result, a, b, mask);
  belay_reg_compute(second, dst1, a, b, mask);
  std::memcpy(dst0, &result, first.op >= BELAY_MASK_MOVE ? sizeof(belay_mask) : sizeof(result));
}

void belay_reg_convert(belay_reg_conversion conversion, void* dst, const void* src, const belay_mask* mask) {
  Core& core = CoreInVectorFunction();
  if (core.observed) CountOperation(core.vector_unit(), &RegisterWork::plain, dst, src, nullptr);
  CheckMaskIsSet(core.vector_unit(), mask);
  Saturation saturation = core.vector.saturation;
  if (!saturation.is_global) saturation.floats = saturation.casts = (conversion.flags & BELAY_REG_SATURATES) != 0;
  const auto dst_type = static_cast<DataType>(conversion.dst_type);
  // A negative number has no wider unsigned form to be cut down to.
  if (IsInteger(static_cast<DataType>(conversion.src_type)) &&
      BitsOf(dst_type) > BitsOf(static_cast<DataType>(conversion.src_type)))
    saturation.casts = true;
  const auto step = [&](void* to, const void* from, const void* /*second*/) {
    Convert(*core.vector_unit().kernels, conversion, to, from, mask != nullptr ? *mask : kAllBits, saturation);
  };
  if (FollowsUndefinedData(core.vector_unit())) [[unlikely]]
    core.vector_unit().watcher->OnOperation(core, dst, src, nullptr, RegisterWatcher::Dependence::kOnLanes,
                                            std::cref(step));
  step(dst, src, nullptr);
}

void belay_reg_carry(bool subtracts, belay_mask* carry, void* dst, const void* a, const void* b,
                     const belay_mask* carry_in, const belay_mask* mask) {
  VectorUnit& unit = CoreInVectorFunction().vector_unit();
  CountOperation(unit, &RegisterWork::plain, dst, a, b);
  CheckMaskIsSet(unit, mask);
  AddWithCarry(subtracts, *carry, dst, a, b, carry_in, *mask);
}

void belay_reg_exp_sub_of_halves(uint8_t part, uint8_t flags, void* dst, const void* a, const void* b,
                                 const belay_mask* mask) {
  const RegisterKernels& kernels = *CoreInVectorFunction().vector_unit().kernels;
  Register wide_a, wide_b;
  kernels.Run(kWidenToFloat, DataType::kHalf, &wide_a, a, nullptr, part);
  kernels.Run(kWidenToFloat, DataType::kHalf, &wide_b, b, nullptr, part);
  const belay_mask active = MapWords([part](uint64_t word) { return word >> 2 * part; }, *mask);
  belay_reg_compute({BELAY_REG_EXP_SUB, kFloatCode, flags}, dst, &wide_a, &wide_b, &active);
}

void belay_reg_scale_to_halves(uint8_t part, void* dst, const void* src, float factor, const belay_mask* mask) {
  Register product;
  belay_reg_compute({BELAY_REG_MUL, kFloatCode, BELAY_REG_SCALAR}, &product, src, &factor, nullptr);
  Core& core = Core::Current();
  CheckMaskIsSet(core.vector_unit(), mask);
  Convert(*core.vector_unit().kernels, {kHalfCode, kFloatCode, 0, BELAY_RNA, part}, dst, &product, *mask,
          core.vector.saturation);
}

belay_mask belay_reg_vector_mask(uint32_t width) { return ExpandBits(&CoreInVectorFunction().vector.mask, width); }

void belay_reg_squeeze_for_store(uint8_t type, void* dst, const void* src, const belay_mask* mask) {
  const uint32_t width = WidthOf(static_cast<DataType>(type));
  CoreInVectorFunction().vector_unit().squeezed_bytes = CountLanes(*mask, width) * width;
  belay_reg_compute({BELAY_REG_SQUEEZE, type}, dst, src, nullptr, mask);
}

int64_t belay_reg_squeezed_bytes() { return Core::Current().vector_unit().stored_bytes; }
void belay_reg_clear_squeezed_bytes() { Core::Current().vector_unit().stored_bytes = 0; }

void belay_reg_barrier(uint8_t earlier, uint8_t later) {
  VectorUnit& unit = CoreInVectorFunction().vector_unit();
  ++unit.work.barriers;
  if (unit.unobserved_end == 0) Issue(LocalBarrier{earlier, later});
}
