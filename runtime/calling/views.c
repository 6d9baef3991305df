// Presents the tensors of a packed call as NumPy arrays that can never dangle.
//
// A view into an argument of a call in progress holds that argument alive. Any other memory, such
// as a stack or scratch buffer, is copied, and what the call-back changes is written back.
//
// Nothing here reads the fields of a Python object, so it serves any build of CPython and NumPy.

#include "views.h"
#include "libc.h"

// packed.py binds these: `np.ndarray`, and `lenders` and `element_dtype` of views.py.
extern PyObject ndarray, lenders, element_dtype;

typedef struct {
  uintptr_t start, end;
} Span;

// One tensor of a call-back.
typedef struct {
  const DLTensor *tensor; // It is null for any other argument.
  Span span;              // The bytes that it reaches.
  PyObject *memory;       // A buffer that holds those bytes, or a copy of them.
  uintptr_t origin;       // The address that the buffer's first byte stands for.
  // Tensors that overlap share a copy. In the first of them, these are its size and its old bytes.
  size_t copied;
  char *before;
} Item;

struct Loan {
  int32_t count;
  Item items[];
};

static int64_t lanes_of(const DLTensor *tensor) { return tensor->dtype >> 16; }

static int64_t size_of_element(const DLTensor *tensor) {
  return dtype_size(tensor->dtype) * (lanes_of(tensor) > 1 ? lanes_of(tensor) : 1);
}

static uintptr_t first_element(const DLTensor *tensor) {
  return (uintptr_t)tensor->data + tensor->byte_offset;
}

// Returns the bytes that a tensor reaches. For an empty tensor, both ends are its address.
static Span span_of(const DLTensor *tensor) {
  uint64_t size = size_of_element(tensor), block = 1, first = first_element(tensor);
  Span span = {first, first + size};
  for (int axis = tensor->ndim - 1; axis >= 0; axis--) {
    int64_t extent = tensor->shape[axis];
    if (extent <= 0)
      return (Span){first, first};
    uint64_t reach = (tensor->strides ? (uint64_t)tensor->strides[axis] : block) * size;
    reach *= extent - 1;
    *((int64_t)reach < 0 ? &span.start : &span.end) += reach;
    block *= extent;
  }
  return span;
}

// ---- Finding the memory ----

// Gives an item the memory of an argument that contains it, if there is one, and a writeable one if
// it can. `offers` is `Lender.memories`.
static bool borrow_from(PyObject *offers, Item *item) {
  for (intptr_t i = 0; i < PyTuple_Size(offers); i++) {
    PyObject *offer = PyTuple_GetItem(offers, i);
    uintptr_t start = PyLong_AsUnsignedLongLong(PyTuple_GetItem(offer, 0));
    uintptr_t end = PyLong_AsUnsignedLongLong(PyTuple_GetItem(offer, 1));
    if (item->span.start < start || end < item->span.end)
      continue;
    Py_DecRef(item->memory);
    item->memory = new_reference(PyTuple_GetItem(offer, 3));
    item->origin = start;
    if (PyObject_IsTrue(PyTuple_GetItem(offer, 2)))
      return true;
  }
  return false;
}

// Looks for an item's memory in every call in progress. Returns false with an exception pending.
static bool borrow(Item *item) {
  PyObject *all = PyDict_Values(&lenders); // Other threads may change the dictionary meanwhile.
  bool succeeded = all, is_settled = false;
  for (intptr_t i = 0; succeeded && !is_settled && i < PyList_Size(all); i++) {
    PyObject *offers = PyObject_GetAttrString(PyList_GetItem(all, i), "memories");
    succeeded = offers;
    is_settled = succeeded && borrow_from(offers, item);
    Py_DecRef(offers);
  }
  Py_DecRef(all);
  return succeeded;
}

static bool needs_copy(const Item *item) { return item->tensor && !item->memory; }

static bool overlap(Span a, Span b) { return a.start < b.end && b.start < a.end; }

// Makes one copy for the first item and for all that overlap it, directly or through others.
static bool copy(Item *first, Item *end) {
  Span whole = first->span;
  for (Item *item = first + 1; item < end; item++) {
    Span span = item->span;
    bool extends = span.start < whole.start || whole.end < span.end;
    if (needs_copy(item) && overlap(span, whole) && extends) {
      whole.start = span.start < whole.start ? span.start : whole.start;
      whole.end = span.end > whole.end ? span.end : whole.end;
      item = first; // It may now reach one that was passed over.
    }
  }
  size_t size = whole.end - whole.start;
  if (!(first->before = malloc(size ? size : 1)))
    return PyErr_NoMemory();
  // Both come from one read, since other workers may be writing there.
  if (size)
    memcpy(first->before, (void *)whole.start, size);
  if (!(first->memory = PyByteArray_FromStringAndSize(first->before, size)))
    return false;
  first->origin = whole.start;
  first->copied = size;
  for (Item *item = first + 1; item < end; item++) {
    if (needs_copy(item) && overlap(item->span, whole)) {
      item->memory = new_reference(first->memory);
      item->origin = whole.start;
    }
  }
  return true;
}

