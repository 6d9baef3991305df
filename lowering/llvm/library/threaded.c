// Decides whether a loop that the compiler has proved independent has enough work for the pool.

#include "pool.h"

enum { GROWTH = 8 }; // Each sample has this many times as many iterations as the one before.

// Returns `share`, or null if there is to be no pool or if loading it has raised an exception.
static Share loaded_pool(State *state) {
  static _Atomic Share found;
  static _Atomic bool has_asked;
  if (!has_asked) {
    Share share = TIR(find_pool)(&state->interruption);
    if (state->interruption.type)
      return nullptr;
    found = share;
    has_asked = true;
  }
  return found;
}

// Runs ever more of a loop's first iterations, until the fuel that they spend shows that the others
// are worth sharing, or none is left. Returns true on failure.
static bool run_samples(State *state, Loop *loop, uint64_t enough) {
  for (uint64_t count = 1; loop->count > 0 && loop->work < enough; count *= GROWTH) {
    if (count > loop->count / 2)
      count = loop->count;
    int64_t fuel = state->fuel;
    uint32_t polls = state->polls;
    if (run_range(state, loop, loop->begin, count))
      return true;
    loop->begin += count;
    loop->count -= count;
    uint64_t spent = fuel - state->fuel + (uint64_t)(state->polls - polls) * FUEL;
    if (__builtin_mul_overflow(spent, loop->count, &loop->work))
      loop->work = UINT64_MAX;
    loop->work /= count;
  }
  return false;
}

// Runs a threaded loop whose `work` may be enough, or is a lower bound. Returns true on failure.
bool TIR(threaded_for)(State *state, RangeBody body, void **closure, int64_t begin, int64_t end,
                       uint64_t work, uint32_t flags) {
  Loop loop = {body, closure, begin, (uint64_t)end - (uint64_t)begin, work, flags};
  bool is_nested = state->chunk_limit != nullptr;
  uint64_t enough = state->has_shared ? MIN_FOLLOWING_WORK : MIN_SHARED_WORK;
  if (!is_nested && flags & Threading_UNEVEN && run_samples(state, &loop, enough))
    return true;
  bool is_worth_it = !is_nested && loop.count > 1 && loop.work >= enough;
  state->has_shared |= is_worth_it;
  Share share = is_worth_it ? loaded_pool(state) : nullptr;
  if (share)
    return share(state, &loop);
  if (state->interruption.type)
    return true;
  return loop.count > 0 && run_range(state, &loop, loop.begin, loop.count);
}
