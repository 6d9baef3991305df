// What packed.c shares with its host: callbacks.c in Python, and export.c in an object file.
#pragma once

#include "library.h"

// `Tag_UINT64` is our own tag. tvm-ffi holds such a value as an int or, from 2^63 up, as a big int.

// Replaces a `Tag_UINT64` value by tvm-ffi's form of it, which the caller then owns. Any other
// value is left alone.
void TIR(export_uint64)(TVMFFIAny *slot);

// Copies `slot` to `value`, as a `Tag_UINT64` if it is a big int in that range. The copy holds no
// reference of its own.
void TIR(import_uint64)(const TVMFFIAny *slot, TVMFFIAny *value);

// Returns a new reference to a packed function that prints its arguments. The host defines this.
TVMFFIObjectHandle TIR(default_trace)(void);
