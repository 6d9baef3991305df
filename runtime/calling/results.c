// Builds the value of a native call that returns arrays or tuples, by the rules of results.py.
//
// This is apart from trampoline.c so that a process compiles it only if it makes such a call.

#include "trampoline.h"

static const NumPyApi *numpy;

// ---- The base of an array that compiled code has allocated ----

typedef struct {
  uintptr_t start, end;
} Span;

typedef struct {
  void *owner;
  Span span;
} AllocationFields;

static PyObject *allocation_type;

static void free_allocation(PyObject *self) {
  TIR(drop)(((AllocationFields *)fields_of(self))->owner);
  PyObject_Free(self);
  Py_DecRef(allocation_type);
}

// NumPy lets an array be made writeable again only if its base offers a writeable buffer.
static int export_allocation(PyObject *self, void *view, int flags) {
  Span span = ((AllocationFields *)fields_of(self))->span;
  return PyBuffer_FillInfo(view, self, (void *)span.start, span.end - span.start, false, flags);
}

// ---- Results ----

// The words that an entry point writes for a memref result.
typedef struct {
  void *owner; // A reference for the caller to release, or null.
  char *data;
  int64_t axes[]; // The extents, and then the strides in elements.
} Returned;

static bool is_result(const Pattern *node) {
  return node->category != CONSTANT && node->category != TUPLE;
}

// Adds a tensor for each result to the arguments, for the entry point to write that result to.
static void push_outputs(Frame *frame, const Version *version) {
  for (const Pattern *node = version->value; node < version->value + version->value_nodes; node++) {
    if (!is_result(node))
      continue;
    // The tensor's own extent is kept in the last word, which no result reaches.
    int64_t *words = frame->words[frame->count], *extent = &words[2 + 2 * MAX_RANK];
    words[0] = 0;
    *extent = 2 + 2 * node->size;
    bool is_array = node->category == ARRAY;
    push_tensor(frame, words, is_array ? DTYPE_INT64 : node->dtype, is_array, extent, nullptr);
  }
}

// Releases the references that no array has taken over, as after an error.
static void drop_outputs(Frame *frame, int first) {
  for (int i = first; i < frame->count; i++) {
    Returned *returned = frame->tensors[i].data;
    if (frame->tensors[i].ndim && returned->owner)
      TIR(drop)(returned->owner);
  }
}

// Returns the bytes that a tensor reaches. For an empty tensor, both ends are its address.
static Span span_of(const DLTensor *tensor) {
  int64_t size = dtype_size(tensor->dtype), block = 1;
  uintptr_t first = (uintptr_t)tensor->data;
  Span span = {first, first + size};
  for (int axis = tensor->ndim - 1; axis >= 0; axis--) {
    int64_t extent = tensor->shape[axis], stride = tensor->strides ? tensor->strides[axis] : block;
    if (extent == 0)
      return (Span){first, first};
    int64_t reach = (extent - 1) * stride * size;
    if (reach < 0)
      span.start += reach;
    else
      span.end += reach;
    block *= extent;
  }
  return span;
}

static bool is_same_view(const DLTensor *result, const DLTensor *argument) {
  int64_t block = 1;
  for (int axis = result->ndim - 1; axis >= 0; axis--) {
    int64_t extent = argument->shape[axis];
    int64_t stride = argument->strides ? argument->strides[axis] : block;
    if (result->shape[axis] != extent || (extent > 1 && result->strides[axis] != stride))
      return false;
    block *= extent;
  }
  return result->data == argument->data;
}

static int writeable_flag(PyObject *array) {
  return ((ArrayFields *)fields_of(array))->flags & NPY_ARRAY_WRITEABLE;
}

// Returns the smallest argument that contains `span`, and among equals a writeable one, or null.
static PyObject *argument_around(const Frame *frame, int arguments, Span span) {
  PyObject *best = nullptr;
  uintptr_t least = UINTPTR_MAX;
  for (int i = 0; i < arguments; i++) {
    if (frame->slots[i].tag != Tag_DLTENSOR)
      continue;
    Span around = span_of(&frame->tensors[i]);
    uintptr_t size = around.end - around.start;
    bool is_better = size < least || (size == least && !writeable_flag(best));
    if (is_better && around.start <= span.start && span.end <= around.end) {
      best = frame->arrays[i];
      least = size;
    }
  }
  return best;
}

// Returns an array over a tensor's memory. It takes over the reference to `base`, if there is one.
static PyObject *wrap(const DLTensor *tensor, PyObject *dtype, int flags, PyObject *base) {
  int64_t strides[MAX_RANK];
  for (int axis = 0; axis < tensor->ndim; axis++)
    strides[axis] = (uint64_t)tensor->strides[axis] * dtype_size(tensor->dtype);
  PyObject *array = numpy->NewFromDescr(&ndarray, new_reference(dtype), tensor->ndim, tensor->shape,
                                        strides, tensor->data, flags, nullptr);
  if (!array) {
    Py_DecRef(base);
  } else if (base && numpy->SetBaseObject(array, base) < 0) {
    Py_DecRef(array);
    return nullptr;
  }
  return array;
}

