// Graphs that a program builds from persistent streams, which start one another and jump by values in device memory.
#include <map>
#include <mutex>

#include "runtime/device/crash_handler.h"
#include "runtime/host/acl/model.h"
#include "runtime/host/acl/waiting.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace belay::detail::acl {

/// The tasks of a bound stream are captured in stretches, since a jump leaves out all that follows it.
struct Stretch : Model {
  explicit Stretch(BoundStreams& whole) : Model(Role::kStretchOfBoundStream), owner(whole) {}

  BoundStreams& owner;
};

class BoundStreams : public std::enable_shared_from_this<BoundStreams> {
 public:
  void Bind(const std::shared_ptr<Stream>& stream, bool is_head) {
    const auto first = std::make_shared<Stretch>(*this);
    BeginCapture(*first, stream, Graph::Scope::kNobody);
    const std::lock_guard lock(mutex_);
    members_[stream.get()] = {stream, CreatePrivateStream(*stream), first, is_head};
  }

  void Unbind(const Stream& stream) {
    // This outlives the lock, since its tasks may free memory.
    const Member member = MemberOf(stream);
    if (const std::shared_ptr<Model> open = Model::Of(stream)) open->EndCapture();
    const std::lock_guard lock(mutex_);
    members_.erase(&stream);
  }

  /// A task that starts `target`, and lets its own stream go on.
  std::function<std::vector<StreamTask>()> Starter(const Stream& target) {
    MemberOf(target);
    // A weak pointer, since the members hold this task.
    return [self = weak_from_this(), address = &target] {
      const std::shared_ptr<BoundStreams> whole = self.lock();
      return whole != nullptr ? whole->Start([&](const Member& member) { return member.bound.get() == address; })
                              : std::vector<StreamTask>();
    };
  }

  StreamTask EndTask() {
    has_end_ = true;
    return {ChoiceTask{[self = weak_from_this()] {
      const std::shared_ptr<BoundStreams> whole = self.lock();
      if (whole == nullptr) return std::vector<StreamTask>();
      const std::lock_guard lock(whole->mutex_);
      return std::vector<StreamTask>{{RecordTask{whole->end_}}};
    }}};
  }

  /// Returns the task that runs the whole graph.
  StreamTask Finish() {
    const std::lock_guard lock(mutex_);
    const bool has_head = std::ranges::any_of(members_, [](const auto& entry) { return entry.second.is_head; });
    Require(has_head && has_end_, ACL_ERROR_RT_PARAM_INVALID,
            "the graph needs a stream with ACL_MODEL_STREAM_FLAG_HEAD, and an aclmdlRIEndTask");
    for (const auto& [stream, member] : members_) Model::Of(*stream)->EndCapture();
    return {ChoiceTask{[self = shared_from_this()] { return self->Run(); }}};
  }

 private:
  struct Member {
    std::shared_ptr<Stream> bound, own;
    std::shared_ptr<Stretch> first;
    bool is_head;
  };

  Member MemberOf(const Stream& stream) {
    const std::lock_guard lock(mutex_);
    const auto found = members_.find(&stream);
    Require(found != members_.end(), ACL_ERROR_RT_PARAM_INVALID, "stream {} is not bound to the graph", stream.id);
    return found->second;
  }

  /// Errors travel with the start of each stream, and so reach the one that runs the graph.
  std::vector<StreamTask> Start(const std::function<bool(const Member&)>& is_started) {
    const auto start = std::make_shared<Marker>(Marker{.passes_error_on = true});
    std::unique_lock lock(mutex_);
    const std::map members = members_;
    lock.unlock();
    for (const auto& [stream, member] : members) {
      if (!is_started(member)) continue;
      ProcessSystem().streams().Submit(member.own, {WaitTask{start}});
      member.first->Replay(member.own);
    }
    return {{RecordTask{start}}};
  }

  std::vector<StreamTask> Run() {
    const auto end = std::make_shared<Marker>(Marker{.passes_error_on = true});
    std::unique_lock lock(mutex_);
    end_ = end;
    lock.unlock();
    std::vector<StreamTask> tasks = Start([](const Member& member) { return member.is_head; });
    tasks.push_back({.work = WaitTask{end}, .resources = shared_from_this()});
    return tasks;
  }

  std::mutex mutex_;
  std::map<const Stream*, Member> members_;
  std::atomic<bool> has_end_ = false;
  std::shared_ptr<Marker> end_;
};

}  // namespace belay::detail::acl

