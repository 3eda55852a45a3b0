/* The JVM uses faults for its null checks and safepoints, so it must see them first. Those that are
   not its own it passes to the handler that it found, which is on_fault. The JDK's libjsig does the
   like, but prints a warning into the output of any program that calls signal, as Fortran's do. */
#include "hawser.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
  int number;
  const char *name;
} faults[] = {{SIGSEGV, "segmentation fault"},
              {SIGBUS, "bus error"},
              {SIGFPE, "arithmetic exception"},
              {SIGILL, "illegal instruction"}};

/* The JVM takes these too, but can do without. */
static const int borrowed[] = {SIGXFSZ, SIGPIPE};

/* Names the signal with which the JVM stops a thread for a profiler. Its own choice is SIGUSR2,
   which is the program's. */
static const char SUSPENDER[] = "_JAVA_SR_SIGNUM";
static bool has_named_suspender;

enum { FAULTS = sizeof faults / sizeof *faults, BORROWED = sizeof borrowed / sizeof *borrowed };

static struct sigaction program_actions[NSIG];
static atomic_bool is_jvm_first;

static int real_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  /* The C library's other name for it, which nobody takes over. */
  extern __typeof__(sigaction) __sigaction;
  return __sigaction(number, action, old);
}

static const char *name_of_fault(int number) {
  for (int i = 0; i < FAULTS; i++) {
    if (faults[i].number == number) {
      return faults[i].name;
    }
  }
  return NULL;
}

static void report(int number) {
  const char *call = hawser_current_call();
  char line[256] = "hawser: ";
  strcat(line, name_of_fault(number));
  strcat(line, call == NULL ? " in the program's own code" : " in ");
  if (call != NULL) {
    strcat(line, call);
    strcat(line, ": check the buffers and callbacks that the program passed");
  }
  strcat(line, "\n");
  ssize_t written = write(STDERR_FILENO, line, strlen(line));
  (void)written;
}

static void on_fault(int number, siginfo_t *info, void *context) {
  struct sigaction action = program_actions[number];
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    report(number);
    struct sigaction fatal = {.sa_handler = SIG_DFL};
    real_sigaction(number, &fatal, NULL);
    raise(number);
    return;
  }
  if (action.sa_flags & SA_RESETHAND) {
    program_actions[number].sa_handler = SIG_DFL;
  }
  if (action.sa_flags & SA_SIGINFO) {
    action.sa_sigaction(number, info, context);
  } else {
    action.sa_handler(number);
  }
}

void hawser_lend_signals(void) {
  char number[12];
  snprintf(number, sizeof number, "%d", SIGRTMAX - 5);
  has_named_suspender = getenv(SUSPENDER) == NULL && setenv(SUSPENDER, number, 0) == 0;
  struct sigaction chained = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  for (int i = 0; i < FAULTS; i++) {
    real_sigaction(faults[i].number, &chained, &program_actions[faults[i].number]);
  }
  for (int i = 0; i < BORROWED; i++) {
    real_sigaction(borrowed[i], NULL, &program_actions[borrowed[i]]);
  }
}

void hawser_reclaim_signals(void) {
  if (has_named_suspender) {
    unsetenv(SUSPENDER);
  }
  for (int i = 0; i < BORROWED; i++) {
    const struct sigaction *action = &program_actions[borrowed[i]];
    /* A write to a dead peer's socket must not kill this process. */
    if (borrowed[i] != SIGPIPE || action->sa_handler != SIG_DFL) {
      real_sigaction(borrowed[i], action, NULL);
    }
  }
  is_jvm_first = true;
}

int hawser_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  if (!is_jvm_first || name_of_fault(number) == NULL) {
    return real_sigaction(number, action, old);
  }
  struct sigaction before = program_actions[number];
  if (action != NULL) {
    program_actions[number] = *action;
  }
  if (old != NULL) {
    *old = before;
  }
  return 0;
}
