// The thread pool. It starts at the first loop that needs it, and again in the child of a fork.
//
// One loop has the pool at a time. A loop that finds it taken, because it is nested in another or
// was called from another thread, runs on its own thread. So nothing ever waits for the pool.
//
// A loop is cut into chunks, and worker 0 is the caller's own thread. There are two kinds of loop:
//
// - A *parallel* loop is the program's request. Every worker takes part: worker k starts with chunk
//   k, and then takes the next that is left. The first failure stops them all.
// - A *threaded* loop is the compiler's choice, and must behave like a serial one. Each worker has
//   a queue of neighbouring chunks, which are in its cache the next time, and then steals from the
//   others. Nobody waits for a worker that comes late. A failure stops only the chunks after it, so
//   the error is that of the first iteration to fail.

#include <stdatomic.h>

#include "libc.h"
#include "pool.h"

enum {
  PARALLEL_CHUNKS = 8,  // For each worker. One whose chunks are cheap then helps the others.
  THREADED_CHUNKS = 64, // The most for each worker.
  CHUNK_WORK = MIN_FOLLOWING_WORK / 2, // The least that is worth a chunk, or another worker.
  FEW_ROUNDS = 8, // With fewer iterations than this for each worker, an odd one out shows.
  LOOKS_PER_YIELD = 1024,
  YIELDS_BEFORE_SLEEP = 256, // A fraction of a millisecond, unless other processes want the CPU.
  YIELDS_PER_CHECK = 16,
  NAP_NANOSECONDS = 50000000,
  CACHE_LINE = 128, // Some CPUs fetch lines of 64 bytes in pairs.
};

typedef struct Cursor Cursor;

// A loop's body. It runs the ranges that the cursor yields, and returns true on failure.
typedef bool (*Body)(State *state, void *closure, Cursor *cursor);

// One run of a loop, which all its workers share.
typedef struct {
  Body body;
  void *closure;
  uint64_t begin;
  uint64_t iterations;
  bool is_threaded;
  int32_t workers;
  uint64_t chunks;
  _Atomic uint64_t chunk_limit; // The chunks from this one on must stop, or never start.
  State *caller;                // Its error is written only under `error_lock`.
  fenv_t rounding;              // The caller's modes for floats, such as flushing to zero.
} Job;

// One worker's position in a job.
struct Cursor {
  Job *job;
  State *state;
  int32_t steps; // The chunks that it has taken, or in a threaded loop the queues it has emptied.
};

enum { IDLE, INVITED, WORKING };

// One worker's place in the pool.
typedef struct {
  alignas(CACHE_LINE) _Atomic uint32_t status; // Only the caller invites a worker.
  _Atomic bool is_asleep;
  Job *job;
  _Atomic uint64_t next_chunk; // Its queue. A parallel loop has only that of worker 0.
  uint64_t end_chunk;
  sem_t alarm;
} Seat;

// The process that the threads live in, times two, plus one while a loop has the pool. In the child
// of a fork it names another process, whatever the parent was doing, and so the pool starts afresh.
static _Atomic int32_t owner;
static int32_t size; // The number of workers, the caller included.
static Seat *seats;
static pthread_mutex_t error_lock;

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

// Returns where a part starts, if `total` things are cut into `parts` that differ by at most one.
static uint64_t start_of(uint64_t part, uint64_t parts, uint64_t total) {
  return part * (total / parts) + least(part, total % parts);
}

// ---- A worker's share of a job ----

// Returns the number of this worker's next chunk, which is past the last if none is left.
static uint64_t take_chunk(Cursor *cursor) {
  Job *job = cursor->job;
  if (job->workers == 1)
    return cursor->steps++;
  if (!job->is_threaded)
    return cursor->steps++ == 0 ? (uint64_t)cursor->state->worker : seats[0].next_chunk++;
  for (; cursor->steps < job->workers; cursor->steps++) {
    Seat *queue = &seats[(cursor->state->worker + cursor->steps) % job->workers];
    uint64_t chunk = queue->next_chunk++;
    if (chunk < queue->end_chunk)
      return chunk;
  }
  return job->chunks;
}

// Writes the bounds of this worker's next chunk. Returns false if there is none that must run.
bool TIR(next_range)(Cursor *cursor, uint64_t bounds[2]) {
  Job *job = cursor->job;
  uint64_t chunk = take_chunk(cursor);
  if (chunk >= job->chunk_limit)
    return false;
  if (job->is_threaded)
    cursor->state->chunk = chunk;
  bounds[0] = job->begin + start_of(chunk, job->chunks, job->iterations);
  bounds[1] = job->begin + start_of(chunk + 1, job->chunks, job->iterations);
  return true;
}

