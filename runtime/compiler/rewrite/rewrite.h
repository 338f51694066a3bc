// Turns preprocessed Ascend C into plain C++, line for line.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "belay/chip/parts.h"
#include "runtime/compiler/rewrite/device_functions.h"
#include "runtime/compiler/rewrite/editor.h"

namespace belay::compiler {

struct RewriteSettings {
  detail::Arch arch = detail::kDefaultArch;
  detail::CoreKind pass = detail::CoreKind::kVector;
  uint64_t unit = 0;  ///< Tells this source from the others in a program.
  bool auto_sync = true;
  bool instrumented = false;
  bool traces_threads = false;
  bool is_c = false;
  bool simt = false;
  bool is_for_ai_cpu = false;
  bool ai_cpu_takes_values = false;
  uint32_t reclaimed_ub_bytes = 0;            ///< As in the kernel's record.
  const detail::Part* part = nullptr;         ///< The one that the build names, if any.
  std::optional<detail::CoreKind> core_kind;  ///< The cores of the kernels that name none, if the build says.
  bool mixes_cores = false;                   ///< Those kernels have a cube core and two vector cores in each block.
};

struct Rewritten {
  std::string text;
  bool has_cube_kernel = false;
  bool has_inferred_kernel = false;  ///< One that names no cores.
  bool has_threads = false;
  bool tests_core_kind = false;  ///< The user's code mentions g_coreType.
  size_t user_code_hash = 0;
  std::set<std::string> files;
  std::set<std::string> kernels;
  std::set<std::string> device_functions;  ///< Kernels aside.
};

/// Throws Error for a construct that Belay refuses. Other mistakes are left for the compiler to explain.
Rewritten Rewrite(std::string_view preprocessed, const RewriteSettings& settings);

// The steps of Rewrite.

/// Removes the words that mark device functions and address spaces. For the rules of the language, an instrumented
/// build keeps them as comments, which rules/marks.h reads.
void EraseQualifiers(const TokenList& tokens, const RewriteSettings& settings, Editor& editor);
/// Drops each function that repeats another but for address spaces, and returns those that remain.
std::vector<DeviceFunction> MergeOverloads(const TokenList& tokens, std::span<const DeviceFunction> functions,
                                           const RewriteSettings& settings, Editor& editor);
/// Drops each specialisation of a class template that repeats the template but for address spaces.
void MergeSpecializations(const TokenList& tokens, Editor& editor);
/// Drops the host's declarations of built-ins such as get_block_idx, which the vendor's compiler keeps apart.
void DropDeclarationsOfBuiltIns(const TokenList& tokens, Editor& editor);
/// Gives each core its own copy of a `__BLOCK_LOCAL__` variable.
void RewriteBlockLocals(const TokenList& tokens, std::span<const DeviceFunction> functions, Editor& editor);
/// Makes a number that is cast to an `__ssbuf__` pointer an offset in the block's shared scratchpad.
void RewriteSharedBufferCasts(const TokenList& tokens, Editor& editor);
/// Makes a number that is cast to a `__ubuf__` pointer an offset in the core's UB.
void RewriteUbCasts(const TokenList& tokens, const DeviceFunction& function, Editor& editor);
/// `k<<<config>>>(arguments)`.
void RewriteLaunches(const TokenList& tokens, std::span<const DeviceFunction> functions,
                     const RewriteSettings& settings, Editor& editor);
/// The first token of the function or kernel that is called with what starts at `arguments`.
size_t FindCalleeStart(const TokenList& tokens, size_t arguments);
/// An expression for the most threads that a SIMT function's launch bounds allow. `all` may hold its declaration.
std::string MaxThreadsOf(const TokenList& tokens, const DeviceFunction& function, std::span<const DeviceFunction> all);
/// Checks launch bounds, counts loop turns, and keeps the ThreadPlace of code that can reach a warp function.
void RewriteThreadCode(const TokenList& tokens, std::span<const DeviceFunction> functions,
                       const RewriteSettings& settings, Editor& editor);
/// Lets the grid-stride loop that ends a SIMT function pause, as belay/core/stride_loop.h describes.
void RewriteStrideLoops(const TokenList& tokens, std::span<const DeviceFunction> functions,
                        const RewriteSettings& settings, Editor& editor);
/// Whether InjectPolls takes the `for` loop with this opening bracket for one that may wait without end.
bool MayWaitInFor(const TokenList& tokens, size_t open);
/// Whether a name is that of a function at which the lanes of a warp meet, or of such a method of a cooperative group.
bool IsWarpFunction(std::string_view name);
bool IsWarpMethod(std::string_view name);
/// Refuses an AI CPU kernel that breaks the vendor's rules, and mends the word order of its `template extern`.
void CheckAiCpuKernels(const TokenList& tokens, std::span<const DeviceFunction> functions,
                       const RewriteSettings& settings, Editor& editor);
/// Passes the `(pointer, bytes)` that start at `arguments` as one pointer to a copy, if `callee` is an AI CPU kernel.
void RewriteAiCpuArguments(const TokenList& tokens, std::span<const DeviceFunction> functions, std::string_view callee,
                           size_t arguments, const RewriteSettings& settings, Editor& editor);
/// Makes each kernel's body a closure that launches itself.
void RewriteKernels(const TokenList& tokens, std::span<const DeviceFunction> functions, const RewriteSettings& settings,
                    Editor& editor, Rewritten& result);
/// Makes each on-chip array a reference to the core's storage.
void RewriteOnChipArrays(const TokenList& tokens, const DeviceFunction& function, const RewriteSettings& settings,
                         Editor& editor);
/// Brackets the body of a `__simd_vf__` function, and gives address registers the counters of their loops.
void RewriteVectorFunction(const TokenList& tokens, const DeviceFunction& function, Editor& editor);
/// The vendor's compiler keeps host and device functions apart, so a library may give both one name. This renames, in
/// all device code, each device function that would clash with the host's. Returns whether there was any.
bool RenameNamesakesOfHost(const TokenList& tokens, std::span<const DeviceFunction> functions, Editor& editor);
/// Where a call fits a device function and one for both sides equally well, the vendor's compiler takes the first.
void LetDeviceOverloadsWinTies(const TokenList& tokens, std::span<const DeviceFunction> functions, Editor& editor);
/// Makes each loop that may wait for another core give way to it.
void InjectPolls(const TokenList& tokens, const DeviceFunction& function, const RewriteSettings& settings,
                 Editor& editor);

}  // namespace belay::compiler
