// Tasks of a graph that the program can replace after the capture, to give a kernel other arguments.
#include <mutex>

#include "runtime/host/acl/model.h"
#include "runtime/host/acl/waiting.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

class ReplaceableGroup {
 public:
  static constexpr const char* kName = "task group";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_INVALID_HANDLE;

  explicit ReplaceableGroup(std::shared_ptr<const Graph> tasks) : tasks_(std::move(tasks)) {}

  std::shared_ptr<const Graph> tasks() const {
    const std::lock_guard lock(mutex_);
    return tasks_;
  }
  void Replace(std::shared_ptr<const Graph> tasks) {
    const std::lock_guard lock(mutex_);
    tasks_.swap(tasks);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Graph> tasks_;
};

/// The capture of a group's tasks, either its first or an update.
struct GroupCapture : Model {
  explicit GroupCapture(std::shared_ptr<ReplaceableGroup> group) : Model(Role::kTaskGroup), updated(std::move(group)) {}

  /// Null for the first.
  std::shared_ptr<ReplaceableGroup> updated;
};

std::shared_ptr<GroupCapture> EndGroup(const Stream& stream, bool is_update) {
  const std::shared_ptr<Model> model = Model::Of(stream);
  const bool is_group = model != nullptr && model->role == Model::Role::kTaskGroup && model->BeganOn(stream);
  auto capture = is_group ? std::static_pointer_cast<GroupCapture>(model) : nullptr;
  Require(capture != nullptr && (capture->updated != nullptr) == is_update, ACL_ERROR_RT_PARAM_INVALID,
          "no {} has begun on the stream", is_update ? "update" : "task group");
  Require(!capture->EndCapture(), ACL_ERROR_RT_STREAM_UNJOINED, "a stream that the group has started is never joined");
  return capture;
}

ptrdiff_t KernelsOf(const Graph& graph) {
  return std::ranges::count_if(
      graph.nodes(), [](const Graph::Node& node) { return std::holds_alternative<KernelTask>(node.task.work); });
}

}  // namespace

aclError aclmdlRICaptureTaskGrpBegin(aclrtStream stream) {
  return Call([&](Device& device) {
    const std::shared_ptr<Stream> captured = RequireStream(device, stream);
    const Graph::Scope scope = RequireCapture(*captured)->scope();
    std::make_shared<GroupCapture>(nullptr)->BeginCapture(captured, scope);
  });
}

aclError aclmdlRICaptureTaskGrpEnd(aclrtStream stream, aclrtTaskGrp* handle) {
  return Call([&](Device& device) {
    aclrtTaskGrp& result = Output(handle);
    const std::shared_ptr<Stream> captured = RequireStream(device, stream);
    const auto group = std::make_shared<ReplaceableGroup>(EndGroup(*captured, /*is_update=*/false));
    result = &Handles<ReplaceableGroup>::All().Add(group);
    RequireCapture(*captured)->on_destruction.emplace_back(
        [result] { Handles<ReplaceableGroup>::All().Destroy(result); });
    Enqueue(captured, {ChoiceTask{[group] { return group->tasks()->Unfold(); }}});
  });
}

aclError aclmdlRICaptureTaskUpdateBegin(aclrtStream stream, aclrtTaskGrp handle) {
  return Call([&](Device& device) {
    BeginCapture(*std::make_shared<GroupCapture>(Handles<ReplaceableGroup>::All().Get(handle)),
                 RequireStream(device, stream), Graph::Scope::kNobody);
  });
}

aclError aclmdlRICaptureTaskUpdateEnd(aclrtStream stream) {
  return Call([&](Device& device) {
    const std::shared_ptr<Stream> updating = RequireStream(device, stream);
    const std::shared_ptr<GroupCapture> update = EndGroup(*updating, /*is_update=*/true);
    const std::shared_ptr<ReplaceableGroup> group = std::move(update->updated);
    const ptrdiff_t needed = KernelsOf(*group->tasks());
    Require(KernelsOf(*update) == needed, ACL_ERROR_RT_PARAM_INVALID, "the update has {} kernels, and its group has {}",
            KernelsOf(*update), needed);
    // The update is a task of its own stream, so only an event orders it before a replay.
    Enqueue(updating, {ChoiceTask{[group, update] {
              group->Replace(update);
              return std::vector<StreamTask>();
            }}});
  });
}
