#include "runtime/compiler/driver/compile.h"

#include <algorithm>
#include <future>

#include <regex>
#include "belay/base/kernel_record.h"
#include "runtime/base/files.h"
#include "runtime/compiler/cache/cache.h"
#include "runtime/compiler/driver/clang_flags.h"
#include "runtime/compiler/driver/dependency_file.h"
#include "runtime/compiler/driver/diagnostics.h"
#include "runtime/compiler/driver/host_text.h"
#include "runtime/compiler/driver/language_rules.h"
#include "runtime/compiler/driver/outputs.h"
#include "runtime/compiler/driver/precompile.h"
#include "runtime/compiler/objects/core_inference.h"
#include "runtime/compiler/objects/merge_passes.h"
#include "runtime/compiler/rewrite/count_statements.h"
#include "runtime/compiler/rewrite/entry_points.h"
#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

using detail::CoreKind;

/// Points clang's hooks at the runtime's. Under their own names, those of AddressSanitizer's library would be called.
/// An alias made with `.set` would leave those names undefined in a shared library.
std::string RedirectHooks() {
  std::string text = "\n";
  const auto redirect = [&](std::string_view prefix, const std::string& name) {
    text += fmt::format("__asm__(\".weakref {0}{1}, belay_hook_{1}\");\n", prefix, name);
  };
  for (const int bytes : {1, 2, 4, 8, 16}) {
    for (const char* access : {"load", "store"}) redirect("__sanitizer_cov_", access + std::to_string(bytes));
  }
  for (const char* check : {"implicit_conversion", "out_of_bounds", "divrem_overflow"})
    redirect("__ubsan_handle_", check);
  for (const char* mark : {"00", "01", "02", "03", "04", "05", "06", "07", "f1", "f2", "f3"}) {
    if (HasStackRedzones()) redirect("__asan_", std::string("set_shadow_") + mark);
  }
  for (const char* call : {"handle_no_return", "memcpy", "memmove", "memset"}) {
    if (HasStackRedzones()) redirect("__asan_", call);
  }
  return text;
}

/// An ELF note that names the part, from which the host's queries learn which one the program is for.
std::string NoteOfPart(const Options& options) {
  const std::string_view name =
      options.part != nullptr ? options.part->name : detail::ArchitectureOf(options.arch).default_part;
  return fmt::format(R"(
__asm__(".pushsection .note.belay, \"a\", %note\n.balign 4\n.long {}, {}, 1\n.asciz \"{}\"\n.balign 4\n.asciz \"{}\"\n.balign 4\n.popsection");
)",
                     sizeof(BELAY_NOTE_OWNER), name.size() + 1, BELAY_NOTE_OWNER, name);
}

/// Kernels stop themselves with `asm("trap")`, which the host's assembler lacks.
#if defined(__x86_64__)
constexpr const char* kTrapInstruction = "__asm__(\".macro trap\\nud2\\n.endm\");\n";
#else
constexpr const char* kTrapInstruction = "__asm__(\".macro trap\\nbrk 1\\n.endm\");\n";
#endif

/// The vendor's compiler knows its intrinsics without a header. Here only the sources that use them pay for one.
bool LacksIntrinsics(std::string_view preprocessed) {
  constexpr std::string_view kSigns[] = {"__tf__", "pipe_barrier", "wait_flag", "copy_gm_to_ubuf", "get_block_idx"};
  if (preprocessed.find("belay/language/core_intrinsics.h") != std::string_view::npos) return false;
  const TokenList tokens(preprocessed);
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (std::ranges::count(kSigns, tokens[at].text) != 0) return true;
  }
  return false;
}

/// From release 19 on, clang looks up `this->name` where a template is defined. The vendor's compiler waits until it is
/// instantiated, and production code has misspelt names in members that never are. This makes clang wait too, for each
/// name that `diagnostics` miss. Returns whether there was any.
bool DeferMissingMembers(const std::string& diagnostics, std::string& text) {
  static const std::regex missing_member(R"(error: no member named '(\w+)' in '\w+<)");
  const size_t size = text.size();
  for (std::sregex_iterator each(diagnostics.begin(), diagnostics.end(), missing_member), end; each != end; ++each) {
    const std::string access = "this->" + each->str(1);
    for (size_t at = text.find(access); at != std::string::npos; at = text.find(access, at))
      text.replace(at, std::string_view("this").size(), "(&*this)");
  }
  return text.size() != size;
}

