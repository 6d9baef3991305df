// What the argument checks of arguments.c share with the other parts and with the host.
#pragma once

#include "library.h"

// DLPack's `DLDataTypeCode`.
enum { kDLInt = 0, kDLUInt = 1, kDLFloat = 2, kDLBfloat = 4, kDLBool = 6 };

enum { DTYPE_INT64 = kDLInt | 64 << 8 | 1 << 16 };

static inline int dtype_code(uint32_t dtype) { return dtype & 0xff; }

// Returns the size of one element in bytes.
static inline int64_t dtype_size(uint32_t dtype) { return (dtype >> 8 & 0xff) / 8; }

// An unpacked scalar, or one field of an unpacked memref.
typedef union {
  int64_t integer;
  double real;
  void *pointer;
} Word;

// The outcome of a check: the name of an exception's class, or null if the check has passed.
typedef const char *Fault;

// Checks that a slot holds a scalar or a pointer of a `Kind` and a range, and writes it to `word`.
Fault TIR(check_scalar)(int64_t kind, int64_t lowest, int64_t highest, TVMFFIAny *slot, Word *word);

// The host defines these two, which convert an entry point's argument and its result. A caller that
// uses tvm-ffi passes the upper half of a uint64's range as an object, where we use `Tag_UINT64`.
void TIR(from_caller)(const TVMFFIAny *slot, TVMFFIAny *value);
void TIR(to_caller)(TVMFFIAny *slot);

// Checks and unpacks all arguments. Returns the `Sharing` of the tensors, or raises and returns -1.
int32_t TIR(unpack)(TVMFFIAny *slots, int32_t count, const int64_t *table, const char *messages,
                    Word *words);

// The table of the results of a function that returns an array.
typedef struct Results Results;

// The host also defines these two. A function that returns an array calls the first in place of
// `unpack`, and the second with the status of `finish`. Python passes an output for each result,
// and reads those itself. In an export, returning.c keeps them in `scratch`.
int32_t TIR(unpack_returning)(TVMFFIAny *slots, int32_t count, const int64_t *table,
                              const char *messages, Word *words, Results *results, void *scratch);
int32_t TIR(pack_results)(int32_t status, const Results *results, void *scratch, TVMFFIAny *result);
