// Calls the packed functions of tvm-ffi's global registry.
//
// The functions that compiled code calls return true on failure, with the error in the state. Their
// parameter `where` is the source position that starts each message.

#include "packed.h"
#include "arguments.h"
#include "libc.h"

// ---- Errors ----

// Records an error. `format` has a `%s` for each of the first one, two or three strings after it.
static void fail(State *state, const char *kind, const char *format, const char *where,
                 const char *name, const char *detail) {
  char *message;
  if (asprintf(&message, format, where, name, detail) < 0)
    message = nullptr;
  state->error = (Error){.kind = kind, .message = message};
}

// Moves this thread's pending tvm-ffi error into the state, and returns whether there was one.
static bool take_pending_error(State *state) {
  TVMFFIObjectHandle error = nullptr;
  TVMFFIErrorMoveFromRaised(&error);
  if (error)
    state->error = (Error){.message = error, .drop = TVMFFIObjectDecRef};
  return error;
}

bool TIR(throw_last_error)(State *state, const char *where) {
  if (!take_pending_error(state))
    fail(state, "RuntimeError", "%stvm_throw_last_error found no pending error", where, nullptr,
         nullptr);
  return true;
}

// ---- Values ----

void TIR(export_uint64)(TVMFFIAny *slot) {
  if (slot->tag != Tag_UINT64)
    return;
  uint64_t words[2] = {slot->integer, 0}; // The second word makes the sign positive.
  *slot = (TVMFFIAny){};
  TVMFFIBigIntFromByteArray(&(TVMFFIByteArray){(char *)words, sizeof words}, slot);
}

void TIR(import_uint64)(const TVMFFIAny *slot, TVMFFIAny *value) {
  *value = *slot;
  if (slot->tag != Tag_BIG_INT)
    return;
  TVMFFIByteArray content = TVMFFIBigIntGetContentByteArray(slot);
  const uint64_t *words = (const uint64_t *)content.data;
  if (content.size == 2 * sizeof(uint64_t) && words[1] == 0)
    *value = (TVMFFIAny){.tag = Tag_UINT64, .integer = words[0]};
}

// Returns a tensor object over the same elements, or null if there is no memory. TVM's functions
// and DLPack need such an object. It has its own copy of the layout, since the callee may keep it.
static TVMFFIObjectHandle new_tensor_object(const DLTensor *tensor) {
  size_t rank = (uint32_t)tensor->ndim, axes_size = rank * sizeof(int64_t);
  DLManagedTensor *managed = malloc(sizeof(DLManagedTensor) + 2 * axes_size);
  if (!managed)
    return nullptr;
  int64_t *shape = (int64_t *)(managed + 1), *strides = shape + rank;
  *managed = (DLManagedTensor){.dl_tensor = *tensor, .deleter = free};
  managed->dl_tensor.shape = memcpy(shape, tensor->shape, axes_size);
  if (tensor->strides)
    managed->dl_tensor.strides = memcpy(strides, tensor->strides, axes_size);
  TVMFFIObjectHandle object = nullptr;
  TVMFFITensorFromDLPack(managed, 0, false, &object);
  return object;
}

// Copies an argument in the form that a callee takes. If the copy is an object and has another tag
// than the original, it was made here, and the caller must release it.
static void export_argument(const TVMFFIAny *original, TVMFFIAny *copy) {
  *copy = *original;
  TIR(export_uint64)(copy);
  if (original->tag != Tag_DLTENSOR)
    return;
  TVMFFIObjectHandle object = new_tensor_object(original->pointer);
  if (object)
    *copy = (TVMFFIAny){.tag = Tag_TENSOR, .pointer = object};
}

// Releases the object in a slot, if it holds one. Only its tag is then left.
static void release_object(TVMFFIAny *slot) {
  if (slot->tag < Tag_FIRST_OBJECT)
    return;
  TVMFFIObjectDecRef(slot->pointer);
  slot->pointer = nullptr;
}

// Brings a callee's result to the form that compiled code takes, which never owns an object.
static void import_result(TVMFFIAny *result) {
  TVMFFIAny imported;
  TIR(import_uint64)(result, &imported);
  release_object(result);
  if (imported.tag == Tag_UINT64)
    *result = imported;
}

// ---- Calls ----

// Returns a new reference to the function of a name, or null if there is none.
static TVMFFIObjectHandle ask_registry(const char *name) {
  TVMFFIObjectHandle function = nullptr;
  TVMFFIFunctionGetGlobal(&(TVMFFIByteArray){name, strlen(name)}, &function);
  if (function)
    return function;
  // We cannot register the first of these names, since `import tvm` would then fail.
  bool prints = !strcmp(name, "tvm.default_trace_action") || !strcmp(name, "xdsl_tir.print");
  return prints ? TIR(default_trace)() : nullptr;
}

// Returns the function of a name, or null on failure. The state keeps what is found, by the address
// of the name, so that a call asks the registry only once.
static TVMFFIObjectHandle find_callee(State *state, const char *where, const char *name) {
  Callee **link = &state->callees;
  for (; *link; link = &(*link)->next)
    if ((*link)->name == name)
      return (*link)->function;

  Callee *callee = TIR(allocate)(state, sizeof(Callee), alignof(Callee), false);
  if (!callee) {
    fail(state, "MemoryError", "%sthere is no memory to call '%s'", where, name, nullptr);
    return nullptr;
  }
  TVMFFIObjectHandle function = ask_registry(name);
  if (!function) {
    fail(state, "ValueError", "%sthere is no packed function '%s'", where, name, nullptr);
    return nullptr;
  }
  *callee = (Callee){.name = name, .function = function};
  *link = callee;
  state->drop_callee = TVMFFIObjectDecRef;
  return function;
}

// Calls a packed function with the first `count` slots. The slot after those receives the result,
// or only its tag if it is an object.
[[gnu::noinline]] bool TIR(call_packed)(State *state, const char *where, const char *name,
                                        TVMFFIAny *slots, int32_t count) {
  TVMFFIObjectHandle function = find_callee(state, where, name);
  if (!function)
    return true;

  TVMFFIAny arguments[count + 1]; // C has no empty arrays.
  for (int i = 0; i < count; i++)
    export_argument(&slots[i], &arguments[i]);
  TVMFFIAny *result = &slots[count];
  *result = (TVMFFIAny){};
  int status = TVMFFIFunctionCall(function, arguments, count, result);
  for (int i = 0; i < count; i++)
    if (arguments[i].tag != slots[i].tag)
      release_object(&arguments[i]);

  if (status == 0) {
    import_result(result);
    return false;
  }
  if (!take_pending_error(state))
    fail(state, "RuntimeError", "%s'%s' failed, and left no error", where, name, nullptr);
  return true;
}

// Checks a callee's result as `check_scalar` checks an argument, and writes it to `word`. A result
// of None counts as 0. `type` is the expected type, as the message shows it.
bool TIR(convert_result)(State *state, const char *where, const char *name, const char *type,
                         TVMFFIAny *result, int64_t kind, int64_t lowest, int64_t highest,
                         Word *word) {
  word->integer = 0;
  if (result->tag == Tag_NONE)
    return false;
  Fault fault = TIR(check_scalar)(kind, lowest, highest, result, word);
  if (fault)
    fail(state, fault, "%s'%s' returned something that is not a value of %s", where, name, type);
  return fault;
}