// Returns a memref result as an array that owns it, an argument, a view of one, or else a copy.
static PyObject *array_result(const Frame *frame, int arguments, const Pattern *node,
                              Returned *returned) {
  int64_t *shape = returned->axes, *strides = shape + node->size;
  DLTensor tensor = {returned->data, CPU, 0, node->size, node->dtype, shape, strides, 0};
  Span span = span_of(&tensor);
  if (returned->owner) {
    PyObject *base = PyType_GenericAlloc(allocation_type, 0);
    if (!base)
      return nullptr;
    *(AllocationFields *)fields_of(base) = (AllocationFields){returned->owner, span};
    returned->owner = nullptr;
    return wrap(&tensor, node->object, NPY_ARRAY_WRITEABLE, base);
  }
  for (int i = 0; i < arguments; i++)
    if (node->same_type >> i & 1 && is_same_view(&tensor, &frame->tensors[i]))
      return new_reference(frame->arrays[i]);
  PyObject *argument = argument_around(frame, arguments, span);
  if (argument)
    return wrap(&tensor, node->object, writeable_flag(argument), new_reference(argument));
  PyObject *view = wrap(&tensor, node->object, 0, nullptr);
  PyObject *copy = view ? numpy->NewCopy(view, NPY_CORDER) : nullptr;
  Py_DecRef(view);
  return copy;
}

static PyObject *number_result(uint32_t dtype, const void *memory) {
  uint64_t bits = *(const uint64_t *)memory;
  int spare_bits = 64 - 8 * dtype_size(dtype);
  switch (dtype_code(dtype)) {
  case kDLInt:
    return PyLong_FromLongLong((int64_t)(bits << spare_bits) >> spare_bits);
  case kDLUInt:
    return PyLong_FromUnsignedLongLong(bits);
  case kDLBool:
    return PyBool_FromLong(bits);
  case kDLBfloat:
    return PyFloat_FromDouble(__builtin_bit_cast(float, (uint32_t)bits << 16));
  default:
    return PyFloat_FromDouble(dtype_size(dtype) == 2   ? PyFloat_Unpack2(memory, true)
                              : dtype_size(dtype) == 4 ? *(const float *)memory
                                                       : *(const double *)memory);
  }
}

// The position reached in building the value of a call: the next pattern and the next output.
typedef struct {
  Frame *frame;
  int arguments;           // The number of slots before the outputs.
  const TVMFFIAny *direct; // The one result, if the entry point returns it directly.
  const Pattern *node;
  int slot;
} Builder;

static PyObject *build_value(Builder *builder) {
  const Pattern *node = builder->node++;
  if (node->category == CONSTANT)
    return new_reference(node->object);
  if (node->category == TUPLE) {
    PyObject *tuple = PyTuple_New(node->size);
    for (int i = 0; tuple && i < node->size; i++) {
      PyObject *item = build_value(builder);
      if (!item) {
        Py_DecRef(tuple);
        return nullptr;
      }
      PyTuple_SetItem(tuple, i, item);
    }
    return tuple;
  }
  if (builder->direct)
    return TIR(to_python)(builder->direct);
  void *output = builder->frame->words[builder->slot++];
  return node->category == ARRAY ? array_result(builder->frame, builder->arguments, node, output)
                                 : number_result(node->dtype, output);
}

// Calls a version, and returns its value, or null with an exception pending.
PyObject *run_for_results(const Version *version, Frame *frame) {
  int arguments = frame->count;
  if (!version->returns_directly)
    push_outputs(frame, version);
  TVMFFIAny result = {};
  PyObject *value = nullptr;
  if (TIR(invoke)(*version->entry, frame->slots, frame->count, &result) == 0) {
    const TVMFFIAny *direct = version->returns_directly ? &result : nullptr;
    value = build_value(&(Builder){frame, arguments, direct, version->value, arguments});
  }
  drop_outputs(frame, arguments);
  return value;
}

// Makes the type of the arrays' bases. It leaves an exception pending if that fails.
void set_up_results(intptr_t object_size, const NumPyApi *api) {
  header_size = object_size;
  numpy = api;
  PyType_Slot slots[] = {
      {Py_tp_dealloc, free_allocation}, {Py_bf_getbuffer, export_allocation}, {}};
  PyType_Spec spec = {"xdsl_tir.runtime.Allocation", header_size + sizeof(AllocationFields), 0,
                      Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
  allocation_type = PyType_FromSpec(&spec);
}
