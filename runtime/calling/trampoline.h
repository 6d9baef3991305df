// What trampoline.c and results.c share. trampoline.py mirrors the patterns and the versions.
#pragma once

#include "crossing.h"

// Python code binds this to `np.ndarray`.
extern PyObject ndarray;

enum { MAX_SLOTS = 32, MAX_RANK = 8 };

// The class of an array's layout. This mirrors `Order` in layouts.py.
typedef enum : int32_t { ANY_ORDER = -1, COMPACT, ROWS, COLUMNS, SCATTERED } Order;

// The kind of thing that a pattern describes.
typedef enum : int32_t { CONSTANT, TUPLE, ARRAY, BOOL, INT, FLOAT, ANY_NUMBER, STRING } Category;

// One node of a tree that describes an argument, or the value of a call. The nodes lie in preorder.
typedef struct {
  PyObject *type;   // The exact type of an argument, or null for any.
  PyObject *object; // The constant, or the dtype of an array.
  Category category;
  int32_t size;   // The number of a tuple's items, or of an array's axes.
  uint32_t dtype; // The `DLDataType` of a number or of an array's elements.
  Order order;
  uint32_t flags;     // NumPy's flags that an argument must have.
  uint32_t same_type; // A bit for each parameter that has the type of this result.
} Pattern;

// The arguments of an entry point, and all that they point to.
typedef struct {
  int count;
  TVMFFIAny slots[MAX_SLOTS];
  PyObject *arrays[MAX_SLOTS]; // The caller's array, for each slot that holds one.
  DLTensor tensors[MAX_SLOTS];
  int64_t words[MAX_SLOTS][3 + 2 * MAX_RANK]; // An argument's layout, or the room for a result.
} Frame;

static inline void push_tensor(Frame *frame, void *data, uint32_t dtype, int rank, int64_t *shape,
                               int64_t *strides) {
  DLTensor *tensor = &frame->tensors[frame->count];
  *tensor = (DLTensor){data, CPU, 0, rank, dtype, shape, strides, 0};
  frame->slots[frame->count++] = (TVMFFIAny){.tag = Tag_DLTENSOR, .pointer = tensor};
}

// One compiled entry point, and the patterns of the calls that it takes.
typedef struct Version {
  const struct Version *next;
  const EntryPoint *entry; // It changes once the code for overlapping arguments is compiled.
  // Calls the entry point and builds the value. It is null if that is just a number, or None.
  PyObject *(*run)(const struct Version *version, Frame *frame);
  const Pattern *arguments;
  const Pattern *value;
  int32_t argument_count;
  int32_t value_nodes;
  bool returns_directly; // Otherwise each result is written to a tensor after the arguments.
} Version;

// The size of `PyObject`, which depends on the build of CPython. Each file's set-up sets its own.
static intptr_t header_size;

static inline void *fields_of(PyObject *object) { return (char *)object + header_size; }
