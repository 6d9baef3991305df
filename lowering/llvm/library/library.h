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

// A function that releases a reference to one of tvm-ffi's objects.
typedef int32_t (*Drop)(void *object);

// The reason that a call has failed. All fields are null until it does.
typedef struct {
  // The name of the exception's class, or null for an error of tvm-ffi's.
  const char *kind;
  // Text from `malloc`, or else the tvm-ffi error itself.
  void *message;
  // Releases a tvm-ffi error. It is a pointer so that code without packed calls need not link to
  // tvm-ffi's function.
  Drop drop;
} Error;

// The exception that a signal handler has raised, as `PyErr_Fetch` writes it. Its type is null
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
  struct Allocation *allocations; // The list of those that are live. See memory.c.
  Error error;
  Callee *callees;
  Drop drop_callee;          // Releases a callee's function. It is set along with the first.
  int64_t depth;             // The number of calls in progress that may recurse.
  uintptr_t stack_limit;     // The address that their frames must stay above.
  int32_t worker;            // The number of this thread in the pool, or 0 for the caller's.
  uint32_t polls;            // How often the fuel has run out.
  int64_t fuel;              // The work that may be done before the next poll.
  int64_t last_check;        // When signals were last looked for, in milliseconds, or 0.
  // On the pool, the code must unwind once this limit has fallen to its chunk. See pool.c.
  _Atomic uint64_t *chunk_limit;
  uint64_t chunk;
  bool has_shared; // Whether a threaded loop of this call has had enough work for the pool.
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

// ---- What the host defines: Python's C code in the JIT, and export.c in an object file ----

// Raises an error in the caller's language. Every error leaves through this function. `started` is
// 0 if the arguments were refused, and so nothing has run.
void TIR(raise)(const char *kind, void *message, int32_t started);

// Runs pending signal handlers, and returns whether one has raised an exception into `raised`.
bool TIR(run_signal_handlers)(Interruption *raised);

// Raises the exception of a signal handler again, once the call has unwound.
void TIR(raise_interruption)(Interruption *raised);

// ---- arena.c ----

// Returns a block of the arena, or null if another call has the arena or there is no room.
char *TIR(arena_take)(State *state, size_t size);

// Frees a block of the arena, on the thread that took it.
void TIR(arena_give_back)(char *start);

// ---- calls.c ----

// Initialises the state of a call, which must lie on the calling thread's stack.
void TIR(begin)(State *state);

// Frees what is left, raises the error if there is one, and returns the entry point's status.
int32_t TIR(finish)(State *state);

// Releases the packed functions that were looked up, and then frees all memory but the results.
void TIR(release_all)(State *state);

// Frees the message of the state's error, or releases the tvm-ffi error.
void TIR(discard_error)(State *state);

// ---- memory.c ----

// Returns memory that has one reference, or null. The alignment is a power of two.
void *TIR(allocate)(State *state, size_t size, size_t alignment, bool zeroed);

// Releases the reference that came with a memref result. Any thread may call this once the call has
// returned, and a null owner is ignored.
void TIR(drop)(void *owner);

// Frees all memory that the call still holds, apart from its results.
void TIR(free_all)(State *state);

// ---- polling.c ----

// Runs the signal handlers if they are due, and returns whether one has raised an exception.
bool TIR(is_interrupted)(State *state);
