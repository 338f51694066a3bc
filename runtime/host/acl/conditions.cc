// Tasks of a graph that choose among other graphs, or repeat one, by a word of device memory.
#include "runtime/host/acl/memory.h"
#include "runtime/host/acl/model.h"
#include "runtime/host/acl/waiting.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

class ConditionWord {
 public:
  static constexpr const char* kName = "condition";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_INVALID_HANDLE;

  explicit ConditionWord(Device& device) { Allocate(device, &word_, sizeof(uint64_t), MemoryKind::kOfLibrary); }
  ConditionWord(const ConditionWord&) = delete;
  ~ConditionWord() { Free(*ProcessSystem().memory().Near(word_)); }

  uint64_t* address() const { return static_cast<uint64_t*>(word_); }

 private:
  void* word_ = nullptr;
};

struct Choice {
  /// The index of the body to run. One past the last, or more, stands for none.
  uint64_t Choose() const {
    const uint64_t value = ProcessSystem().ReadWord(word->address());
    if (type == ACL_MODEL_RI_COND_TYPE_SWITCH) return value;
    return value != 0 ? 0 : 1;
  }

  std::vector<StreamTask> operator()() const {
    const uint64_t chosen = Choose();
    if (chosen >= bodies.size()) return {};
    // A body that has not been captured is empty.
    std::vector<StreamTask> tasks =
        bodies[chosen]->is_complete() ? bodies[chosen]->Unfold() : std::vector<StreamTask>();
    if (type == ACL_MODEL_RI_COND_TYPE_WHILE) tasks.push_back({ChoiceTask{*this}});
    return tasks;
  }

  std::shared_ptr<ConditionWord> word;
  aclmdlRICondTaskType type;
  std::vector<std::shared_ptr<Model>> bodies;
};

uint32_t MostBodiesOf(aclmdlRICondTaskType type) {
  switch (type) {
    case ACL_MODEL_RI_COND_TYPE_IF:
      return 2;
    case ACL_MODEL_RI_COND_TYPE_WHILE:
      return 1;
    case ACL_MODEL_RI_COND_TYPE_SWITCH:
      return UINT16_MAX;
  }
  throw Failure{ACL_ERROR_INVALID_PARAM, fmt::format("{} is no type of condition", Index(type))};
}

}  // namespace

aclError aclmdlRICondHandleCreate(aclmdlRI modelRI, uint32_t defaultLaunchValue, aclmdlRICondHandleFlag flag,
                                  aclmdlRICondHandle* handle) {
  return Call([&](Device& device) {
    aclmdlRICondHandle& result = Output(handle);
    Require(Index(flag) <= ACL_MODEL_RI_COND_HANDLE_ASSIGN_DEFAULT, ACL_ERROR_INVALID_PARAM,
            "{} is no flag of a condition", Index(flag));
    const std::shared_ptr<Model> model = Handles<Model>::All().Get(modelRI);
    Require(model->has_begun() && !model->is_complete(), ACL_ERROR_RT_STREAM_NOT_CAPTURED,
            "the graph is not being captured");
    const auto word = std::make_shared<ConditionWord>(device);
    result = &Handles<ConditionWord>::All().Add(word);
    model->on_destruction.emplace_back([result] { Handles<ConditionWord>::All().Destroy(result); });
    if (flag == ACL_MODEL_RI_COND_HANDLE_ASSIGN_DEFAULT)
      model->Prepend({.work = CopyTask::OfWord(word->address(), defaultLaunchValue), .resources = word});
  });
}

aclError aclmdlRICondHandleGetCondPtr(aclmdlRICondHandle handle, uint64_t** ptr) {
  return Call([&](Device&) { Output(ptr) = Handles<ConditionWord>::All().Get(handle)->address(); });
}

aclError aclmdlRIAddCondTask(aclmdlRICondTaskParams params, aclrtStream stream, uint32_t flags) {
  return Call([&](Device& device) {
    RequireZero(flags, "flags");
    const uint32_t most = MostBodiesOf(params.type);
    Require(params.size >= 1 && params.size <= most, ACL_ERROR_INVALID_PARAM, "size is {}, and must be from 1 to {}",
            params.size, most);
    const std::shared_ptr<Stream> captured = RequireStream(device, stream);
    const std::shared_ptr<Model> parent = RequireCapture(*captured);
    Choice choice = {Handles<ConditionWord>::All().Get(params.handle), params.type};
    for (aclmdlRI& result : std::span(&Output(params.modelRIArray), params.size)) {
      Model& body =
          Handles<Model>::All().Add(choice.bodies.emplace_back(std::make_shared<Model>(Model::Role::kBodyOfCondition)));
      parent->on_destruction.emplace_back([&body] { Destroy(body); });
      result = &body;
    }
    Enqueue(captured, {ChoiceTask{choice}});
  });
}

aclError aclmdlRICaptureToModelRIBegin(aclrtStream stream, aclmdlRI modelRI, aclmdlRICaptureMode mode) {
  return Call([&](Device& device) {
    const std::shared_ptr<Model> body = Handles<Model>::All().Get(modelRI);
    Require(body->role == Model::Role::kBodyOfCondition && !body->has_begun(), ACL_ERROR_RT_PARAM_INVALID,
            "the graph is not an empty body from aclmdlRIAddCondTask");
    BeginCapture(*body, RequireStream(device, stream), ScopeOf(mode));
  });
}
