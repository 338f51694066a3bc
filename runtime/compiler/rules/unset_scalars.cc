#include "runtime/compiler/rules/unset_scalars.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

#include "runtime/compiler/rules/marks.h"

namespace belay::compiler::rules {
namespace {

using namespace clang;

/// Every byte is kUnsetByte.
constexpr uint64_t kPattern = 0xB6B6'B6B6'B6B6'B6B6;

class Watcher {
 public:
  Watcher(ASTContext& context, const CXXRecordDecl& helpers)
      : context_(context),
        mark_(Find(helpers, "Mark")),
        read_integer_(Find(helpers, "ReadWatchedInteger")),
        read_float_(Find(helpers, "ReadWatchedFloat")) {}

  /// Gives the pattern to the variables that `statement` declares.
  void MarkVariables(Stmt* statement) {
    if (statement == nullptr || !declarations_seen_.insert(statement).second) return;
    if (auto* declarations = dyn_cast<DeclStmt>(statement)) {
      for (Decl* declaration : declarations->decls()) {
        if (auto* variable = dyn_cast<VarDecl>(declaration)) Mark(*variable);
      }
    }
    for (Stmt* child : statement->children()) MarkVariables(child);
  }

  /// Tests each read of what has been given the pattern. `is_copied` says that `statement` is only stored or passed on.
  void TestReads(Stmt*& statement, bool is_copied = false) {
    if (statement == nullptr || isa<ConstantExpr, UnaryExprOrTypeTraitExpr, LambdaExpr>(statement) ||
        !reads_seen_.insert(statement).second)
      return;
    // Kernels hand whole sets of parameters on, of which only some matter.
    const auto* operation = dyn_cast<BinaryOperator>(statement);
    const bool copies = (operation != nullptr && operation->getOpcode() == BO_Assign) || IsCallOfUser(*statement) ||
                        isa<InitListExpr>(statement) || (is_copied && isa<CastExpr, ParenExpr>(statement));
    for (Stmt*& child : statement->children()) TestReads(child, copies);
    if (auto* read = dyn_cast<ImplicitCastExpr>(statement)) {
      if (!is_copied && read->getCastKind() == CK_LValueToRValue && IsWatched(*read->getSubExpr()))
        statement = Tested(read);
    } else if (Expr* object = UpdatedBy(*statement);
               object != nullptr && IsWatched(*object) && !object->HasSideEffects(context_)) {
      // The tree holds no read for `x += y` or `++x`, so they become `(Test(x), x += y)`.
      Expr* old = ImplicitCastExpr::Create(context_, object->getType().getUnqualifiedType(), CK_LValueToRValue, object,
                                           nullptr, VK_PRValue, {});
      statement = Sequence(Tested(old), cast<Expr>(statement));
    }
    reads_seen_.insert(statement);
  }

 private:
  FunctionDecl* Find(const CXXRecordDecl& helpers, StringRef name) const {
    return cast<FunctionDecl>(helpers.lookup(&context_.Idents.get(name)).front());
  }

  static bool IsFloat(QualType type) { return type->isSpecificBuiltinType(BuiltinType::Float); }

  /// A narrower number would hold the pattern by chance.
  bool IsWideNumber(QualType type) const {
    if (IsFloat(type)) return true;
    if (!type->isIntegerType() || type->isEnumeralType()) return false;
    return context_.getTypeSize(type) == 32 || context_.getTypeSize(type) == 64;
  }

  /// The runtime tests for the pattern wherever an instruction obeys a mask.
  static bool IsMaskRegister(QualType type) {
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    return record != nullptr && record->getName() == "belay_mask";
  }

  bool IsUsers(const Decl& declaration) const {
    return !context_.getSourceManager().isInSystemHeader(declaration.getLocation());
  }

  bool IsCallOfUser(const Stmt& statement) const {
    if (const auto* construction = dyn_cast<CXXConstructExpr>(&statement))
      return IsUsers(*construction->getConstructor());
    const auto* call = dyn_cast<CallExpr>(&statement);
    return call != nullptr && call->getDirectCallee() != nullptr && IsUsers(*call->getDirectCallee());
  }

  static Expr* UpdatedBy(Stmt& statement) {
    if (const auto* assignment = dyn_cast<CompoundAssignOperator>(&statement)) return assignment->getLHS();
    const auto* step = dyn_cast<UnaryOperator>(&statement);
    return step != nullptr && step->isIncrementDecrementOp() ? step->getSubExpr() : nullptr;
  }

  bool IsWatched(const Expr& object) const {
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(object.IgnoreParens()))
      return IsWatched(*element->getBase()->IgnoreImpCasts());
    if (const auto* name = dyn_cast<DeclRefExpr>(object.IgnoreParens())) return watched_.contains(name->getDecl());
    const auto* member = dyn_cast<MemberExpr>(object.IgnoreParens());
    return member != nullptr && watched_.contains(member->getMemberDecl());
  }

  /// Watches the numbers of a class that have no initialiser, and returns whether there are any.
  bool WatchMembers(QualType type) {
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition() || record->isUnion() || !IsUsers(*record)) return false;
    bool has_any = false;
    for (const CXXBaseSpecifier& base : record->bases()) has_any |= WatchMembers(base.getType());
    for (const FieldDecl* field : record->fields()) {
      if (field->hasInClassInitializer() || field->isBitField()) continue;
      const QualType element = context_.getBaseElementType(field->getType());
      if (IsWideNumber(element)) watched_.insert(field);
      has_any |= IsWideNumber(element) || WatchMembers(element);
    }
    return has_any;
  }

