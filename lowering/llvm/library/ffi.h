// The parts of tvm-ffi's `c_api.h` and of `dlpack.h` that the runtime library uses.
//
// The real headers include the system's, which would tie the generated IR to one machine.
#pragma once

#include <stddef.h>
#include <stdint.h>

// ---- DLPack ----

typedef struct {
  void *data;
  int32_t device_type;
  int32_t device_id;
  int32_t ndim;
  uint32_t dtype; // The four bytes of a `DLDataType`, as `ffi.data_type` packs them.
  int64_t *shape;
  int64_t *strides; // In elements. It is null for a compact tensor.
  uint64_t byte_offset;
} DLTensor;

static_assert(sizeof(DLTensor) == DLTENSOR_SIZE);

typedef struct {
  DLTensor dl_tensor;
  void *manager_ctx;
  void (*deleter)(void *self);
} DLManagedTensor;

// ---- Values ----

// A tagged value. tvm-ffi calls the tag its type index, and keeps the length of a small string in
// the padding. From `Tag_FIRST_OBJECT` up, the payload points to a reference-counted object.
typedef struct {
  int32_t tag;
  int32_t padding;
  union {
    int64_t integer;
    double real;
    void *pointer;
  };
} TVMFFIAny;

static_assert(sizeof(TVMFFIAny) == ANY_SIZE);

typedef struct {
  const char *data;
  size_t size;
} TVMFFIByteArray;

typedef void *TVMFFIObjectHandle;

// The calling convention of a packed function. It returns 0, or sets this thread's pending error
// and returns -1. The callee borrows the arguments, and the caller owns the result.
typedef int (*TVMFFISafeCallType)(void *self, const TVMFFIAny *args, int32_t num_args,
                                  TVMFFIAny *result);

// ---- Functions. Whatever one of them writes to `out` or `result`, the caller owns. ----

int TVMFFIObjectDecRef(TVMFFIObjectHandle object);
int TVMFFIObjectCreateOpaque(void *handle, int32_t type_index, void (*deleter)(void *handle),
                             TVMFFIObjectHandle *out);

// The content of a big int is 64-bit words of two's complement, the least significant first.
int TVMFFIBigIntFromByteArray(const TVMFFIByteArray *input, TVMFFIAny *out);
TVMFFIByteArray TVMFFIBigIntGetContentByteArray(const TVMFFIAny *value);

int TVMFFIStringFromByteArray(const TVMFFIByteArray *input, TVMFFIAny *out);
int TVMFFITensorFromDLPack(DLManagedTensor *from, int32_t require_alignment,
                           int32_t require_contiguous, TVMFFIObjectHandle *out);

int TVMFFIFunctionCall(TVMFFIObjectHandle function, TVMFFIAny *args, int32_t num_args,
                       TVMFFIAny *result);
int TVMFFIFunctionCreate(void *self, TVMFFISafeCallType safe_call, void (*deleter)(void *self),
                         TVMFFIObjectHandle *out);
int TVMFFIFunctionGetGlobal(const TVMFFIByteArray *name, TVMFFIObjectHandle *out);

int TVMFFIErrorCreateWithCauseAndExtraContext(const TVMFFIByteArray *kind,
                                              const TVMFFIByteArray *message,
                                              const TVMFFIByteArray *backtrace,
                                              TVMFFIObjectHandle cause_chain,
                                              TVMFFIObjectHandle extra_context,
                                              TVMFFIObjectHandle *out);
void TVMFFIErrorMoveFromRaised(TVMFFIObjectHandle *result);
void TVMFFIErrorSetRaised(TVMFFIObjectHandle error);
void TVMFFIErrorSetRaisedFromCStr(const char *kind, const char *message);
