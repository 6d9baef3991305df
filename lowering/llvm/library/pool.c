// The thread pool. It starts at the first parallel loop, and again in the child of a fork.
//
// One loop has the pool at a time. A loop that finds it taken, because it is nested in another or
// was called from another thread, runs on its own thread. So nothing ever waits for the pool.
//
// A loop is cut into chunks. Worker k starts with chunk k, and then takes the next that is left.
// Worker 0 is the caller's own thread.

#include <stdatomic.h>

#include "libc.h"
#include "library.h"

enum {
  MAX_THREADS = 1024,
  CHUNKS_PER_WORKER = 8, // With several each, a worker whose chunks are cheap helps the others.
  LOOKS_PER_YIELD = 1024,
  YIELDS_BEFORE_SLEEP = 256, // A fraction of a millisecond, unless other processes want the CPU.
  YIELDS_PER_CHECK = 16,
  NAP_NANOSECONDS = 50000000,
  CACHE_LINE = 64,
};

typedef struct Cursor Cursor;

// A parallel loop's body. It runs the ranges that the cursor yields, and returns true on failure.
typedef bool (*Body)(State *state, void *closure, Cursor *cursor);

// One run of a parallel loop, which all its workers share.
typedef struct {
  Body body;
  void *closure;
  uint64_t begin;
  uint64_t iterations;
  uint64_t chunk_size;
  uint64_t chunks;
  _Atomic uint64_t next_chunk;
  _Atomic bool failed; // Set by the first worker that fails, which alone may write `error`.
  Error *error;
} Job;

// One worker's position in a job.
struct Cursor {
  Job *job;
  uint64_t first_chunk;
  bool has_started;
};

// The process that the threads live in, times two, plus one while a loop has the pool. In the child
// of a fork it names another process, whatever the parent was doing, and so the pool starts afresh.
static _Atomic int32_t owner;
static int32_t size; // The number of workers, the caller included.
static Job *current_job;
alignas(CACHE_LINE) static _Atomic uint32_t generation; // The number of jobs so far.
alignas(CACHE_LINE) static _Atomic uint32_t unfinished; // Threads that are still at this job.
alignas(CACHE_LINE) static _Atomic uint32_t sleepers;
alignas(CACHE_LINE) static pthread_mutex_t mutex;
alignas(CACHE_LINE) static pthread_cond_t wakeup;

// Writes the bounds of this worker's next chunk. Returns false if none is left or after a failure.
bool TIR(next_range)(Cursor *cursor, uint64_t bounds[2]) {
  Job *job = cursor->job;
  uint64_t chunk = cursor->has_started ? job->next_chunk++ : cursor->first_chunk;
  cursor->has_started = true;
  if (chunk >= job->chunks || job->failed)
    return false;
  uint64_t skipped = chunk * job->chunk_size, left = job->iterations - skipped;
  bounds[0] = job->begin + skipped;
  bounds[1] = bounds[0] + (left < job->chunk_size ? left : job->chunk_size);
  return true;
}

static bool run_chunks(Job *job, State *state, uint64_t first_chunk) {
  return job->body(state, job->closure, &(Cursor){job, first_chunk, false});
}

// Makes every worker stop at its next poll, and returns whether the job had not failed before.
static bool fail(Job *job) { return !atomic_exchange(&job->failed, true); }

// Runs one worker's share in a state of its own. The first to fail gives its error to the caller.
static void work(Job *job, State *state, int32_t worker) {
  state->worker = worker;
  state->loop_failed = &job->failed;
  bool failed = run_chunks(job, state, worker);
  TIR(release_all)(state);
  if (failed && fail(job))
    *job->error = state->error;
  else if (failed)
    TIR(discard_error)(state);
}

// Returns whether `word` comes to hold `value` before this thread has yielded a number of times.
static bool spin_until(_Atomic uint32_t *word, uint32_t value, int yields) {
  for (; yields > 0; yields--) {
    for (int looks = 0; looks < LOOKS_PER_YIELD; looks++)
      if (*word == value)
        return true;
    sched_yield();
  }
  return false;
}

// Returns whether `word` comes to hold `value` before the deadline, if there is one.
static bool sleep_until(_Atomic uint32_t *word, uint32_t value, const struct timespec *deadline) {
  pthread_mutex_lock(&mutex);
  sleepers++;
  int error = 0;
  while (*word != value && !error)
    error = deadline ? pthread_cond_timedwait(&wakeup, &mutex, deadline)
                     : pthread_cond_wait(&wakeup, &mutex);
  sleepers--;
  pthread_mutex_unlock(&mutex);
  return !error;
}

// Wakes the sleeping threads. This must follow each change of a word that one may be waiting for.
static void wake(void) {
  if (sleepers == 0)
    return;
  pthread_mutex_lock(&mutex);
  pthread_cond_broadcast(&wakeup);
  pthread_mutex_unlock(&mutex);
}

// The main function of each thread in the pool. It does its share of every job, for ever.
static void *serve(void *worker) {
  for (uint32_t number = 1;; number++) {
    if (!spin_until(&generation, number, YIELDS_BEFORE_SLEEP))
      sleep_until(&generation, number, nullptr);
    State state;
    TIR(begin)(&state);
    work(current_job, &state, (int32_t)(intptr_t)worker);
    if (--unfinished == 0)
      wake();
  }
}