// ---- Making the arrays ----

// Returns a tuple of some numbers times `scale`, and then `last` if the elements are vectors.
static PyObject *axes_of(const DLTensor *tensor, const int64_t *numbers, uint64_t scale,
                         int64_t last) {
  int rank = tensor->ndim + (lanes_of(tensor) > 1);
  PyObject *axes = PyTuple_New(rank);
  for (int axis = 0; axes && axis < rank; axis++) {
    int64_t number = axis < tensor->ndim ? (int64_t)(numbers[axis] * scale) : last;
    PyObject *item = PyLong_FromLongLong(number);
    if (!item) {
      Py_DecRef(axes);
      return nullptr;
    }
    PyTuple_SetItem(axes, axis, item);
  }
  return axes;
}

// Returns a new array for an item, or null. NumPy checks that it lies inside the memory.
static PyObject *array_of(const Item *item, PyObject *dtype) {
  const DLTensor *tensor = item->tensor;
  bool has_strides = tensor->strides && item->span.start < item->span.end;
  PyObject *shape = axes_of(tensor, tensor->shape, 1, lanes_of(tensor));
  PyObject *strides = has_strides ? axes_of(tensor, tensor->strides, size_of_element(tensor),
                                            dtype_size(tensor->dtype))
                                  : new_reference(&_Py_NoneStruct);
  intptr_t offset = first_element(tensor) - item->origin;
  return PyObject_CallFunction(&ndarray, "NOOnN", shape, dtype, item->memory, offset, strides);
}

// Returns a new reference to the dtype of a tensor's elements, or null if it cannot be lent.
static PyObject *dtype_of(const DLTensor *tensor) {
  for (int axis = 0; axis < tensor->ndim; axis++)
    if (tensor->shape[axis] < 0)
      return PyErr_Format(PyExc_ValueError, "a call-back cannot take a negative extent");
  return PyObject_CallFunction(&element_dtype, "ii", tensor->device_type, tensor->dtype & 0xffff);
}

Loan *lend_tensors(const TVMFFIAny *slots, int32_t count, PyObject *arguments) {
  Loan *loan = malloc(sizeof(Loan) + count * sizeof(Item));
  if (!loan)
    return (Loan *)PyErr_NoMemory();
  loan->count = count;
  Item *items = memset(loan->items, 0, count * sizeof(Item));
  bool succeeded = true;
  for (int i = 0; succeeded && i < count; i++) {
    if (!(items[i].tensor = tensor_in(&slots[i])))
      continue;
    // The dtype waits in the tuple. A tensor that has none may not even be readable.
    PyObject *dtype = dtype_of(items[i].tensor);
    items[i].span = span_of(items[i].tensor);
    succeeded = dtype && PyTuple_SetItem(arguments, i, dtype) == 0 && borrow(&items[i]);
  }
  for (int i = 0; succeeded && i < count; i++) {
    if (!items[i].tensor)
      continue;
    PyObject *array = nullptr;
    if (items[i].memory || copy(&items[i], items + count))
      array = array_of(&items[i], PyTuple_GetItem(arguments, i));
    succeeded = array && PyTuple_SetItem(arguments, i, array) == 0;
  }
  if (succeeded)
    return loan;
  end_loan(loan);
  return nullptr;
}

// Writes back only the bytes that have changed, since other workers may write the rest.
static void write_back(const Item *item) {
  const char *now = PyByteArray_AsString(item->memory), *before = item->before;
  size_t size = PyByteArray_Size(item->memory); // The call-back could have reached it and cut it.
  size = size < item->copied ? size : item->copied;
  if (memcmp(now, before, size) == 0)
    return;
  char *original = (char *)item->origin;
  for (size_t i = 0; i < size; i++)
    if (now[i] != before[i])
      original[i] = now[i];
}

void end_loan(Loan *loan) {
  for (Item *item = loan->items; item < loan->items + loan->count; item++) {
    if (item->copied)
      write_back(item);
    free(item->before);
    Py_DecRef(item->memory);
  }
  free(loan);
}
