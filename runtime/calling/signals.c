// Runs Python's signal handlers in the middle of a call, and raises what they raise at its end.

#include "libc.h"
#include "library.h"
#include "python.h"

// Python runs handlers only on its main thread, so other threads are spared the wait for the GIL.
// Before glibc 2.30 there is no `gettid`, and every thread has to ask Python.
static bool may_be_main_thread(void) {
  int (*gettid)(void) = dlsym(nullptr, "gettid");
  return !gettid || gettid() == getpid();
}

bool TIR(run_signal_handlers)(Interruption *raised) {
  if (!may_be_main_thread())
    return false;
  int gil = PyGILState_Ensure();
  bool has_raised = PyErr_CheckSignals() != 0;
  // The exception must not be pending while the call unwinds, since that may run Python code.
  if (has_raised)
    PyErr_Fetch(&raised->type, &raised->value, &raised->traceback);
  PyGILState_Release(gil);
  return has_raised;
}

void TIR(raise_interruption)(Interruption *raised) {
  int gil = PyGILState_Ensure();
  PyErr_Restore(raised->type, raised->value, raised->traceback);
  PyGILState_Release(gil);
}
