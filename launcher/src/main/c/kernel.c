/* Calls that go straight to the kernel, and the host's clocks. */
#include "files.h"
#include "system_call.h"
#include <dlfcn.h>

_Atomic uint32_t copies_made;

long kernel_call(long number, long a, long b, long c, long d, long e, long f) {
  if (keeps_changes && may_change_files(number)) {
    return make_undoably(&(struct call){number, {a, b, c, d, e, f}});
  }
  return system_call(number, a, b, c, d, e, f);
}

/* The C library's function knows the way through the vDSO. */
int64_t host_clock(clockid_t clock) {
  static __typeof__(clock_gettime) *_Atomic read_clock;
  if (read_clock == NULL) {
    read_clock = dlsym(RTLD_NEXT, "clock_gettime");
  }
  int saved = errno;
  struct timespec now;
  int64_t result = read_clock(clock, &now) == 0 ? nanos_of(now) : -errno;
  errno = saved;
  return result;
}

int64_t boot_shift(clockid_t clock) {
  return is_twin && clock >= 0 && clock < CLOCKS ? journal->boot_shifts[clock] : 0;
}

int64_t kernel_clock(clockid_t clock) {
  for (;;) {
    uint32_t before = copies_made;
    int64_t own = host_clock(clock), shift = boot_shift(clock);
    if (before == copies_made) {
      return own < 0 ? own : own + shift;
    }
  }
}
