// Calls compiled code from Python, as a METH_FASTCALL | METH_KEYWORDS function.
//
// The function holds a list of versions, which trampoline.py writes. Each version has a pattern for
// every argument, and the first whose patterns all match is called. Any other call, and any that
// the entry point refuses, goes to Python code, which converts the arguments or says what is wrong.

#include "trampoline.h"
#include "libc.h"

// loading.py binds this to the exception's class.
extern PyObject Refused;

// Reads an object's type without a call. Every build of CPython ends the header with the type.
static PyObject *type_of(PyObject *object) { return ((PyObject **)fields_of(object))[-1]; }

// Returns NumPy's number for a dtype, taking `long long` as `long`. Both are int64.
static int canonical_number(PyObject *dtype) {
  int number = ((DtypeFields *)fields_of(dtype))->number;
  return number == NPY_LONGLONG ? NPY_LONG : number == NPY_ULONGLONG ? NPY_ULONG : number;
}

// ---- Arguments ----

static Order order_of(const ArrayFields *array, int64_t element_size) {
  if (array->flags & NPY_ARRAY_C_CONTIGUOUS)
    return COMPACT;
  if (array->strides[array->rank - 1] == element_size)
    return ROWS;
  return array->strides[0] == element_size ? COLUMNS : SCATTERED;
}

// Adds the slot of an array, and returns whether the array matches its pattern.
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

static bool pack_scalar(Category category, PyObject *object, TVMFFIAny *slot) {
  switch (category) {
  case BOOL:
    return pack_bool(object, slot);
  case INT:
    return pack_int(object, slot);
  case FLOAT:
    return pack_float(object, slot);
  case STRING:
    return pack_string(object, slot);
  default:
    return pack_number_of_type(object, type_of(object), slot);
  }
}

static const Pattern *push_items(Frame *frame, const Pattern *pattern, PyObject *tuple);

// Adds the slots of an argument. Returns the next pattern, or null if this one does not match.
static const Pattern *push(Frame *frame, const Pattern *pattern, PyObject *object) {
  if (pattern->type && pattern->type != type_of(object))
    return nullptr;
  if (pattern->category == ARRAY)
    return push_array(frame, pattern, object) ? pattern + 1 : nullptr;
  if (pattern->category == TUPLE)
    return push_items(frame, pattern, object);
  if (pattern->category == CONSTANT)
    return object == pattern->object ? pattern + 1 : nullptr;

  TVMFFIAny *slot = &frame->slots[frame->count++];
  return pack_scalar(pattern->category, object, slot) ? pattern + 1 : nullptr;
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

// Returns whether a version takes these arguments. If so, they are now packed in the frame.
static bool matches(const Version *version, PyObject *const *arguments, intptr_t count,
                    Frame *frame) {
  const Pattern *pattern = count == version->argument_count ? version->arguments : nullptr;
  frame->count = 0;
  for (int i = 0; pattern && i < count; i++)
    pattern = push(frame, pattern, arguments[i]);
  return pattern;
}

// ---- A call ----

// Calls a version, and returns its value, or null with an exception pending.
static PyObject *run(const Version *version, Frame *frame) {
  if (version->run)
    return version->run(version, frame);
  TVMFFIAny result = {};
  int32_t status = TIR(invoke)(*version->entry, frame->slots, frame->count, &result);
  return status == 0 ? TIR(to_python)(&result) : nullptr;
}

// The built-in function. `self` is trampoline.py's `Trampoline`, a tuple that starts with a
// bytearray with the address of the first version, and then has the Python fallback.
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

// Returns whether the fields of a float32 matrix lie where python.h says, given what they should
// hold. No pointer is followed until the fields around it have been found right.
static bool has_known_layout(PyObject *matrix, PyObject *dtype, const DLTensor *expected,
                             int flags) {
  const ArrayFields *array = fields_of(matrix);
  if (type_of(matrix) != &ndarray || array->data != expected->data ||
      array->rank != expected->ndim || array->dtype != dtype || array->flags != flags)
    return false;
  const DtypeFields *element = fields_of(dtype);
  if (element->number != NPY_FLOAT || element->byte_order != '=' || element->size != sizeof(float))
    return false;
  for (int axis = 0; axis < array->rank; axis++)
    if (array->shape[axis] != expected->shape[axis] ||
        array->strides[axis] != expected->strides[axis] * element->size)
      return false;
  return true;
}

// Returns whether the trampoline may be used. The caller has checked the version of NumPy's ABI.
bool set_up_trampoline(intptr_t object_size, PyObject *matrix, PyObject *dtype,
                       const DLTensor *expected, int flags) {
  header_size = object_size;
  return has_known_layout(matrix, dtype, expected, flags);
}
