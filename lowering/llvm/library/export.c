// The host of an exported library. It stands in for Python, whose side is in runtime/calling/.
//
// Errors become tvm-ffi's, a trace goes to standard output, and nothing interrupts a call.

#include "arguments.h"
#include "libc.h"
#include "packed.h"
#include "pool.h"

void TIR(raise)(const char *kind, void *message, int32_t) {
  if (kind)
    TVMFFIErrorSetRaisedFromCStr(kind, message ? message : "");
  else
    TVMFFIErrorSetRaised(message);
}

void TIR(from_caller)(const TVMFFIAny *slot, TVMFFIAny *value) { TIR(import_uint64)(slot, value); }
void TIR(to_caller)(TVMFFIAny *slot) { TIR(export_uint64)(slot); }

// There are no signal handlers to run, and so nothing that they could raise.
bool TIR(run_signal_handlers)(Interruption *) { return false; }
void TIR(raise_interruption)(Interruption *) {}

Share TIR(find_pool)(Interruption *) { return TIR(share); }

static void print_value(const char *separator, const TVMFFIAny *slot) {
  TVMFFIAny value;
  TIR(import_uint64)(slot, &value);
  switch (value.tag) {
  case Tag_INT:
  case Tag_BOOL:
    printf("%s%lld", separator, (long long)value.integer);
    break;
  case Tag_UINT64:
    printf("%s%llu", separator, (unsigned long long)value.integer);
    break;
  case Tag_FLOAT:
    printf("%s%.17g", separator, value.real);
    break;
  case Tag_POINTER:
    printf("%s%p", separator, value.pointer);
    break;
  case Tag_C_STRING:
    printf("%s'%s'", separator, (const char *)value.pointer);
    break;
  case Tag_TENSOR:
    printf("%s<tensor>", separator);
    break;
  default:
    printf("%s<object>", separator);
  }
}

// A packed function that prints its arguments as a list: `[3, 2.5, 'text']`.
static int print_arguments(void *, const TVMFFIAny *slots, int32_t count, TVMFFIAny *) {
  printf("[");
  for (int i = 0; i < count; i++)
    print_value(i == 0 ? "" : ", ", &slots[i]);
  printf("]\n");
  return 0;
}

TVMFFIObjectHandle TIR(default_trace)(void) {
  TVMFFIObjectHandle function = nullptr;
  TVMFFIFunctionCreate(nullptr, print_arguments, nullptr, &function);
  return function;
}
