#include "runtime/compiler/driver/options.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <optional>

#include "belay/chip/parts.h"
#include "belay/chip/reserved_memory.h"
#include "runtime/base/error.h"

namespace belay::compiler {

namespace {

using Words = std::initializer_list<std::string_view>;

constexpr std::string_view kAiCpuTakesValues = "--cce-aicpu-launch-with-interface";
constexpr std::string_view kReclaimsLibraryUb = "-D__ASC_DISABLE_RESERVED_UBUF__";
constexpr std::string_view kReclaimsSpillUb = "-D__ASC_DISABLE_VF_STACK_RESERVED__";

bool IsOneOf(std::string_view word, Words words) { return std::ranges::count(words, word) != 0; }
bool StartsWithOneOf(std::string_view word, Words prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

/// Options of the vendor's compiler that only steer code generation for the device, by the part before any `=`.
bool IsDeviceOnly(std::string_view name) {
  return IsOneOf(name, {"--run-mode",
                        "--cce-aicore-lang",
                        "--cce-aicore-only",
                        "--cce-auto-sync-log",
                        "--cce-disable-kernel-global-attr-check",
                        "--cce-simd-vf-fusion",
                        "--cce-enable-print",
                        "--cce-enable-oom",
                        "--cce-fatobj-link",
                        "--cce-long-call",
                        "--cce-long-scbz",
                        "--cce-mask-opt",
                        "--cce-no-dcache-flush",
                        "--cce-res-usage",
                        "--cce-aicore-input-parameter-size",
                        "--cce-aicore-block-local-init",
                        "--cce-enable-pure-scalar-kernel",
                        "--cce-jump-expand",
                        "--asc-aicore-lang",
                        "-cce-enable-mix",
                        "-ltrace"});
}

const detail::Part* ParsePart(const std::string& name) {
  const detail::Part* part = detail::FindPart(name);
  if (part == nullptr) throw Error("unknown part '{}'; `belay info` lists the known ones", name);
  return part;
}

detail::Arch ParseArch(const std::string& name) {
  for (const detail::Architecture& chip : detail::kArchitectures) {
    if (name == chip.name || name.starts_with(fmt::format("dav-c{}", chip.generation))) return chip.id;
  }
  throw Error("unknown chip '{}'; use --npu-arch=dav-2201 or dav-3510", name);
}

bool ParseSwitch(const std::string& name, const std::string& value) {
  if (IsOneOf(value, {"", "on", "true"})) return true;
  if (IsOneOf(value, {"off", "false"})) return false;
  throw Error("{} takes on or off, not '{}'", name, value);
}

std::optional<Input::Kind> ParseLanguage(const std::string& language) {
  if (IsOneOf(language, {"asc", "cce", "c++", "aicpu"})) return Input::Kind::kSource;
  if (language == "c") return Input::Kind::kCSource;
  if (language == "none") return std::nullopt;
  throw Error("cannot compile the language '{}'; use -x asc", language);
}

Input::Kind KindOfFile(const std::filesystem::path& file) {
  const std::string extension = file.extension();
  if (IsOneOf(extension, {".asc", ".aicpu", ".cce", ".cpp", ".cc", ".cxx", ".C"})) return Input::Kind::kSource;
  return extension == ".c" ? Input::Kind::kCSource : Input::Kind::kLinkerFile;
}

/// How many of the driver's steps a goal needs. When options name several goals, the one that stops first wins, as with
/// clang.
int StepsOf(Goal goal) {
  switch (goal) {
    case Goal::kHelp:
      return 0;
    case Goal::kVersion:
      return 1;
    case Goal::kPreprocess:
      return 2;
    case Goal::kSyntaxCheck:
      return 3;
    case Goal::kObject:
      return 4;
    case Goal::kProgram:
    case Goal::kSharedLibrary:
    case Goal::kStaticLibrary:
      return 5;
  }
  __builtin_unreachable();
}

class Parser {
 public:
  Options Parse(std::span<const std::string> arguments) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      const std::string& word = arguments[i];
      if (!word.starts_with('-')) {
        options_.inputs.push_back({.kind = language_ ? *language_ : KindOfFile(word),
                                   .text = word,
                                   .is_asc = language_ ? language_name_ == "asc" : word.ends_with(".asc"),
                                   .is_for_ai_cpu = language_ ? language_name_ == "aicpu" : word.ends_with(".aicpu")});
      } else if (TakesSeparateValue(word)) {
        if (++i == arguments.size()) throw Error("{} needs a value", word);
        Take(word, arguments[i], {word, arguments[i]});
      } else if (StartsWithOneOf(word, {"--cce-aicpu-L", "--cce-aicpu-l"}) && word != kAiCpuTakesValues) {
        // The AI CPU's code is part of the program here, and so are its libraries. Its API needs none.
        const std::string option = word.substr(std::string_view("--cce-aicpu").size());
        if (option != "-laicpu_api") options_.inputs.push_back({Input::Kind::kLinkerOption, option});
      } else if (word.size() > 2 && StartsWithOneOf(word, {"-o", "-x"})) {
        Take(word.substr(0, 2), word.substr(2), {word});
      } else {
        const size_t equals = word.find('=');
        Take(word.substr(0, equals), equals == std::string::npos ? "" : word.substr(equals + 1), {word});
      }
    }
    options_.arch = arch_.value_or(options_.part != nullptr ? options_.part->arch : options_.arch);
    if (options_.part != nullptr && options_.part->arch != options_.arch) options_.part = nullptr;
    // Fast math is an option of SIMT code alone, and gives way to --cce-ftz.
    if (flushes_subnormals_ == false) options_.preprocessor_flags.emplace_back("-DBELAY_VECTORS_KEEP_SUBNORMALS=1");
    if (!flushes_subnormals_.value_or(uses_fast_math_))
      options_.preprocessor_flags.emplace_back("-DBELAY_THREADS_KEEP_SUBNORMALS=1");
    return options_;
  }

