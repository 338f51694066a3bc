// The logging and checking macros of operators' host code.
#pragma once

#include "belay/tiling/op/contexts.h"
#include "belay/tiling/op/system_log.h"

namespace belay::detail {

/// Prints "FILE:LINE: LEVEL: SUBJECT: message".
BELAY_TILING_API void LogFromOperator(int level, const char* file, int line, const char* subject, const char* format,
                                      ...);

/// Who a message is about: a name, or a context.
inline std::string LogSubject(const std::string& name) { return name; }
inline std::string LogSubject(const char* name) { return name != nullptr ? name : "nil"; }
inline std::string LogSubject(std::nullptr_t) { return "nil"; }
template <typename Context>
auto LogSubject(const Context* context) -> decltype(std::string(context->GetNodeName())) {
  return context != nullptr ? context->GetNodeName() : "nil";
}

}  // namespace belay::detail

namespace Ops::Base {

/// Gives the name by which a message speaks of a context.
template <typename Subject>
std::string GetOpInfo(const Subject& subject) {
  return belay::detail::LogSubject(subject);
}

/// Gives the characters of either kind of string.
inline const char* GetSafeStr(const char* text) { return text; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

/// Writes a type, a format or shapes as text for a message.
inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

inline std::string ToString(const gert::Shape& shape) {
  std::string text;
  for (size_t i = 0; i < shape.GetDimNum(); ++i) text += (i == 0 ? "" : ", ") + std::to_string(shape.GetDim(i));
  return "[" + text + "]";
}

inline std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::string text;
  for (const gert::Shape* shape : shapes) text += (text.empty() ? "" : ", ") + ToString(*shape);
  return "[" + text + "]";
}

}  // namespace Ops::Base

inline constexpr int32_t OP_MODULE_ID = OP;

#ifndef likely
#define likely(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), 0)
#endif

/// Logs a message at the given level. The arguments are evaluated only if the message is printed.
#define OpLogSub(module, level, subject, ...)                                                                   \
  do {                                                                                                          \
    if (CheckLogLevel(OP_MODULE_ID, level) == 1)                                                                \
      ::belay::detail::LogFromOperator(level, __FILE__, __LINE__, ::belay::detail::LogSubject(subject).c_str(), \
                                       "" __VA_ARGS__);                                                         \
  } while (false)

/// These log a message in printf's format, at the levels debug, info, warning and error. The last two go to standard
/// error, and the others do so with BELAY_LOG=debug.
///@{
#define OP_LOGD(subject, ...) OpLogSub(OP, DLOG_DEBUG, subject, __VA_ARGS__)
#define OP_LOGI(subject, ...) OpLogSub(OP, DLOG_INFO, subject, __VA_ARGS__)
#define OP_LOGW(subject, ...) OpLogSub(OP, DLOG_WARN, subject, __VA_ARGS__)
#define OP_LOGE(subject, ...) OpLogSub(OP, DLOG_ERROR, subject, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(subject, ...) OpLogSub(OP, DLOG_ERROR, subject, __VA_ARGS__)

#define D_OP_LOGD(subject, ...) OpLogSub(OP, DLOG_DEBUG, subject, __VA_ARGS__)
#define D_OP_LOGI(subject, ...) OpLogSub(OP, DLOG_INFO, subject, __VA_ARGS__)
#define D_OP_LOGW(subject, ...) OpLogSub(OP, DLOG_WARN, subject, __VA_ARGS__)
#define D_OP_LOGE(subject, ...) OpLogSub(OP, DLOG_ERROR, subject, __VA_ARGS__)
///@}

/// If `is_wrong` is true, runs the statement `log` and then the statement `leave`.
#define OP_CHECK_IF(is_wrong, log, leave) \
  do {                                    \
    if (is_wrong) {                       \
      log;                                \
      leave;                              \
    }                                     \
  } while (false)

/// Logs an error, and returns GRAPH_FAILED from the caller, if the pointer is null.
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)

// Errors of a fixed form. Their arguments are strings: the subject, a parameter's name, what it has, and either what it
// should have or a reason.
#define BELAY_LOG_WRONG(property, link, subject, name, actual, rest)                                                 \
  OP_LOGE(subject, "the " property " of %s is %s" link "%s", std::string(name).c_str(), std::string(actual).c_str(), \
          std::string(rest).c_str())
#define BELAY_LOG_EXPECTED(property, ...) BELAY_LOG_WRONG(property, ", and should be ", __VA_ARGS__)
#define BELAY_LOG_REASON(property, ...) BELAY_LOG_WRONG(property, ": ", __VA_ARGS__)

/// Each logs an error of a fixed form. The arguments are strings: the subject, a parameter's name, what it has, and
/// either what it should have or a reason.
///@{
#define OP_LOGE_FOR_INVALID_SHAPE(...) BELAY_LOG_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) BELAY_LOG_REASON("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) BELAY_LOG_REASON("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) BELAY_LOG_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) BELAY_LOG_REASON("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) BELAY_LOG_REASON("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) BELAY_LOG_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) BELAY_LOG_REASON("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) BELAY_LOG_REASON("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) BELAY_LOG_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) BELAY_LOG_REASON("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) BELAY_LOG_REASON("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) BELAY_LOG_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) BELAY_LOG_REASON("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) BELAY_LOG_REASON("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) BELAY_LOG_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) BELAY_LOG_REASON("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) BELAY_LOG_REASON("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) BELAY_LOG_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) BELAY_LOG_REASON("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) BELAY_LOG_EXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(subject, name, count, expected) \
  BELAY_LOG_EXPECTED("number of tensors", subject, name, std::to_string(count), expected)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) BELAY_LOG_REASON("number of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(subject, name, reason) \
  OP_LOGE(subject, "%s is wrong: %s", std::string(name).c_str(), std::string(reason).c_str())

#define OP_LOGE_FOR_INVALID_CONFIG(subject, file, ...) BELAY_LOG_EXPECTED("setting", subject, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(subject, file, ...) BELAY_LOG_REASON("setting", subject, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(subject, file, ...) BELAY_LOG_REASON("setting", subject, __VA_ARGS__)

#define OP_LOGE_WITH_INVALID_ATTR(...) BELAY_LOG_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) BELAY_LOG_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) BELAY_LOG_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) BELAY_LOG_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(subject, index, ...) \
  BELAY_LOG_EXPECTED("shape", subject, "input " + std::to_string(index), __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(subject, index, ...) \
  BELAY_LOG_EXPECTED("size", subject, "input " + std::to_string(index), __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(subject, name) OP_LOGE(subject, "%s is missing", std::string(name).c_str())
///@}
