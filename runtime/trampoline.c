// Calls compiled code from Python, as a METH_FASTCALL | METH_KEYWORDS function.
//
// The function holds a list of versions, which trampoline.py writes. Each version has a pattern for
// every argument, and the first whose patterns all match is called. Any other call, and any that
// the entry point refuses, goes to Python code, which converts the arguments or says what is wrong.

#include "crossing.h"
#include "libc.h"

// `runtime/support.py` binds these to the Python objects.
extern PyObject ndarray, Refused;

// ---- What trampoline.py writes. It mirrors each of these definitions. ----

enum { MAX_SLOTS = 32, MAX_RANK = 8 };

// As in layouts.py.
typedef enum : int32_t { ANY_ORDER = -1, COMPACT, ROWS, COLUMNS, SCATTERED } Order;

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

typedef struct Version {
  const struct Version *next;
  EntryPoint entry;
  const Pattern *arguments;
  const Pattern *value;
  int32_t argument_count;
  int32_t value_nodes;
  bool returns_directly; // Otherwise each result is written to a tensor after the arguments.
} Version;

// ---- The layout of objects ----

static intptr_t header_size;
static const NumPyApi *numpy;

static void *fields_of(PyObject *object) { return (char *)object + header_size; }

// Every build of CPython ends the header with the type.
static PyObject *type_of(PyObject *object) { return ((PyObject **)fields_of(object))[-1]; }

// C's `long` and `long long` are both int64, but NumPy numbers them apart.
static int canonical_number(PyObject *dtype) {
  int number = ((DtypeFields *)fields_of(dtype))->number;
  return number == NPY_LONGLONG ? NPY_LONG : number == NPY_ULONGLONG ? NPY_ULONG : number;
}

// ---- Arguments ----

// The arguments of an entry point, and all that they point to.
typedef struct {
  int count;
  TVMFFIAny slots[MAX_SLOTS];
  PyObject *arrays[MAX_SLOTS]; // For each slot that holds a caller's array.
  DLTensor tensors[MAX_SLOTS];
  int64_t words[MAX_SLOTS][3 + 2 * MAX_RANK];
} Frame;

static void push_tensor(Frame *frame, void *data, uint32_t dtype, int rank, int64_t *shape,
                        int64_t *strides) {
  DLTensor *tensor = &frame->tensors[frame->count];
  *tensor = (DLTensor){data, CPU, 0, rank, dtype, shape, strides, 0};
  frame->slots[frame->count++] = (TVMFFIAny){.tag = Tag_DLTENSOR, .pointer = tensor};
}

static Order order_of(const ArrayFields *array, int64_t element_size) {
  if (array->flags & NPY_ARRAY_C_CONTIGUOUS)
    return COMPACT;
  if (array->strides[array->rank - 1] == element_size)
    return ROWS;
  return array->strides[0] == element_size ? COLUMNS : SCATTERED;
}

static bool push_array(Frame *frame, const Pattern *pattern, PyObject *object) {
  const ArrayFields *array = fields_of(object);
  if (array->rank != pattern->size || (array->flags & pattern->flags) != pattern->flags)
    return false;
  if (array->dtype != pattern->object &&
      (canonical_number(array->dtype) != canonical_number(pattern->object) ||
       ((DtypeFields *)fields_of(array->dtype))->byte_order == '>'))
    return false;
  int64_t element_size = dtype_size(pattern->dtype);
  Order order = order_of(array, element_size);
  if (pattern->order != order && pattern->order != ANY_ORDER)
    return false;

  // Another thread may reshape the array once the GIL is released, so its layout is copied.
  int64_t *shape = frame->words[frame->count], *strides = shape + array->rank;
  for (int axis = 0; axis < array->rank; axis++) {
    shape[axis] = array->shape[axis];
    strides[axis] = array->strides[axis] >> __builtin_ctzl(element_size);
  }
  frame->arrays[frame->count] = object;
  push_tensor(frame, array->data, pattern->dtype, array->rank, shape,
              order == COMPACT ? nullptr : strides);
  return true;
}

static bool pack_string(PyObject *object, TVMFFIAny *slot) {
  intptr_t size;
  const char *text = PyUnicode_AsUTF8AndSize(object, &size);
  if (!text)
    PyErr_Clear();
  *slot = (TVMFFIAny){.tag = Tag_C_STRING, .pointer = (void *)text};
  return text && strlen(text) == (size_t)size;
}

static const Pattern *push_items(Frame *frame, const Pattern *pattern, PyObject *tuple);

// Adds the slots of an argument. Returns the next pattern, or null if this one does not match.
[[clang::always_inline]] static const Pattern *push(Frame *frame, const Pattern *pattern,
                                                    PyObject *object) {
  if (pattern->type && pattern->type != type_of(object))
    return nullptr;
  if (pattern->category == ARRAY)
    return push_array(frame, pattern, object) ? pattern + 1 : nullptr;
  if (pattern->category == TUPLE)
    return push_items(frame, pattern, object);
  if (pattern->category == CONSTANT)
    return object == pattern->object ? pattern + 1 : nullptr;

  TVMFFIAny *slot = &frame->slots[frame->count++];
  bool is_packed = pattern->category == FLOAT    ? pack_float(object, slot)
                   : pattern->category == INT    ? pack_int(object, slot)
                   : pattern->category == BOOL   ? pack_bool(object, slot)
                   : pattern->category == STRING ? pack_string(object, slot)
                                                 : pack_number_of_type(object, type_of(object), slot);
  return is_packed ? pattern + 1 : nullptr;
}

