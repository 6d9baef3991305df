// Finds out whether this CPU has the features that an exported library was compiled for.
//
// lowering/llvm/cpu_guard.py compiles this file for the architecture's oldest CPU, and has each
// entry point call it first.

#include "libc.h"
#include "library.h"

// Where a CPU reports a feature: it has it if `(report & mask) >= least`.
typedef struct {
  const char *name;
  uint64_t mask;
  uint64_t least;
  uint32_t leaf; // The leaf of cpuid, or the type of an entry of the auxiliary vector.
  uint32_t subleaf;
  uint32_t word;  // Which of cpuid's eax, ebx, ecx and edx.
  uint32_t state; // The bits of XCR0 for the registers that the operating system must save.
} Feature;

// A function that returns the word in which this CPU reports a feature, or 0.
typedef uint64_t (*Report)(const Feature *feature);

enum { EAX, EBX, ECX, EDX };

static const uint32_t EXTENDED_LEAVES = 0x80000000;
static const uint32_t OSXSAVE = 1 << 27; // This bit of leaf 1's ecx permits xgetbv.

// These two functions are x86-64 machine code in the text section. Inline assembly would not do,
// because llvmlite can parse assembly only for the host's architecture, and an export may be for
// another. Where `report_by_cpuid` is unused, LLVM drops them with it.
[[gnu::section(".text")]] static const uint8_t CPUID_CODE[] = {
    0x53,             // push rbx
    0x89, 0xf8,       // mov  eax, edi
    0x89, 0xf1,       // mov  ecx, esi
    0x48, 0x89, 0xd7, // mov  rdi, rdx
    0x0f, 0xa2,       // cpuid
    0x89, 0x07,       // mov  [rdi], eax
    0x89, 0x5f, 0x04, // mov  [rdi + 4], ebx
    0x89, 0x4f, 0x08, // mov  [rdi + 8], ecx
    0x89, 0x57, 0x0c, // mov  [rdi + 12], edx
    0x5b,             // pop  rbx
    0xc3,             // ret
};
[[gnu::section(".text")]] static const uint8_t XGETBV_CODE[] = {
    0x31, 0xc9,       // xor  ecx, ecx
    0x0f, 0x01, 0xd0, // xgetbv
    0xc3,             // ret
};

static void cpuid(uint32_t leaf, uint32_t subleaf, uint32_t words[4]) {
  ((void (*)(uint32_t, uint32_t, uint32_t *))CPUID_CODE)(leaf, subleaf, words);
}

// Returns XCR0, whose bits tell which registers the operating system saves.
static uint32_t xgetbv(void) { return ((uint32_t (*)(void))XGETBV_CODE)(); }

static uint32_t cpuid_word(uint32_t leaf, uint32_t subleaf, uint32_t word) {
  uint32_t words[4];
  cpuid(leaf & EXTENDED_LEAVES, 0, words);
  if (leaf > words[EAX]) // Asked for a leaf past its last, a CPU may answer with another.
    return 0;
  cpuid(leaf, subleaf, words);
  return words[word];
}

uint64_t TIR(report_by_cpuid)(const Feature *feature) {
  uint32_t saved = cpuid_word(1, 0, ECX) & OSXSAVE ? xgetbv() : 0;
  if ((saved & feature->state) != feature->state)
    return 0;
  return cpuid_word(feature->leaf, feature->subleaf, feature->word);
}

uint64_t TIR(report_by_hwcap)(const Feature *feature) { return getauxval(feature->leaf); }

// Returns whether the CPU has all the features. If not, it raises an error that names the missing.
[[gnu::noinline]] static bool find_features(const Feature *features, Report report) {
  char message[1024] = "this library was compiled for another CPU; this one lacks";
  size_t length = strlen(message);
  bool has_all = true;
  for (const Feature *feature = features; feature->name && length < sizeof message; feature++) {
    if ((report(feature) & feature->mask) >= feature->least)
      continue;
    const char *separator = has_all ? " " : ", ";
    length += snprintf(message + length, sizeof message - length, "%s%s", separator, feature->name);
    has_all = false;
  }
  if (!has_all)
    TVMFFIErrorSetRaisedFromCStr("RuntimeError", message);
  return has_all;
}

// Returns whether the CPU has all the features, and raises if not. The array ends with a feature
// that has no name. Once they are found, the CPU is not asked again.
bool TIR(require_features)(const Feature *features, Report report) {
  static bool found;
  if (__atomic_load_n(&found, __ATOMIC_RELAXED))
    return true;
  if (!find_features(features, report))
    return false;
  __atomic_store_n(&found, true, __ATOMIC_RELAXED);
  return true;
}
