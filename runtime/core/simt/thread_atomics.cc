#include <atomic>
#include <cstring>

#include "belay/core/report.h"
#include "belay/core/threads.h"
#include "runtime/core/core.h"
#include "runtime/core/launch_context.h"
#include "runtime/core/simt/thread_block.h"

namespace belay::detail {
namespace {

using Op = ThreadAtomicOp;

template <typename T>
T Combine(Op op, T old, T operand) {
  if constexpr (std::is_integral_v<T>) {
    using Bits = std::make_unsigned_t<T>;
    if (op == Op::kAdd) return static_cast<Bits>(old) + operand;
    if (op == Op::kSub) return static_cast<Bits>(old) - operand;
    if (op == Op::kIncrement) return old >= operand ? 0 : old + 1;
    if (op == Op::kDecrement) return old == 0 || old > operand ? operand : old - 1;
    if (op >= Op::kAnd) return op == Op::kAnd ? old & operand : op == Op::kOr ? old | operand : old ^ operand;
    return op == Op::kMax ? std::max(old, operand) : std::min(old, operand);
  } else {
    const float x = old, y = operand;
    return static_cast<T>(op == Op::kAdd   ? x + y
                          : op == Op::kSub ? x - y
                          : op == Op::kMax ? __builtin_fmaxf(x, y)
                                           : __builtin_fminf(x, y));
  }
}

/// `Word` holds one T, or two.
template <typename T, typename Word>
uint64_t Apply(Core& core, Op op, Address at, Word operand, Word expected) {
  const auto next = [&](Word old) {
    if (op == Op::kExchange || op == Op::kCompareExchange)
      return op == Op::kExchange || old == expected ? operand : old;
    using Elements = std::array<T, sizeof(Word) / sizeof(T)>;
    auto elements = std::bit_cast<Elements>(old);
    for (size_t i = 0; i < elements.size(); ++i)
      elements[i] = Combine(op, elements[i], std::bit_cast<Elements>(operand)[i]);
    return std::bit_cast<Word>(elements);
  };
  const std::atomic_ref<Word> word(*at.As<Word>());
  Word old = word.load(std::memory_order_acquire), result = next(old);
  if (at.memory == Memory::kUb) {
    word.store(result, std::memory_order_relaxed);
  } else {
    while (result != old && !word.compare_exchange_weak(old, result)) result = next(old);
  }
  if (result != old) core.activity.wrote_global_memory = true;
  return old;
}

}  // namespace

uint64_t ThreadAtomic(Op op, DataType type, uint32_t count, const volatile void* address, uint64_t operand,
                      uint64_t expected) noexcept {
  Core& core = Core::Current();
  const uint32_t bytes = count * BitsOf(type) / 8;
  const auto number = reinterpret_cast<uintptr_t>(address);
  const uintptr_t offset = number - reinterpret_cast<uintptr_t>(core.memories[Index(Memory::kUb)]);
  const bool is_in_ub = offset <= ArchitectureOf(core.arch).CapacityOf(Memory::kUb);
  const Address at = {reinterpret_cast<std::byte*>(number), 0, is_in_ub ? Memory::kUb : Memory::kGlobal};
  const bool is_known = is_in_ub ? offset + bytes <= core.dirty_ends[Index(Memory::kUb)]
                                 : core.run().allocations().Covers(at.host, bytes);
  if (!is_known || number % bytes != 0 || core.run().shows_every_access())
    Issue(ThreadAccess{AccessMode::kAtomic, at, bytes, core.is_in_thread() ? ThreadRank() : 0, bytes});
  if (core.observed && core.is_in_thread() && core.threads().watcher() != nullptr) [[unlikely]] {
    // The vendor's example of atomics says that this form has an instruction of its own.
    const bool may_merge = std::exchange(current_thread.discards_result, false) && op == Op::kAdd && bytes <= 4;
    core.BeginInstruction(__builtin_frame_address(0));
    core.threads().watcher()->OnThreadAccess(core, {AccessMode::kAtomic, at, bytes, ThreadRank()},
                                             __builtin_return_address(0), may_merge);
  }
  if (is_in_ub && bytes == 8) Fail(FindingKind::kBadParameter, "UB has no atomics on 64 bits");

  switch (type) {
    case DataType::kInt32:
      return Apply<int32_t, uint32_t>(core, op, at, operand, expected);
    case DataType::kUint32:
      return Apply<uint32_t, uint32_t>(core, op, at, operand, expected);
    case DataType::kFloat:
      return Apply<float, uint32_t>(core, op, at, operand, expected);
    case DataType::kInt64:
      return Apply<int64_t, uint64_t>(core, op, at, operand, expected);
    case DataType::kHalf:
      return count == 1 ? Apply<Half, uint16_t>(core, op, at, operand, expected)
                        : Apply<Half, uint32_t>(core, op, at, operand, expected);
    case DataType::kBFloat16:
      return count == 1 ? Apply<BFloat16, uint16_t>(core, op, at, operand, expected)
                        : Apply<BFloat16, uint32_t>(core, op, at, operand, expected);
    default:
      return Apply<uint64_t, uint64_t>(core, op, at, operand, expected);
  }
}

}  // namespace belay::detail
