// The arena: one range of memory that holds the temporary buffers of call after call.
//
// `malloc` gives large blocks back to the system, so each call would take a page fault for every
// 4 KB that it touches. The arena keeps its pages. Each block takes the lowest gap that fits, so a
// call touches about as many bytes as it ever has live at once.
//
// A process has one arena, which belongs to one call for as long as that call has a block in it.
// Other calls, and blocks that do not fit, use `malloc`.

#include "libc.h"
#include "library.h"

enum { MAX_BLOCKS = 128, HUGE_PAGE = 2 << 20 };

// A range of offsets in the arena.
typedef struct {
  size_t begin, end;
} Block;

static _Atomic(State *) holder;

// Only the holder touches these.
static char *memory;
static Block blocks[MAX_BLOCKS]; // Those in use, in order of address.
static int count;

// Returns the arena's addresses, which cost no memory until they are touched, or null.
static char *reserve(void) {
  int access = PROT_READ | PROT_WRITE, kind = MAP_PRIVATE | MAP_ANONYMOUS;
  char *start = mmap(nullptr, ARENA_BYTES, access, kind, -1, 0);
  if (start == MAP_FAILED)
    return nullptr;
  // A program whose buffers are small should not pay for a whole huge page.
  madvise(start + HUGE_PAGE, ARENA_BYTES - HUGE_PAGE, MADV_HUGEPAGE);
  return start;
}

static char *place(size_t size) {
  if (count == MAX_BLOCKS || (!memory && !(memory = reserve())))
    return nullptr;
  size_t begin = 0;
  int position = 0;
  while (position < count && blocks[position].begin - begin < size)
    begin = blocks[position++].end;
  if (size > ARENA_BYTES - begin)
    return nullptr;
  memmove(&blocks[position + 1], &blocks[position], (count++ - position) * sizeof(Block));
  blocks[position] = (Block){begin, begin + size};
  return memory + begin;
}

// Returns whether a call has the arena, which it takes if no other has.
static bool enter(State *state) {
  State *current = holder;
  if (current)
    return current == state;
  return __c11_atomic_compare_exchange_strong(&holder, &current, state, __ATOMIC_ACQUIRE,
                                              __ATOMIC_RELAXED);
}

static void leave_if_empty(void) {
  if (count == 0)
    holder = nullptr;
}

char *TIR(arena_take)(State *state, size_t size) {
  if (!enter(state))
    return nullptr;
  char *start = place(size);
  leave_if_empty();
  return start;
}

void TIR(arena_give_back)(char *start) {
  int position = 0;
  while (memory + blocks[position].begin != start)
    position++;
  memmove(&blocks[position], &blocks[position + 1], (--count - position) * sizeof(Block));
  leave_if_empty();
}
