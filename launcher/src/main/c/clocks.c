/* Makes twins agree on the C library's clocks. Symbols are interposed, and no code is patched, so
   that the library's own readings stay out. */
#include "clocks.h"
#include "callers.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <unistd.h>

enum { NANOS_PER_MICRO = 1000, MICROS_PER_SECOND = 1000000 };
enum { START_TOPIC = 0x636c0100, CLOCK_TOPIC = 0x636c0200, USAGE_TOPIC = 0x636c0300 };

/* Processor time belongs to a process or thread, so its offsets are not the whole replica's. */
struct processor_offsets {
  _Atomic int64_t clock, user, system;
};
static struct processor_offsets of_process, of_children;
static THREAD_LOCAL struct processor_offsets of_thread;

/* For the clock of pthread_getcpuclockid or clock_getcpuclockid that this thread read last. */
static THREAD_LOCAL clockid_t named_clock;
static THREAD_LOCAL _Atomic int64_t of_named_clock;

static void forget_processor_offsets(void) {
  of_process = of_children = of_thread = (struct processor_offsets){0};
  named_clock = 0;
}

/* A child's processor time starts at 0. */
static void watch_forks(void) {
  static atomic_bool is_watching;
  if (!is_watching && !atomic_exchange(&is_watching, true)) {
    pthread_atfork(NULL, NULL, forget_processor_offsets);
  }
}

static bool is_processor_clock(clockid_t clock) {
  return clock < 0 || clock >= CLOCKS || clock == CLOCK_PROCESS_CPUTIME_ID ||
         clock == CLOCK_THREAD_CPUTIME_ID;
}

static _Atomic int64_t *offset_of(clockid_t clock) {
  if (!is_processor_clock(clock)) {
    return &clock_offsets()[clock];
  }
  if (clock == CLOCK_PROCESS_CPUTIME_ID) {
    return &of_process.clock;
  }
  if (clock == CLOCK_THREAD_CPUTIME_ID) {
    return &of_thread.clock;
  }
  if (clock != named_clock) {
    named_clock = clock;
    of_named_clock = 0;
  }
  return &of_named_clock;
}

int64_t clock_offset(clockid_t clock) { return is_twin ? *offset_of(clock) : 0; }

void start_clocks(void) {
  int64_t leaders[CLOCKS];
  for (clockid_t clock = 0; clock < CLOCKS; clock++) {
    leaders[clock] = is_processor_clock(clock) ? -1 : kernel_clock(clock);
  }
  int64_t unused = 0;
  if (agree_on_reading(START_TOPIC, &unused, leaders, sizeof leaders)) {
    for (clockid_t clock = 0; clock < CLOCKS; clock++) {
      int64_t own = leaders[clock] < 0 ? -1 : kernel_clock(clock);
      if (own >= 0) {
        clock_offsets()[clock] = leaders[clock] - own;
      }
    }
  }
}

int64_t agreed_amount(uint64_t topic, int64_t own, _Atomic int64_t *offset) {
  int64_t value = own + *offset;
  if (is_programs() && agree_on_reading(topic, &value, NULL, 0)) {
    watch_forks();
    atomic_store_explicit(offset, value - own, memory_order_relaxed);
  }
  return value;
}

int64_t agreed_time(clockid_t clock) {
  int64_t own = kernel_clock(clock);
  if (own < 0) {
    return own;
  }
  /* A negative id holds the number of a thread or process, which differs between twins. */
  uint64_t topic = mix(CLOCK_TOPIC, clock < 0 ? CLOCKS : clock);
  _Atomic int64_t *offset = offset_of(clock);
  if (is_processor_clock(clock)) {
    return agreed_amount(topic, own, offset);
  }
  int64_t known = *offset;
  int64_t value = own + known;
  if (is_programs() && agree_on_reading(topic, &value, NULL, 0) && value - own > known) {
    /* The leader has read by now, so each difference is too small and the largest is the best. */
    int64_t difference = value - kernel_clock(clock);
    while (difference > known && !atomic_compare_exchange_weak(offset, &known, difference)) {
    }
  }
  return value;
}

static int64_t time_for(const void *caller, clockid_t clock) {
  if (!is_twin || is_runtime(caller)) {
    return kernel_clock(clock);
  }
  if (code_at(caller) == PYTHON_CODE && !python_reads_for_program(clock)) {
    int64_t own = kernel_clock(clock);
    return own < 0 ? own : own + clock_offset(clock);
  }
  return agreed_time(clock);
}

static int read_clock(const void *caller, clockid_t clock, struct timespec *into) {
  int64_t nanos = time_for(caller, clock);
  if (nanos < 0) {
    errno = (int)-nanos;
    return -1;
  }
  *into = (struct timespec){nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND};
  return 0;
}

