#include <thread>

#include "tests/runtime/acl/stream_fixture.h"
#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::HasSubstr;

class Graphs : public TwoStreams {
 protected:
  Graphs() { EXPECT_EQ(aclrtCreateEventExWithFlag(&event_, ACL_EVENT_SYNC), ACL_SUCCESS); }

  void Link(aclrtStream from, aclrtStream to) const {
    EXPECT_EQ(aclrtRecordEvent(event_, from), ACL_SUCCESS);
    EXPECT_EQ(aclrtStreamWaitEvent(to, event_), ACL_SUCCESS);
  }

  void Begin(aclmdlRICaptureMode mode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL) const {
    ASSERT_EQ(aclmdlRICaptureBegin(first_, mode), ACL_SUCCESS);
  }

  aclrtEvent event_ = nullptr;
  aclmdlRI graph_ = nullptr;
};

TEST_F(Graphs, RunNothingAtCaptureAndAllTheirStreamsAtEachReplay) {
  aclmdlRICaptureStatus status = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  Begin();
  Append(1, first_);
  Link(first_, second_);
  EXPECT_EQ(aclmdlRICaptureGetInfo(second_, &status, nullptr), ACL_SUCCESS);
  EXPECT_EQ(status, ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE);
  Append(2, second_);
  Link(second_, first_);
  Append(3, first_);
  ASSERT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  EXPECT_EQ(Digits(), 0);
  for (aclrtStream stream : {first_, second_}) {
    EXPECT_EQ(aclmdlRIExecuteAsync(graph_, stream), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_SUCCESS);
  }
  EXPECT_EQ(Digits(), 123123);

  const Project project;
  EXPECT_EQ(aclmdlRIDebugJsonPrint(graph_, (project.folder() / "graph.json").c_str(), 0), ACL_SUCCESS);
  EXPECT_THAT(ReadFile(project.folder() / "graph.json"), HasSubstr("\"name\": \"append\""));
  EXPECT_EQ(aclmdlRIDestroy(graph_), ACL_SUCCESS);
  EXPECT_EQ(aclmdlRIExecuteAsync(graph_, first_), ACL_ERROR_RT_INVALID_HANDLE);
}

TEST_F(Graphs, PassTheFailureOfAJoinedStreamToTheOneThatReplays) {
  Begin();
  Link(first_, second_);
  Append(0, second_);
  Link(second_, first_);
  ASSERT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  EXPECT_EQ(aclmdlRIExecuteAsync(graph_, first_), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first_), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  EXPECT_THAT(TakeFindings(), HasSubstr("on purpose"));
}

TEST_F(Graphs, RefuseAStreamWithWorkAfterItsLastJoin) {
  Begin();
  Link(first_, second_);
  Link(second_, first_);
  Append(1, second_);
  EXPECT_EQ(aclmdlRICaptureEnd(second_, &graph_), ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED);
  EXPECT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_ERROR_RT_STREAM_UNJOINED);
  EXPECT_EQ(graph_, nullptr);
  EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
}

TEST_F(Graphs, RefuseEveryWaitOfTheHostDuringACapture) {
  aclrtStreamStatus status = ACL_STREAM_STATUS_COMPLETE;
  EXPECT_EQ(aclrtRecordEvent(event_, second_), ACL_SUCCESS);
  Begin(ACL_MODEL_RI_CAPTURE_MODE_RELAXED);
  EXPECT_EQ(aclrtStreamWaitEvent(first_, event_), ACL_ERROR_RT_CAPTURE_DEPENDENCY);
  EXPECT_EQ(aclrtRecordEvent(event_, first_), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first_), ACL_ERROR_RT_STREAM_CAPTURED);
  EXPECT_EQ(aclrtStreamQuery(first_, &status), ACL_ERROR_RT_STREAM_CAPTURED);
  EXPECT_EQ(aclrtSynchronizeDevice(), ACL_ERROR_RT_STREAM_CAPTURED);
  EXPECT_EQ(aclrtSynchronizeEvent(event_), ACL_ERROR_RT_EVENT_CAPTURED);
  EXPECT_EQ(aclrtSynchronizeStream(second_), ACL_SUCCESS);
  EXPECT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  EXPECT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_ERROR_RT_STREAM_NOT_CAPTURED);
}

TEST_F(Graphs, ForbidCopiesOutsideStreamsToTheThreadsThatTheModeNames) {
  const auto fill = [&] { return aclrtMemset(digits_.data(), 8, 0, 8); };
  const auto fill_on_other_thread = [&] {
    aclError status = ACL_SUCCESS;
    std::thread([&] { status = fill(); }).join();
    return status;
  };
  constexpr aclError kRefused = ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT;
  const struct {
    aclmdlRICaptureMode mode;
    aclError own, other;
  } cases[] = {{ACL_MODEL_RI_CAPTURE_MODE_GLOBAL, kRefused, kRefused},
               {ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL, kRefused, ACL_SUCCESS},
               {ACL_MODEL_RI_CAPTURE_MODE_RELAXED, ACL_SUCCESS, ACL_SUCCESS}};
  for (const auto& [mode, own, other] : cases) {
    Begin(mode);
    EXPECT_EQ(fill(), own);
    EXPECT_EQ(fill_on_other_thread(), other);
    aclmdlRICaptureMode heeded = ACL_MODEL_RI_CAPTURE_MODE_RELAXED;
    EXPECT_EQ(aclmdlRICaptureThreadExchangeMode(&heeded), ACL_SUCCESS);
    EXPECT_EQ(heeded, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL);
    EXPECT_EQ(fill(), ACL_SUCCESS);
    EXPECT_EQ(aclmdlRICaptureThreadExchangeMode(&heeded), ACL_SUCCESS);
    EXPECT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  }
}

