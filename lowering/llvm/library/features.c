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

// cpu_guard.py defines these two, each of which runs the x86-64 instruction of its name. The second
// returns XCR0, whose bits tell which registers the operating system saves.
void TIR(cpuid)(uint32_t leaf, uint32_t subleaf, uint32_t words[4]);
uint32_t TIR(xgetbv)(void);

static uint32_t cpuid_word(uint32_t leaf, uint32_t subleaf, uint32_t word) {
  uint32_t words[4];
  TIR(cpuid)(leaf & EXTENDED_LEAVES, 0, words);
  if (leaf > words[EAX]) // Asked for a leaf past its last, a CPU may answer with another.
    return 0;
  TIR(cpuid)(leaf, subleaf, words);
  return words[word];
}

uint64_t TIR(report_by_cpuid)(const Feature *feature) {
  uint32_t saved = cpuid_word(1, 0, ECX) & OSXSAVE ? TIR(xgetbv)() : 0;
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
