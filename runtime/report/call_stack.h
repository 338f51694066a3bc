#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace belay::detail {

/// Code addresses, innermost first, each inside the call or instruction that it stands for.
/// Taking one only follows frame pointers, so it is cheap enough to do for every instruction.
class CallStack {
 public:
  /// Calls `visit(address)` for the callers of the function whose frame is `frame`, as far as they lie on `stack`.
  template <typename Visit>
  __attribute__((no_sanitize("address"))) static void ForEachCaller(const void* frame, std::span<const std::byte> stack,
                                                                    Visit visit) {
    struct FrameRecord {
      const FrameRecord* caller;
      uintptr_t return_address;
    };
    const void* lowest = stack.data();
    const void* highest = stack.data() + stack.size() - sizeof(FrameRecord);
    const auto* record = static_cast<const FrameRecord*>(frame);
    for (size_t depth = 0; depth < kMaxCallers && record >= lowest && record <= highest; ++depth) {
      visit(record->return_address - 1);
      lowest = record + 1;
      record = record->caller;
    }
  }

  /// Among 65,536 stacks, two share this about once in ten billion runs.
  static uint64_t HashOfCallers(const void* frame, std::span<const std::byte> stack) {
    uint64_t hash = 0;
    ForEachCaller(frame, stack, [&](uintptr_t address) { hash = Mix(hash, address); });
    return hash;
  }
  static uint64_t Mix(uint64_t hash, uintptr_t address) { return std::rotl((hash ^ address) * 0x9E3779B97F4A7C15, 29); }

  /// `program_counter`, if given, comes first.
  static CallStack Walk(const void* frame, std::span<const std::byte> stack, uintptr_t program_counter = 0) {
    CallStack calls;
    if (program_counter != 0) calls.addresses_[calls.depth_++] = program_counter;
    ForEachCaller(frame, stack, [&](uintptr_t address) { calls.addresses_[calls.depth_++] = address; });
    return calls;
  }

  static CallStack OfReturnAddresses(std::span<void* const> returns) {
    CallStack calls;
    for (const void* address : returns.first(std::min(returns.size(), kMaxCallers)))
      calls.addresses_[calls.depth_++] = reinterpret_cast<uintptr_t>(address) - 1;
    return calls;
  }

  std::span<const uintptr_t> addresses() const { return {addresses_.data(), depth_}; }
  bool operator==(const CallStack& other) const { return std::ranges::equal(addresses(), other.addresses()); }

 private:
  static constexpr size_t kMaxCallers = 30;

  std::array<uintptr_t, kMaxCallers + 1> addresses_;
  size_t depth_ = 0;
};

}  // namespace belay::detail
