// Calls the first version of a kernel whose guards hold. guards.py describes the data.
//
// Each step of a version reads a value into a register of its own and tests it. The registers
// start with the arguments of the call.

#include "libc.h"
#include "python.h"

typedef intptr_t Py_ssize_t;

extern PyObject PyBytes_Type, PyList_Type, PyTuple_Type;
extern PyObject *PyExc_Exception;

char *PyBytes_AsString(PyObject *bytes);
PyObject *PyDict_GetItemWithError(PyObject *dict, PyObject *key);
PyObject *PyErr_NoMemory(void);
PyObject *PyFunction_GetDefaults(PyObject *function);
PyObject *PyFunction_GetKwDefaults(PyObject *function);
PyObject *PyList_GetItem(PyObject *list, Py_ssize_t index);
Py_ssize_t PyList_Size(PyObject *list);
PyObject *PyLong_FromSsize_t(Py_ssize_t number);
PyObject *PyObject_CallOneArg(PyObject *function, PyObject *argument);
PyObject *PyObject_GetAttr(PyObject *object, PyObject *name);
PyObject *PyObject_GetItem(PyObject *object, PyObject *key);
int PyObject_RichCompareBool(PyObject *one, PyObject *other, int comparison);

enum { Py_EQ = 2 };

// guards.py binds these to its own objects.
extern PyObject Unspecialized, equal_values, overlap;

// These two mirror guards.py, where `REGISTER` is called `ARGUMENT`.
typedef enum : int64_t { REGISTER, CONSTANT, GLOBAL, ATTRIBUTE, ITEM, APPLY } Read;
typedef enum : int64_t { ANY, IS, EQUAL, TYPE, INT64, ALIAS, DISTINCT, APART } Test;

// One read of a value, and one test of it.
typedef struct {
  Read read;
  int64_t owner; // The register that is read from.
  PyObject *key, *globals, *builtins;
  Test test;
  PyObject *expected;
  const int64_t *others; // More registers that the test looks at.
  int64_t other_count;
  int64_t is_kept; // Whether the register holds a reference of its own.
} Step;

// A function, and the steps that must succeed before it may be called.
typedef struct {
  PyObject *function;
  const Step *steps;
  int64_t step_count;
  const int64_t *passed; // The registers that the function takes.
  int64_t passed_count;
} Version;

// All versions of a kernel, as `GuardedCall.set_versions` packs them.
typedef struct {
  PyObject *function, *echo, *bind; // The `Binding`.
  PyObject *miss;                   // The function that makes the calls that no version takes.
  int64_t positional; // How many arguments a call has that needs no binding.
  int64_t room;       // The most registers and passed values that a version has.
  int64_t version_count;
  Version versions[];
} Table;

// The answer of a test. FAILED means that an exception is set.
typedef enum { FAILED = -1, NO, YES } Answer;

enum { ROOM_ON_STACK = 128 };

static Answer ask(PyObject *predicate, PyObject *one, PyObject *other) {
  PyObject *answer = PyObject_Vectorcall(predicate, (PyObject *[]){one, other}, 2, nullptr);
  if (!answer)
    return FAILED;
  Answer truth = PyObject_IsTrue(answer);
  Py_DecRef(answer);
  return truth;
}

static Answer equal(PyObject *value, PyObject *expected);

static Answer equal_items(PyObject *value, PyObject *expected, Py_ssize_t (*size)(PyObject *),
                          PyObject *(*item)(PyObject *, Py_ssize_t)) {
  Py_ssize_t count = size(expected);
  Answer answer = size(value) == count;
  for (Py_ssize_t i = 0; i < count && answer == YES; i++) {
    PyObject *found = item(value, i), *wanted = item(expected, i);
    if (!found)
      return FAILED;
    if (found != wanted) {
      Py_IncRef(found); // Another thread may change the list while Python compares.
      answer = equal(found, wanted);
      Py_DecRef(found);
    }
  }
  return answer;
}

