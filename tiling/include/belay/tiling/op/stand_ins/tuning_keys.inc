// Stands in for the toolkit's registry of the functions that make keys for the bank of tuned tilings. It is compiled
// after the repository's own tuning_bank_key_registry.h, which has each class twice, the second time with V2.

#define BELAY_BANK_KEY_REGISTRY(V)                                                                                    \
  OpBankKeyFuncInfo##V::OpBankKeyFuncInfo##V(const ge::AscendString& op_type) : optype##V##_(op_type) {}              \
  void OpBankKeyFuncInfo##V::SetOpConvertFunc##V(const OpBankKeyConvertFun##V& function) {                            \
    convert_func##V##_ = function;                                                                                    \
  }                                                                                                                   \
  void OpBankKeyFuncInfo##V::SetOpParseFunc##V(const OpBankParseFun##V& function) { parse_func##V##_ = function; }    \
  void OpBankKeyFuncInfo##V::SetOpLoadFunc##V(const OpBankLoadFun##V& function) { load_func##V##_ = function; }       \
  const OpBankKeyConvertFun##V& OpBankKeyFuncInfo##V::GetBankKeyConvertFunc##V() const { return convert_func##V##_; } \
  const OpBankParseFun##V& OpBankKeyFuncInfo##V::GetBankKeyParseFunc##V() const { return parse_func##V##_; }          \
  const OpBankLoadFun##V& OpBankKeyFuncInfo##V::GetBankKeyLoadFunc##V() const { return load_func##V##_; }             \
  std::unordered_map<ge::AscendString, OpBankKeyFuncInfo##V>& OpBankKeyFuncRegistry##V::RegisteredOpFuncInfo##V() {   \
    static std::unordered_map<ge::AscendString, OpBankKeyFuncInfo##V> functions;                                      \
    return functions;                                                                                                 \
  }                                                                                                                   \
  OpBankKeyFuncRegistry##V::OpBankKeyFuncRegistry##V(const ge::AscendString& op_type,                                 \
                                                     const OpBankKeyConvertFun##V& convert) {                         \
    RegisteredOpFuncInfo##V().try_emplace(op_type, op_type).first->second.SetOpConvertFunc##V(convert);               \
  }                                                                                                                   \
  OpBankKeyFuncRegistry##V::OpBankKeyFuncRegistry##V(const ge::AscendString& op_type, const OpBankParseFun##V& parse, \
                                                     const OpBankLoadFun##V& load) {                                  \
    OpBankKeyFuncInfo##V& functions = RegisteredOpFuncInfo##V().try_emplace(op_type, op_type).first->second;          \
    functions.SetOpParseFunc##V(parse);                                                                               \
    functions.SetOpLoadFunc##V(load);                                                                                 \
  }

namespace tuningtiling {
BELAY_BANK_KEY_REGISTRY()
BELAY_BANK_KEY_REGISTRY(V2)
}  // namespace tuningtiling

#undef BELAY_BANK_KEY_REGISTRY