 private:
  void Take(const std::string& name, const std::string& value, const Command& words) {
    if (!TakeGoal(name) && !TakeOwn(name, value) && !TakeDependency(name, value) && !TakeClangs(name, value, words))
      throw Error("unknown option '{}'; see belay-cc --help", words[0]);
  }

  bool TakeGoal(const std::string& name) {
    constexpr std::pair<std::string_view, Goal> kGoals[] = {{"--help", Goal::kHelp},
                                                            {"-help", Goal::kHelp},
                                                            {"-h", Goal::kHelp},
                                                            {"--version", Goal::kVersion},
                                                            {"-E", Goal::kPreprocess},
                                                            {"-fsyntax-only", Goal::kSyntaxCheck},
                                                            {"-c", Goal::kObject},
                                                            {"-dc", Goal::kObject},
                                                            {"-shared", Goal::kSharedLibrary},
                                                            {"--shared", Goal::kSharedLibrary},
                                                            {"-lib", Goal::kStaticLibrary},
                                                            {"--cce-build-static-lib", Goal::kStaticLibrary}};
    const auto* goal = std::ranges::find(kGoals, name, [](const auto& each) { return each.first; });
    if (goal == std::end(kGoals)) return false;
    if (StepsOf(goal->second) <= StepsOf(options_.goal)) options_.goal = goal->second;
    options_.relocatable = options_.relocatable || name == "-dc";
    return true;
  }

  void SetLanguage(const std::string& language) {
    language_ = ParseLanguage(language);
    language_name_ = language;
  }

  void TakeArch(const std::string& name) {
    arch_ = ParseArch(name);
    options_.core_kind.reset();
    if (name.ends_with("-vec")) options_.core_kind = detail::CoreKind::kVector;
    if (name.ends_with("-cube")) options_.core_kind = detail::CoreKind::kCube;
    options_.names_both_core_kinds = name.starts_with("dav-c") && !options_.core_kind;
  }

  void RaiseStackSize(const std::string& bytes) {
    options_.stack_bytes = std::max<uint64_t>(options_.stack_bytes, std::strtoull(bytes.c_str(), nullptr, 0));
  }

  bool TakeOwn(const std::string& name, const std::string& value) {
    if (name == "-o")
      options_.output = value;
    else if (name == "-x")
      SetLanguage(value);
    else if (name == "-v")
      options_.verbose = true;
    else if (name == "--npu-arch" || name == "--cce-aicore-arch")
      TakeArch(value);
    else if (name == "--npu-soc" || name == "--cce-soc-version")
      options_.part = ParsePart(value);
    else if (name == "--cce-auto-sync")
      options_.auto_sync = ParseSwitch(name, value);
    else if (name == "--sanitizer" || name == "--cce-enable-sanitizer")
      options_.instrumented = true;
    else if (name == "--profile")
      options_.traces_threads = true;
    else if (name == "--cover")
      options_.counts_statements = true;
    else if (name == "--belay-launchers")
      options_.launchers_folder = value;
    else if (name == "--belay-binary")
      options_.makes_binary = TakeGoal("-shared");
    else if (name == kAiCpuTakesValues)
      options_.ai_cpu_takes_values = true;
    else if (name == "--belay-linked-layers-only")
      options_.all_layers = false;
    else if (name == "--cce-stack-size")
      RaiseStackSize(value);
    else if (name == "--cce-ftz")
      flushes_subnormals_ = ParseSwitch(name, value);
    else if (name == "--cce-use-fast-math")
      uses_fast_math_ = ParseSwitch(name, value);
    else if (name == "--cce-prec-div" || name == "--cce-prec-sqrt")
      ParseSwitch(name, value);  // Belay rounds both correctly, which meets either bound.
    else if (name == "--enable-simt")
      options_.simt = true;
    else if (name == "--cce-disable-asc-reserved-ubuf")
      options_.preprocessor_flags.emplace_back(kReclaimsLibraryUb);
    else if (name == "--cce-disable-vf-stack-reserved-ubuf")
      options_.preprocessor_flags.emplace_back(kReclaimsSpillUb);
    else
      return IsDeviceOnly(name) ||
             IsOneOf(name, {"-Xaicore-start", "-Xaicore-end", "-Xhost-start", "-Xhost-end", "--cce-soc-core-type"});
    return true;
  }

