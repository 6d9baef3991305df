// The parts of the C library that support code uses. The system's own headers would tie the
// generated IR to one machine.
#pragma once

#include <stddef.h>
#include <stdint.h>

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void free(void *memory);
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *memory, int byte, size_t size);
int memcmp(const void *one, const void *other, size_t size);
int strcmp(const char *one, const char *other);
size_t strlen(const char *text);
int asprintf(char **text, const char *format, ...);
int snprintf(char *text, size_t size, const char *format, ...);

// The opaque types have room for those of any 64-bit Linux.
typedef uintptr_t pthread_t;
typedef struct {
  uint64_t opaque[16];
} pthread_attr_t;

pthread_t pthread_self(void);
int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes);
int pthread_attr_getstack(const pthread_attr_t *attributes, void **low, size_t *size);
int pthread_attr_destroy(pthread_attr_t *attributes);
