// What the files that run loops on threads share.
#pragma once

#include "library.h"

enum { MAX_THREADS = 1024 };

// Runs a threaded loop's iterations from `begin` up to `end`, and returns true on failure. The
// closure starts with the addresses of some buffers. They are passed as parameters too, since only
// a parameter can tell LLVM that nothing overlaps it.
typedef bool (*RangeBody)(State *state, void **closure, int64_t begin, int64_t end, void *, void *,
                          void *, void *, void *, void *);
static_assert(UNALIASED_BUFFERS == 6);

// The iterations of a threaded loop that have yet to run.
typedef struct {
  RangeBody body;
  void **closure;
  uint64_t begin;
  uint64_t count;
  uint64_t work;  // An estimate of their ops.
  uint32_t flags; // Any of `Threading_UNEVEN` and `Threading_NESTED`.
} Loop;

static inline bool run_range(State *state, const Loop *loop, uint64_t begin, uint64_t count) {
  void **c = loop->closure;
  return loop->body(state, c, begin, begin + count, c[0], c[1], c[2], c[3], c[4], c[5]);
}

// ---- pool.c ----

// Runs a loop on the pool if that is free, and otherwise on this thread. Returns true on failure.
typedef bool (*Share)(State *state, const Loop *loop);
bool TIR(share)(State *state, const Loop *loop);

// ---- pool_size.c ----

// Returns how many workers the pool should have, or 0 with an error in `state`.
int32_t TIR(pool_size)(State *state);

// ---- What the host defines ----

// Returns `share`, or null if there is to be no pool. Python loads it only now, which may raise an
// exception into `raised`.
Share TIR(find_pool)(Interruption *raised);