  void Mark(VarDecl& variable) {
    const QualType type = variable.getType();
    if (!variable.hasLocalStorage() || variable.isImplicit() || type.isConstQualified() ||
        type->isVariablyModifiedType())
      return;
    const QualType element = context_.getBaseElementType(type);
    const SourceLocation location = variable.getLocation();
    if (!variable.hasInit() && IsWideNumber(element)) {
      watched_.insert(&variable);
      return variable.setInit(type->isArrayType() ? Sequence(Filling(variable), new (context_) NoInitExpr(type))
                                                  : PatternOf(type, location));
    }
    const auto* construction =
        variable.hasInit() ? dyn_cast<CXXConstructExpr>(variable.getInit()->IgnoreImplicit()) : nullptr;
    if (construction == nullptr || construction->getConstructor()->isCopyOrMoveConstructor() ||
        (!IsMaskRegister(element) && !WatchMembers(element)))
      return;
    // The declaration becomes `T x = (Mark(&x, sizeof(x)), T(...));`.
    variable.setInit(Sequence(Filling(variable), variable.getInit()));
  }

  /// The call `Mark(&variable, sizeof(variable))`.
  Expr* Filling(VarDecl& variable) const {
    const QualType type = variable.getType();
    const SourceLocation location = variable.getLocation();
    Expr* name = DeclRefExpr::Create(context_, {}, {}, &variable, false, location, type, VK_LValue);
    Expr* address = UnaryOperator::Create(context_, name, UO_AddrOf, context_.getPointerType(type), VK_PRValue,
                                          OK_Ordinary, location, false, {});
    Expr* object = ImplicitCastExpr::Create(context_, context_.VoidPtrTy, CK_BitCast, address, nullptr, VK_PRValue, {});
    Expr* bytes = Literal(context_.getTypeSizeInChars(type).getQuantity(), context_.getSizeType(), location);
    return MakeCall(*mark_, {object, bytes}, location);
  }

  /// Has the value of `read`, and reports it if that is the pattern.
  Expr* Tested(Expr* read) const {
    const QualType type = read->getType(), wide = read_integer_->getReturnType();
    const SourceLocation location = read->getExprLoc();
    Expr* pattern = PatternOf(type, location);
    if (IsFloat(type)) return MakeCall(*read_float_, {read, pattern}, location);
    return Convert(MakeCall(*read_integer_, {Convert(read, wide), Convert(pattern, wide)}, location), type);
  }

  Expr* Sequence(Expr* first, Expr* second) const {
    return BinaryOperator::Create(context_, first, second, BO_Comma, second->getType(), second->getValueKind(),
                                  OK_Ordinary, first->getExprLoc(), {});
  }

  Expr* Literal(uint64_t value, QualType type, SourceLocation location) const {
    return IntegerLiteral::Create(context_, llvm::APInt(64, value).trunc(context_.getTypeSize(type)),
                                  type.getUnqualifiedType(), location);
  }

  Expr* PatternOf(QualType type, SourceLocation location) const {
    if (!IsFloat(type)) return Literal(kPattern, type, location);
    const llvm::APFloat value(llvm::APFloat::IEEEsingle(), llvm::APInt(64, kPattern).trunc(32));
    return FloatingLiteral::Create(context_, value, true, context_.FloatTy, location);
  }

  Expr* Convert(Expr* value, QualType type) const {
    return ImplicitCastExpr::Create(context_, type, CK_IntegralCast, value, nullptr, VK_PRValue, {});
  }

  Expr* MakeCall(FunctionDecl& function, ArrayRef<Expr*> arguments, SourceLocation location) const {
    Expr* name = DeclRefExpr::Create(context_, {}, {}, &function, false, location, function.getType(), VK_LValue);
    Expr* callee = ImplicitCastExpr::Create(context_, context_.getPointerType(function.getType()),
                                            CK_FunctionToPointerDecay, name, nullptr, VK_PRValue, {});
    return CallExpr::Create(context_, callee, arguments, function.getReturnType(), VK_PRValue, location, {});
  }

  ASTContext& context_;
  FunctionDecl* const mark_;
  FunctionDecl* const read_integer_;
  FunctionDecl* const read_float_;
  llvm::DenseSet<const ValueDecl*> watched_;
  /// Instantiations of one template share the statements that do not depend on its parameters.
  llvm::DenseSet<const Stmt*> declarations_seen_, reads_seen_;
};

}  // namespace

void WatchUnsetScalars(ASTContext& context, const std::vector<const FunctionDecl*>& functions) {
  const auto* helpers =
      context.getTranslationUnitDecl()->lookup(&context.Idents.get("BelayUnsetScalars")).find_first<CXXRecordDecl>();
  if (helpers == nullptr) return;
  Watcher watcher(context, *helpers->getDefinition());
  std::vector<Stmt*> bodies;
  for (const FunctionDecl* function : functions) {
    // The compiler may still have to work out a constexpr function.
    if (!function->isConstexprSpecified() && !function->isImplicit()) bodies.push_back(function->getBody());
  }
  for (Stmt* body : bodies) watcher.MarkVariables(body);
  for (Stmt*& body : bodies) watcher.TestReads(body);
}

}  // namespace belay::compiler::rules
