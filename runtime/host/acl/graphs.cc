#include <fstream>
#include <nlohmann/json.hpp>

#include "runtime/host/acl/model.h"
#include "runtime/host/acl/waiting.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

using Json = nlohmann::json;

constexpr std::pair<aclmdlRICaptureMode, Graph::Scope> kModes[] = {
    {ACL_MODEL_RI_CAPTURE_MODE_GLOBAL, Graph::Scope::kAllThreads},
    {ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL, Graph::Scope::kItsThread},
    {ACL_MODEL_RI_CAPTURE_MODE_RELAXED, Graph::Scope::kNobody},
};

std::shared_ptr<Model> RequireComplete(aclmdlRI handle) {
  std::shared_ptr<Model> model = Handles<Model>::All().Get(handle);
  Require(model->role == Model::Role::kWhole, ACL_ERROR_RT_PARAM_INVALID, "the graph is the body of a condition");
  Require(model->is_complete(), ACL_ERROR_RT_MODEL_CAPTURED, "the graph is still being captured or built");
  return model;
}

const char* KindOf(const StreamTask& task) {
  constexpr const char* kKinds[] = {
      "kernel", "copy", "record", "wait", "value wait", "callback", "choice", "built-in", "exchange with peers"};
  static_assert(std::size(kKinds) == std::variant_size_v<decltype(task.work)>);
  return kKinds[task.work.index()];
}

}  // namespace

namespace belay::detail::acl {

Graph::Scope ScopeOf(aclmdlRICaptureMode mode) {
  const auto* found = std::ranges::find(kModes, mode, [](const auto& entry) { return entry.first; });
  Require(found != std::end(kModes), ACL_ERROR_INVALID_PARAM, "{} is no mode of capture", Index(mode));
  return found->second;
}

std::shared_ptr<Model> RequireCapture(const Stream& stream) {
  std::shared_ptr<Model> model = Model::Of(stream);
  Require(model != nullptr, ACL_ERROR_RT_STREAM_NOT_CAPTURED, "the stream is not being captured");
  Require(model->role == Model::Role::kWhole || model->role == Model::Role::kBodyOfCondition,
          ACL_ERROR_RT_PARAM_INVALID, "the stream is in a task group, in an update, or bound to a graph");
  return model;
}

void BeginCapture(Model& model, const std::shared_ptr<Stream>& stream, Graph::Scope scope) {
  Require(stream != ProcessSystem().DefaultStreamOf(stream->device), ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "the default stream cannot be captured");
  RequireNotCaptured(*stream);
  model.BeginCapture(stream, scope);
}

void Destroy(Model& model) {
  for (const std::function<void()>& destroy : std::exchange(model.on_destruction, {})) destroy();
  Handles<Model>::All().Destroy(&model);
}

}  // namespace belay::detail::acl

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
  return Call([&](Device& device) {
    const auto model = std::make_shared<Model>(Model::Role::kWhole);
    BeginCapture(*model, RequireStream(device, stream), ScopeOf(mode));
    Handles<Model>::All().Add(model);
  });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI) {
  return Call([&](Device& device) {
    Output(modelRI) = nullptr;
    const std::shared_ptr<Stream> captured = RequireStream(device, stream);
    const std::shared_ptr<Model> graph = RequireCapture(*captured);
    Require(graph->BeganOn(*captured), ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "the capture began on another stream");
    Require(graph->MayEndOnThisThread(), ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD,
            "the capture began on another thread, and its mode is not relaxed");
    if (const std::optional<uint32_t> unjoined = graph->EndCapture()) {
      if (graph->role == Model::Role::kWhole) Destroy(*graph);
      throw Failure{
          .code = ACL_ERROR_RT_STREAM_UNJOINED,
          .text = fmt::format(
              "stream {} is never joined: record an event after its last task, and make the first stream wait for it",
              *unjoined),
          .finding = FindingKind::kBadParameter};
    }
    *modelRI = graph.get();
  });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* modelRI) {
  return Call([&](Device& device) {
    Require(status != nullptr || modelRI != nullptr, ACL_ERROR_INVALID_PARAM, "status and modelRI are both null");
    const std::shared_ptr<Model> graph = Model::Of(*RequireStream(device, stream));
    if (status != nullptr)
      *status = graph != nullptr ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
    if (modelRI != nullptr) *modelRI = graph.get();
  });
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
  return Call([&](Device&) {
    const Graph::Scope earlier = std::exchange(HeededCaptures(), ScopeOf(Input(mode, "mode")));
    *mode = std::ranges::find(kModes, earlier, [](const auto& entry) { return entry.second; })->first;
  });
}

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream) {
  return Call([&](Device& device) {
    const std::shared_ptr<Stream> target = RequireStream(device, stream);
    RequireNotCaptured(*target);
    RequireComplete(modelRI)->Replay(target);
  });
}

aclError aclmdlRIDestroy(aclmdlRI modelRI) {
  return Call([&](Device&) { Destroy(*RequireComplete(modelRI)); });
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t flags) {
  return Call([&](Device&) {
    RequireZero(flags, "flags");
    const std::shared_ptr<Model> model = RequireComplete(modelRI);
    Json events = Json::array();
    for (const Graph::Node& node : model->nodes()) {
      const auto* launch = std::get_if<KernelTask>(&node.task.work);
      events.push_back({{"name", launch != nullptr ? launch->kernel->name : KindOf(node.task)},
                        {"cat", KindOf(node.task)},
                        {"ph", "X"},
                        {"pid", 0},
                        {"tid", node.branch},
                        {"ts", events.size()},
                        {"dur", 1}});
    }
    std::ofstream file(&Input(path, "path"));
    file << Json{{"version", 1}, {"traceEvents", events}}.dump(1) << '\n' << std::flush;
    Require(file.good(), ACL_ERROR_INVALID_FILE, "cannot write {}", path);
  });
}
