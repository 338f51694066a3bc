#include "runtime/compiler/rules/function_rules.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

namespace belay::compiler::rules {
namespace {

using namespace clang;

bool IsUnsigned(QualType type) {
  return type->isUnsignedIntegerType() && !type->isBooleanType() && !type->isEnumeralType();
}

bool IsDouble(QualType type) {
  return type->isSpecificBuiltinType(BuiltinType::Double) || type->isSpecificBuiltinType(BuiltinType::LongDouble);
}

std::string DescribePointer(StringRef space) {
  return space == kPrivateSpace ? "a pointer with no address space" : "a __" + space.str() + "__ pointer";
}

bool IsOverloaded(const FunctionDecl& function) {
  return !function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()).isSingleResult();
}

class BodyWalker {
 public:
  BodyWalker(const ASTContext& context, Side side, const Dialect& dialect, const DeducedSpaces& deduced)
      : context_(context), side_(side), dialect_(dialect), deduced_(deduced) {}

  FunctionSummary Walk(const FunctionDecl& function) && {
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) {
      for (const CXXCtorInitializer* initializer : constructor->inits()) Visit(initializer->getInit());
    }
    summary_.array_bytes = Visit(function.getBody());
    return std::move(summary_);
  }

 private:
  /// Returns the most bytes that the statement's arrays take at one time.
  uint64_t Visit(const Stmt* statement) {
    // These are never evaluated, or only by the compiler.
    if (statement == nullptr || isa<ConstantExpr, UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement)) return 0;
    if (const auto* declarations = dyn_cast<DeclStmt>(statement)) return VisitDeclarations(*declarations);
    if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(statement))
      return IsInSystemHeader(*argument->getParam()) ? 0 : Visit(argument->getExpr());
    if (const auto* initializer = dyn_cast<CXXDefaultInitExpr>(statement)) return Visit(initializer->getExpr());
    if (const auto* lambda = dyn_cast<LambdaExpr>(statement)) return VisitLambda(*lambda);
    if (const auto* branch = dyn_cast<IfStmt>(statement)) {
      const Expr* condition = branch->getCond();
      if (bool holds = false; condition != nullptr && !condition->isValueDependent() &&
                              condition->EvaluateAsBooleanCondition(holds, context_) &&
                              !condition->HasSideEffects(context_))
        return Visit(branch->getInit()) + Visit(holds ? branch->getThen() : branch->getElse());
    }
    if (const auto* expression = dyn_cast<Expr>(statement)) {
      ListCalls(*expression);
      if (side_ == Side::kDevice) CheckExpression(*expression);
    }
    if (side_ == Side::kDevice && isa<CXXTryStmt>(statement))
      Refuse(statement->getBeginLoc(), "device code has no exceptions");
    uint64_t alive = 0, peak = 0;
    for (const Stmt* child : statement->children()) {
      const uint64_t bytes = Visit(child);
      peak = std::max(peak, alive + bytes);
      if (isa_and_nonnull<DeclStmt>(child)) alive += bytes;
    }
    return peak;
  }

  uint64_t VisitDeclarations(const DeclStmt& statement) {
    uint64_t bytes = 0;
    for (const Decl* declaration : statement.decls()) {
      const auto* variable = dyn_cast<VarDecl>(declaration);
      if (variable == nullptr || variable->isConstexpr()) continue;
      Visit(variable->getInit());
      if (side_ == Side::kDevice && variable->hasInit())
        CheckConversion(*variable->getInit(), AddressSpaceOf(*variable));
      const CXXRecordDecl* record = variable->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
      if (record != nullptr && record->hasDefinition() && record->hasNonTrivialDestructor())
        AddCall({.callee = record->getDestructor(), .location = variable->getLocation()});
      // A table of constants is kept with the code.
      const bool is_table = variable->getType().isConstant(context_);
      if (variable->hasLocalStorage() && !is_table) bytes += CountArrayBytes(variable->getType());
    }
    return bytes;
  }

  /// The SDK's classes are left out, since their members are Belay's and not the vendor's.
  uint64_t CountArrayBytes(QualType type) const {
    const RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
    if (record == nullptr) return type->isConstantArrayType() ? context_.getTypeSizeInChars(type).getQuantity() : 0;
    if (IsInSdk(record->getLocation(), context_.getSourceManager())) return 0;
    if (const ConstantArrayType* array = context_.getAsConstantArrayType(type))
      return array->getZExtSize() * CountArrayBytes(array->getElementType());
    uint64_t bytes = 0;
    for (const FieldDecl* field : record->fields()) {
      const uint64_t own = CountArrayBytes(field->getType());
      bytes = record->isUnion() ? std::max(bytes, own) : bytes + own;
    }
    return bytes;
  }

  /// A lambda may be called from the SDK, whose code is not walked, so it counts as called where it is made.
  uint64_t VisitLambda(const LambdaExpr& lambda) {
    for (const Expr* capture : lambda.capture_inits()) Visit(capture);
    if (const FunctionTemplateDecl* generic = lambda.getDependentCallOperator()) {
      for (const FunctionDecl* each : generic->specializations()) AddName(each, lambda.getBeginLoc());
    } else {
      AddName(lambda.getCallOperator(), lambda.getBeginLoc());
    }
    return 0;
  }

  void ListCalls(const Expr& expression) {
    const SourceLocation location = expression.getExprLoc();
    if (const auto* call = dyn_cast<CallExpr>(&expression)) {
      AddCall({.callee = call->getDirectCallee(),
               .location = location,
               .expression = call,
               .deduced = DeduceSpaces(*call)});
      direct_callee_ = call->getCallee()->IgnoreParenImpCasts();
    } else if (const auto* construction = dyn_cast<CXXConstructExpr>(&expression)) {
      AddCall({.callee = construction->getConstructor(), .location = location, .expression = construction});
    } else if (const auto* name = dyn_cast<DeclRefExpr>(&expression); name != nullptr && name != direct_callee_) {
      AddName(dyn_cast<FunctionDecl>(name->getDecl()), location);
    }
  }

  DeducedSpaces DeduceSpaces(const CallExpr& call) const {
    DeducedSpaces spaces;
    const FunctionDecl* callee = nullptr;
    if (side_ == Side::kHost || call.getDirectCallee() == nullptr || !call.getDirectCallee()->hasBody(callee) ||
        !callee->isTemplateInstantiation() || isa<CXXOperatorCallExpr>(call) || IsInSystemHeader(*callee) ||
        MarksOf(*callee).is_merged)
      return spaces;
    for (unsigned i = 0; i < std::min(call.getNumArgs(), callee->getNumParams()); ++i) {
      if (!DeducesAddressSpace(*callee->getParamDecl(i))) continue;
      if (const AddressSpace space = AddressSpaceOf(*call.getArg(i), context_, deduced_))
        spaces[callee->getParamDecl(i)] = *space;
    }
    return spaces;
  }

  void AddCall(const Call& call) {
    if (call.callee == nullptr || call.callee->isTrivial()) return;
    summary_.calls.push_back(call);
    // This is how asc_vf_call is given its function.
    if (const TemplateArgumentList* arguments = call.callee->getTemplateSpecializationArgs()) {
      for (const TemplateArgument& argument : arguments->asArray()) {
        if (argument.getKind() == TemplateArgument::Declaration)
          AddName(dyn_cast<FunctionDecl>(argument.getAsDecl()), call.location);
      }
    }
  }

  void AddName(const FunctionDecl* function, SourceLocation location) {
    if (function != nullptr)
      summary_.calls.push_back({.callee = function, .location = location, .is_only_named = true});
  }

  void CheckExpression(const Expr& expression) {
    const SourceLocation location = expression.getExprLoc();
    if (const auto* operation = dyn_cast<BinaryOperator>(&expression)) return CheckOperation(*operation);
    if (const auto* cast = dyn_cast<CastExpr>(&expression)) return CheckCast(*cast);
    if (const auto* call = dyn_cast<CallExpr>(&expression)) return CheckCall(*call);
    if (const auto* name = dyn_cast<DeclRefExpr>(&expression)) return CheckVariable(*name);
    const auto* allocation = dyn_cast<CXXNewExpr>(&expression);
    if (isa<CXXDeleteExpr>(expression) || (allocation != nullptr && allocation->getNumPlacementArgs() == 0))
      Refuse(location, "device code has no heap, so it cannot use new or delete");
    if (isa<CXXThrowExpr>(expression)) Refuse(location, "device code has no exceptions");
    if (isa<CXXTypeidExpr>(expression)) Refuse(location, "device code cannot use typeid");
    const auto* construction = dyn_cast<CXXConstructExpr>(&expression);
    if (construction != nullptr && construction->getConstructor()->getParent()->getNumVBases() != 0)
      Refuse(location, "device code cannot use a class with a virtual base");
  }

  /// Whether this is a double that the source has asked for. A literal such as 0.5 makes one too, as in `x * 0.5`, and
  /// production kernels are full of those.
  bool IsRealDouble(const Expr& operand) const {
    const Expr& written = *operand.IgnoreParenImpCasts();
    if (!IsDouble(written.getType()) || written.getType()->getContainedAutoType() != nullptr) return false;
    if (const auto* call = dyn_cast<CallExpr>(&written)) {
      const FunctionDecl* callee = call->getDirectCallee();
      if (callee != nullptr && (callee->getBuiltinID() != 0 || IsInSystemHeader(*callee))) return false;
    } else if (const auto* unary = dyn_cast<UnaryOperator>(&written); unary != nullptr && unary->isArithmeticOp()) {
      return IsRealDouble(*unary->getSubExpr());
    }
    return !isa<BinaryOperator, ConditionalOperator>(written) && !IsConstant(written, context_);
  }

  void CheckOperation(const BinaryOperator& operation) {
    const SourceLocation location = operation.getOperatorLoc();
    if (operation.getOpcode() == BO_Assign && operation.getType()->isPointerType())
      return CheckConversion(*operation.getRHS(), AddressSpaceOf(*operation.getLHS(), context_, deduced_));
    const auto* update = dyn_cast<CompoundAssignOperator>(&operation);
    if (update == nullptr && !operation.isAdditiveOp() && !operation.isMultiplicativeOp()) return;
    const QualType type = update != nullptr ? update->getComputationResultType() : operation.getType();
    if (IsDouble(type) && (IsRealDouble(*operation.getLHS()) || IsRealDouble(*operation.getRHS())))
      Refuse(location, "device code cannot compute with double; use float");
    if (type->isFloat16Type() && !IsConstant(operation, context_)) {
      summary_.violations.push_back(
          {.kind = dialect_.accepts_half_arithmetic ? Violation::Kind::kUnsupported : Violation::Kind::kError,
           .location = location,
           .message = "the scalar unit cannot compute with half; convert the operands to float",
           .is_for_scalar_unit = true});
    }
  }

  void CheckCast(const CastExpr& cast) {
    if (cast.getCastKind() == CK_Dynamic) return Refuse(cast.getExprLoc(), "device code cannot use dynamic_cast");
    const QualType to = cast.getType();
    if (isa<ExplicitCastExpr>(cast) && !dialect_.casts_unsigned_floats && cast.isPRValue()) {
      const QualType from = cast.getSubExprAsWritten()->getType();
      const bool mixes =
          (IsUnsigned(from) && to->isRealFloatingType()) || (from->isRealFloatingType() && IsUnsigned(to));
      if (mixes && !IsConstant(cast, context_) && !isa<BuiltinBitCastExpr>(cast)) {
        Refuse(cast.getExprLoc(),
               "on this chip, device code cannot cast between an unsigned integer and a floating type; cast to a "
               "signed integer first");
      }
    }
    const CastKind kind = cast.getCastKind();
    const bool converts = kind == CK_FloatingCast || kind == CK_FloatingToIntegral || kind == CK_IntegralToFloating;
    if (converts && (to->isBFloat16Type() || cast.getSubExpr()->getType()->isBFloat16Type()) &&
        !IsConstant(cast, context_)) {
      summary_.violations.push_back(
          {.kind = Violation::Kind::kUnsupported,
           .location = cast.getExprLoc(),
           .message = "the scalar unit cannot convert a bfloat16_t as C++ does; call ToFloat, ToBfloat16 or Cast",
           .is_for_scalar_unit = true});
    }
  }

  void CheckCall(const CallExpr& call) {
    const FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr || IsInSdk(callee->getLocation(), context_.getSourceManager())) return;
    const auto* method = dyn_cast<CXXMethodDecl>(callee);
    if (method != nullptr && method->isVirtual())
      Refuse(call.getExprLoc(), "device code cannot call a virtual function");
    // With address spaces in its types, the vendor's compiler may choose another overload.
    if (isa<CXXOperatorCallExpr>(call) || !MarksOf(*callee).is_device || IsOverloaded(*callee)) return;
    for (unsigned i = 0; i < std::min(call.getNumArgs(), callee->getNumParams()); ++i)
      CheckConversion(*call.getArg(i), AddressSpaceOf(*callee->getParamDecl(i)));
  }

  void CheckConversion(const Expr& pointer, AddressSpace to) {
    const AddressSpace from = to ? AddressSpaceOf(pointer, context_, deduced_) : std::nullopt;
    if (!from || !to || from == to || (dialect_.has_generic_pointers && (from == kPrivateSpace || to == kPrivateSpace)))
      return;
    Refuse(pointer.getExprLoc(), DescribePointer(*from) + " does not convert to " + DescribePointer(*to));
  }

  /// In a fused launch these describe the whole, and not the part.
  void CheckFusedUse(const DeclRefExpr& name) {
    constexpr StringRef kOfWholeLaunch[] = {"block_idx", "block_num", "get_block_idx", "get_block_num", "GetBlockNum"};
    const ValueDecl& used = *name.getDecl();
    if (used.getIdentifier() == nullptr || !llvm::is_contained(kOfWholeLaunch, used.getName()) ||
        !IsInSystemHeader(used))
      return;
    summary_.violations.push_back({.kind = Violation::Kind::kUnsupported,
                                   .location = name.getLocation(),
                                   .message = "in a __sk__ function, " + used.getNameAsString() +
                                              " is of the whole fused launch; use GetBlockIdx and sk::SkSystemArgs",
                                   .is_for_fused_part = true});
  }

  void CheckVariable(const DeclRefExpr& name) {
    CheckFusedUse(name);
    const auto* variable = dyn_cast<VarDecl>(name.getDecl());
    if (variable == nullptr || !variable->getDeclContext()->getRedeclContext()->isFileContext() ||
        isa<ParmVarDecl>(variable) || name.isNonOdrUse() != NOUR_None ||
        variable->getType().getNonReferenceType().isConstant(context_) || IsInSystemHeader(*variable) ||
        IsMarked(*variable))
      return;
    Refuse(name.getLocation(), "device code cannot use the host's variable " + variable->getNameAsString() +
                                   "; pass it as an argument, or make it constexpr");
  }

  bool IsInSystemHeader(const Decl& declaration) const {
    return context_.getSourceManager().isInSystemHeader(declaration.getLocation());
  }

  void Refuse(SourceLocation location, std::string message) {
    summary_.violations.push_back({.location = location, .message = std::move(message)});
  }

  const ASTContext& context_;
  const Side side_;
  const Dialect& dialect_;
  const DeducedSpaces& deduced_;
  FunctionSummary summary_;
  /// The name in the latest call, which is the next expression of its kind to be visited.
  const Expr* direct_callee_ = nullptr;
};

