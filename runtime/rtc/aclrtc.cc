#include <fmt/core.h>

#include <cstring>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>

#include "runtime/base/log.h"
#include "runtime/rtc/program.h"

using namespace belay;
using namespace belay::rtc;

namespace {

struct Programs {
  static Programs& All() {
    static auto* const all = new Programs;
    return *all;
  }

  std::mutex mutex;
  std::map<const void*, std::shared_ptr<Program>> live;
};

void Require(bool holds, aclError code, const char* text) {
  if (!holds) throw Refusal{code, text};
}

template <typename T>
T* Given(T* pointer) {
  Require(pointer != nullptr, ACL_ERROR_RTC_INVALID_INPUT, "an argument is null");
  return pointer;
}

std::shared_ptr<Program> ProgramOf(aclrtcProg handle) {
  const std::lock_guard lock(Programs::All().mutex);
  const auto found = Programs::All().live.find(handle);
  Require(found != Programs::All().live.end(), ACL_ERROR_RTC_INVALID_PROG,
          "the program was never created, or is destroyed");
  return found->second;
}

const std::string& BinaryOf(const Program& program) {
  Require(!program.binary.empty(), ACL_ERROR_RTC_INVALID_PROG, "the program has not been compiled");
  return program.binary;
}

aclError Call(const std::function<void()>& body, const char* name = __builtin_FUNCTION()) {
  Refusal refusal;
  try {
    body();
    return ACL_SUCCESS;
  } catch (Refusal& thrown) {
    refusal = std::move(thrown);
  } catch (const std::bad_alloc&) {
    refusal = {ACL_ERROR_RTC_OUT_OF_MEMORY, "the host has no room"};
  } catch (const std::exception& error) {
    refusal = {ACL_ERROR_RTC_FAILURE, error.what()};
  }
  Log(LogLevel::kError, "{}: {}", name, refusal.text);
  return refusal.code;
}

}  // namespace

aclError aclrtcCreateProg(aclrtcProg* prog, const char* src, const char* name, int numHeaders, const char** headers,
                          const char** includeNames) {
  return Call([&] {
    Require(prog != nullptr, ACL_ERROR_RTC_INVALID_PROG, "prog is null");
    Require(numHeaders >= 0, ACL_ERROR_RTC_INVALID_INPUT, "numHeaders is negative");
    const auto program = std::make_shared<Program>();
    program->name = name != nullptr && *name != '\0' ? name : "default_program";
    program->source = Given(src);
    for (int i = 0; i < numHeaders; ++i) {
      const std::filesystem::path path = std::filesystem::path(Given(Given(includeNames)[i])).lexically_normal();
      Require(path.is_relative() && path.has_filename() && *path.begin() != ".." && path != ".",
              ACL_ERROR_RTC_INVALID_INPUT, "the name of a header must be a relative path that does not start with ..");
      program->headers[path] = Given(Given(headers)[i]);
    }
    const std::lock_guard lock(Programs::All().mutex);
    *prog = (Programs::All().live[program.get()] = program).get();
  });
}

aclError aclrtcDestroyProg(aclrtcProg* prog) {
  return Call([&] {
    ProgramOf(prog != nullptr ? *prog : nullptr);
    const std::lock_guard lock(Programs::All().mutex);
    Programs::All().live.erase(*prog);
    *prog = nullptr;
  });
}

aclError aclrtcAddNameExpr(aclrtcProg prog, const char* nameExpression) {
  return Call([&] {
    const std::shared_ptr<Program> program = ProgramOf(prog);
    Require(*Given(nameExpression) != '\0', ACL_ERROR_RTC_NAME_EXPR_NOT_VALID, "the name expression is empty");
    Require(program->binary.empty(), ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION,
            "the program has been compiled already");
    program->lowered_names.try_emplace(nameExpression, Lower(nameExpression));
  });
}

aclError aclrtcCompileProg(aclrtcProg prog, int numOptions, const char** options) {
  return Call([&] {
    const std::shared_ptr<Program> program = ProgramOf(prog);
    Require(numOptions >= 0, ACL_ERROR_RTC_INVALID_INPUT, "numOptions is negative");
    Command words;
    for (int i = 0; i < numOptions; ++i) words.emplace_back(Given(Given(options)[i]));
    program->Compile(std::move(words));
  });
}

aclError aclrtcGetLoweredName(aclrtcProg prog, const char* nameExpression, const char** loweredName) {
  return Call([&] {
    const std::shared_ptr<Program> program = ProgramOf(prog);
    Require(!program->binary.empty(), ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION,
            "the program has not been compiled");
    const auto found = program->lowered_names.find(Given(nameExpression));
    Require(found != program->lowered_names.end(), ACL_ERROR_RTC_NAME_EXPR_NOT_VALID,
            "aclrtcAddNameExpr was never given this expression");
    *Given(loweredName) = found->second.c_str();
  });
}

aclError aclrtcGetBinDataSize(aclrtcProg prog, size_t* binDataSizeRet) {
  return Call([&] { *Given(binDataSizeRet) = BinaryOf(*ProgramOf(prog)).size(); });
}

aclError aclrtcGetBinData(aclrtcProg prog, char* binData) {
  return Call([&] { std::ranges::copy(BinaryOf(*ProgramOf(prog)), Given(binData)); });
}

aclError aclrtcGetCompileLogSize(aclrtcProg prog, size_t* logSizeRet) {
  return Call([&] { *Given(logSizeRet) = ProgramOf(prog)->log.size() + 1; });
}

aclError aclrtcGetCompileLog(aclrtcProg prog, char* log) {
  return Call([&] {
    const std::shared_ptr<Program> program = ProgramOf(prog);
    std::memcpy(Given(log), program->log.c_str(), program->log.size() + 1);
  });
}
