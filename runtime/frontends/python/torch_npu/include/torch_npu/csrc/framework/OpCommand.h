// On the device a launch goes through a queue on the host, whose thread calls the handler. Here it is called at once.
// The form of OpCommand that names a built-in operator with Input and Output is not declared.
#pragma once

#include <functional>
#include <string>

#include "torch_npu/csrc/core/npu/NPUStream.h"
#include "torch_npu/csrc/core/npu/npu_log.h"
#include "torch_npu/csrc/framework/utils/OpPreparation.h"

// Extensions that include this header count on these.
using std::string;
using std::vector;

namespace at_npu::native {

using PROC_FUNC = std::function<int()>;

class OpCommand {
 public:
  static void RunOpApi(const std::string& name, const PROC_FUNC& handler, bool sync = false) {
    TORCH_CHECK(handler, "Belay has no built-in operator ", name, "; give the OpCommand a handler");
    const int status = handler();
    const char* cause = status != 0 ? aclGetRecentErrMsg() : nullptr;
    TORCH_CHECK(status == 0, name, " failed with ", status, cause != nullptr ? std::string(": ") + cause : "");
    if (sync) c10_npu::getCurrentNPUStream().synchronize();
  }

  static void RunOpApiV2(const std::string& name, const PROC_FUNC& handler, bool sync = false) {
    RunOpApi(name, handler, sync);
  }

  OpCommand& Name(const std::string& name) {
    name_ = name;
    return *this;
  }

  OpCommand& SetCustomHandler(PROC_FUNC handler) {
    handler_ = std::move(handler);
    return *this;
  }

  OpCommand& Sync() {
    sync_ = true;
    return *this;
  }

  void Run() { RunOpApi(name_, handler_, sync_); }

 private:
  std::string name_;
  PROC_FUNC handler_;
  bool sync_ = false;
};

}  // namespace at_npu::native
