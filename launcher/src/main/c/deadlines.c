/* Turns deadlines in the program's time back into the host's, whose uptime may be another. */
#include "callers.h"
#include "clocks.h"

#include <mqueue.h>

#include <sys/timerfd.h>

/* Without a version, dlsym may find the functions that these replaced. */
#ifdef __x86_64__
#define CONDITION_VERSION "GLIBC_2.3.2"
#define TIMER_VERSION "GLIBC_2.3.3"
#else
#define CONDITION_VERSION NULL
#define TIMER_VERSION NULL
#endif

/* For a condition or timer, which does not tell its clock. */
enum { UNTOLD_CLOCK = CLOCKS };

/* The date and the uptime are decades apart. */
static clockid_t nearest_clock(const struct timespec *deadline) {
  enum { YEAR_2001 = 1000000000 };
  return deadline->tv_sec > YEAR_2001 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

/* Not on the stack, so that a copy can find it. `nanos` is on the process's kernel_clock. */
static THREAD_LOCAL struct {
  clockid_t clock;
  int64_t nanos;
  struct timespec on_host;
} latest;

void renew_deadline(void) {
  uint32_t before;
  do {
    before = copies_made;
    int64_t nanos = latest.nanos - boot_shift(latest.clock);
    latest.on_host = timespec_of(nanos < 1 ? 1 : nanos);
  } while (before != copies_made);
}

const struct timespec *host_deadline(const void *caller, clockid_t clock,
                                     const struct timespec *deadline) {
  if (!is_twin || deadline == NULL) {
    return deadline;
  }
  bool is_valid =
      deadline->tv_sec >= 0 && deadline->tv_nsec >= 0 && deadline->tv_nsec < NANOS_PER_SECOND;
  bool is_never = deadline->tv_sec > INT64_MAX / 2 / NANOS_PER_SECOND;
  /* Zero disarms a timer, and so must neither be changed nor come about. */
  if (!is_valid || is_never || (deadline->tv_sec == 0 && deadline->tv_nsec == 0)) {
    return deadline;
  }
  latest.clock = clock == UNTOLD_CLOCK ? nearest_clock(deadline) : clock;
  latest.nanos = nanos_of(*deadline) - (is_runtime(caller) ? 0 : clock_offset(latest.clock));
  renew_deadline();
  return &latest.on_host;
}

typedef const struct timespec *instant;

/* Defines `name`, which has a parameter `deadline`. It is declared under another name, because
   glibc's headers may be too old to have it. */
#define WAIT(type, name, version, clock, parameters, ...)                                          \
  EXPORT type until_##name parameters __asm__(#name);                                              \
  type until_##name parameters {                                                                   \
    static void *_Atomic known;                                                                    \
    type(*next) parameters = hidden_function(&known, #name, version);                              \
    deadline = host_deadline(CALLER, clock, deadline);                                             \
    type result;                                                                                   \
    while ((result = next(__VA_ARGS__)) == -1 && was_disturbed(errno)) {                           \
    }                                                                                              \
    return result;                                                                                 \
  }

#define DATED_WAIT(name, version, clock)                                                           \
  WAIT(int, name, version, clock, (void *object, instant deadline), object, deadline)

#define CLOCKED_WAIT(name)                                                                         \
  WAIT(int, name, NULL, clock, (void *object, clockid_t clock, instant deadline), object, clock,   \
       deadline)

/* For those that take a mutex, or a place for a thread's result. */
#define DATED_PAIR_WAIT(name, version, clock)                                                      \
  WAIT(int, name, version, clock, (void *object, void *other, instant deadline), object, other,    \
       deadline)

#define CLOCKED_PAIR_WAIT(name)                                                                    \
  WAIT(int, name, NULL, clock, (void *object, void *other, clockid_t clock, instant deadline),     \
       object, other, clock, deadline)

DATED_WAIT(sem_timedwait, NULL, CLOCK_REALTIME)
DATED_WAIT(mtx_timedlock, NULL, CLOCK_REALTIME)
DATED_WAIT(pthread_mutex_timedlock, NULL, CLOCK_REALTIME)
DATED_WAIT(pthread_rwlock_timedrdlock, NULL, CLOCK_REALTIME)
DATED_WAIT(pthread_rwlock_timedwrlock, NULL, CLOCK_REALTIME)
CLOCKED_WAIT(sem_clockwait)
CLOCKED_WAIT(pthread_mutex_clocklock)
CLOCKED_WAIT(pthread_rwlock_clockrdlock)
CLOCKED_WAIT(pthread_rwlock_clockwrlock)
DATED_PAIR_WAIT(cnd_timedwait, NULL, CLOCK_REALTIME)
DATED_PAIR_WAIT(pthread_cond_timedwait, CONDITION_VERSION, UNTOLD_CLOCK)
DATED_PAIR_WAIT(pthread_timedjoin_np, NULL, CLOCK_REALTIME)
CLOCKED_PAIR_WAIT(pthread_cond_clockwait)
CLOCKED_PAIR_WAIT(pthread_clockjoin_np)
WAIT(int, mq_timedsend, NULL, CLOCK_REALTIME,
     (mqd_t queue, const char *text, size_t size, unsigned priority, instant deadline), queue, text,
     size, priority, deadline)
WAIT(ssize_t, mq_timedreceive, NULL, CLOCK_REALTIME,
     (mqd_t queue, char *text, size_t size, unsigned *priority, instant deadline), queue, text,
     size, priority, deadline)

static const struct itimerspec *host_setting(const void *caller, int flags,
                                             const struct itimerspec *setting,
                                             struct itimerspec *room) {
  if (setting == NULL || !(flags & TIMER_ABSTIME)) {
    return setting;
  }
  *room = *setting;
  room->it_value = *host_deadline(caller, UNTOLD_CLOCK, &setting->it_value);
  return room;
}

EXPORT int timerfd_settime(int timer, int flags, const struct itimerspec *setting,
                           struct itimerspec *old) {
  static void *_Atomic known;
  __typeof__(timerfd_settime) *next = hidden_function(&known, "timerfd_settime", NULL);
  struct itimerspec room;
  return next(timer, flags, host_setting(CALLER, flags, setting, &room), old);
}

EXPORT int timer_settime(timer_t timer, int flags, const struct itimerspec *setting,
                         struct itimerspec *old) {
  static void *_Atomic known;
  __typeof__(timer_settime) *next = hidden_function(&known, "timer_settime", TIMER_VERSION);
  struct itimerspec room;
  return next(timer, flags, host_setting(CALLER, flags, setting, &room), old);
}
