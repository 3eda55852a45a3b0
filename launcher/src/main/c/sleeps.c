/* The signal that stops threads for an image cuts some waits short, whatever its flags. These go on
   waiting, so that the program does not notice. */
#include "callers.h"
#include "clocks.h"
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <unistd.h>

#define NEXT(name)                                                                                 \
  static void *_Atomic known;                                                                      \
  __typeof__(name) *next = hidden_function(&known, #name, NULL)

EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                           struct timespec *left) {
  NEXT(clock_nanosleep);
  struct timespec rest;
  time = flags & TIMER_ABSTIME ? host_deadline(CALLER, clock, time) : time;
  int error;
  while (was_disturbed(error = next(clock, flags, time, &rest))) {
    time = flags & TIMER_ABSTIME ? time : &rest;
  }
  if (error == EINTR && left != NULL && !(flags & TIMER_ABSTIME)) {
    *left = rest;
  }
  return error;
}

EXPORT int nanosleep(const struct timespec *time, struct timespec *left) {
  int error = clock_nanosleep(CLOCK_REALTIME, 0, time, left);
  errno = error == 0 ? errno : error;
  return error == 0 ? 0 : -1;
}

EXPORT int usleep(useconds_t micros) {
  struct timespec time = timespec_of(micros * (int64_t)1000);
  return nanosleep(&time, NULL);
}

EXPORT unsigned sleep(unsigned seconds) {
  struct timespec time = {.tv_sec = seconds};
  return nanosleep(&time, &time) == 0 ? 0 : time.tv_sec;
}

/* `millis` is a parameter, and negative for no limit. */
#define WITH_MILLIS(name, parameters, ...)                                                         \
  EXPORT int name parameters {                                                                     \
    NEXT(name);                                                                                    \
    int64_t end =                                                                                  \
        millis <= 0 ? 0 : kernel_clock(CLOCK_MONOTONIC) + millis * (int64_t)NANOS_PER_MILLI;       \
    int result;                                                                                    \
    while ((result = next(__VA_ARGS__)) == -1 && was_disturbed(errno)) {                           \
      int64_t left = end - kernel_clock(CLOCK_MONOTONIC);                                          \
      millis = millis <= 0 ? millis : left <= 0 ? 0 : left / NANOS_PER_MILLI + 1;                  \
    }                                                                                              \
    return result;                                                                                 \
  }

WITH_MILLIS(poll, (struct pollfd * all, nfds_t count, int millis), all, count, millis)
WITH_MILLIS(epoll_wait, (int set, struct epoll_event *into, int room, int millis), set, into, room,
            millis)

/* A time-out starts anew, unless the kernel has counted it down, as it does for select. */
#define AGAIN(name, parameters, ...)                                                               \
  EXPORT int name parameters {                                                                     \
    NEXT(name);                                                                                    \
    int result;                                                                                    \
    while ((result = next(__VA_ARGS__)) == -1 && was_disturbed(errno)) {                           \
    }                                                                                              \
    return result;                                                                                 \
  }

AGAIN(pause, (void))
AGAIN(sigsuspend, (const sigset_t *mask), mask)
AGAIN(sigwaitinfo, (const sigset_t *set, siginfo_t *info), set, info)
AGAIN(sigtimedwait, (const sigset_t *set, siginfo_t *info, const struct timespec *time), set, info,
      time)
AGAIN(select, (int count, fd_set *in, fd_set *out, fd_set *odd, struct timeval *time), count, in,
      out, odd, time)
AGAIN(pselect,
      (int count, fd_set *in, fd_set *out, fd_set *odd, const struct timespec *time,
       const sigset_t *mask),
      count, in, out, odd, time, mask)
AGAIN(ppoll, (struct pollfd * all, nfds_t count, const struct timespec *time, const sigset_t *mask),
      all, count, time, mask)
