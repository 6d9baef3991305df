// Wraps a Python function as a packed function.
//
// A ctypes call-back would not do, because ctypes prints and drops an exception that a signal
// raises as the call-back starts. Numbers are converted here, tensors by views.c, and other values
// by packed.py.

#include "crossing.h"
#include "packed.h"
#include "views.h"

// packed.py binds this to the `self` of the default trace action. See `call_python`.
extern PyObject tracer;

// ---- Python's objects as tvm-ffi's ----

// Releases a reference to a Python object. Any thread may call this, even once Python has ended.
static void release_python_object(void *object) {
  if (!Py_IsInitialized())
    return;
  int gil = PyGILState_Ensure();
  Py_DecRef(object);
  PyGILState_Release(gil);
}

// Returns a tvm-ffi object that takes over the reference to a Python object.
static TVMFFIObjectHandle new_opaque(PyObject *object) {
  TVMFFIObjectHandle opaque = nullptr;
  TVMFFIObjectCreateOpaque(object, Tag_PYTHON_OBJECT, release_python_object, &opaque);
  return opaque;
}

// Returns the UTF-8 text that a str holds. If `string` is null or cannot be encoded, this clears
// the exception and returns a question mark.
static TVMFFIByteArray text_of(PyObject *string) {
  intptr_t size;
  const char *data = string ? PyUnicode_AsUTF8AndSize(string, &size) : nullptr;
  if (data)
    return (TVMFFIByteArray){data, size};
  PyErr_Clear();
  return (TVMFFIByteArray){"?", 1};
}

// Turns Python's pending exception into tvm-ffi's pending error. The error holds the exception as
// its context, so that errors.py can raise that very object again.
static void move_exception_to_ffi(void) {
  PyObject *type, *exception, *traceback;
  PyErr_Fetch(&type, &exception, &traceback);
  PyErr_NormalizeException(&type, &exception, &traceback);
  PyException_SetTraceback(exception, traceback ? traceback : &_Py_NoneStruct);

  PyObject *name = PyType_GetName(type);
  TVMFFIByteArray kind = text_of(name);
  PyObject *text = PyObject_Str(exception);
  TVMFFIByteArray message = text_of(text), backtrace = {"", 0};
  TVMFFIObjectHandle context = new_opaque(exception), error = nullptr;
  TVMFFIErrorCreateWithCauseAndExtraContext(&kind, &message, &backtrace, nullptr, context, &error);
  TVMFFIErrorSetRaised(error);

  TVMFFIObjectDecRef(error);
  TVMFFIObjectDecRef(context);
  Py_DecRef(text);
  Py_DecRef(name);
  Py_DecRef(traceback);
  Py_DecRef(type);
}

// Writes what a call-back has returned. All but None, a number and a str go as opaque objects.
static void pack_result(PyObject *value, TVMFFIAny *result) {
  if (value == &_Py_NoneStruct)
    return; // The caller has set the result to None already.
  if (TIR(pack_number)(value, result)) {
    TIR(export_uint64)(result);
  } else if (borrowed_type_of(value) == &PyUnicode_Type) {
    TVMFFIByteArray text = text_of(value);
    *result = (TVMFFIAny){};
    TVMFFIStringFromByteArray(&text, result);
  } else {
    *result = (TVMFFIAny){.tag = Tag_PYTHON_OBJECT, .pointer = new_opaque(new_reference(value))};
  }
}

// ---- A call ----

// Calls the Python function of `self`. Returns a new reference, or null with an exception pending.
static PyObject *call_with_slots(PyObject *self, const TVMFFIAny *slots, int32_t count) {
  PyObject *arguments = PyTuple_New(count);
  if (!arguments)
    return nullptr;
  bool has_tensors = false, has_others = false;
  for (int i = 0; i < count; i++) {
    PyObject *argument = TIR(to_python)(&slots[i]);
    has_tensors |= tensor_in(&slots[i]) != nullptr;
    has_others |= argument == &_Py_NoneStruct && !tensor_in(&slots[i]);
    PyTuple_SetItem(arguments, i, argument);
  }
  PyObject *function = PyTuple_GetItem(self, 0), *converter = PyTuple_GetItem(self, 1);
  PyObject *value = nullptr;
  Loan *loan = has_tensors ? lend_tensors(slots, count, arguments) : nullptr;
  if (loan || !has_tensors)
    value = has_others
                ? PyObject_CallFunction(converter, "OOn", function, arguments, (intptr_t)slots)
                : PyObject_CallObject(function, arguments);
  if (loan)
    end_loan(loan);
  Py_DecRef(arguments);
  return value;
}

// The packed function. `self` is a tuple of the user's function and packed.py's
// `_call_with_objects`, which makes the call if some argument is neither a number nor a tensor.
static int call_python(void *self, const TVMFFIAny *slots, int32_t count, TVMFFIAny *result) {
  int gil = PyGILState_Ensure();
  PyObject *value = call_with_slots(self, slots, count);
  if (value) {
    pack_result(value, result);
    Py_DecRef(value);
  } else {
    move_exception_to_ffi();
  }
  PyGILState_Release(gil);
  return value ? 0 : -1;
}

// Returns a new packed function, which keeps `self` alive. The caller must hold the GIL.
TVMFFIObjectHandle wrap_python(PyObject *self) {
  TVMFFIObjectHandle function = nullptr;
  TVMFFIFunctionCreate(new_reference(self), call_python, release_python_object, &function);
  return function;
}

TVMFFIObjectHandle TIR(default_trace)(void) {
  int gil = PyGILState_Ensure();
  TVMFFIObjectHandle function = wrap_python(&tracer);
  PyGILState_Release(gil);
  return function;
}