static struct timeval to_timeval(int64_t micros) {
  return (struct timeval){micros / MICROS_PER_SECOND, micros % MICROS_PER_SECOND};
}

static int64_t to_micros(struct timeval time) {
  return time.tv_sec * MICROS_PER_SECOND + time.tv_usec;
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *into) {
  return read_clock(CALLER, clock, into);
}

EXPORT int timespec_get(struct timespec *into, int base) {
  /* The bases of C23 are numbered as the first four clocks, from 1. */
  bool is_known = base >= TIME_UTC && base <= TIME_UTC + CLOCK_THREAD_CPUTIME_ID;
  return is_known && read_clock(CALLER, base - TIME_UTC, into) == 0 ? base : 0;
}

/* Under another name, since glibc's declaration changes with its version and forbids NULL. */
EXPORT int time_of_day(struct timeval *into, void *zone) __asm__("gettimeofday");
int time_of_day(struct timeval *into, void *zone) {
  if (zone != NULL) {
    KERNEL(SYS_gettimeofday, NULL, zone);
  }
  if (into != NULL) {
    *into = to_timeval(time_for(CALLER, CLOCK_REALTIME) / NANOS_PER_MICRO);
  }
  return 0;
}

EXPORT time_t time(time_t *into) {
  time_t seconds = time_for(CALLER, CLOCK_REALTIME) / NANOS_PER_SECOND;
  if (into != NULL) {
    *into = seconds;
  }
  return seconds;
}

EXPORT int ftime(struct timeb *into) {
  int64_t nanos = time_for(CALLER, CLOCK_REALTIME);
  *into = (struct timeb){.time = nanos / NANOS_PER_SECOND,
                         .millitm = nanos % NANOS_PER_SECOND / NANOS_PER_MILLI};
  return 0;
}

EXPORT clock_t clock(void) {
  return time_for(CALLER, CLOCK_PROCESS_CPUTIME_ID) / (NANOS_PER_SECOND / CLOCKS_PER_SEC);
}

static struct processor_offsets *offsets_of(int who) {
  return who == RUSAGE_SELF ? &of_process : who == RUSAGE_CHILDREN ? &of_children : &of_thread;
}

struct processor_time processor_time_of(int who) {
  struct rusage usage = {0};
  KERNEL(SYS_getrusage, who, &usage);
  int64_t clock =
      host_clock(who == RUSAGE_SELF ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_THREAD_CPUTIME_ID);
  return (struct processor_time){clock, to_micros(usage.ru_utime), to_micros(usage.ru_stime)};
}

void go_on_from(int who, struct processor_time used) {
  struct processor_time now = processor_time_of(who);
  offsets_of(who)->clock += used.clock - now.clock;
  offsets_of(who)->user += used.user - now.user;
  offsets_of(who)->system += used.system - now.system;
}

static int read_usage(const void *caller, int who, struct rusage *usage) {
  long result = KERNEL(SYS_getrusage, who, usage);
  if (result < 0) {
    errno = (int)-result;
    return -1;
  }
  if (!is_twin || is_runtime(caller)) {
    return 0;
  }
  struct processor_offsets *offsets = offsets_of(who);
  int64_t user = to_micros(usage->ru_utime);
  int64_t system = to_micros(usage->ru_stime);
  usage->ru_utime = to_timeval(user + offsets->user);
  usage->ru_stime = to_timeval(system + offsets->system);
  int64_t unused = 0;
  if (is_programs() && agree_on_reading(mix(USAGE_TOPIC, who), &unused, usage, sizeof *usage)) {
    watch_forks();
    offsets->user = to_micros(usage->ru_utime) - user;
    offsets->system = to_micros(usage->ru_stime) - system;
  }
  return 0;
}

EXPORT int getrusage(__rusage_who_t who, struct rusage *usage) {
  return read_usage(CALLER, who, usage);
}

EXPORT clock_t times(struct tms *into) {
  if (!is_twin || is_runtime(CALLER)) {
    return KERNEL(SYS_times, into);
  }
  int64_t tick_micros = MICROS_PER_SECOND / sysconf(_SC_CLK_TCK);
  struct rusage own, children;
  if (into != NULL && read_usage(CALLER, RUSAGE_SELF, &own) == 0 &&
      read_usage(CALLER, RUSAGE_CHILDREN, &children) == 0) {
    *into = (struct tms){
        to_micros(own.ru_utime) / tick_micros, to_micros(own.ru_stime) / tick_micros,
        to_micros(children.ru_utime) / tick_micros, to_micros(children.ru_stime) / tick_micros};
  }
  return agreed_time(CLOCK_MONOTONIC) / NANOS_PER_MICRO / tick_micros;
}
