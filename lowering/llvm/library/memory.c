// The memory that a call allocates.
//
// Compiled code counts its references to an allocation, and the last release frees it. Each
// allocation is also on a list in the call's state, so that a call that fails can free them all.

#include "libc.h"
#include "library.h"

// The header of an allocation, which lies just before its data.
typedef struct Allocation {
  void *start;              // The address to pass to `free`, or to give back to the arena.
  struct Allocation **link; // The pointer to this one in its call's list.
  struct Allocation *next;
  size_t size;
  void *foreign;      // The memory on a device that this allocation stands for, if any.
  int32_t references; // The call's own references. Only the allocating thread counts them.
  int32_t results;    // The results that lie in it and that the caller has not dropped.
  bool is_in_arena;
} Allocation;

// Below this size, `malloc` and `memset` are quicker than `calloc`, which skips glibc's per-thread
// cache. Above it, `calloc` may get fresh pages that need no clearing.
enum { SMALL_ALLOCATION = 4096 };

// From this size on, `calloc` always maps fresh pages. Those of a sparse buffer stay untouched.
enum { HUGE_ALLOCATION = 32 << 20 };

static void set_link(Allocation **link, Allocation *allocation) {
  *link = allocation;
  if (allocation)
    allocation->link = link;
}

static Allocation *allocation_of(void *data) { return (Allocation *)data - 1; }

// Puts an allocation on its call's list, in memory that has room for the header and the alignment.
static void *enlist(State *state, char *start, size_t size, size_t alignment, bool is_in_arena) {
  void *data = __builtin_align_up(start + sizeof(Allocation), alignment);
  Allocation *allocation = allocation_of(data);
  *allocation = (Allocation){start, .size = size, .references = 1, .is_in_arena = is_in_arena};
  set_link(&allocation->next, state->allocations);
  set_link(&state->allocations, allocation);
  return data;
}

void *TIR(allocate)(State *state, size_t size, size_t alignment, bool zeroed) {
  size_t extra = alignment + sizeof(Allocation);
  bool is_small = size < SMALL_ALLOCATION;
  char *start = zeroed && !is_small ? calloc(size + extra, 1) : malloc(size + extra);
  if (!start)
    return nullptr;
  void *data = enlist(state, start, size, alignment, false);
  return zeroed && is_small ? memset(data, 0, size) : data;
}

// Allocates memory that no result of the call can lie in, and that can therefore be the arena's.
void *TIR(allocate_temporary)(State *state, size_t size, size_t alignment, bool zeroed) {
  bool suits_arena = size >= SMALL_ALLOCATION && !(zeroed && size >= HUGE_ALLOCATION);
  size_t room = size + alignment + sizeof(Allocation);
  char *start = suits_arena ? TIR(arena_take)(state, room) : nullptr;
  if (!start)
    return TIR(allocate)(state, size, alignment, zeroed);
  void *data = enlist(state, start, size, alignment, true);
  return zeroed ? memset(data, 0, size) : data;
}

// Takes an allocation off its call's list, and frees it unless the caller is to have it.
static void dispose(Allocation *allocation) {
  set_link(allocation->link, allocation->next);
  if (allocation->is_in_arena)
    TIR(arena_give_back)(allocation->start);
  else if (allocation->results == 0)
    free(allocation->start);
}

// Adds a reference. An owner is what `allocate` returned, or null for uncounted memory.
void TIR(retain)(void *owner) {
  if (owner)
    allocation_of(owner)->references++;
}

// Releases a reference. If it was the last, this returns the foreign memory that the caller must
// now free. Otherwise it returns null.
void *TIR(release)(void *owner) {
  if (!owner || --allocation_of(owner)->references > 0)
    return nullptr;
  void *foreign = allocation_of(owner)->foreign;
  dispose(allocation_of(owner));
  return foreign;
}

// Returns an owner that counts the references to foreign memory, or null.
void *TIR(adopt)(State *state, void *foreign) {
  void *owner = TIR(allocate)(state, 0, alignof(Allocation), false);
  if (owner)
    allocation_of(owner)->foreign = foreign;
  return owner;
}

// Gives the caller a reference to the allocation that a result starts in, and returns its owner.
// That is null if this call did not allocate the memory. The search goes by address, so that it
// also finds the memory behind a buffer that was declared over a raw pointer.
void *TIR(hand_over)(State *state, void *address) {
  for (Allocation *allocation = state->allocations; allocation; allocation = allocation->next) {
    void *data = allocation + 1;
    bool is_inside = address == data || (uintptr_t)address - (uintptr_t)data < allocation->size;
    if (is_inside && !allocation->is_in_arena) {
      allocation->results++;
      return data;
    }
  }
  return nullptr;
}

void TIR(drop)(void *owner) {
  if (owner && __atomic_sub_fetch(&allocation_of(owner)->results, 1, __ATOMIC_ACQ_REL) == 0)
    free(allocation_of(owner)->start);
}

void TIR(free_all)(State *state) {
  while (state->allocations)
    dispose(state->allocations);
}
