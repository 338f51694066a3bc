// acl/acl_rt_compile.h: compiles a kernel's source while the program runs. The result is for aclrtBinaryLoadFromData.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ACL_ERROR_RTC_INVALID_PROG 176000
#define ACL_ERROR_RTC_INVALID_INPUT 176001
#define ACL_ERROR_RTC_INVALID_OPTION 176002
#define ACL_ERROR_RTC_COMPILATION 176003
#define ACL_ERROR_RTC_LINKING 176004
#define ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION 176005
#define ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION 176006
#define ACL_ERROR_RTC_NAME_EXPR_NOT_VALID 176007
#define ACL_ERROR_RTC_PROG_CREATION_FAILURE 276000
#define ACL_ERROR_RTC_OUT_OF_MEMORY 276001
#define ACL_ERROR_RTC_FAILURE 576000

typedef void* aclrtcProg;

/// Makes a program from source text. `name` stands for the source in messages, and may be null. The source may include
/// `headers[i]` as `includeNames[i]`.
BELAY_API aclError aclrtcCreateProg(aclrtcProg* prog, const char* src, const char* name, int numHeaders,
                                    const char** headers, const char** includeNames);
/// Destroys the program, and what has been compiled from it.
BELAY_API aclError aclrtcDestroyProg(aclrtcProg* prog);

/// Names a kernel such as "ops::Add<float>", which is then instantiated. Call it before compiling.
BELAY_API aclError aclrtcAddNameExpr(aclrtcProg prog, const char* nameExpression);
/// Compiles the program. The options are those of belay-cc. Under the checker, --sanitizer is added.
BELAY_API aclError aclrtcCompileProg(aclrtcProg prog, int numOptions, const char** options);
/// Gives the name for aclrtBinaryGetFunction, after compiling. It lasts as long as the program.
BELAY_API aclError aclrtcGetLoweredName(aclrtcProg prog, const char* nameExpression, const char** loweredName);

/// These give the size of the compiled binary in bytes, and copy it out.
///@{
BELAY_API aclError aclrtcGetBinDataSize(aclrtcProg prog, size_t* binDataSizeRet);
BELAY_API aclError aclrtcGetBinData(aclrtcProg prog, char* binData);
///@}
/// Gives the size of the compiler's messages in bytes, with the zero that ends them.
BELAY_API aclError aclrtcGetCompileLogSize(aclrtcProg prog, size_t* logSizeRet);
/// Copies the compiler's messages out.
BELAY_API aclError aclrtcGetCompileLog(aclrtcProg prog, char* log);

#ifdef __cplusplus
}
#endif