// Compares as guards.py's `value_key` does, with short cuts for the common types. Floats are
// compared by their bits, so a NaN equals itself and 0.0 differs from -0.0.
static Answer equal(PyObject *value, PyObject *expected) {
  if (value == expected)
    return YES;
  PyObject *type = borrowed_type_of(value);
  if (type != borrowed_type_of(expected))
    return NO;
  if (type == &PyFloat_Type) {
    double one = PyFloat_AsDouble(value), other = PyFloat_AsDouble(expected);
    return __builtin_memcmp(&one, &other, sizeof one) == 0;
  }
  if (type == &PyLong_Type || type == &PyUnicode_Type || type == &PyBytes_Type)
    return PyObject_RichCompareBool(value, expected, Py_EQ);
  if (type == &PyTuple_Type)
    return equal_items(value, expected, PyTuple_Size, PyTuple_GetItem);
  if (type == &PyList_Type)
    return equal_items(value, expected, PyList_Size, PyList_GetItem);
  return ask(&equal_values, value, expected);
}

static bool fits_int64(PyObject *value) {
  if (borrowed_type_of(value) != &PyLong_Type)
    return false;
  int overflow;
  PyLong_AsLongLongAndOverflow(value, &overflow);
  return !overflow;
}

static bool are_distinct(const Step *step, PyObject *const *registers) {
  for (int64_t i = 0; i < step->other_count; i++)
    for (int64_t j = 0; j < i; j++)
      if (registers[step->others[i]] == registers[step->others[j]])
        return false;
  return true;
}

static Answer test(const Step *step, PyObject *value, PyObject *const *registers) {
  switch (step->test) {
  case ANY:
    return YES;
  case IS:
    return value == step->expected;
  case EQUAL:
    return value == step->expected ? YES : equal(value, step->expected);
  case TYPE:
    return borrowed_type_of(value) == step->expected;
  case INT64:
    return fits_int64(value);
  case ALIAS:
    return value == registers[step->others[0]];
  case DISTINCT:
    return are_distinct(step, registers);
  case APART:
    Answer overlaps = ask(&overlap, value, registers[step->others[0]]);
    return overlaps == FAILED ? FAILED : !overlaps;
  }
}

// Returns a step's value, or null if there is none, when an exception may be set. The reference is
// a new one only if the step `is_kept`.
static PyObject *read(const Step *step, PyObject *const *registers) {
  PyObject *value = nullptr;
  switch (step->read) {
  case REGISTER:
    value = registers[step->owner];
    break;
  case CONSTANT:
    value = step->key;
    break;
  case GLOBAL:
    value = PyDict_GetItemWithError(step->globals, step->key);
    if (!value && !PyErr_Occurred())
      value = PyDict_GetItemWithError(step->builtins, step->key);
    break;
  case ATTRIBUTE:
    return PyObject_GetAttr(registers[step->owner], step->key);
  case ITEM:
    return PyObject_GetItem(registers[step->owner], step->key);
  case APPLY:
    return PyObject_CallOneArg(step->key, registers[step->owner]);
  }
  if (step->is_kept)
    Py_IncRef(value);
  return value;
}

// Runs a version's steps, and advances `used` past each register that it fills. A read that raises
// is only a mismatch: compiling again will repeat the read and report it.
static Answer guards_hold(const Version *version, PyObject **registers, int64_t *used) {
  Answer answer = YES;
  for (int64_t i = 0; i < version->step_count && answer == YES; i++) {
    PyObject *value = read(&version->steps[i], registers);
    if (value) {
      registers[(*used)++] = value;
      answer = test(&version->steps[i], value, registers);
    } else {
      answer = PyErr_Occurred() ? FAILED : NO;
    }
  }
  if (answer == FAILED && PyErr_ExceptionMatches(PyExc_Exception)) {
    PyErr_Clear();
    return NO;
  }
  return answer;
}

static PyObject *report_miss(const Table *table, Py_ssize_t declined, PyObject *const *arguments,
                             Py_ssize_t count) {
  PyObject *tuple = PyTuple_New(count), *index = PyLong_FromSsize_t(declined), *result = nullptr;
  if (tuple && index) {
    for (Py_ssize_t i = 0; i < count; i++) {
      Py_IncRef(arguments[i]);
      PyTuple_SetItem(tuple, i, arguments[i]);
    }
    result = PyObject_Vectorcall(table->miss, (PyObject *[]){index, tuple}, 2, nullptr);
  }
  Py_DecRef(tuple);
  Py_DecRef(index);
  return result;
}