/// One source, compiled for the host and vector cores or for cube cores.
class Pass {
 public:
  Pass(const Options& options, const Input& source, CoreKind kind, HostText& host)
      : options_(options), source_(source), kind_(kind) {
    // One source may be compiled into a program several times, with different macros.
    const uint64_t unit = Hash().Add(fs::absolute(source.text).string()).Add(options.preprocessor_flags).number();
    if (!source.is_for_ai_cpu) rules_ = LanguageRulesFor(options, unit);
    const std::string text = PrepareEntries(host.JoinWith(Preprocess()));
    rewritten_ = Rewrite(text, {.arch = options.arch,
                                .pass = kind,
                                .unit = unit,
                                .auto_sync = options.auto_sync,
                                .instrumented = options.instrumented,
                                .traces_threads = options.traces_threads,
                                .is_c = source.kind == Input::Kind::kCSource,
                                .simt = options.simt,
                                .is_for_ai_cpu = source.is_for_ai_cpu,
                                .ai_cpu_takes_values = options.ai_cpu_takes_values,
                                .reclaimed_ub_bytes = ReclaimedUbBytes(options),
                                .part = options.part,
                                .core_kind = options.core_kind,
                                .mixes_cores = options.names_both_core_kinds && !source.is_asc});
    rewritten_.files.insert(host.files().begin(), host.files().end());
  }

  const Rewritten& rewritten() const { return rewritten_; }
  fs::path object() const { return scratch_ / "object.o"; }

  CompileResult Compile() const {
    const bool infers = rewritten_.has_inferred_kernel && options_.goal != Goal::kSyntaxCheck;
    Command goal = {options_.goal == Goal::kSyntaxCheck ? "-fsyntax-only" : "-c", "-fno-lto", "-o", object()};
    if (infers) Append(goal, {"-ffunction-sections", "-fdata-sections"});
    const bool traces = options_.instrumented || (options_.traces_threads && (options_.simt || rewritten_.has_threads));
    if (traces) Append(goal, TraceDeviceCode());
    Append(goal, rules_.flags);
    std::string text = rewritten_.text + rules_.text + (source_.is_for_ai_cpu ? "" : NoteOfPart(options_)) +
                       kTrapInstruction + (traces ? RedirectHooks() : "");
    const Command command = CompileCommand(options_, source_);
    CompileResult result = CompileText(command, goal, text);
    if (DeferMissingMembers(result.diagnostics, text)) result = CompileText(command, goal, text);
    if (result.status == 0 && infers) {
      ObjectFile file(object());
      RecordReachedUnits(file, kind_);
    }
    return result;
  }

 private:
  std::string Preprocess() const {
    Command command = PreprocessCommand(options_, source_, kind_);
    command.push_back(source_.text);
    // The first pass has shown the warnings.
    if (kind_ == CoreKind::kCube) command.emplace_back("-w");
    RunChecked(command, {.output = scratch_ / "preprocessed"});
    std::string text = ReadFile(scratch_ / "preprocessed");
    if (source_.kind == Input::Kind::kCSource || !LacksIntrinsics(text)) return text;
    Append(command, {"-w", "-include", "belay/c_api/intrinsics.h"});
    RunChecked(command, {.output = scratch_ / "preprocessed"});
    return ReadFile(scratch_ / "preprocessed");
  }

  std::string PrepareEntries(std::string text) const {
    // This comes first, so that the branches which the filter erases count as missed.
    if (options_.counts_statements) text = CountStatements(text);
    if (options_.core_kind == CoreKind::kCube && kind_ == CoreKind::kVector) text = EmptyUnmarkedKernels(text);
    if (options_.filter) return options_.filter->apply(text, kind_);
    if (options_.makes_binary) return AddKernelHandles(text, options_.preprocessor_flags);
    if (options_.launchers_folder.empty()) return text;
    Launchers launchers = AddLaunchers(text, options_.preprocessor_flags);
    fs::create_directories(options_.launchers_folder);
    for (const auto& [name, contents] : launchers.headers)
      UpdateFile(fs::path(options_.launchers_folder) / name, contents);
    return std::move(launchers.text);
  }

