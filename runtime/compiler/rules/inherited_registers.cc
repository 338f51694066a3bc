#include "runtime/compiler/rules/inherited_registers.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/Regex.h>

namespace belay::compiler::rules {
namespace {

using namespace clang;

bool TakesClass(const FunctionDecl& function, StringRef name) {
  return llvm::any_of(function.parameters(), [&](const ParmVarDecl* parameter) {
    const CXXRecordDecl* type = parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
    return type != nullptr && type->getName() == name;
  });
}

/// A call takes its mask as a MaskArgument, or as a template parameter that is named Mask.
bool TakesMask(const FunctionDecl& function) {
  const FunctionTemplateDecl* primary = function.getPrimaryTemplate();
  const auto is_mask = [](const NamedDecl* parameter) { return parameter->getName() == "Mask"; };
  return TakesClass(function, "MaskArgument") ||
         (primary != nullptr && llvm::any_of(*primary->getTemplateParameters(), is_mask));
}

/// Whether the call has a template parameter of this name, and gives it false.
bool TurnsOff(const FunctionDecl& function, StringRef name) {
  const FunctionTemplateDecl* primary = function.getPrimaryTemplate();
  for (unsigned i = 0; primary != nullptr && i < primary->getTemplateParameters()->size(); ++i) {
    const TemplateArgument& argument = function.getTemplateSpecializationArgs()->get(i);
    if (primary->getTemplateParameters()->getParam(i)->getName() == name &&
        argument.getKind() == TemplateArgument::Integral)
      return argument.getAsIntegral().isZero();
  }
  return false;
}

bool IsNamed(const FunctionDecl& function, std::initializer_list<StringRef> names) {
  return function.getIdentifier() != nullptr && llvm::is_contained(names, function.getName());
}

struct Register {
  bool (*is_read_by)(const FunctionDecl& callee);
  /// A regular expression for the names of the calls that set it.
  const char* setters;
  const char* message;
};

const Register kRegisters[] = {
    // The forms that take a count set the mode for themselves. Those that take a mask as a number or as bits do not.
    {[](const FunctionDecl& callee) { return TakesMask(callee); },
     "^(InitSocState|TPipe|SetMaskNorm|SetMaskCount|asc_init|set_mask_norm|set_mask_count)$",
     "reads its mask in the mode that the last kernel on the core has left; call InitSocState first, or make a TPipe"},
    {[](const FunctionDecl& callee) { return TakesMask(callee) && TurnsOff(callee, "isSetMask"); },
     "^(InitSocState|TPipe|SetVectorMask|ResetMask|asc_init|asc_set_vector_mask|set_vector_mask)$",
     "uses the mask that the last kernel on the core has left; call SetVectorMask first"},
    {[](const FunctionDecl& callee) { return IsNamed(callee, {"GetCmpMask", "asc_get_cmp_mask", "get_cmpmask"}); },
     "^(Compare|SetCmpMask|set_cmpmask|vcmp_.*|asc_set_cmp_mask|asc_(eq|ne|lt|le|gt|ge)(_sync)?)$",
     "reads the comparison that the last kernel on the core has left; call Compare first"},
    {[](const FunctionDecl& callee) { return IsNamed(callee, {"GetAccVal"}); }, "Sum|^vcadd$|_sum|^Reduce",
     "reads the sum that the last kernel on the core has left; call ReduceSum first"},
    {[](const FunctionDecl& callee) { return IsNamed(callee, {"GetReduceMaxMinCount", "GetReduceRepeatMaxMinSpr"}); },
     "Reduce|^vcm(ax|in)$|_reduce_",
     "reads the extreme that the last kernel on the core has left; call a reduction first"},
    {[](const FunctionDecl& callee) { return IsNamed(callee, {"GetMrgSortResult"}); }, "Sort$|^vmrgsort|^asc_mrgsort",
     "reads the counts that the last kernel on the core has left; call MrgSort first"},
};

}  // namespace

void InheritedRegisters::NoteCallOfSdk(const FunctionDecl& caller, const Call& call) {
  static const std::vector<llvm::Regex> kSetters = [] {
    std::vector<llvm::Regex> patterns;
    for (const Register& each : kRegisters) patterns.emplace_back(each.setters);
    return patterns;
  }();
  const std::string name = call.callee->getNameAsString();
  for (size_t row = 0; row < std::size(kRegisters); ++row) {
    if (set_rows_.contains(row)) continue;
    if (!call.is_only_named && kRegisters[row].is_read_by(*call.callee)) {
      const Violation read = {.kind = Violation::Kind::kUninitialized,
                              .location = call.location,
                              .message = name + " " + kRegisters[row].message};
      first_reads_.try_emplace(row, read, &caller);
    } else if (kSetters[row].match(name)) {
      set_rows_.insert(row);
    }
  }
}

std::vector<InheritedRegisters::Read> InheritedRegisters::ReadsBeforeAnySet() const {
  std::vector<Read> reads;
  for (const auto& [row, read] : first_reads_) {
    if (!calls_other_file_ && !set_rows_.contains(row)) reads.push_back(read);
  }
  return reads;
}

}  // namespace belay::compiler::rules
