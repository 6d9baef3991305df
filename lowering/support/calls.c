// The start and the end of a call, and the memory that it allocates in between.

#include "libc.h"
#include "support.h"

// Stands just before the data of an allocation.
typedef struct Allocation {
  void *start;              // What to give to `free`.
  struct Allocation **link; // The pointer that points to this one.
  struct Allocation *next;
} Allocation;

void TIR(begin)(State *state) {
  *state = (State){.stack_limit = (uintptr_t)state - STACK_ASSUMED};
}

// The address that calls on this thread must stay above, or 0 if `top` is on some other stack.
// Half of a small stack is kept for the last callee and whatever that calls.
static uintptr_t stack_floor(uintptr_t top) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return 0;
  void *low;
  size_t size;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  if (top - (uintptr_t)low >= size)
    return 0;
  return (uintptr_t)low + (size / 2 < STACK_RESERVE ? size / 2 : STACK_RESERVE);
}

// Replaces the assumed limit by the real one. That waits until a call has reached the former,
// because the C library reads /proc to find the main thread's stack.
void TIR(measure_stack)(State *state) {
  uintptr_t budget = (uintptr_t)state - STACK_BUDGET, floor = stack_floor((uintptr_t)state);
  state->stack_limit = budget > floor ? budget : floor;
}

static void set_link(Allocation **link, Allocation *allocation) {
  *link = allocation;
  if (allocation)
    allocation->link = link;
}

// Returns null if there is no memory. The alignment is a power of two.
void *TIR(allocate)(State *state, size_t size, size_t alignment, bool zeroed) {
  size_t extra = alignment + sizeof(Allocation);
  char *start = zeroed ? calloc(size + extra, 1) : malloc(size + extra);
  if (!start)
    return nullptr;
  void *data = __builtin_align_down(start + extra, alignment);
  Allocation *allocation = (Allocation *)data - 1;
  allocation->start = start;
  set_link(&allocation->next, state->allocations);
  set_link(&state->allocations, allocation);
  return data;
}

// Takes an allocation off its call's list, and returns what its new owner must free.
void *TIR(detach)(void *data) {
  Allocation *allocation = (Allocation *)data - 1;
  set_link(allocation->link, allocation->next);
  return allocation->start;
}

void TIR(release)(void *data) { free(TIR(detach)(data)); }

// Drops the packed functions that were looked up, and then frees all memory.
void TIR(release_all)(State *state) {
  for (Callee *callee = state->callees; callee; callee = callee->next)
    state->drop_callee(callee->function);
  while (state->allocations)
    TIR(release)(state->allocations + 1);
}

void TIR(discard_error)(State *state) {
  if (state->error.drop)
    state->error.drop(state->error.message);
  else
    free(state->error.message);
}

// Frees what is left, raises the error if there is one, and returns the entry point's status.
int32_t TIR(finish)(State *state) {
  TIR(release_all)(state);
  if (!state->error.kind && !state->error.message)
    return 0;
  TIR(raise)(state->error.kind, state->error.message, 1);
  TIR(discard_error)(state);
  return -1;
}
