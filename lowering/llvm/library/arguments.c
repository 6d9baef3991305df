// Checks the arguments of an entry point against its table, and unpacks them into words.
//
// The table holds the number of arguments and then a row for each. It is written by
// lowering/to_llvm/entry_points.py. The checks also find out whether the tensors overlap, so that
// the entry point can choose the `noalias` copy of its function.

#include "arguments.h"

// What an entry point expects of one argument. The union holds a scalar's range or a tensor's type.
typedef struct {
  int64_t kind;
  int64_t message; // The offset of its error message.
  union {
    struct {
      int64_t lowest;
      int64_t highest; // For a float, the bits of a double.
    };
    struct {
      int64_t dtype;
      int64_t flags;
    };
  };
  int64_t rank; // It is 0 for a scalar.
  // The extents, with -1 for each that is dynamic. For a strided layout, the strides follow.
  int64_t axes[];
} Row;

// A tensor's flags: the function writes it, or allows it to be the very same view as another.
enum { WRITTEN = 1, IN_PLACE = 2 };

// How much memory a written tensor shares with any other. This mirrors passes/abi/entry_points.py.
typedef enum { SHARES_SOME, SHARES_SAME_BYTES, SHARES_NONE } Sharing;

// Where the elements of a tensor lie. If it is empty, `start` equals `end`.
typedef struct {
  uintptr_t start, end;
  uintptr_t first; // The address of the element whose indices are all 0.
  int64_t flags;
  int64_t element_size;
  int64_t rank;
  const int64_t *shape;
  const Word *strides; // In elements. It is null for a compact tensor.
} Footprint;

static const char TYPE_ERROR[] = "TypeError", VALUE_ERROR[] = "ValueError";

static int64_t magnitude(int64_t x) { return x < 0 ? -x : x; }

// Converts an int that may next be narrowed to a smaller float. An int that a double cannot hold
// is then rounded to odd, so that the two steps round as one would.
static double int_to_double(TVMFFIAny value, bool is_narrowed) {
  bool is_unsigned = value.tag == Tag_UINT64;
  uint64_t bits = value.integer, size = is_unsigned || value.integer >= 0 ? bits : -bits;
  const uint64_t lost_bits = (1 << 11) - 1;
  if (is_narrowed && size >= 1UL << 53 && (bits & lost_bits))
    bits = (bits & ~lost_bits) | (lost_bits + 1);
  return is_unsigned ? (double)bits : (double)(int64_t)bits;
}

static bool is_int(TVMFFIAny value) {
  return value.tag == Tag_INT || value.tag == Tag_BOOL || value.tag == Tag_UINT64;
}

static Fault check_int(int64_t kind, int64_t lowest, int64_t highest, TVMFFIAny value) {
  if (!is_int(value))
    return TYPE_ERROR;
  if (value.tag == Tag_UINT64 && value.integer < 0)
    return kind == Kind_UINT64 ? nullptr : VALUE_ERROR;
  return lowest <= value.integer && value.integer <= highest ? nullptr : VALUE_ERROR;
}

static Fault check_float(double largest, TVMFFIAny value, Word *word) {
  if (is_int(value))
    word->real = int_to_double(value, largest < __DBL_MAX__);
  else if (value.tag != Tag_FLOAT)
    return TYPE_ERROR;
  double size = __builtin_fabs(word->real);
  return size > largest && size != __builtin_inf() ? VALUE_ERROR : nullptr;
}

static Fault check_string(TVMFFIAny *slot, Word *word) {
  if (slot->tag == Tag_SMALL_STRING)
    word->pointer = &slot->integer;
  else if (slot->tag == Tag_STRING)
    word->pointer = *(char **)((char *)slot->pointer + OBJECT_HEADER_SIZE);
  else if (slot->tag != Tag_C_STRING)
    return TYPE_ERROR;
  return nullptr;
}

Fault TIR(check_scalar)(int64_t kind, int64_t lowest, int64_t highest, TVMFFIAny *slot,
                        Word *word) {
  TVMFFIAny value;
  TIR(from_caller)(slot, &value);
  word->integer = value.integer;
  switch (kind) {
  case Kind_FLOAT:
    return check_float((Word){.integer = highest}.real, value, word);
  case Kind_HANDLE:
    return is_int(value) || value.tag == Tag_POINTER || value.tag == Tag_NONE ? nullptr
                                                                              : TYPE_ERROR;
  case Kind_STRING:
    return check_string(slot, word);
  default:
    return check_int(kind, lowest, highest, value);
  }
}