// Calls the first version that takes the arguments, which the first `count` registers hold.
static PyObject *call_version(const Table *table, PyObject **registers, Py_ssize_t count) {
  Py_ssize_t declined = -1;
  for (Py_ssize_t i = 0; i < table->version_count; i++) {
    const Version *version = &table->versions[i];
    int64_t used = count;
    PyObject *result = nullptr;
    Answer answer = guards_hold(version, registers, &used);
    if (answer == YES) {
      PyObject **passed = registers + used;
      for (int64_t j = 0; j < version->passed_count; j++)
        passed[j] = registers[version->passed[j]];
      result = PyObject_Vectorcall(version->function, passed, version->passed_count, nullptr);
      if (!result && PyErr_ExceptionMatches(&Unspecialized)) {
        PyErr_Clear();
        answer = NO;
        declined = declined < 0 ? i : declined;
      }
    }
    for (int64_t j = count; j < used; j++)
      if (version->steps[j - count].is_kept)
        Py_DecRef(registers[j]);
    if (answer != NO)
      return result;
  }
  return report_miss(table, declined, registers, count);
}

// Returns a tuple with a value for each parameter.
static PyObject *bind(const Table *table, PyObject *const *arguments, Py_ssize_t count,
                      PyObject *keywords) {
  if (PyFunction_GetDefaults(table->echo) == PyFunction_GetDefaults(table->function) &&
      PyFunction_GetKwDefaults(table->echo) == PyFunction_GetKwDefaults(table->function)) {
    PyObject *bound = PyObject_Vectorcall(table->echo, arguments, count, keywords);
    if (bound || !PyErr_ExceptionMatches(PyExc_Exception))
      return bound;
    PyErr_Clear();
  }
  return PyObject_Vectorcall(table->bind, arguments, count, keywords);
}

static PyObject *bind_and_call(const Table *table, PyObject **registers,
                               PyObject *const *arguments, Py_ssize_t count, PyObject *keywords) {
  if (!keywords && count == table->positional) {
    for (Py_ssize_t i = 0; i < count; i++)
      registers[i] = arguments[i];
    return call_version(table, registers, count);
  }
  PyObject *bound = bind(table, arguments, count, keywords);
  if (!bound)
    return nullptr;
  count = PyTuple_Size(bound);
  for (Py_ssize_t i = 0; i < count; i++)
    registers[i] = PyTuple_GetItem(bound, i);
  PyObject *result = call_version(table, registers, count);
  Py_DecRef(bound);
  return result;
}

// A built-in function. `self` is a list of one tuple, whose first item holds the table and whose
// others keep alive what the table points to. Another thread may replace that tuple at any time.
PyObject *guarded_call(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                       PyObject *keywords) {
  PyObject *current = PyList_GetItem(self, 0);
  if (!current)
    return nullptr;
  Py_IncRef(current);
  const Table *table = (const Table *)PyBytes_AsString(PyTuple_GetItem(current, 0));
  PyObject *on_stack[ROOM_ON_STACK];
  PyObject **registers =
      table->room <= ROOM_ON_STACK ? on_stack : malloc(table->room * sizeof(PyObject *));
  PyObject *result =
      registers ? bind_and_call(table, registers, arguments, count, keywords) : PyErr_NoMemory();
  if (registers != on_stack)
    free(registers);
  Py_DecRef(current);
  return result;
}

// The offset in an instance of the context of vectorcall.py's `Fields`.
static Py_ssize_t context_offset;

void set_context_offset(Py_ssize_t offset) { context_offset = offset; }

// Does `guarded_call` for an instance whose context is the list. The top bit of `count` is a flag.
PyObject *guarded_vectorcall(PyObject *instance, PyObject *const *arguments, size_t count,
                             PyObject *keywords) {
  PyObject *list = *(PyObject **)((char *)instance + context_offset);
  return guarded_call(list, arguments, count & INTPTR_MAX, keywords);
}