TEST_F(Graphs, WaitAtEachReplayForTheLatestRecordOfAnExternalEvent) {
  aclrtNotify notify = nullptr;
  ASSERT_EQ(aclrtCreateNotify(&notify, 0), ACL_SUCCESS);
  Begin();
  EXPECT_EQ(aclrtStreamWaitEventWithFlag(first_, event_, 0, ACL_EVENT_WAIT_EXTERNAL), ACL_SUCCESS);
  Append(2, first_);
  ASSERT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  for (int replay = 0; replay < 2; ++replay) {
    EXPECT_EQ(aclrtWaitAndResetNotify(notify, second_, 0), ACL_SUCCESS);
    Append(1, second_);
    EXPECT_EQ(aclrtRecordEvent(event_, second_), ACL_SUCCESS);
    EXPECT_EQ(aclmdlRIExecuteAsync(graph_, first_), ACL_SUCCESS);
    EXPECT_EQ(aclrtRecordNotify(notify, nullptr), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeStream(first_), ACL_SUCCESS);
  }
  EXPECT_EQ(Digits(), 1212);
}

TEST_F(Graphs, RunTheUpdateOfATaskGroupThatIsSubmittedAfterTheReplay) {
  aclrtEvent updated = nullptr;
  aclrtTaskGrp group = nullptr;
  ASSERT_EQ(aclrtCreateEventWithFlag(&updated, ACL_EVENT_EXTERNAL), ACL_SUCCESS);
  Begin();
  Append(1, first_);
  EXPECT_EQ(aclrtStreamWaitEvent(first_, updated), ACL_SUCCESS);
  EXPECT_EQ(aclrtResetEvent(updated, first_), ACL_SUCCESS);
  ASSERT_EQ(aclmdlRICaptureTaskGrpBegin(first_), ACL_SUCCESS);
  Append(2, first_);
  ASSERT_EQ(aclmdlRICaptureTaskGrpEnd(first_, &group), ACL_SUCCESS);
  Append(9, first_);
  ASSERT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  for (const uint64_t digit : {3, 4}) {
    EXPECT_EQ(aclmdlRIExecuteAsync(graph_, first_), ACL_SUCCESS);
    ASSERT_EQ(aclmdlRICaptureTaskUpdateBegin(second_, group), ACL_SUCCESS);
    Append(digit, second_);
    EXPECT_EQ(aclmdlRICaptureTaskUpdateEnd(second_), ACL_SUCCESS);
    EXPECT_EQ(aclrtRecordEvent(updated, second_), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
  }
  EXPECT_EQ(Digits(), 139149);
  ASSERT_EQ(aclmdlRICaptureTaskUpdateBegin(second_, group), ACL_SUCCESS);
  EXPECT_EQ(aclmdlRICaptureTaskUpdateEnd(second_), ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_EQ(aclmdlRIDestroy(graph_), ACL_SUCCESS);
  EXPECT_EQ(aclmdlRICaptureTaskUpdateBegin(second_, group), ACL_ERROR_RT_INVALID_HANDLE);
}

TEST_F(Graphs, ChooseAndRepeatBodiesByAWordOfMemory) {
  const struct {
    aclmdlRICondTaskType type;
    uint32_t bodies, value;
    uint64_t digits;
  } cases[] = {{ACL_MODEL_RI_COND_TYPE_IF, 2, 5, 19},     {ACL_MODEL_RI_COND_TYPE_IF, 2, 0, 29},
               {ACL_MODEL_RI_COND_TYPE_IF, 1, 0, 9},      {ACL_MODEL_RI_COND_TYPE_WHILE, 1, 0, 9},
               {ACL_MODEL_RI_COND_TYPE_WHILE, 1, 1, 119}, {ACL_MODEL_RI_COND_TYPE_SWITCH, 3, 2, 39},
               {ACL_MODEL_RI_COND_TYPE_SWITCH, 3, 3, 9}};
  for (const auto& [type, count, value, digits] : cases) {
    const DeviceBuffer<uint64_t> next(1, 7);
    std::vector<aclmdlRI> bodies(count);
    aclmdlRICondHandle condition = nullptr;
    uint64_t* word = nullptr;
    ASSERT_EQ(aclrtMemset(digits_.data(), 8, 0, 8), ACL_SUCCESS);
    Begin();
    EXPECT_EQ(aclmdlRICaptureGetInfo(first_, nullptr, &graph_), ACL_SUCCESS);
    ASSERT_EQ(aclmdlRICondHandleCreate(graph_, value, ACL_MODEL_RI_COND_HANDLE_ASSIGN_DEFAULT, &condition),
              ACL_SUCCESS);
    EXPECT_EQ(aclmdlRICondHandleGetCondPtr(condition, &word), ACL_SUCCESS);
    ASSERT_EQ(aclmdlRIAddCondTask({condition, type, count, bodies.data()}, first_, 0), ACL_SUCCESS);
    for (uint32_t body = 0; body < count; ++body) {
      ASSERT_EQ(aclmdlRICaptureToModelRIBegin(second_, bodies[body], ACL_MODEL_RI_CAPTURE_MODE_GLOBAL), ACL_SUCCESS);
      Append(body + 1, second_);
      // The word becomes 7 after the first pass, and 0 after the second.
      EXPECT_EQ(aclrtMemcpyAsync(word, 8, next.data(), 8, ACL_MEMCPY_DEVICE_TO_DEVICE, second_), ACL_SUCCESS);
      EXPECT_EQ(aclrtValueWrite(next.data(), 0, 0, second_), ACL_SUCCESS);
      EXPECT_EQ(aclmdlRICaptureEnd(second_, &bodies[body]), ACL_SUCCESS);
    }
    Append(9, first_);
    ASSERT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
    EXPECT_EQ(aclmdlRIExecuteAsync(bodies[0], first_), ACL_ERROR_RT_PARAM_INVALID);
    EXPECT_EQ(aclmdlRIExecuteAsync(graph_, first_), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeStream(first_), ACL_SUCCESS);
    EXPECT_EQ(Digits(), digits);
    EXPECT_EQ(aclmdlRIDestroy(graph_), ACL_SUCCESS);
  }
}

TEST_F(Graphs, OfBoundStreamsJumpByAComparisonAndEndAtTheirEndTask) {
  const DeviceBuffer<int32_t> values(std::vector{-1, 5});
  aclrtStream head = nullptr, detour = nullptr, last = nullptr;
  ASSERT_EQ(aclmdlRIBuildBegin(&graph_, 0), ACL_SUCCESS);
  EXPECT_EQ(aclmdlRIBindStream(graph_, first_, ACL_MODEL_STREAM_FLAG_HEAD), ACL_ERROR_RT_PARAM_INVALID);
  for (aclrtStream* stream : {&head, &detour, &last}) {
    ASSERT_EQ(aclrtCreateStreamWithConfig(stream, 0, ACL_STREAM_PERSISTENT), ACL_SUCCESS);
    ASSERT_EQ(aclmdlRIBindStream(graph_, *stream,
                                 stream == &head ? ACL_MODEL_STREAM_FLAG_HEAD : ACL_MODEL_STREAM_FLAG_DEFAULT),
              ACL_SUCCESS);
  }
  Append(1, head);
  EXPECT_EQ(
      aclrtSwitchStream(values.data(), ACL_RT_LESS, values.data() + 1, ACL_RT_SWITCH_INT32, detour, nullptr, head),
      ACL_SUCCESS);
  Append(2, head);
  EXPECT_EQ(aclrtActiveStream(last, head), ACL_SUCCESS);
  Append(3, detour);
  EXPECT_EQ(aclrtMemsetAsync(values.data(), 8, 0, 8, detour), ACL_SUCCESS);
  EXPECT_EQ(aclrtActiveStream(last, detour), ACL_SUCCESS);
  Append(4, last);
  EXPECT_EQ(aclmdlRIBuildEnd(graph_, nullptr), ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_EQ(aclmdlRIEndTask(graph_, last), ACL_SUCCESS);
  ASSERT_EQ(aclmdlRIBuildEnd(graph_, nullptr), ACL_SUCCESS);
  for (int replay = 0; replay < 2; ++replay) EXPECT_EQ(aclmdlRIExecuteAsync(graph_, first_), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first_), ACL_SUCCESS);
  EXPECT_EQ(Digits(), 134124);

  EXPECT_EQ(aclmdlRIUnbindStream(graph_, head), ACL_SUCCESS);
  Append(5, head);
  EXPECT_EQ(aclrtDestroyStream(head), ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("a persistent stream is given a task outside the building of a graph"));
  EXPECT_EQ(aclmdlRIDestroy(graph_), ACL_SUCCESS);
  TakeFindings();
}

TEST_F(Graphs, FailWhenReplayedAfterTheirMemoryIsFreed) {
  {
    const DeviceBuffer<uint64_t> freed(1);
    Begin();
    EXPECT_EQ(aclrtMemcpyAsync(digits_.data(), 8, freed.data(), 8, ACL_MEMCPY_DEVICE_TO_DEVICE, first_), ACL_SUCCESS);
    ASSERT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  }
  EXPECT_EQ(aclmdlRIExecuteAsync(graph_, first_), ACL_SUCCESS);
  EXPECT_NE(aclrtSynchronizeStream(first_), ACL_SUCCESS);
  EXPECT_THAT(aclGetRecentErrMsg(), Finds("out-of-bounds", "after its memory has been freed"));
  TakeFindings();
}

}  // namespace
}  // namespace belay::test
