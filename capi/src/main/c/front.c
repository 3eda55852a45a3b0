/* All that must come before the C library in the search for symbols. The libraries that stand in
   for other MPIs' hold nothing else, so that a profiler which the program links still comes before
   Hawser's MPI_ functions. */
#include "hawser.h"

int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  return hawser_sigaction(number, action, old);
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
  struct sigaction old;
  return hawser_sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

sighandler_t signal(int number, sighandler_t handler) {
  return set_handler(number, handler, SA_RESTART);
}

/* What signal stands for in a program that is compiled as strict ISO C. */
sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return set_handler(number, handler, (int)(SA_RESETHAND | SA_NODEFER));
}

/* LeakSanitizer asks for these. A JVM keeps its pointers where that does not look. */
const char *__lsan_default_suppressions(void) {
  return "leak:libjvm.so\nleak:libjava.so\nleak:libjimage.so\nleak:libnio.so\nleak:libzip.so\n";
}

const char *__lsan_default_options(void) { return "print_suppressions=0"; }
