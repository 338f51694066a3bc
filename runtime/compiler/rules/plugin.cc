// A plug-in of clang that applies the rules of the device language while a source is compiled with --sanitizer.
//
// Its arguments are arch=NUMBER, unit=NUMBER, stack=BYTES and simt. An error fails the compile. A warning about a
// kernel goes into the object as a remark, for the checker to report.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <llvm/Support/FileSystem.h>

#include "runtime/base/remark_note.h"
#include "runtime/compiler/rules/call_graph.h"
#include "runtime/compiler/rules/unset_scalars.h"

namespace belay::compiler::rules {
namespace {

using namespace clang;

const char* FindingKindOf(Violation::Kind kind) {
  switch (kind) {
    case Violation::Kind::kError:
    case Violation::Kind::kUnsupported:
      return "unsupported";
    case Violation::Kind::kCapacity:
      return "capacity";
    case Violation::Kind::kUninitialized:
      return "uninitialized";
  }
  __builtin_unreachable();
}

class RuleConsumer final : public ASTConsumer {
 public:
  RuleConsumer(CompilerInstance& compiler, const Dialect& dialect, uint64_t unit)
      : compiler_(compiler), graph_(dialect), unit_(unit) {}

  /// This also gets each instantiation, and what a precompiled header holds for the object.
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (const Decl* declaration : group) Collect(*declaration);
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl* function) override { Collect(*function); }

  void HandleTranslationUnit(ASTContext& context) override {
    if (context.getDiagnostics().hasErrorOccurred()) return;
    // Reading a precompiled header may add to the list.
    const auto functions = functions_.takeVector();
    for (const FunctionDecl* function : functions) {
      if (MarksOf(*function).is_kernel) Report(graph_.CheckFrom(*function), function);
    }
    // An inline function or a template that nothing reaches is not judged, since headers are shared between chips.
    for (const FunctionDecl* function : functions) {
      if (context.GetGVALinkageForFunction(function) == GVA_StrongExternal && !graph_.HasReached(*function))
        Report(graph_.CheckFrom(*function), nullptr);
    }
    if (!context.getDiagnostics().hasErrorOccurred()) WatchUnsetScalars(context, graph_.DeviceFunctions());
    if (!assembly_.empty()) AddAssembly(context);
  }

 private:
  void Collect(const Decl& declaration) {
    if (compiler_.getSourceManager().isInSystemHeader(declaration.getLocation())) return;
    if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
      if (function->doesThisDeclarationHaveABody() && !function->isDependentContext()) functions_.insert(function);
    } else if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
      for (const Decl* member : cast<DeclContext>(declaration).decls()) Collect(*member);
    }
  }

  void Report(const std::vector<CallGraph::Result>& results, const FunctionDecl* kernel) {
    const bool makes_object = compiler_.getFrontendOpts().ProgramAction != frontend::ParseSyntaxOnly;
    DiagnosticsEngine& diagnostics = compiler_.getDiagnostics();
    for (const auto& [violation, function] : results) {
      const bool is_error = violation.kind == Violation::Kind::kError;
      if (!is_error && kernel != nullptr && makes_object) {
        assembly_.insert(AssemblyOf(MakeRemark(violation, *function, *kernel)));
      } else if (printed_.emplace(violation.location, violation.message).second) {
        const auto level = is_error ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning;
        diagnostics.Report(violation.location, diagnostics.getCustomDiagID(level, "[device-language] %0"))
            << violation.message;
        if (kernel == nullptr || !function->isTemplateInstantiation()) continue;
        diagnostics.Report(kernel->getLocation(),
                           diagnostics.getCustomDiagID(DiagnosticsEngine::Note, "in %q0, which this kernel reaches"))
            << function;
      }
    }
  }

  Remark MakeRemark(const Violation& violation, const FunctionDecl& function, const FunctionDecl& kernel) const {
    const SourceManager& sources = compiler_.getSourceManager();
    const PresumedLoc place = sources.getPresumedLoc(violation.location);
    SmallString<256> path(place.getFilename());
    std::ignore = llvm::sys::fs::make_absolute(path);
    // A kernel's body is a lambda, and a lambda goes by the name of the function around it.
    const FunctionDecl* named = &function;
    while (const auto* outer = dyn_cast_or_null<FunctionDecl>(named->getParentFunctionOrMethod())) named = outer;
    const FunctionDecl* written = kernel.isTemplateInstantiation() ? kernel.getTemplateInstantiationPattern() : &kernel;
    return {.unit = unit_,
            .kernel_line = sources.getPresumedLineNumber(written->getLocation()),
            .kind = FindingKindOf(violation.kind),
            .file = place.getFilename(),
            .path = path.str().str(),
            .line = static_cast<int>(place.getLine()),
            .function = named->getNameAsString(),
            .message = violation.message,
            .thread_stack_bytes = violation.thread_stack_bytes};
  }

  /// This consumer comes before the code generator, which therefore still takes declarations.
  void AddAssembly(ASTContext& context) {
    std::string text;
    for (const std::string& note : assembly_) text += note;
    const QualType type = context.getStringLiteralArrayType(context.CharTy, text.size());
    auto* literal =
        clang::StringLiteral::Create(context, text, StringLiteralKind::Ordinary, /*Pascal=*/false, type, {});
    auto* declaration = FileScopeAsmDecl::Create(context, context.getTranslationUnitDecl(), literal, {}, {});
    compiler_.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(declaration));
  }

  CompilerInstance& compiler_;
  CallGraph graph_;
  const uint64_t unit_;
  llvm::SetVector<const FunctionDecl*> functions_;
  std::set<std::pair<SourceLocation, std::string>> printed_;
  std::set<std::string> assembly_;
};

class RuleAction final : public PluginASTAction {
 protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*file*/) override {
    return std::make_unique<RuleConsumer>(compiler, dialect_, unit_);
  }

  bool ParseArgs(const CompilerInstance& /*compiler*/, const std::vector<std::string>& arguments) override {
    std::map<StringRef, uint64_t> values;
    for (const StringRef argument : arguments) {
      const auto [name, value] = argument.split('=');
      value.getAsInteger(10, values[name]);
    }
    dialect_ = DialectOf(static_cast<detail::Arch>(values["arch"]));
    dialect_.is_all_threads = values.contains("simt");
    dialect_.core_stack_bytes = std::max(dialect_.core_stack_bytes, values["stack"]);
    unit_ = values["unit"];
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }

 private:
  Dialect dialect_;
  uint64_t unit_ = 0;
};

const FrontendPluginRegistry::Add<RuleAction> kRegistration("belay", "The rules of the Ascend C device language");

}  // namespace
}  // namespace belay::compiler::rules
