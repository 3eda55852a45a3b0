/* The JVM resolves the path of a jar when some thread first needs a class from it, and so at
   another point on each twin. That looks up the folders above the jar, which are not installed
   ones. */
#include "callers.h"

#include <stdlib.h>

#ifdef __x86_64__
#define REALPATH_VERSION "GLIBC_2.3"
#else
#define REALPATH_VERSION NULL
#endif

EXPORT char *realpath(const char *path, char *into) {
  static void *_Atomic known;
  __typeof__(realpath) *next = hidden_function(&known, "realpath", REALPATH_VERSION);
  int is_own = is_programs() && is_hawsers_java(CALLER);
  this_thread.own_work += is_own;
  char *result = next(path, into);
  this_thread.own_work -= is_own;
  return result;
}

/* What a JDK that was built with _FORTIFY_SOURCE calls. */
EXPORT char *__realpath_chk(const char *path, char *into, size_t room) {
  static void *_Atomic known;
  __typeof__(__realpath_chk) *next = hidden_function(&known, "__realpath_chk", NULL);
  int is_own = is_programs() && is_hawsers_java(CALLER);
  this_thread.own_work += is_own;
  char *result = next(path, into, room);
  this_thread.own_work -= is_own;
  return result;
}
