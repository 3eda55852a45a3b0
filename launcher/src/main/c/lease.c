/* Fences a leader whose host may have been given up. Its agent ends it when it can. If both are
   frozen, a timer of the kernel does, so that it never thaws to write over its heir's work, and
   holds no lock. The timer runs only during writes and locks, so that a scheduler can suspend the
   job and a debugger stop the process. Afterwards, the next write waits for a new lease. */
#include "copying.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum { RENEWAL_NANOS = 100000000 };

static struct fence {
  pthread_mutex_t lock;
  pid_t process;
  int timer;
  int depth;
  bool is_armed;
} fence = {.lock = PTHREAD_MUTEX_INITIALIZER};

static THREAD_LOCAL bool is_inside;

static void set_timer(bool arms) {
  int64_t end = arms ? journal->lease_end_nanos : 0;
  struct itimerspec when = {.it_value = {end / NANOS_PER_SECOND, end % NANOS_PER_SECOND}};
  KERNEL(SYS_timer_settime, fence.timer, TIMER_ABSTIME, &when);
  fence.is_armed = arms;
}

static void *keep(void *unused) {
  KERNEL(SYS_prctl, PR_SET_NAME, "hawser-lease");
  for (;;) {
    KERNEL(SYS_nanosleep, (&(struct timespec){0, RENEWAL_NANOS}));
    pthread_mutex_lock(&fence.lock);
    if (fence.is_armed) {
      set_timer(has_followers());
    }
    pthread_mutex_unlock(&fence.lock);
  }
  return unused;
}

static void create_timer(void) {
  struct sigevent kill = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
  if (KERNEL(SYS_timer_create, CLOCK_MONOTONIC, &kill, &fence.timer) < 0) {
    give_up("could not start the timer that guards its files, and was given up");
  }
}

static void start_keeper(void) {
  uint64_t all = ~(1ul << (PARKING_SIGNAL - 1)), old;
  pthread_attr_t attributes;
  pthread_t keeper;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  KERNEL(SYS_rt_sigprocmask, SIG_SETMASK, &all, &old, sizeof all);
  this_thread.own_work++;
  create_timer();
  if (pthread_create(&keeper, &attributes, keep, NULL) != 0) {
    give_up("could not start the thread that guards its files, and was given up");
  }
  this_thread.own_work--;
  KERNEL(SYS_rt_sigprocmask, SIG_SETMASK, &old, NULL, sizeof old);
  pthread_attr_destroy(&attributes);
  fence.process = KERNEL(SYS_getpid);
}

static void change_depth(int change) {
  if (journal->lease_end_nanos == 0 || is_inside || is_vfork_child()) {
    return;
  }
  is_inside = true;
  pthread_mutex_lock(&fence.lock);
  fence.depth += change;
  if (change > 0 && !fence.is_armed && has_followers()) {
    if (fence.process == 0) {
      start_keeper();
    }
    set_timer(true);
  } else if (fence.depth == 0 && fence.is_armed) {
    set_timer(false);
  }
  pthread_mutex_unlock(&fence.lock);
  is_inside = false;
}

static bool has_lease(void) {
  int64_t end = journal->lease_end_nanos;
  return end == 0 || end - host_clock(CLOCK_MONOTONIC) > RENEWAL_NANOS;
}

/* What a lost leader has started may outlive it for a moment, while its heir is at work already. */
void begin_fenced(void) {
  while (has_followers() && (journal->has_ended || !has_lease())) {
    KERNEL(SYS_nanosleep, (&(struct timespec){0, NANOS_PER_MILLI}));
  }
  change_depth(1);
}

void end_fenced(void) { change_depth(-1); }

void forget_fence(void) { fence = (struct fence){.lock = PTHREAD_MUTEX_INITIALIZER}; }

void renew_fence(void) {
  fence.depth = 0;
  fence.is_armed = false;
  if (fence.process != 0) {
    create_timer();
  }
}

int own_timers(void) { return fence.process != 0; }
