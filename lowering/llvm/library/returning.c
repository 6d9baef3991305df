// Returns the results of an exported function as tvm-ffi's objects, if any of them is an array.
//
// An entry point describes each result in a tensor that its caller passes, as
// passes/abi/entry_points.py says. This passes those tensors, and makes values of what they get.

#include "arguments.h"
#include "libc.h"

// What a function returns in one position. lowering/to_llvm/entry_points.py writes these.
typedef struct {
  int64_t kind; // A `Result`.
  int64_t dtype;
  int64_t rank;
  int64_t length; // The number of elements in the tensor that the entry point writes.
} Expected;

struct Results {
  int64_t count;
  Expected rows[];
};

// The words that an entry point writes for an array.
typedef struct {
  void *owner; // A reference to release, or null.
  char *data;
  int64_t axes[]; // The extents, and then the strides in elements.
} Returned;

// A tensor that owns its memory. That is the `owner`'s, or else follows the axes.
typedef struct {
  DLManagedTensor managed;
  void *owner;
  int64_t axes[];
} Owning;

enum { ALIGNMENT = 64 };

static void delete_tensor(void *tensor) {
  TIR(drop)(((Owning *)tensor)->owner);
  free(tensor);
}

// Copies the elements along the axes from `axis` on, in row-major order. Returns where they end.
static char *gather(char *to, const char *from, const DLTensor *source, int axis) {
  int64_t size = dtype_size(source->dtype);
  if (axis == source->ndim)
    return (char *)memcpy(to, from, size) + size;
  for (int64_t i = 0; i < source->shape[axis]; i++)
    to = gather(to, from + i * source->strides[axis] * size, source, axis + 1);
  return to;
}

// Returns the size of a compact copy of a tensor, or more than can be allocated.
static size_t size_of_copy(const DLTensor *source) {
  size_t size = dtype_size(source->dtype);
  for (int axis = 0; axis < source->ndim; axis++)
    if (__builtin_mul_overflow(size, source->shape[axis], &size) || size > MAX_EXTENT)
      size = SIZE_MAX / 2;
  return size;
}

static int out_of_memory(void) {
  TVMFFIErrorSetRaisedFromCStr("MemoryError", "there is no memory for the results");
  return -1;
}

// Makes a tensor that takes over the reference `*owner`. If that is null, it makes a copy.
static int make_tensor(const DLTensor *source, void **owner, TVMFFIAny *value) {
  size_t axes_size = source->ndim * sizeof(int64_t), copied = *owner ? 0 : size_of_copy(source);
  Owning *tensor = malloc(sizeof(Owning) + 2 * axes_size + ALIGNMENT + copied);
  if (!tensor)
    return out_of_memory();
  *tensor = (Owning){{*source, nullptr, delete_tensor}, *owner};
  DLTensor *own = &tensor->managed.dl_tensor;
  own->shape = memcpy(tensor->axes, source->shape, axes_size);
  own->strides = memcpy(tensor->axes + source->ndim, source->strides, axes_size);
  if (!*owner) {
    own->data = __builtin_align_up((char *)(own->strides + source->ndim), ALIGNMENT);
    own->strides = nullptr;
    if (copied)
      gather(own->data, source->data, source, 0);
  }
  *owner = nullptr;
  if (TVMFFITensorFromDLPack(&tensor->managed, 0, false, &value->pointer) != 0) {
    delete_tensor(tensor);
    return -1;
  }
  value->tag = Tag_TENSOR;
  return 0;
}

static double half_to_double(uint64_t bits) {
  uint64_t sign = bits >> 15 << 63, rest = (bits & 0x7fff) << 42;
  if ((bits & 0x7c00) == 0x7c00) // An infinity or a NaN.
    return __builtin_bit_cast(double, sign | 0x7ffUL << 52 | rest);
  return __builtin_bit_cast(double, sign | rest) * 0x1p1008; // The difference of the biases.
}

