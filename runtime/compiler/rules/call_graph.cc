#include "runtime/compiler/rules/call_graph.h"

#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>

namespace belay::compiler::rules {
namespace {

using namespace clang;

bool IsLambda(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  return method != nullptr && method->getParent()->isLambda() && method->getOverloadedOperator() == OO_Call;
}

/// Whether a function without a mark runs wherever it is called.
bool TakesSideOfCaller(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  return function.isImplicit() || function.isDefaulted() || (method != nullptr && method->getParent()->isLambda());
}

/// Whether device code may call this function of the C or C++ library: a constexpr one, or one that the vendor's
/// compiler has built in.
bool IsAvailableOnDevice(const FunctionDecl& function, const SourceManager& sources) {
  const StringRef name = function.getIdentifier() != nullptr ? function.getName() : "";
  constexpr StringRef kNeedHost[] = {"malloc", "calloc", "realloc", "aligned_alloc", "free",
                                     "fopen",  "fread",  "fwrite",  "fprintf",       "exit"};
  if (llvm::is_contained(kNeedHost, name)) return false;
  if (function.isConstexpr() || function.getBuiltinID() != 0 || function.isReservedGlobalPlacementOperator() ||
      name.starts_with("__") || name == "printf")
    return true;
  // AscendC::Std::tuple, and with it Shape and Stride, is the standard library's tuple here.
  constexpr StringRef kDeviceHeaders[] = {"cmath", "math.h", "mathcalls.h", "std_abs.h", "tuple"};
  const PresumedLoc place = sources.getPresumedLoc(function.getLocation());
  return place.isValid() && llvm::is_contained(kDeviceHeaders, llvm::sys::path::filename(place.getFilename()));
}

}  // namespace

std::vector<CallGraph::Result> CallGraph::CheckFrom(const FunctionDecl& root) {
  // The host's rules give only errors, and each is needed once.
  std::erase_if(stack_bytes_, [](const auto& entry) { return entry.first.second != Unit::kHost; });
  const FunctionMarks& marks = Marks(root);
  registers_ = {};
  is_in_fused_part_ = marks.is_fused_part;
  undestroyed_pipe_.reset();
  destroys_pipe_ = false;
  deepest_thread_stack_ = 0;
  Enter(root, marks.is_device ? UnitOf(marks, Unit::kScalar) : Unit::kHost);
  if (marks.is_kernel) {
    for (auto& [violation, function] : registers_.ReadsBeforeAnySet()) Add(*function, std::move(violation));
  }
  if (is_in_fused_part_ && undestroyed_pipe_ && !destroys_pipe_) results_.push_back(*undestroyed_pipe_);
  for (Result& result : results_) {
    if (result.violation.thread_stack_bytes != 0) result.violation.thread_stack_bytes = deepest_thread_stack_;
  }
  return std::exchange(results_, {});
}

bool CallGraph::HasReached(const FunctionDecl& function) const {
  return summaries_.contains({&function, Side::kDevice});
}

std::vector<const FunctionDecl*> CallGraph::DeviceFunctions() const {
  std::vector<const FunctionDecl*> functions;
  for (const auto& [key, summary] : summaries_) {
    if (key.second == Side::kDevice) functions.push_back(key.first);
  }
  return functions;
}

void CallGraph::JudgeWithDeducedSpaces(const FunctionDecl& function, const DeducedSpaces& deduced) {
  if (deduced.empty() || !judged_with_spaces_.emplace(&function, deduced).second) return;
  FunctionSummary summary = Summarize(function, Side::kDevice, dialect_, deduced);
  for (Violation& violation : summary.violations) {
    // The plug-in prints each error once, so those that do not depend on the spaces may come again.
    if (violation.kind == Violation::Kind::kError && !violation.is_for_scalar_unit) Add(function, std::move(violation));
  }
  for (const Call& call : summary.calls) {
    if (!call.deduced.empty()) JudgeWithDeducedSpaces(*call.callee->getDefinition(), call.deduced);
  }
}

uint64_t CallGraph::Enter(const FunctionDecl& function, Unit unit) {
  const auto [entry, is_new] = stack_bytes_.try_emplace({&function, unit}, 0);
  if (!is_new) return entry->second;
  const Side side = unit == Unit::kHost ? Side::kHost : Side::kDevice;
  auto known = summaries_.find({&function, side});
  if (known == summaries_.end())
    known = summaries_.emplace(std::pair(&function, side), Summarize(function, side, dialect_)).first;
  const FunctionSummary& summary = known->second;

  for (Violation& violation : CheckSignature(function, Marks(function))) Add(function, std::move(violation));
  for (const Violation& violation : summary.violations) {
    if (violation.is_for_fused_part && !is_in_fused_part_) continue;
    if (unit == Unit::kScalar || !violation.is_for_scalar_unit) Add(function, violation);
  }
  callers_.insert(&function);
  uint64_t deepest = 0;
  for (const Call& call : summary.calls) deepest = std::max(deepest, Follow(function, call, unit));
  callers_.erase(&function);

  const uint64_t bytes = summary.array_bytes + deepest;
  const bool is_thread = unit == Unit::kThreads;
  const uint64_t limit = is_thread ? dialect_.thread_stack_bytes : dialect_.core_stack_bytes;
  if (is_thread) deepest_thread_stack_ = std::max(deepest_thread_stack_, bytes);
  if (side == Side::kDevice && bytes > limit && deepest <= limit) {
    Add(function,
        {.kind = Violation::Kind::kCapacity,
         .location = function.getLocation(),
         .message = "the local arrays of this function and of those that it calls take " + std::to_string(bytes) +
                    " bytes, and the stack of a " + (is_thread ? "thread" : "core") + " holds " +
                    std::to_string(limit) + (is_thread ? " unless aclInit's simt_stack_size raises that" : ""),
         .thread_stack_bytes = is_thread ? bytes : 0});
  }
  return entry->second = bytes;
}

uint64_t CallGraph::Follow(const FunctionDecl& caller, const Call& call, Unit unit) {
  const ASTContext& context = caller.getASTContext();
  const FunctionDecl& callee = *call.callee;
  const SourceManager& sources = context.getSourceManager();
  const bool is_library = callee.getLocation().isValid() && sources.isInSystemHeader(callee.getLocation());
  if (is_library && unit == Unit::kHost) return 0;
  if (IsInSdk(callee.getLocation(), sources)) {
    if (unit == Unit::kScalar) registers_.NoteCallOfSdk(caller, call);
    if (is_in_fused_part_) NoteLifeOfPipe(caller, call);
    return 0;
  }
  // The compiler works out such a call, so no code is made for it.
  if (callee.isConstexpr() && call.expression != nullptr && IsConstant(*call.expression, context)) return 0;

  const FunctionMarks& marks = Marks(callee);
  const auto refuse = [&](const std::string& message) {
    if (!call.is_only_named) Add(caller, {.location = call.location, .message = message});
    return uint64_t{0};
  };
  if (marks.is_kernel) {
    return unit == Unit::kHost ? 0 : refuse("device code cannot call the kernel " + callee.getNameAsString());
  }
  if (unit == Unit::kHost && marks.is_device && !marks.is_host) {
    if (callee.isConstexpr() || callee.isDefaulted()) return 0;
    return refuse("host code cannot call the device function " + callee.getQualifiedNameAsString() +
                  "; mark it __host__ too, if both need it");
  }
  if (unit != Unit::kHost && !marks.is_device) {
    if (is_library || callee.getBuiltinID() != 0) {
      if (IsAvailableOnDevice(callee, sources)) return 0;
      return refuse("device code cannot call " + callee.getQualifiedNameAsString() +
                    ", which is in the host's library");
    }
    if (!TakesSideOfCaller(callee)) {
      if (!call.is_only_named) JudgeCallOfUnmarked(caller, call);
      if (!callee.isConstexpr()) return 0;
    } else if (IsLambda(callee) && !call.is_only_named) {
      Add(caller, {.kind = Violation::Kind::kUnsupported,
                   .location = call.location,
                   .message = "this lambda is called from device code, and lacks __aicore__"});
    }
  }

  const FunctionDecl* definition = nullptr;
  if (!callee.hasBody(definition) || definition->isDependentContext()) {
    registers_.NoteCallOfOtherFile();
    return 0;
  }
  if (unit != Unit::kHost && callers_.contains(definition) && !call.is_only_named) {
    Add(caller,
        {.kind = Violation::Kind::kUnsupported,
         .location = call.location,
         .message = "device code cannot recurse at run time, and this call of " + callee.getNameAsString() + " does"});
    return 0;
  }
  const Unit next = unit == Unit::kHost ? unit : UnitOf(marks, unit);
  JudgeWithDeducedSpaces(*definition, call.deduced);
  const uint64_t bytes = Enter(*definition, next);
  return next == unit ? bytes : 0;
}

void CallGraph::JudgeCallOfUnmarked(const FunctionDecl& caller, const Call& call) {
  const std::string name = call.callee->getQualifiedNameAsString();
  if (call.callee->isConstexpr()) {
    Add(caller, {.kind = Violation::Kind::kUnsupported,
                 .location = call.location,
                 .message = "the constexpr function " + name + " is called at run time, and lacks __aicore__"});
  } else {
    Add(caller, {.location = call.location,
                 .message = "device code cannot call the host function " + name + "; mark it __aicore__"});
  }
}

void CallGraph::NoteLifeOfPipe(const FunctionDecl& caller, const Call& call) {
  const std::string name = call.callee->getNameAsString();
  destroys_pipe_ = destroys_pipe_ || name == "DestroyWithoutPipeAll";
  if (name != "TPipe") return;
  undestroyed_pipe_ =
      Result{.violation = {.kind = Violation::Kind::kUnsupported,
                           .location = call.location,
                           .message = "a __sk__ function must end its TPipe with DestroyWithoutPipeAll"},
             .function = &caller};
}

CallGraph::Unit CallGraph::UnitOf(const FunctionMarks& marks, Unit caller) const {
  if (marks.runs_on_threads || dialect_.is_all_threads) return Unit::kThreads;
  return marks.runs_on_registers ? Unit::kRegisters : caller;
}

const FunctionMarks& CallGraph::Marks(const FunctionDecl& function) {
  const auto [entry, is_new] = marks_.try_emplace(&function);
  if (is_new) entry->second = MarksOf(function);
  return entry->second;
}

void CallGraph::Add(const FunctionDecl& function, Violation violation) {
  results_.push_back({.violation = std::move(violation), .function = &function});
}

}  // namespace belay::compiler::rules
