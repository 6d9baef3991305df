// What all of the runtime library shares: the state of a call, and the functions that use it.
//
// `make support` compiles each C file to the LLVM IR beside it; generate.py says what that asks of
// the code. Constants such as `Tag_INT` and `State_KIND` come from `CONSTANTS` in __init__.py.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "ffi.h"

// The symbol of a function of the runtime library. The prefix is `PREFIX` in __init__.py.
#define TIR(name) __xdsl_tir_##name

// Gives up a reference to an object that is not ours.
typedef int32_t (*Drop)(void *object);

// Why a call has failed. All fields are null until it does.
typedef struct {
  const char *kind; // The name of the exception's class, or null for an error of tvm-ffi's.
  void *message;    // Text from `malloc`, or the tvm-ffi error itself.
  Drop drop;        // Releases a tvm-ffi error. Code that makes no packed call must not name it.
} Error;

// The exception that a signal handler has raised, as `PyErr_Fetch` gives it. Its type is null
// until then.
typedef struct {
  struct PyObject *type, *value, *traceback;
} Interruption;

// A packed function that a call has looked up.
typedef struct Callee {
  struct Callee *next;
  const char *name;
  void *function; // A counted reference.
} Callee;

// The state of one call, or of one worker's share of a parallel loop. It lies on the stack.
typedef struct {
  struct Allocation *allocations;
  Error error;
  Callee *callees;
  Drop drop_callee;
  int64_t depth;         // The number of guarded calls in progress.
  uintptr_t stack_limit; // The address that they must stay above.
  int32_t worker;
  int64_t fuel;              // The work that may be done before the next poll.
  int64_t last_check;        // When signals were last looked for, in milliseconds, or 0.
  _Atomic bool *loop_failed; // In a parallel loop, whether any of its workers has failed.
  Interruption interruption;
} State;

// Compiled code reaches these fields by their offsets.
static_assert(offsetof(State, error.kind) == State_KIND);
static_assert(offsetof(State, error.message) == State_MESSAGE);
static_assert(offsetof(State, error.drop) == State_DROP_ERROR);
static_assert(offsetof(State, callees) == State_CALLEES);
static_assert(offsetof(State, drop_callee) == State_DROP_CALLEE);
static_assert(offsetof(State, depth) == State_DEPTH);
static_assert(offsetof(State, stack_limit) == State_STACK_LIMIT);
static_assert(offsetof(State, worker) == State_WORKER);
static_assert(offsetof(State, fuel) == State_FUEL);
static_assert(sizeof(State) == State_SIZE);

// Every error leaves through this function, which the JIT binds to Python and an object file to
// tvm-ffi. `started` is 0 if the arguments were refused, and so nothing has run.
void TIR(raise)(const char *kind, void *message, int32_t started);

// The JIT binds these two to Python as well. In an object file, nothing interrupts a call.
bool TIR(run_signal_handlers)(Interruption *raised);
void TIR(raise_interruption)(Interruption *raised);

// Gives up the reference that came with a memref result. Any thread may call this once the call
// has returned, and a null owner is ignored.
void TIR(drop)(void *owner);

void *TIR(allocate)(State *state, size_t size, size_t alignment, bool zeroed);
void TIR(begin)(State *state);
int32_t TIR(finish)(State *state);
void TIR(release_all)(State *state);
void TIR(free_all)(State *state);
bool TIR(is_interrupted)(State *state);
void TIR(discard_error)(State *state);
