// Tells a long call when it must stop. Compiled code polls whenever its fuel runs out.

#include "libc.h"
#include "library.h"

// Running Python's signal handlers takes the GIL, which may mean a wait of several milliseconds.
enum { MILLISECONDS_BETWEEN_CHECKS = 100 };

static int64_t milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return now.seconds * 1000 + now.nanoseconds / 1000000;
}

bool TIR(is_interrupted)(State *state) {
  if (state->worker != 0)
    return false; // The threads of the pool are stopped through the caller's thread.
  int64_t now = milliseconds();
  if (state->last_check == 0)
    state->last_check = now;
  if (now - state->last_check < MILLISECONDS_BETWEEN_CHECKS)
    return false;
  bool interrupted = TIR(run_signal_handlers)(&state->interruption);
  state->last_check = milliseconds();
  return interrupted;
}

// Returns true if the code must unwind, as it does after an error.
bool TIR(poll)(State *state) {
  state->polls++;
  if (state->chunk_limit && *state->chunk_limit <= state->chunk)
    return true;
  return TIR(is_interrupted)(state);
}