  bool TakeDependency(const std::string& name, const std::string& value) {
    DependencyRequest& request = options_.dependencies;
    if (name == "-MD" || name == "-MMD")
      request.wanted = true;
    else if (name == "-MP")
      request.phony_targets = true;
    else if (name == "-MF")
      request.file = value;
    else if (name == "-MT" || name == "-MQ")
      request.targets += (request.targets.empty() ? "" : " ") + (name == "-MQ" ? QuoteForMake(value) : value);
    else
      return false;
    return true;
  }

  bool TakeClangs(const std::string& name, const std::string& value, const Command& words) {
    if (name == "-mllvm" && StartsWithOneOf(value, {"-cce-", "--cce-", "-api-deps-filter"})) {
      if (value.find("-stack-size=") != std::string::npos) RaiseStackSize(value.substr(value.find('=') + 1));
      return true;
    }
    if (StartsWithOneOf(name, {"-l", "-L", "-Wl,", "-Xlinker", "-static", "-rdynamic", "-pie", "-no-pie", "-fuse-ld",
                               "--ld-path"}) ||
        IsOneOf(name, {"-s", "-z", "-u"})) {
      for (const std::string& word : words) options_.inputs.push_back({Input::Kind::kLinkerOption, word});
    } else if ((name == "-I" || name == "-isystem") && words.size() == 2) {
      options_.preprocessor_flags.push_back(name + value);
    } else if (StartsWithOneOf(
                   name, {"-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "-Wp,"})) {
      Append(options_.preprocessor_flags, words);
    } else if (StartsWithOneOf(name, {"-O", "-g", "-W", "-f", "-m", "-std", "--std", "-pedantic", "-nostd", "-R",
                                      "--gcc-", "--sysroot", "--target"}) ||
               IsOneOf(name, {"-w", "-pthread", "-pipe", "-Xclang", "--coverage"})) {
      Append(options_.compiler_flags, words);
    } else {
      return false;
    }
    return true;
  }

  Options options_;
  std::optional<Input::Kind> language_;
  std::string language_name_;
  std::optional<detail::Arch> arch_;
  std::optional<bool> flushes_subnormals_;
  bool uses_fast_math_ = true;
};

}  // namespace

bool TakesSeparateValue(std::string_view option) {
  return IsOneOf(option, {"-o",  "-x",       "-I",      "-D",         "-U",        "-L",         "-l",       "-z",
                          "-u",  "-isystem", "-iquote", "-idirafter", "-include",  "-imacros",   "-MF",      "-MT",
                          "-MQ", "-mllvm",   "-Xclang", "-Xlinker",   "--sysroot", "--npu-arch", "--npu-soc"});
}

bool IsForCpuDebugging(const Options& options) {
  return std::ranges::any_of(options.preprocessor_flags, [](std::string_view flag) {
    if (flag.starts_with("-D")) flag.remove_prefix(2);
    return IsOneOf(flag.substr(0, flag.find('=')), {"ASCENDC_CPU_DEBUG", "__CCE_KT_TEST__"}) && !flag.ends_with("=0");
  });
}

uint32_t ReclaimedUbBytes(const Options& options) {
  const detail::ReservedMemory reserved = detail::kReservedMemory.On(options.arch);
  const auto has = [&](std::string_view flag) { return std::ranges::count(options.preprocessor_flags, flag) != 0; };
  return (has(kReclaimsLibraryUb) ? reserved.library : 0) + (has(kReclaimsSpillUb) ? reserved.spills : 0);
}

Options ParseOptions(std::span<const std::string> arguments) { return Parser().Parse(arguments); }

}  // namespace belay::compiler
