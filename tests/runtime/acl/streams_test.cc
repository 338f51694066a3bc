#include <pthread.h>

#include <atomic>
#include <thread>

#include "tests/runtime/acl/stream_fixture.h"

namespace belay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Streams = TwoStreams;

TEST_F(Streams, HoldTheirTasksBehindAWaitUntilALaterRecord) {
  aclrtNotify notify = nullptr;
  aclrtEvent done = nullptr;
  aclrtStreamStatus status = ACL_STREAM_STATUS_COMPLETE;
  aclrtEventRecordedStatus recorded = ACL_EVENT_RECORDED_STATUS_COMPLETE;
  ASSERT_EQ(aclrtCreateNotify(&notify, 0), ACL_SUCCESS);
  ASSERT_EQ(aclrtCreateEvent(&done), ACL_SUCCESS);
  EXPECT_EQ(aclrtWaitAndResetNotify(notify, first_, 0), ACL_SUCCESS);
  Append(2, first_);
  EXPECT_EQ(aclrtRecordEvent(done, first_), ACL_SUCCESS);
  EXPECT_EQ(aclrtStreamQuery(first_, &status), ACL_SUCCESS);
  EXPECT_EQ(status, ACL_STREAM_STATUS_NOT_READY);
  EXPECT_EQ(aclrtQueryEventStatus(done, &recorded), ACL_SUCCESS);
  EXPECT_EQ(recorded, ACL_EVENT_RECORDED_STATUS_NOT_READY);
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(first_, 1), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
  EXPECT_EQ(aclrtSynchronizeEventWithTimeout(done, 1), ACL_ERROR_RT_EVENT_SYNC_TIMEOUT);
  Append(1, second_);
  EXPECT_EQ(aclrtRecordNotify(notify, second_), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeEvent(done), ACL_SUCCESS);
  EXPECT_EQ(Digits(), 12);
  EXPECT_EQ(aclrtDestroyNotify(notify), ACL_SUCCESS);
}

