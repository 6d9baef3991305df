// Finds how many threads the pool should have: as many as the environment asks for, or else as many
// as can run at once, by the thread's affinity and the CPU quotas of its control groups.

#include "libc.h"
#include "pool.h"

enum { PATH_LENGTH = 4096 };

// Reads up to two numbers from the start of a file. Those that it lacks are left as they are.
static void read_numbers(const char *folder, const char *name, long *first, long *second) {
  char path[PATH_LENGTH + 32], line[64], *rest;
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "re");
  if (!file)
    return;
  if (fgets(line, sizeof line, file)) {
    *first = strtol(line, &rest, 10);
    if (second)
      *second = strtol(rest, nullptr, 10);
  }
  fclose(file);
}

// Returns one group's quota in CPUs, rounded up. No limit is "max" in version 2, and -1 in 1.
static long quota_of(const char *folder) {
  long time = 0, period = 0;
  read_numbers(folder, "cpu.max", &time, &period);
  read_numbers(folder, "cpu.cfs_quota_us", &time, nullptr);
  read_numbers(folder, "cpu.cfs_period_us", &period, nullptr);
  return time > 0 && period > 0 ? (time - 1) / period + 1 : MAX_THREADS;
}

// Returns the least quota of a group and those above it. A container may have its own group mounted
// at the top, under a name that only the host can see, and then only the last folder exists.
static long least_quota(const char *root, const char *hierarchy, char *group) {
  long least = MAX_THREADS;
  for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
    *end = '\0';
    char folder[PATH_LENGTH];
    snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, hierarchy, group);
    long quota = quota_of(folder);
    least = quota < least ? quota : least;
  }
  return least;
}

// Returns how many CPUs this process's control groups allow, by the files under the folder `root`.
int32_t TIR(cpu_quota)(const char *root) {
  char line[PATH_LENGTH];
  snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
  FILE *file = fopen(line, "re");
  if (!file)
    return MAX_THREADS;
  long least = MAX_THREADS;
  // A line is "0::/group" in version 2, and such as "3:cpu,cpuacct:/group" in version 1.
  while (fgets(line, sizeof line, file)) {
    char *controllers = strchr(line, ':');
    char *colon = controllers ? strchr(controllers + 1, ':') : nullptr;
    if (!colon)
      continue;
    bool is_unified = colon == controllers + 1;
    *controllers = *colon = ',';
    char *cpu = strstr(controllers, ",cpu,");
    if (is_unified || (cpu && cpu < colon)) {
      long quota = least_quota(root, is_unified ? "" : "/cpu", colon + 1);
      least = quota < least ? quota : least;
    }
  }
  fclose(file);
  return (int32_t)least;
}

static int32_t usable_cpus(void) {
  uint64_t cpus[8 * MAX_THREADS / 64] = {}; // The mask must have room for all of the system's CPUs.
  sched_getaffinity(0, sizeof cpus, cpus);
  int32_t count = 0, quota = TIR(cpu_quota)("");
  for (size_t i = 0; i < sizeof cpus / sizeof *cpus; i++)
    count += __builtin_popcountll(cpus[i]);
  return count < 1 ? 1 : count < quota ? count : quota;
}

int32_t TIR(pool_size)(State *state) {
  char *text = getenv("TIR_NUM_THREADS"), *rest, *message;
  if (text && *text) {
    long number = strtol(text, &rest, 10);
    if (!*rest && 1 <= number && number <= MAX_THREADS)
      return (int32_t)number;
    const char *format = "TIR_NUM_THREADS must be a number from 1 to 1024, got '%s'";
    state->error = (Error){"ValueError", asprintf(&message, format, text) < 0 ? nullptr : message,
                           nullptr};
    return 0;
  }
  // OpenMP's variable has a number for each level of nesting. It is not ours to refuse.
  if ((text = getenv("OMP_NUM_THREADS"))) {
    long number = strtol(text, &rest, 10);
    if (number >= 1 && (!*rest || *rest == ',' || *rest == ' '))
      return number < MAX_THREADS ? (int32_t)number : MAX_THREADS;
  }
  return usable_cpus();
}
