// Starts and ends a call, and finds the limit of its stack.

#include "libc.h"
#include "library.h"

void TIR(begin)(State *state) {
  *state = (State){.stack_limit = (uintptr_t)state - STACK_ASSUMED, .fuel = FUEL};
}

// Returns the address that calls on this thread must stay above, or 0 if `top` is on another stack.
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

// Replaces the assumed limit of the stack by the real one. Compiled code calls this only once it
// has reached the assumed limit, because the C library reads /proc to find the main thread's stack.
void TIR(measure_stack)(State *state) {
  uintptr_t budget = (uintptr_t)state - STACK_BUDGET, floor = stack_floor((uintptr_t)state);
  state->stack_limit = budget > floor ? budget : floor;
}

void TIR(release_all)(State *state) {
  for (Callee *callee = state->callees; callee; callee = callee->next)
    state->drop_callee(callee->function);
  TIR(free_all)(state);
}

void TIR(discard_error)(State *state) {
  if (state->error.drop)
    state->error.drop(state->error.message);
  else
    free(state->error.message);
}

int32_t TIR(finish)(State *state) {
  TIR(release_all)(state);
  if (state->interruption.type) // It comes first, since its signal will not be handled again.
    TIR(raise_interruption)(&state->interruption);
  else if (state->error.kind || state->error.message)
    TIR(raise)(state->error.kind, state->error.message, 1);
  else
    return 0;
  TIR(discard_error)(state);
  return -1;
}
