#include "runtime/core/fiber.h"

#include <sys/mman.h>

// Boost's fiber class unwinds a dropped stack with an exception, which cannot pass noexcept frames or a signal handler.
#include <boost/context/detail/fcontext.hpp>
#include <cstring>
#include <system_error>

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#endif

#if __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#endif

namespace belay::detail {
namespace {

namespace context = boost::context::detail;

#if __has_feature(address_sanitizer)
constexpr auto StartSwitch = __sanitizer_start_switch_fiber;
constexpr auto FinishSwitch = __sanitizer_finish_switch_fiber;
constexpr auto ForgetFrames = __asan_unpoison_memory_region;
[[gnu::no_sanitize_address]] void ExcuseLeaks(void* const* first, const void* end) {
  for (; first < end; ++first) __lsan_ignore_object(*first);
}
#else
void StartSwitch(void** /*fake_stack*/, const void* /*stack*/, size_t /*bytes*/) {}
void FinishSwitch(void* /*fake_stack*/, const void** /*old_stack*/, size_t* /*old_bytes*/) {}
void ForgetFrames(const void* /*stack*/, size_t /*bytes*/) {}
void ExcuseLeaks(void* const* /*first*/, const void* /*end*/) {}
#endif

// ThreadSanitizer takes a fiber for a thread, which each switch orders after the last.
#if __has_feature(thread_sanitizer)
constexpr auto CurrentIdentity = __tsan_get_current_fiber;
void* NewIdentity() { return __tsan_create_fiber(0); }
constexpr auto DropIdentity = __tsan_destroy_fiber;
[[gnu::always_inline]] inline void TakeIdentity(void* identity) { __tsan_switch_to_fiber(identity, 0); }
#else
void* CurrentIdentity() { return nullptr; }
void* NewIdentity() { return nullptr; }
void DropIdentity(void* /*identity*/) {}
void TakeIdentity(void* /*identity*/) {}
#endif

}  // namespace

Fiber::~Fiber() {
  if (identity_ != nullptr) DropIdentity(identity_);
}

Fiber::Fiber(size_t stack_bytes) : mapping_(stack_bytes + 2 * kGuardBytes, PROT_NONE), redzones_(stack()) {
  if (!mapping_.Protect(kGuardBytes, stack().size(), PROT_READ | PROT_WRITE)) {
    throw std::system_error(errno, std::generic_category(), "cannot map a stack");
  }
}

std::span<const std::byte> Fiber::live_stack() const {
  return stack().subspan(static_cast<const std::byte*>(context_) - stack().data());
}

void Fiber::Prepare(Function function, void* argument) {
  if (context_ != nullptr) ForgetFrames(live_stack().data(), live_stack().size());
  if (identity_ != nullptr) DropIdentity(identity_);
  identity_ = NewIdentity();
  redzones_.marks().clear();
  function_ = function;
  argument_ = argument;
  context_ = context::make_fcontext(top(), stack().size(), [](context::transfer_t from) {
    auto* self = static_cast<Fiber*>(from.data);
    self->EnterFromThread(from.fctx, nullptr);
    self->function_(self->argument_);
    self->Exit();
  });
}

void Fiber::Save(SavedFrames& frames) {
  const std::span<const std::byte> live = live_stack();
  ForgetFrames(live.data(), live.size());
  frames.stack.assign(live.begin(), live.end());
  frames.redzones.swap(redzones_.marks());
}

void Fiber::Restore(const SavedFrames& frames) {
  context_ = top() - frames.stack.size();
  ForgetFrames(context_, frames.stack.size());
  std::memcpy(context_, frames.stack.data(), frames.stack.size());
  if (!frames.redzones.empty() || !redzones_.marks().empty()) redzones_.marks() = frames.redzones;
}

void Fiber::EnterFromThread(void* thread_context, void* fake_stack) {
  FinishSwitch(fake_stack, &thread_stack_, &thread_stack_bytes_);
  thread_context_ = thread_context;
}

void Fiber::Resume() {
  void* fake_stack = nullptr;
  StartSwitch(&fake_stack, stack().data(), stack().size());
  thread_identity_ = CurrentIdentity();
  TakeIdentity(identity_);
  context_ = context::jump_fcontext(context_, this).fctx;
  FinishSwitch(fake_stack, nullptr, nullptr);
  // An exit from a signal handler leaves from that handler's stack.
  if (!mapping_.Contains(context_)) context_ = mapping_.data() + kGuardBytes;
}

void Fiber::Suspend() {
  void* fake_stack = nullptr;
  StartSwitch(&fake_stack, thread_stack_, thread_stack_bytes_);
  TakeIdentity(thread_identity_);
  void* thread_context = context::jump_fcontext(thread_context_, nullptr).fctx;
  EnterFromThread(thread_context, fake_stack);
}

void Fiber::GiveUpFrames() const {
  auto* const frame = static_cast<void* const*>(__builtin_frame_address(0));
  if (mapping_.Contains(frame)) ExcuseLeaks(frame, top());
}

void Fiber::Exit() {
  StartSwitch(nullptr, thread_stack_, thread_stack_bytes_);
  void* const thread_context = thread_context_;
  TakeIdentity(thread_identity_);
  context::jump_fcontext(thread_context, nullptr);
  __builtin_unreachable();
}

}  // namespace belay::detail
