#include "runtime/frontends/python/native/requests.h"

#include "belay/export.h"
#include "runtime/base/error.h"

namespace belay::python {

Json DescribeCurrentException() {
  try {
    throw;
  } catch (const Error& error) {
    return {{"error", error.place.empty() ? error.what() : error.place + ": " + error.what()}};
  } catch (const std::exception& error) {
    return {{"error", error.what()}};
  } catch (const ToolFailed&) {
    return {{"error", "a source does not compile; the compiler's messages are on standard error"},
            {"is_of_compiler", true}};
  }
}

}  // namespace belay::python

/// The answer has the member "result" or "error", and lasts until this thread's next request.
extern "C" BELAY_EXPORT const char* belay_python_request(const char* name, const char* request) {
  using namespace belay::python;
  static const std::map<std::string_view, Json (*)(const Json&)> kHandlers = {{"describe_process", DescribeProcess},
                                                                              {"find_cached", FindCached},
                                                                              {"keep_cached", KeepCached},
                                                                              {"listen", Listen},
                                                                              {"claim", Claim},
                                                                              {"take_findings", TakeFindings},
                                                                              {"attach_tool", AttachTool},
                                                                              {"detach_tool", DetachTool},
                                                                              {"synchronize", Synchronize},
                                                                              {"take_profiles", TakeProfiles},
                                                                              {"compare_estimates", CompareEstimates},
                                                                              {"begin_run", BeginRun},
                                                                              {"conclude_run", ConcludeRun},
                                                                              {"load_operator", LoadOperator},
                                                                              {"release_operator", ReleaseOperator},
                                                                              {"plan_call", PlanCall},
                                                                              {"finish_call", FinishCall},
                                                                              {"release_plan", ReleasePlan}};
  Json answer;
  try {
    answer = {{"result", kHandlers.at(name)(Json::parse(request))}};
  } catch (...) {
    answer = DescribeCurrentException();
  }
  thread_local std::string text;
  text = answer.dump(-1, ' ', false, Json::error_handler_t::replace);
  return text.c_str();
}
