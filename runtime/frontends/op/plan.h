// Turns the options of `belay op` into the arguments of an operator, and into outputs that are known.
#pragma once

#include <deque>

#include "runtime/frontends/op/options.h"
#include "runtime/operators/operator.h"

namespace belay::frontends {

struct PlannedOutput {
  size_t parameter;
  std::string label;  ///< Such as "y", or "y[1]" for a dynamic output.
  ge::Format format;
  Array array;
  std::optional<Array> expected;
  std::string file;  ///< Empty if it is not to be written.
  /// Outputs that nobody asks for are left unread, unless none is asked for: the checker reports what is read
  /// undefined.
  bool is_read_back = false;
};

/// Owns the memory of a call.
class Plan {
 public:
  /// For tiling alone, only the inputs that host code reads get memory, and large ones stay zero.
  enum class Purpose : uint8_t { kRun, kTilingOnly };

  /// Reads or generates the inputs.
  Plan(const operators::Operator& op, const OpOptions& options, Purpose purpose);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  /// The combination that the types of the inputs suggest, though some may be missing.
  operators::Combination SuggestCombination() const;

  /// Infers the outputs, and runs the tiling function. Call it once.
  operators::PreparedCall Prepare();

  /// In the order of the definition, after Prepare.
  std::vector<PlannedOutput>& outputs() { return outputs_; }

 private:
  void ReadAttributes();
  operators::OutputHints HintsForOutputs() const;
  void AddOutput(const operators::InferredOutput& inferred);
  /// For the last of a parameter's tensors so far.
  void SetOrigin(const std::string& name, std::vector<operators::TensorView>& views) const;
  std::optional<ge::Format> FormatOf(const std::string& name) const;
  Array Load(std::string_view option, const std::string& name, size_t instance, const TensorSource& source,
             const TensorFileHints& likely) const;

  const operators::Operator& operator_;
  const operators::Signature& signature_;
  const OpOptions& options_;
  const Purpose purpose_;
  std::deque<Array> inputs_;
  operators::Arguments arguments_;
  std::vector<PlannedOutput> outputs_;
};

}  // namespace belay::frontends
