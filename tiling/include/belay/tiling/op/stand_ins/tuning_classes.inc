// Stands in for the toolkit's registry of the classes that hold tuned tilings. It is compiled after the repository's
// own tuning_tiling_registry.h.

namespace tuningtiling {

ge::AscendString TuningTilingDef::GetClassName() const { return class_name_; }

std::map<ge::AscendString, TuningTilingDefConstructor>& TuningTilingClassFactory::RegisterInfo() {
  static std::map<ge::AscendString, TuningTilingDefConstructor> makers;
  return makers;
}

void TuningTilingClassFactory::RegisterTilingData(const ge::AscendString& op_type,
                                                  const TuningTilingDefConstructor make) {
  RegisterInfo()[op_type] = make;
}

std::shared_ptr<TuningTilingDef> TuningTilingClassFactory::CreateTilingDataInstance(const ge::AscendString& op_type) {
  const auto found = RegisterInfo().find(op_type);
  return found != RegisterInfo().end() ? found->second() : nullptr;
}

}  // namespace tuningtiling
