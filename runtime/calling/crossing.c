// Passes numbers, errors and the GIL between Python and compiled code.
//
// Nothing here reads the fields of a Python object, so it serves any build of CPython and NumPy.

#include "crossing.h"
#include "pool.h"

// loading.py binds these to the Python objects.
extern PyObject load_pool, numpy_bool, numpy_floating, numpy_integer, raise_in_python;

// Leaves a Python exception pending on this thread, for when the entry point has returned.
void TIR(raise)(const char *kind, void *message, int32_t started) {
  int gil = PyGILState_Ensure();
  PyObject_CallFunction(&raise_in_python, "yni", kind, (intptr_t)message, started);
  PyGILState_Release(gil);
}

// Python's side of a call understands every tag of ours, so nothing is converted.
void TIR(from_caller)(const TVMFFIAny *slot, TVMFFIAny *value) { *value = *slot; }
void TIR(to_caller)(TVMFFIAny *) {}

Share TIR(find_pool)(Interruption *raised) {
  int gil = PyGILState_Ensure();
  PyObject *address = PyObject_CallObject(&load_pool, nullptr);
  Share share = address ? (Share)PyLong_AsUnsignedLongLong(address) : nullptr;
  if (!address)
    PyErr_Fetch(&raised->type, &raised->value, &raised->traceback);
  Py_DecRef(address);
  PyGILState_Release(gil);
  return share;
}

int32_t TIR(invoke)(EntryPoint entry, TVMFFIAny *slots, int32_t count, TVMFFIAny *result) {
  void *thread = PyEval_SaveThread();
  int32_t status = entry(nullptr, slots, count, result);
  PyEval_RestoreThread(thread);
  return status;
}

// Clears the pending exception, and returns whether there was one.
static bool clear_error(void) {
  if (!PyErr_Occurred())
    return false;
  PyErr_Clear();
  return true;
}

bool pack_bool(PyObject *number, TVMFFIAny *slot) {
  *slot = (TVMFFIAny){.tag = Tag_BOOL, .integer = PyObject_IsTrue(number)};
  return true;
}

bool pack_float(PyObject *number, TVMFFIAny *slot) {
  *slot = (TVMFFIAny){.tag = Tag_FLOAT, .real = PyFloat_AsDouble(number)};
  return slot->real != -1 || !clear_error();
}

bool pack_int(PyObject *number, TVMFFIAny *slot) {
  int overflow;
  *slot = (TVMFFIAny){.tag = Tag_INT, .integer = PyLong_AsLongLongAndOverflow(number, &overflow)};
  if (overflow) {
    PyObject *whole = PyNumber_Index(number);
    int64_t bits = whole ? (int64_t)PyLong_AsUnsignedLongLong(whole) : -1;
    *slot = (TVMFFIAny){.tag = Tag_UINT64, .integer = bits};
    Py_DecRef(whole);
  }
  return slot->integer != -1 || !clear_error();
}

bool pack_number_of_type(PyObject *number, PyObject *type, TVMFFIAny *slot) {
  if (type == &PyBool_Type || type == &numpy_bool)
    return pack_bool(number, slot);
  if (type == &PyLong_Type)
    return pack_int(number, slot);
  if (type == &PyFloat_Type || PyType_IsSubtype(type, &numpy_floating))
    return pack_float(number, slot);
  return PyType_IsSubtype(type, &numpy_integer) && pack_int(number, slot);
}

bool TIR(pack_number)(PyObject *object, TVMFFIAny *slot) {
  return pack_number_of_type(object, borrowed_type_of(object), slot);
}

PyObject *TIR(to_python)(const TVMFFIAny *slot) {
  switch (slot->tag) {
  case Tag_INT:
    return PyLong_FromLongLong(slot->integer);
  case Tag_BOOL:
    return PyBool_FromLong(slot->integer);
  case Tag_FLOAT:
    return PyFloat_FromDouble(slot->real);
  case Tag_POINTER:
  case Tag_UINT64:
    return PyLong_FromUnsignedLongLong(slot->integer);
  default:
    return new_reference(&_Py_NoneStruct);
  }
}

int32_t TIR(unpack_returning)(TVMFFIAny *slots, int32_t count, const int64_t *table,
                              const char *messages, Word *words, Results *, void *) {
  return TIR(unpack)(slots, count, table, messages, words);
}

int32_t TIR(pack_results)(int32_t status, const Results *, void *, TVMFFIAny *) { return status; }