TEST_F(Streams, WaitForAWordOfMemoryInEachWayOfComparing) {
  const DeviceBuffer<uint64_t> word(1);
  const struct {
    uint32_t flag;
    uint64_t operand, too_early, awaited;
  } cases[] = {{ACL_STREAM_WAIT_VALUE_GEQ, 5, UINT64_MAX, 6},
               {ACL_STREAM_WAIT_VALUE_EQ, 5, 6, 5},
               {ACL_STREAM_WAIT_VALUE_AND, 6, 9, 3},
               {ACL_STREAM_WAIT_VALUE_NOR, 1, ~uint64_t{1}, 2}};
  for (const auto& [flag, operand, too_early, awaited] : cases) {
    EXPECT_EQ(aclrtValueWrite(word.data(), too_early, 0, second_), ACL_SUCCESS);
    EXPECT_EQ(aclrtValueWait(word.data(), operand, flag, first_), ACL_SUCCESS);
    Append(2, first_);
    Append(1, second_);
    EXPECT_EQ(aclrtValueWrite(word.data(), awaited, 0, second_), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
  }
  EXPECT_EQ(Digits(), 12121212);
  EXPECT_EQ(aclrtValueWait(word.data() + 512, 0, 0, first_), ACL_ERROR_INVALID_PARAM);
}

TEST_F(Streams, GoOnAfterAFailureUnlessToldToStop) {
  ASSERT_EQ(aclrtSetStreamFailureMode(second_, ACL_STOP_ON_FAILURE), ACL_SUCCESS);
  for (aclrtStream stream : {first_, second_}) {
    for (const uint64_t digit : {1, 0, 2}) Append(digit, stream);
    EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  }
  EXPECT_EQ(Digits(), 121);
  EXPECT_EQ(aclrtSynchronizeStream(first_), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(second_), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  EXPECT_THAT(TakeFindings(), HasSubstr("on purpose"));
}

TEST_F(Streams, DropTheirWaitingTasksWhenAborted) {
  aclrtNotify never = nullptr;
  ASSERT_EQ(aclrtCreateNotify(&never, 0), ACL_SUCCESS);
  EXPECT_EQ(aclrtWaitAndResetNotify(never, first_, 0), ACL_SUCCESS);
  Append(1, first_);
  EXPECT_EQ(aclrtStreamAbort(first_), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first_), ACL_ERROR_RT_STREAM_ABORT);
  Append(2, first_);
  EXPECT_EQ(aclrtSynchronizeStream(first_), ACL_SUCCESS);
  EXPECT_EQ(Digits(), 2);
}

TEST_F(Streams, RunAHostFunctionOnAnotherThreadBeforeTheirNextTask) {
  struct Seen {
    aclrtStream stream;
    std::atomic<bool> may_return = false;
    std::thread::id thread;
    aclError status_of_wait = ACL_SUCCESS;
  } seen = {first_};
  const auto callback = [](void* argument) {
    Seen& own = *static_cast<Seen*>(argument);
    own.thread = std::this_thread::get_id();
    own.status_of_wait = aclrtSynchronizeStream(own.stream);
    own.may_return.wait(false);
  };
  Append(1, first_);
  ASSERT_EQ(aclrtLaunchHostFunc(first_, callback, &seen), ACL_SUCCESS);
  Append(2, first_);
  EXPECT_EQ(Digits(), 1);
  seen.may_return = true;
  seen.may_return.notify_all();
  EXPECT_EQ(aclrtSynchronizeStream(first_), ACL_SUCCESS);
  EXPECT_EQ(Digits(), 12);
  EXPECT_NE(seen.thread, std::this_thread::get_id());
  EXPECT_EQ(seen.status_of_wait, ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
}

TEST_F(Streams, HandCallbacksToTheSubscribedThread) {
  int calls = 0;
  const auto count = [](void* counter) { ++*static_cast<int*>(counter); };
  EXPECT_EQ(aclrtLaunchCallback(count, &calls, ACL_CALLBACK_BLOCK, first_), ACL_ERROR_RT_STREAM_NO_CB_REG);
  EXPECT_EQ(aclrtProcessReport(1), ACL_ERROR_RT_THREAD_SUBSCRIBE);
  ASSERT_EQ(aclrtSubscribeReport(pthread_self(), first_), ACL_SUCCESS);
  EXPECT_EQ(aclrtProcessReport(1), ACL_ERROR_RT_REPORT_TIMEOUT);
  EXPECT_EQ(aclrtLaunchCallback(count, &calls, ACL_CALLBACK_NO_BLOCK, first_), ACL_SUCCESS);
  Append(1, first_);
  EXPECT_EQ(aclrtLaunchCallback(count, &calls, ACL_CALLBACK_BLOCK, first_), ACL_SUCCESS);
  Append(2, first_);
  EXPECT_EQ(aclrtProcessReport(-1), ACL_SUCCESS);
  EXPECT_EQ(Digits(), 1);
  EXPECT_EQ(aclrtProcessReport(-1), ACL_SUCCESS);
  EXPECT_EQ(Digits(), 12);
  EXPECT_EQ(calls, 2);
  EXPECT_EQ(aclrtUnSubscribeReport(pthread_self(), first_), ACL_SUCCESS);
}

TEST_F(Streams, DescribeAFailedTaskToTheExceptionCallback) {
  static std::vector<uint32_t> described;
  ASSERT_EQ(aclrtSetExceptionInfoCallback([](aclrtExceptionInfo* info) {
              described = {aclrtGetTaskIdFromExceptionInfo(info), aclrtGetStreamIdFromExceptionInfo(info),
                           aclrtGetDeviceIdFromExceptionInfo(info), aclrtGetErrorCodeFromExceptionInfo(info)};
            }),
            ACL_SUCCESS);
  int32_t stream = -1;
  uint32_t task = 0;
  Append(1, second_);
  Append(0, second_);
  EXPECT_EQ(aclrtStreamGetId(second_, &stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetThreadLastTaskId(&task), ACL_SUCCESS);
  EXPECT_THAT(described, ElementsAre(task, stream, 0, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION));
  EXPECT_EQ(aclrtSetExceptionInfoCallback(nullptr), ACL_SUCCESS);
  EXPECT_THAT(TakeFindings(), HasSubstr("on purpose"));
}

TEST_F(Streams, AnnounceTheirBirthAndDeathAndKeepTheirConfiguration) {
  std::vector<aclrtStreamState> states;
  const auto note = [](aclrtStream, aclrtStreamState state, void* list) {
    static_cast<std::vector<aclrtStreamState>*>(list)->push_back(state);
  };
  aclrtStream stream = nullptr;
  uint32_t flags = 0, priority = 0;
  ASSERT_EQ(aclrtRegStreamStateCallback("test", note, &states), ACL_SUCCESS);
  ASSERT_EQ(aclrtCreateStreamWithConfig(&stream, 3, ACL_STREAM_FAST_SYNC), ACL_SUCCESS);
  EXPECT_EQ(aclrtStreamGetFlags(stream, &flags), ACL_SUCCESS);
  EXPECT_EQ(aclrtStreamGetPriority(stream, &priority), ACL_SUCCESS);
  EXPECT_EQ(std::pair(flags, priority), std::pair(ACL_STREAM_FAST_SYNC, 3U));
  EXPECT_EQ(aclrtDestroyStream(stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtRegStreamStateCallback("test", nullptr, nullptr), ACL_SUCCESS);
  EXPECT_THAT(states, ElementsAre(ACL_RT_STREAM_STATE_CREATE_POST, ACL_RT_STREAM_STATE_DESTROY_PRE));
}

TEST_F(Streams, RefuseHandlesThatAreDestroyedOrOfAnotherKind) {
  aclrtEvent event = nullptr;
  ASSERT_EQ(aclrtCreateEvent(&event), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(event), ACL_ERROR_RT_STREAM_CONTEXT);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("the stream was never created, or is destroyed"));
  EXPECT_EQ(aclrtSynchronizeEvent(first_), ACL_ERROR_RT_INVALID_HANDLE);
  EXPECT_EQ(aclrtRecordNotify(event, first_), ACL_ERROR_RT_INVALID_HANDLE);
  EXPECT_EQ(aclmdlRIExecuteAsync(event, first_), ACL_ERROR_RT_INVALID_HANDLE);
  EXPECT_EQ(aclrtDestroyEvent(event), ACL_SUCCESS);
  EXPECT_EQ(aclrtStreamWaitEvent(first_, event), ACL_ERROR_RT_INVALID_HANDLE);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("the event was never created, or is destroyed"));
}

TEST_F(Streams, UseAnEventOnlyAsItsFlagsAllow) {
  aclrtEvent timed = nullptr, synchronising = nullptr;
  uint64_t microseconds = 0;
  ASSERT_EQ(aclrtCreateEventWithFlag(&timed, ACL_EVENT_TIME_LINE), ACL_SUCCESS);
  ASSERT_EQ(aclrtCreateEventExWithFlag(&synchronising, ACL_EVENT_SYNC), ACL_SUCCESS);
  for (aclrtEvent event : {timed, synchronising}) EXPECT_EQ(aclrtRecordEvent(event, first_), ACL_SUCCESS);
  EXPECT_EQ(aclrtStreamWaitEvent(second_, timed), ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_EQ(aclrtStreamWaitEvent(second_, synchronising), ACL_SUCCESS);
  EXPECT_EQ(aclrtEventGetTimestamp(synchronising, &microseconds), ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID);
  EXPECT_EQ(aclrtEventGetTimestamp(timed, &microseconds), ACL_SUCCESS);
  EXPECT_GT(microseconds, 0);
  EXPECT_EQ(aclrtResetEvent(synchronising, first_), ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
}

}  // namespace
}  // namespace belay::test