// Calls `sleep_until` with a near deadline, so that a signal does not have to wait long.
static bool nap_until(_Atomic uint32_t *word, uint32_t value) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  int64_t nanoseconds = now.nanoseconds + NAP_NANOSECONDS;
  struct timespec deadline = {now.seconds + nanoseconds / 1000000000, nanoseconds % 1000000000};
  return sleep_until(word, value, &deadline);
}

// Waits for the other workers, and meanwhile lets signals interrupt the job. Returns false if a
// signal handler has forked and this is the child, where those workers do not exist.
static bool await_workers(Job *job, State *state, int32_t process) {
  for (int64_t yields = 0;; yields += YIELDS_PER_CHECK) {
    bool is_spinning = yields < YIELDS_BEFORE_SLEEP;
    if (is_spinning ? spin_until(&unfinished, 0, YIELDS_PER_CHECK) : nap_until(&unfinished, 0))
      return true;
    if (!state->interruption.type && TIR(is_interrupted)(state))
      fail(job);
    if (getpid() != process)
      return false;
  }
}

static void set_error(State *state, const char *kind, const char *format, const char *detail) {
  char *message;
  state->error = (Error){kind, asprintf(&message, format, detail) < 0 ? nullptr : message, nullptr};
}

static int32_t usable_cpus(void) {
  uint64_t cpus[MAX_THREADS / 64] = {};
  sched_getaffinity(0, sizeof cpus, cpus);
  int32_t count = 0;
  for (size_t i = 0; i < MAX_THREADS / 64; i++)
    count += __builtin_popcountll(cpus[i]);
  return count > 0 ? count : 1;
}

// Returns TIR_NUM_THREADS, or else the number of CPUs that this thread may run on, or 0 on error.
static int32_t wanted_size(State *state) {
  const char *text = getenv("TIR_NUM_THREADS");
  if (!text || !*text)
    return usable_cpus();
  char *rest;
  long number = strtol(text, &rest, 10);
  if (!*rest && 1 <= number && number <= MAX_THREADS)
    return (int32_t)number;
  set_error(state, "ValueError", "TIR_NUM_THREADS must be a number from 1 to 1024, got '%s'", text);
  return 0;
}

// Starts as many threads as the system allows, until the pool has `wanted` workers.
static void start_threads(int32_t wanted) {
  generation = sleepers = 0;
  pthread_mutex_init(&mutex, nullptr);
  pthread_condattr_t clock;
  pthread_condattr_init(&clock);
  pthread_condattr_setclock(&clock, CLOCK_MONOTONIC);
  pthread_cond_init(&wakeup, &clock);
  pthread_condattr_destroy(&clock);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WORKER_STACK);
  pthread_t thread;
  size = 1;
  while (size < wanted && pthread_create(&thread, &attributes, serve, (void *)(intptr_t)size) == 0)
    size++;
  pthread_attr_destroy(&attributes);
}

// Runs a job on all workers, and returns true if it has failed.
static bool run_on_pool(Job *job, State *state, int32_t process) {
  job->chunk_size = (job->iterations - 1) / (CHUNKS_PER_WORKER * (uint64_t)size) + 1;
  job->chunks = (job->iterations - 1) / job->chunk_size + 1;
  job->next_chunk = size;
  current_job = job;
  unfinished = size - 1;
  generation++;
  wake();

  // The caller's share inherits its fuel and the time of its last check. Otherwise a long run of
  // short loops would never look for signals.
  State own;
  TIR(begin)(&own);
  own.fuel = state->fuel;
  own.last_check = state->last_check;
  work(job, &own, 0);
  state->fuel = own.fuel;
  state->last_check = own.last_check;
  state->interruption = own.interruption;

  if (!await_workers(job, state, process)) {
    set_error(state, "RuntimeError", "%s", "a parallel loop cannot go on in the child of a fork");
    return true;
  }
  owner = 2 * process;
  return job->failed;
}

// Runs a parallel loop. Returns true if it has failed, with the reason in `state`.
bool TIR(parallel_for)(State *state, Body body, void *closure, int64_t begin, int64_t end) {
  if (end <= begin)
    return false;
  uint64_t iterations = (uint64_t)end - (uint64_t)begin;
  alignas(CACHE_LINE) Job job = {
      .body = body,
      .closure = closure,
      .begin = begin,
      .iterations = iterations,
      .chunk_size = iterations,
      .chunks = 1,
      .next_chunk = 1,
      .error = &state->error,
  };
  bool is_nested = state->loop_failed != nullptr;
  if (is_nested || iterations == 1)
    return run_chunks(&job, state, 0);

  int32_t process = getpid(), idle = 2 * process, taken = idle + 1, seen = owner;
  if (seen == taken || !atomic_compare_exchange_strong(&owner, &seen, taken))
    return run_chunks(&job, state, 0);
  if (seen != idle) {
    int32_t wanted = wanted_size(state);
    if (wanted == 0) {
      owner = 0;
      return true;
    }
    start_threads(wanted);
  }
  return run_on_pool(&job, state, process);
}