/// What is wrong with a parameter, or "".
std::string JudgeParameter(const ParmVarDecl& parameter, const FunctionMarks& marks) {
  const QualType type = parameter.getType();
  const AddressSpace space = AddressSpaceOf(parameter);
  if (type->isReferenceType()) return "a reference";
  if (marks.is_kernel) {
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record != nullptr && record->hasDefinition() && (record->hasNonTrivialDestructor() || record->isDynamicClass()))
      return "a class that is not plain data";
    return space && space != "gm" ? DescribePointer(*space) : "";
  }
  if (type->isFunctionPointerType()) return "a pointer to a function";
  return space && space != "ubuf" && (marks.is_register_entry || space != "gm") ? DescribePointer(*space) : "";
}

}  // namespace

bool IsConstant(const Expr& expression, const ASTContext& context) {
  return expression.isValueDependent() || expression.isEvaluatable(context);
}

FunctionSummary Summarize(const FunctionDecl& function, Side side, const Dialect& dialect,
                          const DeducedSpaces& deduced) {
  return BodyWalker(function.getASTContext(), side, dialect, deduced).Walk(function);
}

std::vector<Violation> CheckSignature(const FunctionDecl& function, const FunctionMarks& marks) {
  std::vector<Violation> violations;
  if (!marks.is_kernel && !marks.is_register_entry && !marks.is_thread_entry) return violations;
  const std::string subject = marks.is_kernel           ? "a kernel"
                              : marks.is_register_entry ? "a __simd_vf__ function"
                                                        : "a __simt_vf__ function";
  const auto refuse = [&](const Decl& at, const std::string& rule) {
    violations.push_back({.location = at.getLocation(), .message = subject + rule});
  };
  if (!function.getReturnType()->isVoidType()) refuse(function, " must return void");
  if (marks.is_kernel && marks.is_host) refuse(function, " cannot be marked __host__");
  if (marks.is_kernel && isa<CXXMethodDecl>(function)) refuse(function, " cannot be a member of a class");
  for (const ParmVarDecl* parameter : function.parameters()) {
    if (const std::string fault = JudgeParameter(*parameter, marks); !fault.empty())
      refuse(*parameter, " cannot take " + fault);
  }
  return violations;
}

}  // namespace belay::compiler::rules