// The body of every threaded loop.
static bool run_ranges(State *state, void *loop, Cursor *cursor) {
  for (uint64_t bounds[2]; TIR(next_range)(cursor, bounds);)
    if (run_range(state, loop, bounds[0], bounds[1] - bounds[0]))
      return true;
  return false;
}

// Stops the chunks from that of `state` on, at their next polls. The caller gets the error, unless
// an earlier chunk has failed. All the chunks of a parallel loop count as the first.
static void fail(Job *job, State *state) {
  pthread_mutex_lock(&error_lock);
  bool is_first = state->chunk < job->chunk_limit;
  TIR(discard_error)(is_first ? job->caller : state);
  if (is_first) {
    job->caller->error = state->error;
    job->chunk_limit = state->chunk;
  }
  pthread_mutex_unlock(&error_lock);
}

// Runs one worker's share in a state of its own, and returns true if that has failed.
static bool work(Job *job, State *state, int32_t worker) {
  state->worker = worker;
  state->chunk_limit = &job->chunk_limit;
  if (job->is_threaded)
    state->depth = job->caller->depth;
  bool failed = job->body(state, job->closure, &(Cursor){job, state, 0});
  TIR(release_all)(state);
  return failed;
}

// ---- Waiting ----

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

// Sleeps until the seat is woken or the deadline passes, if there is one. Returns whether `word`
// then holds `value`.
static bool sleep_for(Seat *seat, _Atomic uint32_t *word, uint32_t value,
                      const struct timespec *deadline) {
  seat->is_asleep = true;
  if (*word != value)
    deadline ? sem_timedwait(&seat->alarm, deadline) : sem_wait(&seat->alarm);
  seat->is_asleep = false;
  return *word == value;
}

// Wakes a worker if it sleeps. This must follow each change of a word that it may be waiting for.
static void wake(Seat *seat) {
  if (seat->is_asleep && atomic_exchange(&seat->is_asleep, false))
    sem_post(&seat->alarm);
}

// The main function of each thread in the pool. It works at each job that it is in time for.
static void *serve(void *place) {
  for (Seat *seat = place;;) {
    uint32_t invited = INVITED;
    if (!spin_until(&seat->status, INVITED, YIELDS_BEFORE_SLEEP))
      sleep_for(seat, &seat->status, INVITED, nullptr);
    if (!atomic_compare_exchange_strong(&seat->status, &invited, WORKING))
      continue;
    if (fesetenv)
      fesetenv(&seat->job->rounding);
    State state;
    TIR(begin)(&state);
    if (work(seat->job, &state, (int32_t)(seat - seats)))
      fail(seat->job, &state);
    seat->status = IDLE;
    wake(&seats[0]);
  }
}

// Lets the caller sleep until a worker is idle, but so briefly that no signal waits long.
static bool nap_until_idle(Seat *seat) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  int64_t nanoseconds = now.nanoseconds + NAP_NANOSECONDS;
  struct timespec deadline = {now.seconds + nanoseconds / 1000000000, nanoseconds % 1000000000};
  return sleep_for(&seats[0], &seat->status, IDLE, &deadline);
}

// Waits for a worker, and meanwhile lets signals interrupt the job. Returns false if a signal
// handler has forked and this is the child, where that worker does not exist.
static bool await(Seat *seat, Job *job, int32_t process) {
  uint32_t invited = INVITED;
  if (job->is_threaded && atomic_compare_exchange_strong(&seat->status, &invited, IDLE))
    return true;
  for (int64_t yields = 0;; yields += YIELDS_PER_CHECK) {
    bool is_spinning = yields < YIELDS_BEFORE_SLEEP;
    if (is_spinning ? spin_until(&seat->status, IDLE, YIELDS_PER_CHECK) : nap_until_idle(seat))
      return true;
    bool is_interrupted = !job->caller->interruption.type && TIR(is_interrupted)(job->caller);
    if (getpid() != process)
      return false;
    if (is_interrupted)
      fail(job, &(State){});
  }
}

// ---- Running a job ----

// Starts as many threads as the system allows, until the pool has `wanted` workers.
static void start_threads(int32_t wanted) {
  size = 1;
  pthread_mutex_init(&error_lock, nullptr);
  if (!(seats = aligned_alloc(alignof(Seat), wanted * sizeof(Seat))))
    return;
  memset(seats, 0, wanted * sizeof(Seat));
  for (int32_t worker = 0; worker < wanted; worker++)
    sem_init(&seats[worker].alarm, 0, 0);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WORKER_STACK);
  pthread_t thread;
  while (size < wanted && pthread_create(&thread, &attributes, serve, &seats[size]) == 0)
    size++;
  pthread_attr_destroy(&attributes);
}

