// What crossing.c offers to the trampoline and to call-backs.
#pragma once

#include "arguments.h"
#include "python.h"

typedef int32_t (*EntryPoint)(void *self, TVMFFIAny *slots, int32_t count, TVMFFIAny *result);

// Calls a function of tvm-ffi's convention without the GIL.
int32_t TIR(invoke)(EntryPoint entry, TVMFFIAny *slots, int32_t count, TVMFFIAny *result);

// Each of these writes a number to a slot, and returns whether it could. None leaves an exception.
bool pack_bool(PyObject *number, TVMFFIAny *slot);
bool pack_float(PyObject *number, TVMFFIAny *slot);
bool pack_int(PyObject *number, TVMFFIAny *slot);
bool pack_number_of_type(PyObject *number, PyObject *type, TVMFFIAny *slot);
bool TIR(pack_number)(PyObject *object, TVMFFIAny *slot);

// Returns a new reference to the number in a slot, or to None if it holds anything else.
PyObject *TIR(to_python)(const TVMFFIAny *slot);
