// What a program needs of the C library under Bochs, where boot.s calls `start`.

#include <stddef.h>
#include <stdint.h>

enum { CONSOLE_PORT = 0xe9, POWER_PORT = 0x8900, HEAP = 64 << 20 };

int main(void);

static void write_port(uint16_t port, uint8_t byte) {
  __asm__ volatile("outb %0, %1" : : "a"(byte), "Nd"(port));
}

[[gnu::section(".start")]] void start(void) {
  main();
  for (const char *word = "Shutdown"; *word; word++)
    write_port(POWER_PORT, *word);
}

int putchar(int character) {
  write_port(CONSOLE_PORT, character);
  return character;
}

void *memset(void *memory, int byte, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((volatile char *)memory)[i] = byte;
  return memory;
}

void *memcpy(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((volatile char *)to)[i] = ((const char *)from)[i];
  return to;
}

size_t strlen(const char *text) {
  size_t length = 0;
  while (((const volatile char *)text)[length])
    length++;
  return length;
}

// Memory is never used twice.
void *malloc(size_t size) {
  static uintptr_t next = HEAP;
  uintptr_t memory = next;
  next += (size + 15) / 16 * 16;
  return (void *)memory;
}

void *calloc(size_t count, size_t size) { return memset(malloc(count * size), 0, count * size); }
void free(void *) {}

// There is no arena.
void *mmap(void *, size_t, int, int, int, int64_t) { return (void *)-1; }

// The pool takes itself to have started in process 0 already, and with no threads.
int getpid(void) { return 0; }

int clock_gettime(int, int64_t time[2]) { return time[0] = time[1] = 0; }
