// What the argument checks share with their callers: the trampoline, or an object file's own code.
#pragma once

#include "support.h"

// DLPack's `DLDataTypeCode`.
enum { kDLInt = 0, kDLUInt = 1, kDLFloat = 2, kDLBfloat = 4, kDLBool = 6 };

enum { DTYPE_INT64 = kDLInt | 64 << 8 | 1 << 16 };

static inline int dtype_code(uint32_t dtype) { return dtype & 0xff; }

// The bytes of one element.
static inline int64_t dtype_size(uint32_t dtype) { return (dtype >> 8 & 0xff) / 8; }

// Reads an argument. tvm-ffi passes the upper half of a uint64's range as an object.
void TIR(from_caller)(const TVMFFIAny *slot, TVMFFIAny *value);