static const Pattern *push_items(Frame *frame, const Pattern *pattern, PyObject *tuple) {
  int count = pattern->size;
  if (PyTuple_Size(tuple) != count)
    return nullptr;
  pattern++;
  for (int i = 0; pattern && i < count; i++)
    pattern = push(frame, pattern, PyTuple_GetItem(tuple, i));
  return pattern;
}

static bool matches(const Version *version, PyObject *const *arguments, intptr_t count,
                    Frame *frame) {
  const Pattern *pattern = count == version->argument_count ? version->arguments : nullptr;
  frame->count = 0;
  for (int i = 0; pattern && i < count; i++)
    pattern = push(frame, pattern, arguments[i]);
  return pattern;
}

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

// What an entry point writes for a memref.
typedef struct {
  void *owner; // A reference for the caller to release, or null.
  char *data;
  int64_t axes[]; // The extents, and then the strides in elements.
} Returned;

static bool is_result(const Pattern *node) {
  return node->category != CONSTANT && node->category != TUPLE;
}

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

// The bytes that a tensor reaches. It starts and ends at the address of an empty one.
static Span span_of(const DLTensor *tensor) {
  int64_t size = dtype_size(tensor->dtype), block = 1;
  uintptr_t first = (uintptr_t)tensor->data;
  Span span = {first, first + size};
  for (int axis = tensor->ndim - 1; axis >= 0; axis--) {
    int64_t extent = tensor->shape[axis], stride = tensor->strides ? tensor->strides[axis] : block;
    if (extent == 0)
      return (Span){first, first};
    int64_t reach = (extent - 1) * stride * size;
    *(reach < 0 ? &span.start : &span.end) += reach;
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

// The smallest argument that contains `span`, and among equals a writeable one. It may be null.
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

// An array over a tensor's memory, which takes over the reference to `base` if there is one.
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

// results.py follows the same rules.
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

// How far the value of a call has been built.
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

// ---- A call ----

// Returns null if an exception is pending.
static PyObject *run(const Version *version, Frame *frame) {
  int arguments = frame->count;
  if (!version->returns_directly)
    push_outputs(frame, version);
  TVMFFIAny result = {};
  PyObject *value = nullptr;
  if (invoke(version->entry, frame->slots, frame->count, &result) == 0) {
    const TVMFFIAny *direct = version->returns_directly ? &result : nullptr;
    value = build_value(&(Builder){frame, arguments, direct, version->value, arguments});
  }
  drop_outputs(frame, arguments);
  return value;
}

// `self` is a tuple: a bytearray with the address of the first version, and the Python fallback.
PyObject *trampoline(PyObject *self, PyObject *const *arguments, intptr_t count,
                     PyObject *keywords) {
  Frame frame;
  const Version *version = *(Version **)PyByteArray_AsString(PyTuple_GetItem(self, 0));
  while (version && (keywords || !matches(version, arguments, count, &frame)))
    version = version->next;
  if (version) {
    PyObject *value = run(version, &frame);
    if (value || !PyErr_ExceptionMatches(&Refused))
      return value;
    PyErr_Clear();
  }
  return PyObject_Vectorcall(PyTuple_GetItem(self, 1), arguments, count, keywords);
}

// ---- Setting up ----

// Whether the fields of a float32 matrix lie where python.h says. Python has told us what they
// hold. No pointer is followed until the fields around it have been found right.
static bool has_known_layout(PyObject *matrix, PyObject *dtype, const DLTensor *told, int flags) {
  const ArrayFields *array = fields_of(matrix);
  if (type_of(matrix) != &ndarray || array->data != told->data || array->rank != told->ndim ||
      array->dtype != dtype || array->flags != flags)
    return false;
  const DtypeFields *element = fields_of(dtype);
  if (element->number != NPY_FLOAT || element->byte_order != '=' || element->size != sizeof(float))
    return false;
  for (int axis = 0; axis < array->rank; axis++)
    if (array->shape[axis] != told->shape[axis] ||
        array->strides[axis] != told->strides[axis] * element->size)
      return false;
  return true;
}

// Returns whether the trampoline may be used. The caller has checked the version of NumPy's ABI.
bool set_up_trampoline(intptr_t object_size, const NumPyApi *api, PyObject *matrix, PyObject *dtype,
                       const DLTensor *told, int flags) {
  header_size = object_size;
  numpy = api;
  if (!has_known_layout(matrix, dtype, told, flags))
    return false;
  PyType_Slot slots[] = {{Py_tp_dealloc, free_allocation}, {Py_bf_getbuffer, export_allocation}, {}};
  PyType_Spec spec = {"xdsl_tir.runtime.Allocation", header_size + sizeof(AllocationFields), 0,
                      Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
  allocation_type = PyType_FromSpec(&spec);
  return allocation_type;
}