namespace {

std::shared_ptr<Model> RequireBuilt(aclmdlRI handle) {
  std::shared_ptr<Model> model = Handles<Model>::All().Get(handle);
  Require(model->bound_streams != nullptr, ACL_ERROR_RT_PARAM_INVALID,
          "the graph does not come from aclmdlRIBuildBegin");
  return model;
}

BoundStreams& RequireUnfinished(aclmdlRI handle) {
  const std::shared_ptr<Model> model = RequireBuilt(handle);
  Require(!model->is_complete(), ACL_ERROR_RT_PARAM_INVALID, "aclmdlRIBuildEnd has ended the graph");
  return *model->bound_streams;
}

std::shared_ptr<Stretch> RequireStretch(const Stream& stream) {
  const std::shared_ptr<Model> model = Model::Of(stream);
  Require(model != nullptr && model->role == Model::Role::kStretchOfBoundStream, ACL_ERROR_RT_PARAM_INVALID,
          "stream {} is not bound to a graph that is being built", stream.id);
  return std::static_pointer_cast<Stretch>(model);
}

/// The value is 0 once its memory has been freed.
std::function<int64_t()> ReaderOf(const void* address, aclrtCompareDataType type) {
  Require(Index(type) <= ACL_RT_SWITCH_INT64, ACL_ERROR_INVALID_PARAM, "{} is no type to compare", Index(type));
  const size_t bytes = type == ACL_RT_SWITCH_INT32 ? sizeof(int32_t) : sizeof(int64_t);
  Require(ProcessSystem().memory().index().Covers(address, bytes), ACL_ERROR_INVALID_PARAM,
          "{} is not in a live allocation", address);
  return [address, type] {
    const AccessForDevice access;
    return type == ACL_RT_SWITCH_INT32 ? *static_cast<const int32_t*>(address) : *static_cast<const int64_t*>(address);
  };
}

std::function<bool(int64_t, int64_t)> ComparisonOf(aclrtCondition condition) {
  switch (condition) {
    case ACL_RT_EQUAL:
      return std::equal_to();
    case ACL_RT_NOT_EQUAL:
      return std::not_equal_to();
    case ACL_RT_GREATER:
      return std::greater();
    case ACL_RT_GREATER_OR_EQUAL:
      return std::greater_equal();
    case ACL_RT_LESS:
      return std::less();
    case ACL_RT_LESS_OR_EQUAL:
      return std::less_equal();
  }
  throw Failure{ACL_ERROR_INVALID_PARAM, fmt::format("{} is no condition", Index(condition))};
}

}  // namespace

aclError aclmdlRIBuildBegin(aclmdlRI* modelRI, uint32_t flag) {
  return Call([&](Device&) {
    aclmdlRI& result = Output(modelRI);
    RequireZero(flag, "flag");
    Model& model = Handles<Model>::All().Create(Model::Role::kWhole);
    model.bound_streams = std::make_shared<BoundStreams>();
    result = &model;
  });
}

aclError aclmdlRIBindStream(aclmdlRI modelRI, aclrtStream stream, uint32_t flag) {
  return Call([&](Device& device) {
    Require(flag == ACL_MODEL_STREAM_FLAG_HEAD || flag == ACL_MODEL_STREAM_FLAG_DEFAULT, ACL_ERROR_INVALID_PARAM,
            "{:#x} is no flag of a bound stream", flag);
    const std::shared_ptr<Stream> bound = RequireStream(device, stream);
    Require(bound->is_persistent, ACL_ERROR_RT_PARAM_INVALID, "the stream was made without ACL_STREAM_PERSISTENT");
    RequireUnfinished(modelRI).Bind(bound, flag == ACL_MODEL_STREAM_FLAG_HEAD);
  });
}

aclError aclmdlRIUnbindStream(aclmdlRI modelRI, aclrtStream stream) {
  return Call([&](Device& device) { RequireBuilt(modelRI)->bound_streams->Unbind(*RequireStream(device, stream)); });
}

aclError aclmdlRIEndTask(aclmdlRI modelRI, aclrtStream stream) {
  return Call([&](Device& device) {
    const std::shared_ptr<Stream> bound = RequireStream(device, stream);
    BoundStreams& whole = RequireStretch(*bound)->owner;
    Require(&whole == &RequireUnfinished(modelRI), ACL_ERROR_RT_PARAM_INVALID, "the stream is bound to another graph");
    Enqueue(bound, whole.EndTask());
  });
}

aclError aclmdlRIBuildEnd(aclmdlRI modelRI, void* reserve) {
  return Call([&](Device&) {
    Require(reserve == nullptr, ACL_ERROR_INVALID_PARAM, "reserve must be null");
    StreamTask run = RequireUnfinished(modelRI).Finish();
    const std::shared_ptr<Model> model = RequireBuilt(modelRI);
    model->Prepend(std::move(run));
    model->EndCapture();
  });
}

aclError aclrtActiveStream(aclrtStream activeStream, aclrtStream stream) {
  return Call([&](Device& device) {
    const std::shared_ptr<Stream> bound = RequireStream(device, stream);
    Enqueue(bound, {ChoiceTask{RequireStretch(*bound)->owner.Starter(*RequireStream(device, activeStream))}});
  });
}

aclError aclrtSwitchStream(void* leftValue, aclrtCondition cond, void* rightValue, aclrtCompareDataType dataType,
                           aclrtStream trueStream, aclrtStream falseStream, aclrtStream stream) {
  return Call([&](Device& device) {
    Require(falseStream == nullptr, ACL_ERROR_INVALID_PARAM, "falseStream must be null");
    const std::shared_ptr<Stream> bound = RequireStream(device, stream);
    const std::shared_ptr<Stretch> stretch = RequireStretch(*bound);
    const auto rest = std::make_shared<Stretch>(stretch->owner);
    const auto choose = [left = ReaderOf(leftValue, dataType), right = ReaderOf(rightValue, dataType),
                         holds = ComparisonOf(cond), jump = stretch->owner.Starter(*RequireStream(device, trueStream)),
                         rest] { return holds(left(), right()) ? jump() : rest->Unfold(); };
    Enqueue(bound, {ChoiceTask{choose}});
    stretch->EndCapture();
    rest->BeginCapture(bound, Graph::Scope::kNobody);
  });
}