  /// Flags that make device functions announce their loads and stores. Host code stays as fast as it was.
  Command TraceDeviceCode() const {
    // All of an AI CPU source is device code, and none of it is marked.
    std::string list = source_.is_for_ai_cpu ? "src:*\nfun:*\n" : "src:*\n";
    for (const std::set<std::string>* names : {&rewritten_.kernels, &rewritten_.device_functions}) {
      // A lambda's mangled name holds that of the function around it.
      for (const std::string& name : *names)
        list += fmt::format("fun:{0}\nfun:belay_{0}_*\nfun:_Z*{1}{0}*\n", name, name.size());
    }
    WriteFile(scratch_ / "device_code", list + "fun:_ZN5belay6detail11EnterKernel*\n");
    // The last three keep loops from becoming wider accesses or calls to memset, which the hooks would not see.
    return {"-fsanitize-coverage=func,trace-loads,trace-stores",
            "-fsanitize-coverage-allowlist=" + (scratch_ / "device_code").string(), "-fno-vectorize",
            "-fno-slp-vectorize", "-mllvm=-disable-loop-idiom-all"};
  }

  const Options& options_;
  const Input& source_;
  CoreKind kind_;
  ScratchFolder scratch_;
  Rewritten rewritten_;
  LanguageRules rules_;
};

void Report(const CompileResult& result) {
  fmt::print(stderr, "{}", RestoreSourceText(result.diagnostics));
  if (result.status != 0) throw ToolFailed{result.status};
}

}  // namespace

std::string RewrittenText(const Options& options, const Input& source) {
  HostText host(options, source);
  const Pass pass(options, source, CoreKind::kVector, host);
  CheckOutputs(options, pass.rewritten().files);
  return pass.rewritten().text;
}

std::set<std::string> CompileSource(const Options& options, const Input& source, const fs::path& object) {
  if (options.simt && !detail::ArchitectureOf(options.arch).has_simt)
    throw Error("--enable-simt needs --npu-arch=dav-3510");
  HostText host(options, source);
  const Pass vector(options, source, CoreKind::kVector, host);
  const Rewritten& first = vector.rewritten();
  std::future<CompileResult> vector_result = std::async(std::launch::async, &Pass::Compile, &vector);

  bool needs_cube = first.has_cube_kernel || (options.relocatable && !options.simt && !first.device_functions.empty());
  std::optional<Pass> cube;
  if (needs_cube || first.has_inferred_kernel) cube.emplace(options, source, CoreKind::kCube, host);
  // The first pass's object shows whether a kernel reaches the cube unit, unless the code differs between the passes.
  needs_cube =
      needs_cube || (cube && (first.tests_core_kind || cube->rewritten().user_code_hash != first.user_code_hash));
  std::optional<CompileResult> cube_result;
  if (needs_cube) cube_result = cube->Compile();
  Report(vector_result.get());
  if (cube && !cube_result && options.goal != Goal::kSyntaxCheck && HasCubeInstructions(ObjectFile(vector.object())))
    cube_result = cube->Compile();
  if (cube_result && cube_result->status != 0) Report(*cube_result);

  std::set<std::string> files = first.files;
  if (cube) files.insert(cube->rewritten().files.begin(), cube->rewritten().files.end());
  files.insert(source.text);
  if (options.goal == Goal::kSyntaxCheck) return files;
  CheckOutputs(options, files);
  // Doing this for all chips but one is enough to keep them apart.
  if (options.arch != detail::kDefaultArch)
    KeepDeviceCodePrivate(vector.object(), options.relocatable ? std::set<std::string>() : first.device_functions);
  if (cube_result) {
    MergePasses(vector.object(), cube->object(),
                options.relocatable ? cube->rewritten().device_functions : std::set<std::string>());
  }
  ReplaceFile(object, ReadFile(vector.object()));
  WriteDependencyFile(options.dependencies, source.text, object, files);
  return files;
}

}  // namespace belay::compiler
