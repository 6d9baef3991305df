// The parts of the C library that the runtime library uses. The system's own headers would tie
// the generated IR to one machine.
#pragma once

#include <stddef.h>
#include <stdint.h>

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *aligned_alloc(size_t alignment, size_t size);
void free(void *memory);
void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *memory, int byte, size_t size);
int memcmp(const void *one, const void *other, size_t size);
int strcmp(const char *one, const char *other);
size_t strlen(const char *text);
size_t strcspn(const char *text, const char *stops);
char *strchr(const char *text, int character);
char *strrchr(const char *text, int character);
char *strstr(const char *text, const char *part);
char *strdup(const char *text);
int asprintf(char **text, const char *format, ...);
int printf(const char *format, ...);
int snprintf(char *text, size_t size, const char *format, ...);
long strtol(const char *text, char **rest, int base);
char *getenv(const char *name);
void *dlsym(void *library, const char *name);
unsigned long getauxval(unsigned long type);
int getpid(void);
int sched_getaffinity(int process, size_t size, uint64_t *cpus);
int sched_yield(void);

enum { PROT_READ = 1, PROT_WRITE = 2, MAP_PRIVATE = 2, MAP_ANONYMOUS = 0x20, MADV_HUGEPAGE = 14 };
#define MAP_FAILED ((void *)-1)
void *mmap(void *address, size_t size, int access, int kind, int file, int64_t offset);
int madvise(void *address, size_t size, int advice);

typedef struct FILE FILE;
FILE *fopen(const char *path, const char *mode);
char *fgets(char *line, int size, FILE *file);
int fclose(FILE *file);

enum { CLOCK_REALTIME = 0, CLOCK_MONOTONIC_COARSE = 6 };
struct timespec {
  int64_t seconds;
  int64_t nanoseconds;
};
int clock_gettime(int clock, struct timespec *time);

// The opaque types have room for those of any 64-bit Linux.
typedef uintptr_t pthread_t;
typedef struct {
  uint64_t opaque[16];
} pthread_attr_t;
typedef struct {
  uint64_t opaque[8];
} pthread_mutex_t, sem_t, fenv_t;

pthread_t pthread_self(void);
int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes);
int pthread_attr_getstack(const pthread_attr_t *attributes, void **low, size_t *size);
int pthread_attr_destroy(pthread_attr_t *attributes);
int pthread_attr_init(pthread_attr_t *attributes);
int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size);
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument);

int pthread_mutex_init(pthread_mutex_t *mutex, const void *attributes);
int pthread_mutex_lock(pthread_mutex_t *mutex);
int pthread_mutex_unlock(pthread_mutex_t *mutex);

int sem_init(sem_t *semaphore, int is_shared, unsigned value);
int sem_post(sem_t *semaphore);
int sem_wait(sem_t *semaphore);
int sem_timedwait(sem_t *semaphore, const struct timespec *deadline);

// These are in the math library, and so are null in a program that was linked without it.
[[gnu::weak]] int fegetenv(fenv_t *environment);
[[gnu::weak]] int fesetenv(const fenv_t *environment);
