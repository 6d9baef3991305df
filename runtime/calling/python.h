// The parts of CPython's and NumPy's C APIs that this folder uses. Their own headers would tie
// the generated IR to one version of each.
#pragma once

#include <stdint.h>

// All of these are in CPython's stable ABI, but for `PyObject_Vectorcall`, which joined it in 3.12,
// and `PyFloat_Unpack2`. `intptr_t` stands for `Py_ssize_t`.

typedef struct PyObject PyObject;

typedef struct {
  int slot;
  void *function;
} PyType_Slot;

typedef struct {
  const char *name;
  int basicsize;
  int itemsize;
  unsigned flags;
  PyType_Slot *slots;
} PyType_Spec;

enum { Py_bf_getbuffer = 1, Py_tp_dealloc = 52 };
enum { Py_TPFLAGS_DISALLOW_INSTANTIATION = 1 << 7 };

extern PyObject PyBool_Type, PyFloat_Type, PyLong_Type, PyUnicode_Type, _Py_NoneStruct;
extern PyObject *PyExc_ValueError;

void Py_DecRef(PyObject *object);
void Py_IncRef(PyObject *object);
int Py_IsInitialized(void);
PyObject *PyBool_FromLong(long value);
int PyBuffer_FillInfo(void *view, PyObject *exporter, void *data, intptr_t size, int read_only,
                      int flags);
char *PyByteArray_AsString(PyObject *bytes);
PyObject *PyByteArray_FromStringAndSize(const char *content, intptr_t size);
intptr_t PyByteArray_Size(PyObject *bytes);
PyObject *PyDict_Values(PyObject *dictionary);
int PyErr_CheckSignals(void);
void PyErr_Clear(void);
int PyErr_ExceptionMatches(PyObject *kind);
void PyErr_Fetch(PyObject **type, PyObject **value, PyObject **traceback);
PyObject *PyErr_Format(PyObject *kind, const char *format, ...);
PyObject *PyErr_NoMemory(void);
void PyErr_NormalizeException(PyObject **type, PyObject **value, PyObject **traceback);
PyObject *PyErr_Occurred(void);
void PyErr_Restore(PyObject *type, PyObject *value, PyObject *traceback);
void PyEval_RestoreThread(void *thread);
void *PyEval_SaveThread(void);
int PyException_SetTraceback(PyObject *exception, PyObject *traceback);
double PyFloat_AsDouble(PyObject *number);
PyObject *PyFloat_FromDouble(double value);
double PyFloat_Unpack2(const void *half, int little_endian);
int PyGILState_Ensure(void);
void PyGILState_Release(int state);
PyObject *PyList_GetItem(PyObject *list, intptr_t index);
intptr_t PyList_Size(PyObject *list);
long long PyLong_AsLongLongAndOverflow(PyObject *number, int *overflow);
unsigned long long PyLong_AsUnsignedLongLong(PyObject *number);
PyObject *PyLong_FromLongLong(long long value);
PyObject *PyLong_FromUnsignedLongLong(unsigned long long value);
PyObject *PyNumber_Index(PyObject *number);
PyObject *PyObject_CallFunction(PyObject *function, const char *format, ...);
PyObject *PyObject_CallObject(PyObject *function, PyObject *arguments);
void PyObject_Free(void *memory);
PyObject *PyObject_GetAttrString(PyObject *object, const char *name);
int PyObject_IsTrue(PyObject *object);
PyObject *PyObject_Str(PyObject *object);
PyObject *PyObject_Type(PyObject *object);
PyObject *PyObject_Vectorcall(PyObject *function, PyObject *const *arguments, uintptr_t count,
                              PyObject *keywords);
PyObject *PyTuple_GetItem(PyObject *tuple, intptr_t index);
PyObject *PyTuple_New(intptr_t size);
int PyTuple_SetItem(PyObject *tuple, intptr_t index, PyObject *item);
intptr_t PyTuple_Size(PyObject *tuple);
PyObject *PyType_FromSpec(PyType_Spec *spec);
PyObject *PyType_GenericAlloc(PyObject *type, intptr_t items);
PyObject *PyType_GetName(PyObject *type);
int PyType_IsSubtype(PyObject *type, PyObject *base);
const char *PyUnicode_AsUTF8AndSize(PyObject *text, intptr_t *size);

static inline PyObject *new_reference(PyObject *object) {
  Py_IncRef(object);
  return object;
}

// Returns the type of an object without reading its header, whose layout depends on the build.
static inline PyObject *borrowed_type_of(PyObject *object) {
  PyObject *type = PyObject_Type(object);
  Py_DecRef(type); // The object keeps it alive.
  return type;
}

// The fields after the object header in NumPy 2's `PyArrayObject_fields`.
typedef struct {
  char *data;
  int rank;
  int64_t *shape;
  int64_t *strides; // In bytes.
  PyObject *base;
  PyObject *dtype;
  int flags;
} ArrayFields;

// The fields after the object header in NumPy 2's `PyArray_Descr`.
typedef struct {
  PyObject *scalar_type;
  char kind, character, byte_order, unused;
  int number;
  uint64_t flags;
  int64_t size;
} DtypeFields;

enum { NPY_ARRAY_C_CONTIGUOUS = 0x1, NPY_ARRAY_ALIGNED = 0x100, NPY_ARRAY_WRITEABLE = 0x400 };
enum { NPY_LONG = 7, NPY_ULONG, NPY_LONGLONG, NPY_ULONGLONG, NPY_FLOAT };
enum { NPY_CORDER = 0 };

// NumPy's table of functions. Each place in it is fixed for one version of the ABI.
typedef struct {
  void *before_85[85];
  PyObject *(*NewCopy)(PyObject *array, int order);
  void *before_94[94 - 86];
  // Takes over the reference to `dtype`.
  PyObject *(*NewFromDescr)(PyObject *type, PyObject *dtype, int rank, const int64_t *shape,
                            const int64_t *strides, void *data, int flags, PyObject *prototype);
  void *before_282[282 - 95];
  // Takes over the reference to `base`, even if it fails.
  int (*SetBaseObject)(PyObject *array, PyObject *base);
} NumPyApi;