// Takes the pool for one job, and returns its size. That is 1 if it has not been taken, since it is
// busy or has no threads, and 0 after an error.
static int32_t take_pool(State *state, int32_t process) {
  int32_t idle = 2 * process, taken = idle + 1, seen = owner;
  if (seen == taken || !atomic_compare_exchange_strong(&owner, &seen, taken))
    return 1;
  if (seen != idle) {
    int32_t wanted = TIR(pool_size)(state);
    if (wanted == 0)
      return owner = 0;
    start_threads(wanted);
  }
  if (size > 1)
    return size;
  owner = idle;
  return 1;
}

static bool fail_in_child(State *state) {
  char *message = strdup("a parallel loop cannot go on in the child of a fork");
  state->error = (Error){"RuntimeError", message, nullptr};
  return true;
}

// Runs a job on the pool that `process` has taken, and frees that. Returns true on failure.
static bool run_on_pool(Job *job, int32_t process) {
  State *state = job->caller;
  job->chunk_limit = job->chunks;
  if (fegetenv)
    fegetenv(&job->rounding);
  for (int32_t worker = 0; worker < job->workers; worker++) {
    Seat *seat = &seats[worker];
    uint64_t first = start_of(worker, job->workers, job->chunks);
    seat->job = job;
    seat->end_chunk = start_of(worker + 1, job->workers, job->chunks);
    atomic_store_explicit(&seat->next_chunk, job->is_threaded ? first : job->workers,
                          memory_order_relaxed);
  }
  for (int32_t worker = 1; worker < job->workers; worker++) {
    seats[worker].status = INVITED;
    wake(&seats[worker]);
  }

  // The caller's share inherits its fuel and the time of its last check. Otherwise a long run of
  // short loops would never look for signals.
  State own;
  TIR(begin)(&own);
  own.fuel = state->fuel;
  own.last_check = state->last_check;
  bool failed = work(job, &own, 0);
  state->fuel = own.fuel;
  state->polls += own.polls;
  state->last_check = own.last_check;
  state->interruption = own.interruption;
  if (own.interruption.type)
    own.chunk = 0;
  if (failed && getpid() != process)
    return fail_in_child(state);
  if (failed)
    fail(job, &own);

  for (int32_t worker = 1; worker < job->workers; worker++)
    if (!await(&seats[worker], job, process))
      return fail_in_child(state);
  owner = 2 * process;
  return job->chunk_limit < job->chunks;
}

// Runs a parallel loop. Returns true if it has failed, with the reason in `state`.
bool TIR(parallel_for)(State *state, Body body, void *closure, int64_t begin, int64_t end) {
  if (end <= begin)
    return false;
  alignas(CACHE_LINE) Job job = {
      .body = body,
      .closure = closure,
      .begin = begin,
      .iterations = (uint64_t)end - (uint64_t)begin,
      .workers = 1,
      .chunks = 1,
      .chunk_limit = 1,
      .caller = state,
  };
  bool is_nested = state->chunk_limit != nullptr;
  int32_t process = 0;
  if (!is_nested && job.iterations > 1 && !(job.workers = take_pool(state, process = getpid())))
    return true;
  if (job.workers == 1)
    return body(state, closure, &(Cursor){&job, state, 0});
  job.chunks = least(job.iterations, PARALLEL_CHUNKS * job.workers);
  return run_on_pool(&job, process);
}

bool TIR(share)(State *state, const Loop *loop) {
  int32_t process = getpid();
  uint64_t workers = take_pool(state, process);
  if (workers < 2)
    return workers == 0 || run_range(state, loop, loop->begin, loop->count);

  uint64_t work = loop->flags & Threading_UNEVEN ? UINT64_MAX : loop->work;
  workers = least(workers, work / CHUNK_WORK);
  // The iterations that would leave workers idle come last, and give the pool to their inner loops.
  bool has_rest = loop->flags & Threading_NESTED && loop->count < FEW_ROUNDS * workers;
  uint64_t rest = has_rest ? loop->count % workers : 0, count = loop->count - rest;
  alignas(CACHE_LINE) Job job = {
      .body = run_ranges,
      .closure = (void *)loop,
      .begin = loop->begin,
      .iterations = count,
      .is_threaded = true,
      .workers = (int32_t)least(workers, count),
      .chunks = least(count, workers * least(THREADED_CHUNKS, work / CHUNK_WORK / workers)),
      .caller = state,
  };
  if (count == 0)
    owner = 2 * process;
  else if (run_on_pool(&job, process))
    return true;
  return rest > 0 && run_range(state, loop, loop->begin + count, rest);
}
