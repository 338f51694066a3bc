#include "runtime/compiler/rules/marks.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

namespace belay::compiler::rules {
namespace {

using namespace clang;

/// The text that ends at `end`, and starts after the last of `delimiters` before `begin`. The comments that lead a
/// declaration come before what clang takes for its beginning.
StringRef TextAround(SourceLocation begin, SourceLocation end, StringRef delimiters, const SourceManager& sources) {
  if (begin.isInvalid() || end.isInvalid()) return {};
  const auto [file, first] = sources.getDecomposedExpansionLoc(begin);
  const auto [end_file, last] = sources.getDecomposedExpansionLoc(end);
  const std::optional<StringRef> text = sources.getBufferDataOrNone(file);
  if (!text || end_file != file) return {};
  const size_t delimiter = text->take_front(first).find_last_of(delimiters);
  return text->slice(delimiter == StringRef::npos ? 0 : delimiter + 1, last);
}

void AddMarks(const FunctionDecl* function, FunctionMarks& marks) {
  if (function == nullptr) return;
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  const bool is_lambda = method != nullptr && method->getParent()->isLambda();
  for (const FunctionDecl* each : function->redecls()) {
    const Stmt* body = each->doesThisDeclarationHaveABody() ? each->getBody() : nullptr;
    const StringRef head = TextAround(is_lambda ? method->getParent()->getLocation() : each->getInnerLocStart(),
                                      body != nullptr ? body->getBeginLoc() : each->getEndLoc(),
                                      is_lambda ? "=(,;{}" : ";{}", each->getASTContext().getSourceManager());
    const auto has = [&](StringRef mark) { return head.contains(mark); };
    marks.is_host |= has("/*host*/");
    marks.is_kernel |= has("/*global*/");
    marks.is_fused_part |= has("/*sk*/");
    marks.is_merged |= has("/*merged*/");
    marks.is_register_entry |= has("/*simd_vf*/");
    marks.is_thread_entry |= has("/*simt_vf*/");
    marks.runs_on_registers |= marks.is_register_entry || has("/*simd_callee*/");
    marks.runs_on_threads |= marks.is_thread_entry || has("/*simt_callee*/");
    marks.is_device |= marks.is_kernel || marks.runs_on_registers || marks.runs_on_threads || has("/*aicore*/") ||
                       has("/*callee*/") || has("/*vector*/") || has("/*cube*/");
  }
}

StringRef TextBeforeName(const Decl& declaration) {
  return TextAround(declaration.getBeginLoc(), declaration.getLocation(), "(,;{}",
                    declaration.getASTContext().getSourceManager());
}

/// Whether the type has no address space but one that is written beside it.
bool HidesNoAddressSpace(QualType type) {
  const Type* written = type.getTypePtr();
  if (const auto* elaborated = dyn_cast<ElaboratedType>(written))
    return HidesNoAddressSpace(elaborated->getNamedType());
  if (const auto* imported = dyn_cast<UsingType>(written)) return HidesNoAddressSpace(imported->getUnderlyingType());
  if (const auto* alias = dyn_cast<TypedefType>(written)) {
    const TypedefNameDecl& name = *alias->getDecl();
    const StringRef text =
        TextAround(name.getBeginLoc(), name.getEndLoc(), ";{}", name.getASTContext().getSourceManager());
    return !text.contains("/*") && isa<TypedefDecl>(name) && HidesNoAddressSpace(name.getUnderlyingType());
  }
  return isa<BuiltinType, RecordType>(written);
}

/// The address space of a pointer type that is spelt `text`.
AddressSpace ParseAddressSpace(QualType type, StringRef text) {
  const auto* pointer = dyn_cast<PointerType>(type.getTypePtr());
  if (pointer == nullptr || text.empty() || text.find_first_of("<(,#") != StringRef::npos) return std::nullopt;
  const QualType pointee = pointer->getPointeeType();
  if (pointee->isPointerType() || pointee->isFunctionType() || text.count("/*") > 1) return std::nullopt;
  if (const auto [before, rest] = text.split("/*"); !rest.empty()) {
    // After the star, the word says where the pointer itself lies.
    if (before.contains('*')) return std::nullopt;
    return rest.split("*/").first;
  }
  if (!HidesNoAddressSpace(pointee)) return std::nullopt;
  return kPrivateSpace;
}

AddressSpace AddressSpaceOfObject(const Expr& object, const ASTContext& context, const DeducedSpaces& deduced) {
  const Expr* bare = object.IgnoreParens();
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare))
    return AddressSpaceOf(*element->getBase(), context, deduced);
  const auto* name = dyn_cast<DeclRefExpr>(bare);
  const auto* variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (variable == nullptr || !variable->hasLocalStorage() || variable->getType()->isReferenceType() ||
      IsMarked(*variable))
    return std::nullopt;
  return kPrivateSpace;
}

}  // namespace

