// Makes the calls that calls.h lists. For each it prints "= " and the bytes of its last array, or
// "! " and its error.

#include <stdint.h>

int putchar(int character);

typedef struct {
  void *data;
  int32_t device_type, device_id, rank;
  uint32_t dtype;
  int64_t *shape, *strides;
  uint64_t byte_offset;
} Tensor;

typedef struct {
  int32_t tag, padding;
  Tensor *tensor;
} Any;

enum { TENSOR_TAG = 7, MAX_ARGUMENTS = 8 };

typedef int Entry(void *self, Any *arguments, int32_t count, Any *result);

typedef struct {
  Entry *entry;
  int32_t count;
  Tensor *tensors;
  int64_t last_size;
} Call;

#include "calls.h"

static void print(const char *text) {
  while (*text)
    putchar(*text++);
}

void TVMFFIErrorSetRaisedFromCStr(const char *kind, const char *message) {
  print("\n! "), print(kind), print(": "), print(message), print("\n");
}

int main(void) {
  for (Call *call = calls; call < calls + sizeof calls / sizeof *calls; call++) {
    Any arguments[MAX_ARGUMENTS], result = {};
    for (int i = 0; i < call->count; i++)
      arguments[i] = (Any){TENSOR_TAG, 0, &call->tensors[i]};
    if (call->entry(nullptr, arguments, call->count, &result) != 0)
      continue;
    print("\n= ");
    const uint8_t *bytes = call->tensors[call->count - 1].data;
    for (int64_t i = 0; i < call->last_size; i++)
      putchar("0123456789abcdef"[bytes[i] >> 4]), putchar("0123456789abcdef"[bytes[i] & 15]);
    print("\n");
  }
  return 0;
}
