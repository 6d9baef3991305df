// The runtime library of kernels on an NVIDIA GPU: reporting a failure, and the grid barrier.
//
// Target: nvptx64-nvidia-cuda

#include "library.h"

// The GPU memory that the threads of a launch share with the host. It starts as zeros.
typedef struct {
  uint64_t failure;  // The number of the first failure, or 0.
  uint64_t arrivals; // How often a block has come to a grid barrier.
  uint64_t values[]; // The values in the failure's message, which the kernel itself writes.
} Record;

static_assert(offsetof(Record, failure) == Record_FAILURE);
static_assert(offsetof(Record, arrivals) == Record_ARRIVALS);
static_assert(offsetof(Record, values) == Record_VALUES);

// Records a failure unless the launch already has one, and returns whether this one is the first.
[[gnu::always_inline]] bool TIR(claim)(Record *record, uint64_t failure) {
  uint64_t none = 0;
  return __scoped_atomic_compare_exchange_n(&record->failure, &none, failure, false,
                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                            __MEMORY_SCOPE_DEVICE);
}

static bool is_first_thread_of_block(void) {
  return (__nvvm_read_ptx_sreg_tid_x() | __nvvm_read_ptx_sreg_tid_y() |
          __nvvm_read_ptx_sreg_tid_z()) == 0;
}

// All blocks of a launch with a grid barrier are resident at once, so their number fits 32 bits.
static uint32_t blocks_in_grid(void) {
  return __nvvm_read_ptx_sreg_nctaid_x() * __nvvm_read_ptx_sreg_nctaid_y() *
         __nvvm_read_ptx_sreg_nctaid_z();
}

// Counts this block's arrival, and spins until all blocks have arrived or some thread has failed.
// The count never goes down, so the barrier opens at the next multiple of the number of blocks.
static void wait_for_other_blocks(volatile Record *record) {
  uint64_t blocks = blocks_in_grid();
  __nvvm_membar_gl(); // Publishes this block's writes before its arrival.
  uint64_t earlier = __scoped_atomic_fetch_add((uint64_t *)&record->arrivals, 1, __ATOMIC_RELAXED,
                                               __MEMORY_SCOPE_DEVICE);
  uint64_t opens_at = earlier - earlier % blocks + blocks;
  uint64_t arrivals, failure;
  do {
    arrivals = record->arrivals;
    failure = record->failure;
  } while (arrivals < opens_at && failure == 0);
  __nvvm_membar_gl(); // Keeps later reads after the other blocks' arrivals.
}

// Waits for every thread of the grid. Once any thread has failed, this ends the caller instead.
[[gnu::always_inline]] void TIR(grid_barrier)(volatile Record *record) {
  __syncthreads();
  if (is_first_thread_of_block())
    wait_for_other_blocks(record);
  __syncthreads();
  if (record->failure != 0)
    __nvvm_exit();
}
