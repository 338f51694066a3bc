// The features that `#if` asks for, of the chip that this pass compiles for. Valid C11 and C++17.
//
// Each BELAY_HAS_ macro repeats the field of Architecture that has the same name, and target.h holds the two equal.
// BELAY_USES_DAV3510_HEADERS says whether a layer's umbrella header includes its folders named dav3510.
#pragma once

#if !defined(__NPU_ARCH__)
#define BELAY_ARCH_NAME "any chip"
#elif __NPU_ARCH__ == 2201
#define BELAY_ARCH_NAME "dav-2201"
#elif __NPU_ARCH__ == 3510
#define BELAY_ARCH_NAME "dav-3510"
#endif

// A layer's own sources name no chip. They see the declarations of the default one.
#if !defined(__NPU_ARCH__) || __NPU_ARCH__ == 2201
#define BELAY_HAS_VECTOR_REGISTERS 0
#define BELAY_HAS_SIMT 0
#define BELAY_HAS_SMALL_FLOATS 0
#define BELAY_HAS_COMPLEX_TYPES 0
#define BELAY_HAS_BYTE_STRIDED_COPIES 0
#define BELAY_HAS_RECTANGLE_LOADS 0
#define BELAY_HAS_EXTENDED_FIXPIPE 0
#define BELAY_USES_DAV3510_HEADERS 0
#elif __NPU_ARCH__ == 3510
#define BELAY_HAS_VECTOR_REGISTERS 1
#define BELAY_HAS_SIMT 1
#define BELAY_HAS_SMALL_FLOATS 1
#define BELAY_HAS_COMPLEX_TYPES 1
#define BELAY_HAS_BYTE_STRIDED_COPIES 1
#define BELAY_HAS_RECTANGLE_LOADS 1
#define BELAY_HAS_EXTENDED_FIXPIPE 1
#define BELAY_USES_DAV3510_HEADERS 1
#else
#error "Belay does not know the features of this __NPU_ARCH__"
#endif

// The C API of dav-3510 lacks the arithmetic on UB and some loads of dav-2201. Only a checked build insists on that.
#if BELAY_USES_DAV3510_HEADERS && defined(BELAY_SANITIZER)
#define BELAY_DECLARES_DAV2201_CALLS 0
#else
#define BELAY_DECLARES_DAV2201_CALLS 1
#endif

// belay-cc sets these from --cce-ftz and --cce-use-fast-math.
#ifndef BELAY_VECTORS_KEEP_SUBNORMALS
#define BELAY_VECTORS_KEEP_SUBNORMALS 0
#endif
#ifndef BELAY_THREADS_KEEP_SUBNORMALS
#define BELAY_THREADS_KEEP_SUBNORMALS 0
#endif
