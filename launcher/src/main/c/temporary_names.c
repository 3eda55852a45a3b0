/* Gives twins the same names for temporary files. glibc draws its own past every wrapper. */
#include "callers.h"
#include "random.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLANKS "XXXXXX"
enum { BLANK_COUNT = sizeof BLANKS - 1, MOST_PREFIX_BYTES = 5 };

/* Each fails with EEXIST if the name is taken. */
typedef int claim(const char *name, int flags);

static int claim_file(const char *name, int flags) {
  return open(name, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
}

static int claim_folder(const char *name, int flags) {
  (void)flags;
  return mkdir(name, S_IRWXU);
}

static int claim_nothing(const char *name, int flags) {
  (void)flags;
  char target;
  if (readlink(name, &target, 1) >= 0 || errno == EINVAL) {
    errno = EEXIST;
  }
  return errno == ENOENT ? 0 : -1;
}

static int fill(const void *caller, char *pattern, int suffix, claim *take, int flags) {
  static const char letters[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  long start = (long)strlen(pattern) - suffix - BLANK_COUNT;
  if (suffix < 0 || start < 0 || memcmp(pattern + start, BLANKS, BLANK_COUNT) != 0) {
    errno = EINVAL;
    return -1;
  }
  int earlier_error = errno;
  int is_own = is_twin && is_runtime(caller);
  this_thread.own_work += is_own;
  int result;
  int tries = 0;
  do {
    uint64_t number;
    draw_for(caller, &number, sizeof number);
    for (int i = 0; i < BLANK_COUNT; i++, number /= sizeof letters - 1) {
      pattern[start + i] = letters[number % (sizeof letters - 1)];
    }
    result = take(pattern, flags);
  } while (result < 0 && errno == EEXIST && ++tries < TMP_MAX);
  this_thread.own_work -= is_own;
  if (result >= 0) {
    errno = earlier_error;
  }
  return result;
}

EXPORT int mkstemp(char *pattern) { return fill(CALLER, pattern, 0, claim_file, 0); }

EXPORT int mkstemps(char *pattern, int suffix) {
  return fill(CALLER, pattern, suffix, claim_file, 0);
}

EXPORT int mkostemp(char *pattern, int flags) {
  return fill(CALLER, pattern, 0, claim_file, flags);
}

EXPORT int mkostemps(char *pattern, int suffix, int flags) {
  return fill(CALLER, pattern, suffix, claim_file, flags);
}

EXPORT __typeof__(mkstemp) mkstemp64 __attribute__((alias("mkstemp")));
EXPORT __typeof__(mkstemps) mkstemps64 __attribute__((alias("mkstemps")));
EXPORT __typeof__(mkostemp) mkostemp64 __attribute__((alias("mkostemp")));
EXPORT __typeof__(mkostemps) mkostemps64 __attribute__((alias("mkostemps")));

EXPORT char *mkdtemp(char *pattern) {
  return fill(CALLER, pattern, 0, claim_folder, 0) < 0 ? NULL : pattern;
}

EXPORT char *mktemp(char *pattern) {
  if (fill(CALLER, pattern, 0, claim_nothing, 0) < 0) {
    pattern[0] = '\0';
  }
  return pattern;
}

static char *free_name(const void *caller, char *into) {
  strcpy(into, P_tmpdir "/file" BLANKS);
  return fill(caller, into, 0, claim_nothing, 0) < 0 ? NULL : into;
}

EXPORT char *tmpnam(char into[L_tmpnam]) {
  static char shared[L_tmpnam];
  return free_name(CALLER, into == NULL ? shared : into);
}

EXPORT char *tmpnam_r(char into[L_tmpnam]) { return into == NULL ? NULL : free_name(CALLER, into); }

static bool is_folder(const char *path) {
  int folder = path == NULL ? -1 : open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
  return folder >= 0 && close(folder) == 0;
}

EXPORT char *tempnam(const char *folder, const char *prefix) {
  const char *chosen = secure_getenv("TMPDIR");
  if (!is_folder(chosen)) {
    chosen = is_folder(folder) ? folder : P_tmpdir;
  }
  int length = (int)strlen(chosen);
  while (length > 0 && chosen[length - 1] == '/') {
    length--;
  }
  char *name;
  if (asprintf(&name, "%.*s/%.*s" BLANKS, length, chosen, MOST_PREFIX_BYTES,
               prefix == NULL || *prefix == '\0' ? "file" : prefix) < 0) {
    return NULL;
  }
  if (fill(CALLER, name, 0, claim_nothing, 0) < 0) {
    free(name);
    return NULL;
  }
  return name;
}