static const DLTensor *tensor_in(const TVMFFIAny *slot) {
  if (slot->tag == Tag_TENSOR)
    return (DLTensor *)((char *)slot->pointer + OBJECT_HEADER_SIZE);
  return slot->tag == Tag_DLTENSOR ? slot->pointer : nullptr;
}

// Returns whether a tensor is in C order with no gaps. An axis of one element may have any stride.
static bool is_compact(const DLTensor *tensor) {
  int64_t block = 1;
  for (int axis = tensor->ndim - 1; tensor->strides && axis >= 0; axis--) {
    if (tensor->shape[axis] != 1 && tensor->strides[axis] != block)
      return false;
    block *= tensor->shape[axis];
  }
  return true;
}

// Writes the strides of a tensor, and returns whether they are those that its row asks for.
static bool unpack_strides(const Row *row, const DLTensor *tensor, Word *strides) {
  const int64_t *wanted = row->axes + row->rank;
  bool fits = true;
  int64_t block = 1;
  for (int axis = tensor->ndim - 1; axis >= 0; axis--) {
    int64_t stride = tensor->strides ? tensor->strides[axis] : block;
    fits &= wanted[axis] == ANY_STRIDE || wanted[axis] == stride || tensor->shape[axis] == 1;
    strides[axis].integer = stride;
    block *= tensor->shape[axis];
  }
  return fits;
}

// Widens a footprint that covers only its first element to cover all that its strides reach.
static void cover_strides(Footprint *footprint) {
  for (int axis = 0; axis < footprint->rank; axis++) {
    int64_t stride = footprint->strides[axis].integer * footprint->element_size;
    int64_t reach = (footprint->shape[axis] - 1) * stride;
    if (reach < 0)
      footprint->start += reach;
    else
      footprint->end += reach;
  }
}

// Checks a tensor, and records its footprint. It also writes the tensor at `cursor`, in the words
// into which lowering/to_llvm/types.py flattens a memref, and advances the cursor past them.
static Fault check_tensor(const Row *row, const TVMFFIAny *slot, Word **cursor,
                          Footprint *footprint) {
  const DLTensor *tensor = tensor_in(slot);
  if (!tensor || tensor->device_type != CPU || tensor->ndim != row->rank ||
      tensor->dtype != row->dtype)
    return TYPE_ERROR;

  char *first = (char *)tensor->data + tensor->byte_offset;
  (*cursor)++->pointer = first;
  uint64_t elements = 1;
  bool is_empty = false;
  for (int axis = 0; axis < row->rank; axis++) {
    int64_t extent = tensor->shape[axis], wanted = row->axes[axis];
    if (wanted < 0 ? extent < 0 || extent > MAX_EXTENT : extent != wanted)
      return VALUE_ERROR;
    if (wanted < 0)
      (*cursor)++->integer = extent;
    elements *= extent;
    is_empty |= extent == 0;
  }

  int64_t size = dtype_size(tensor->dtype);
  uintptr_t start = (uintptr_t)first;
  *footprint = (Footprint){.start = start,
                           .end = start,
                           .first = start,
                           .flags = row->flags,
                           .element_size = size,
                           .rank = row->rank,
                           .shape = tensor->shape};
  bool fits;
  if (row->kind == Kind_STRIDED) {
    (*cursor)++->integer = 0; // The offset.
    fits = unpack_strides(row, tensor, *cursor);
    footprint->strides = *cursor;
    *cursor += row->rank;
    if (!is_empty) {
      footprint->end += size;
      cover_strides(footprint);
    }
  } else {
    fits = is_compact(tensor);
    footprint->end += elements * size;
  }
  bool is_aligned = (start & (size - 1)) == 0;
  return is_empty || (fits && is_aligned) ? nullptr : VALUE_ERROR;
}