FunctionMarks MarksOf(const FunctionDecl& function) {
  FunctionMarks marks;
  if (function.isImplicit()) return marks;
  AddMarks(function.isTemplateInstantiation() ? function.getTemplateInstantiationPattern() : &function, marks);
  // An explicit specialisation need not repeat the marks.
  if (function.getTemplateSpecializationKind() == TSK_ExplicitSpecialization && !marks.is_device) {
    const FunctionTemplateDecl* primary = function.getPrimaryTemplate();
    AddMarks(primary != nullptr ? primary->getTemplatedDecl() : function.getInstantiatedFromMemberFunction(), marks);
  }
  return marks;
}

bool IsMarked(const VarDecl& variable) {
  return llvm::any_of(variable.redecls(), [](const VarDecl* each) { return TextBeforeName(*each).contains("/*"); });
}

bool DeducesAddressSpace(const ParmVarDecl& parameter) {
  if (!parameter.getType()->isPointerType() || IsMarked(parameter)) return false;
  const auto* pointer = dyn_cast<PointerType>(parameter.getType().getTypePtr());
  const auto* deduced = dyn_cast<SubstTemplateTypeParmType>(
      (pointer != nullptr ? pointer->getPointeeType() : parameter.getType()).getTypePtr());
  // The parameter of a class template is given, not deduced.
  return deduced != nullptr && isa<FunctionTemplateDecl, FunctionDecl>(deduced->getAssociatedDecl());
}

AddressSpace AddressSpaceOf(const DeclaratorDecl& pointer) {
  if (!pointer.getType()->isPointerType() || pointer.isImplicit() || pointer.getTypeSourceInfo() == nullptr ||
      IsInSdk(pointer.getLocation(), pointer.getASTContext().getSourceManager()))
    return std::nullopt;
  const AddressSpace space = ParseAddressSpace(pointer.getTypeSourceInfo()->getType(), TextBeforeName(pointer));
  const auto* function = dyn_cast<FunctionDecl>(pointer.getDeclContext());
  if (!space || !isa<ParmVarDecl>(pointer) || function == nullptr) return space;
  // A kernel's pointers are global ones, whether it says so or not.
  const FunctionMarks marks = MarksOf(*function);
  return marks.is_merged || (marks.is_kernel && space == kPrivateSpace) ? std::nullopt : space;
}

AddressSpace AddressSpaceOf(const Expr& pointer, const ASTContext& context, const DeducedSpaces& deduced) {
  const Expr* bare = pointer.IgnoreParens();
  if (const auto* cast = dyn_cast<ImplicitCastExpr>(bare)) {
    return cast->getCastKind() == CK_ArrayToPointerDecay ? AddressSpaceOfObject(*cast->getSubExpr(), context, deduced)
                                                         : AddressSpaceOf(*cast->getSubExpr(), context, deduced);
  }
  if (!bare->getType()->isPointerType()) return std::nullopt;
  if (const auto* cast = dyn_cast<ExplicitCastExpr>(bare)) {
    const TypeLoc type = cast->getTypeInfoAsWritten()->getTypeLoc();
    const StringRef text = TextAround(type.getBeginLoc(), type.getEndLoc(), "(<", context.getSourceManager());
    return ParseAddressSpace(cast->getTypeAsWritten(), text);
  }
  if (const auto* sum = dyn_cast<BinaryOperator>(bare); sum != nullptr && sum->isAdditiveOp())
    return AddressSpaceOf(*(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS()), context,
                          deduced);
  if (const auto* address = dyn_cast<UnaryOperator>(bare); address != nullptr && address->getOpcode() == UO_AddrOf)
    return AddressSpaceOfObject(*address->getSubExpr(), context, deduced);
  const ValueDecl* named = nullptr;
  if (const auto* name = dyn_cast<DeclRefExpr>(bare)) named = name->getDecl();
  if (const auto* member = dyn_cast<MemberExpr>(bare)) named = member->getMemberDecl();
  if (const auto bound = deduced.find(named); bound != deduced.end()) return bound->second;
  // `auto` takes all of its initialiser's type.
  const auto* variable = dyn_cast_or_null<VarDecl>(named);
  if (variable != nullptr && !isa<ParmVarDecl>(variable) && variable->hasInit() && !IsMarked(*variable) &&
      variable->getTypeSourceInfo() != nullptr &&
      variable->getTypeSourceInfo()->getType()->getContainedAutoType() != nullptr)
    return AddressSpaceOf(*variable->getInit(), context, deduced);
  const auto* declared = dyn_cast_or_null<DeclaratorDecl>(named);
  return declared != nullptr ? AddressSpaceOf(*declared) : std::nullopt;
}

bool IsInSdk(SourceLocation location, const SourceManager& sources) {
  return location.isValid() && sources.isInSystemHeader(location) &&
         StringRef(sources.getPresumedLoc(location).getFilename()).contains("/include/belay/");
}

}  // namespace belay::compiler::rules