// Returns the value of a number, whose bytes are the low ones of `bits`.
static TVMFFIAny number(uint32_t dtype, uint64_t bits) {
  int size = dtype_size(dtype), spare_bits = 64 - 8 * size;
  switch (dtype_code(dtype)) {
  case kDLInt:
    return (TVMFFIAny){Tag_INT, .integer = (int64_t)(bits << spare_bits) >> spare_bits};
  case kDLUInt:
    return (TVMFFIAny){(int64_t)bits < 0 ? Tag_UINT64 : Tag_INT, .integer = bits};
  case kDLBool:
    return (TVMFFIAny){Tag_BOOL, .integer = bits};
  case kDLBfloat:
    return (TVMFFIAny){Tag_FLOAT, .real = __builtin_bit_cast(float, (uint32_t)bits << 16)};
  default:
    return (TVMFFIAny){Tag_FLOAT, .real = size == 2   ? half_to_double(bits)
                                          : size == 4 ? __builtin_bit_cast(float, (uint32_t)bits)
                                                      : __builtin_bit_cast(double, bits)};
  }
}

static int make_value(const Expected *expected, const DLTensor *output, TVMFFIAny *value) {
  if (expected->kind == Result_NUMBER) {
    *value = number(expected->dtype, *(uint64_t *)output->data);
    TIR(to_caller)(value);
    return 0;
  }
  DLTensor source = *output;
  if (expected->kind == Result_VECTOR) {
    source.strides = &(int64_t){1};
    return make_tensor(&source, &(void *){nullptr}, value);
  }
  Returned *returned = output->data;
  source = (DLTensor){returned->data, CPU, 0, expected->rank, expected->dtype, returned->axes,
                      returned->axes + expected->rank, 0};
  return make_tensor(&source, &returned->owner, value);
}

// Makes tvm-ffi's array of some values, which it borrows.
static int make_array(TVMFFIAny *values, int count, TVMFFIAny *result) {
  static const char name[] = "ffi.Array";
  TVMFFIObjectHandle function = nullptr;
  if (TVMFFIFunctionGetGlobal(&(TVMFFIByteArray){name, sizeof name - 1}, &function) != 0)
    return -1;
  int status = TVMFFIFunctionCall(function, values, count, result);
  TVMFFIObjectDecRef(function);
  return status;
}

// The scratch space holds an output for each result, then all the slots, then the outputs' words.
int32_t TIR(unpack_returning)(TVMFFIAny *arguments, int32_t count, const int64_t *table,
                              const char *messages, Word *words, Results *results, void *scratch) {
  if (count != table[0] - results->count) {
    TIR(raise)("TypeError", (void *)messages, false);
    return -1;
  }
  DLTensor *outputs = scratch;
  TVMFFIAny *slots = (TVMFFIAny *)(outputs + results->count);
  int64_t *next = (int64_t *)(slots + table[0]);
  for (int i = 0; i < count; i++)
    slots[i] = arguments[i];
  for (int i = 0; i < results->count; i++) {
    Expected *expected = &results->rows[i];
    uint32_t dtype = expected->kind == Result_ARRAY ? DTYPE_INT64 : expected->dtype;
    int rank = expected->kind != Result_NUMBER;
    outputs[i] = (DLTensor){next, CPU, 0, rank, dtype, &expected->length, nullptr, 0};
    slots[count + i] = (TVMFFIAny){Tag_DLTENSOR, .pointer = &outputs[i]};
    *next = 0; // A number may be narrower than its word.
    next += expected->length;
  }
  return TIR(unpack)(slots, table[0], table, messages, words);
}

int32_t TIR(pack_results)(int32_t status, const Results *results, void *scratch,
                          TVMFFIAny *result) {
  if (status != 0)
    return status;
  const DLTensor *outputs = scratch;
  int count = results->count;
  TVMFFIAny values[count];
  for (int i = 0; i < count; i++) {
    values[i] = (TVMFFIAny){};
    if (status == 0)
      status = make_value(&results->rows[i], &outputs[i], &values[i]);
    if (results->rows[i].kind == Result_ARRAY) // It is null if a tensor has taken it over.
      TIR(drop)(((Returned *)outputs[i].data)->owner);
  }
  if (count == 1) {
    *result = values[0];
    return status;
  }
  if (status == 0)
    status = make_array(values, count, result);
  for (int i = 0; i < count; i++)
    if (values[i].tag >= Tag_FIRST_OBJECT)
      TVMFFIObjectDecRef(values[i].pointer);
  return status;
}
