// What views.c offers to call-backs.
#pragma once

#include "crossing.h"

// The tensors of one call-back, and the copies that were made for them.
typedef struct Loan Loan;

// Returns the tensor in a slot, or null if it holds anything else.
static inline const DLTensor *tensor_in(const TVMFFIAny *slot) {
  if (slot->tag == Tag_TENSOR)
    return (DLTensor *)((char *)slot->pointer + OBJECT_HEADER_SIZE);
  return slot->tag == Tag_DLTENSOR ? slot->pointer : nullptr;
}

// Puts an array in the tuple `arguments` for each slot that holds a tensor. Returns null with an
// exception pending if it cannot.
Loan *lend_tensors(const TVMFFIAny *slots, int32_t count, PyObject *arguments);

// Writes back what the call-back has changed in the copies, and frees the loan.
void end_loan(Loan *loan);