// Returns false only if no two elements share memory. That is sure if each axis steps over all that
// the axes of shorter strides span.
static bool may_overlap_itself(const Footprint *tensor) {
  for (int axis = 0; tensor->strides && axis < tensor->rank; axis++) {
    int64_t stride = magnitude(tensor->strides[axis].integer), span = 0;
    for (int other = 0; other < tensor->rank; other++) {
      int64_t other_stride = magnitude(tensor->strides[other].integer);
      if (other != axis && other_stride <= stride)
        span += (tensor->shape[other] - 1) * other_stride;
    }
    if (tensor->shape[axis] > 1 && stride <= span)
      return true;
  }
  return false;
}

// Returns how many bytes a strided tensor spans, if its addresses are taken modulo `period`.
static int64_t span_modulo(const Footprint *tensor, int64_t period) {
  int64_t span = tensor->element_size;
  for (int axis = 0; axis < tensor->rank; axis++) {
    int64_t stride = magnitude(tensor->strides[axis].integer) * tensor->element_size;
    if (stride % period)
      span += (tensor->shape[axis] - 1) * stride;
  }
  return span;
}

// Returns whether two tensors take turns in memory without meeting, as two columns of a matrix do.
// They do if, modulo some stride, their addresses lie in two intervals that are apart.
static bool are_interleaved(const Footprint *a, const Footprint *b) {
  for (int axis = 0; a->strides && b->strides && axis < a->rank; axis++) {
    int64_t period = magnitude(a->strides[axis].integer) * a->element_size;
    if (period == 0)
      continue;
    int64_t distance = (int64_t)(b->start - a->start) % period;
    if (distance < 0)
      distance += period;
    if (span_modulo(a, period) <= distance && distance + span_modulo(b, period) <= period)
      return true;
  }
  return false;
}

// Returns whether two tensors are the same view. Tensors that may be passed in place have one type,
// and the entry point compares their shapes, so neither is compared here.
static bool have_same_layout(const Footprint *a, const Footprint *b) {
  for (int axis = 0; a->strides && axis < a->rank; axis++)
    if (a->shape[axis] > 1 && a->strides[axis].integer != b->strides[axis].integer)
      return false;
  return a->first == b->first && a->start == b->start && a->end == b->end;
}

static Sharing sharing_of_pair(const Footprint *a, const Footprint *b) {
  bool spans_meet = a->start < b->end && b->start < a->end && b->start != b->end;
  if (!spans_meet || !((a->flags | b->flags) & WRITTEN) || are_interleaved(a, b))
    return SHARES_NONE;
  return (a->flags & b->flags & IN_PLACE) && have_same_layout(a, b) ? SHARES_SAME_BYTES
                                                                    : SHARES_SOME;
}

// Returns the worst sharing of any pair of tensors.
static Sharing sharing_of(const Footprint *footprints, int count) {
  Sharing least = SHARES_NONE;
  for (const Footprint *a = footprints; a < footprints + count; a++) {
    if (a->start == a->end)
      continue;
    if ((a->flags & WRITTEN) && may_overlap_itself(a))
      return SHARES_SOME;
    for (const Footprint *b = footprints; b < a; b++) {
      Sharing sharing = sharing_of_pair(a, b);
      least = sharing < least ? sharing : least;
    }
  }
  return least;
}

static int32_t refuse(Fault fault, const char *message) {
  TIR(raise)(fault, (void *)message, false);
  return -1;
}

int32_t TIR(unpack)(TVMFFIAny *slots, int32_t count, const int64_t *table, const char *messages,
                    Word *words) {
  if (count != table[0])
    return refuse(TYPE_ERROR, messages);
  Footprint footprints[count + 1];
  int tensors = 0;
  const Row *row = (const Row *)(table + 1);
  for (TVMFFIAny *slot = slots; slot < slots + count; slot++) {
    Fault fault = row->kind == Kind_TENSOR || row->kind == Kind_STRIDED
                      ? check_tensor(row, slot, &words, &footprints[tensors++])
                      : TIR(check_scalar)(row->kind, row->lowest, row->highest, slot, words++);
    if (fault)
      return refuse(fault, messages + row->message);
    row = (const Row *)(row->axes + (row->kind == Kind_STRIDED ? 2 * row->rank : row->rank));
  }
  return sharing_of(footprints, tensors);
}
