/* What takes the place of the C library's wrappers of system calls. */
#include "callers.h"
#include "clocks.h"
#include "files.h"
#include <linux/futex.h>
#include <sys/time.h>
#include <utime.h>

static long with_errno(long result) {
  if (result < 0 && result > -4096) {
    errno = -result;
    return -1;
  }
  return result;
}

/* A thread that waits in such a call can be cancelled, unless it is in the middle of a step. */
static long cancellably(const struct call *call) {
  if (file_at((int)call->arguments[0]).id != 0) {
    return route(call);
  }
  int old;
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &old);
  long result = route(call);
  pthread_setcanceltype(old, &old);
  return result;
}

/* Every argument comes in a register, so one signature serves all. */
#define ARGUMENTS long a, long b, long c, long d, long e, long f
#define WRAPPER(name, result)                                                                      \
  static long own_##name(ARGUMENTS) {                                                              \
    (void)a, (void)b, (void)c, (void)d, (void)e, (void)f;                                          \
    return result;                                                                                 \
  }

static long set_times(long folder, long path, const struct timeval *times, int flags) {
  struct timespec exact[2];
  for (int i = 0; i < 2 && times != NULL; i++) {
    exact[i] = (struct timespec){times[i].tv_sec, times[i].tv_usec * 1000};
  }
  return route(CALL(SYS_utimensat, folder, path, times == NULL ? NULL : exact, flags));
}

static long set_seconds(long path, const struct utimbuf *times) {
  struct timeval both[2] = {{times ? times->actime : 0, 0}, {times ? times->modtime : 0, 0}};
  return set_times(AT_FDCWD, path, times == NULL ? NULL : both, 0);
}

static long check_access(long folder, long path, long mode, int flags) {
  long result = flags == 0 ? -ENOSYS : route(CALL(SYS_faccessat2, folder, path, mode, flags));
  return result == -ENOSYS ? route(CALL(SYS_faccessat, folder, path, mode)) : result;
}

static long change_mode(long folder, long path, long mode, int flags) {
  struct stat status;
  long found = flags == 0 ? 0 : route(CALL(SYS_newfstatat, folder, path, &status, flags));
  if (found < 0 || (flags != 0 && S_ISLNK(status.st_mode))) {
    return found < 0 ? found : -EOPNOTSUPP;
  }
  return route(CALL(SYS_fchmodat, folder, path, mode));
}

static long duplicate_to(int from, int to) {
  long flags = from == to ? KERNEL(SYS_fcntl, from, F_GETFD) : 0;
  return from != to ? route(CALL(SYS_dup3, from, to)) : flags < 0 ? flags : to;
}

/* Where the file system cannot reserve blocks, the file only grows. */
static long allocate(int descriptor, long offset, long size) {
  struct stat status;
  long result = route(CALL(SYS_fallocate, descriptor, 0, offset, size));
  if (result == -EOPNOTSUPP && (result = route(CALL(SYS_fstat, descriptor, &status))) == 0 &&
      status.st_size < offset + size) {
    result = route(CALL(SYS_ftruncate, descriptor, offset + size));
  }
  return result;
}

#define SAME(name) X(name, route(CALL(SYS_##name, a, b, c, d, e, f)))
#define AS(name, ...) X(name, route(CALL(__VA_ARGS__)))
#define HERE AT_FDCWD
#define NO_FOLLOW AT_SYMLINK_NOFOLLOW

// clang-format off
#define FUNCTIONS                                                                                  \
  SAME(openat) SAME(close) SAME(dup) SAME(dup3) SAME(fcntl) SAME(flock) SAME(lseek) SAME(ioctl)    \
  SAME(pread64) SAME(pwrite64) SAME(getdents64) SAME(sendfile) SAME(splice) SAME(copy_file_range)  \
  SAME(mmap) SAME(fstat) SAME(statx) SAME(statfs) SAME(fstatfs) SAME(readlinkat) SAME(getxattr)    \
  SAME(lgetxattr) SAME(fgetxattr) SAME(listxattr) SAME(llistxattr) SAME(flistxattr) SAME(setxattr) \
  SAME(lsetxattr) SAME(fsetxattr) SAME(removexattr) SAME(lremovexattr) SAME(fremovexattr)          \
  SAME(truncate) SAME(ftruncate) SAME(fallocate) SAME(fchmod) SAME(fchown) SAME(fchownat)          \
  SAME(utimensat) SAME(fsync) SAME(fdatasync) SAME(mkdirat) SAME(mknodat) SAME(symlinkat)          \
  SAME(linkat) SAME(renameat) SAME(renameat2) SAME(unlinkat) SAME(chdir) SAME(fchdir) SAME(execve) \
  SAME(kill) SAME(getpgid) SAME(setpgid) SAME(getsid) SAME(sched_setaffinity) SAME(prlimit64)      \
  SAME(shmget)                                                                                     \
  X(read, cancellably(CALL(SYS_read, a, b, c)))                                                    \
  X(write, cancellably(CALL(SYS_write, a, b, c)))                                                  \
  X(readv, cancellably(CALL(SYS_readv, a, b, c)))                                                  \
  X(writev, cancellably(CALL(SYS_writev, a, b, c)))                                                \
  AS(preadv, SYS_preadv, a, b, c, d)                                                               \
  AS(pwritev, SYS_pwritev, a, b, c, d)                                                             \
  AS(preadv2, SYS_preadv2, a, b, c, d, 0, e)                                                       \
  AS(pwritev2, SYS_pwritev2, a, b, c, d, 0, e)                                                     \
  AS(__read_nocancel, SYS_read, a, b, c)                                                           \
  AS(__write_nocancel, SYS_write, a, b, c)                                                         \
  AS(__pread64_nocancel, SYS_pread64, a, b, c, d)                                                  \
  AS(__close_nocancel, SYS_close, a)                                                               \
  AS(__open_nocancel, SYS_openat, HERE, a, b, c)                                                   \
  AS(__open64_nocancel, SYS_openat, HERE, a, b, c)                                                 \
  AS(open, SYS_openat, HERE, a, b, c)                                                              \
  AS(creat, SYS_openat, HERE, a, O_CREAT | O_WRONLY | O_TRUNC, b)                                  \
  AS(close_range, SYS_close_range, a, b, c)                                                        \
  X(dup2, duplicate_to(a, b))                                                                      \
  AS(stat, SYS_newfstatat, HERE, a, b)                                                             \
  AS(lstat, SYS_newfstatat, HERE, a, b, NO_FOLLOW)                                                 \
  AS(fstatat, SYS_newfstatat, a, b, c, d)                                                          \
  AS(__xstat, SYS_newfstatat, HERE, b, c)                                                          \
  AS(__lxstat, SYS_newfstatat, HERE, b, c, NO_FOLLOW)                                              \
  AS(__fxstat, SYS_fstat, b, c)                                                                    \
  AS(__fxstatat, SYS_newfstatat, b, c, d, e)                                                       \
  AS(access, SYS_faccessat, HERE, a, b)                                                            \
  X(faccessat, check_access(a, b, c, d))                                                           \
  AS(readlink, SYS_readlinkat, HERE, a, b, c)                                                      \
  AS(chmod, SYS_fchmodat, HERE, a, b)                                                              \
  X(fchmodat, change_mode(a, b, c, d))                                                             \
  AS(chown, SYS_fchownat, HERE, a, b, c)                                                           \
  AS(lchown, SYS_fchownat, HERE, a, b, c, NO_FOLLOW)                                               \
  AS(futimens, SYS_utimensat, a, NULL, b)                                                          \
  X(utime, set_seconds(a, (struct utimbuf *)b))                                                    \
  X(utimes, set_times(HERE, a, (struct timeval *)b, 0))                                            \
  X(lutimes, set_times(HERE, a, (struct timeval *)b, NO_FOLLOW))                                   \
  X(futimes, set_times(a, 0, (struct timeval *)b, 0))                                              \
  X(futimesat, set_times(a, b, (struct timeval *)c, 0))                                            \
  AS(mkdir, SYS_mkdirat, HERE, a, b)                                                               \
  AS(__xmknod, SYS_mknodat, HERE, b, c, *(dev_t *)d)                                               \
  AS(symlink, SYS_symlinkat, a, HERE, b)                                                           \
  AS(link, SYS_linkat, HERE, a, HERE, b)                                                           \
  AS(rename, SYS_renameat, HERE, a, HERE, b)                                                       \
  AS(unlink, SYS_unlinkat, HERE, a)                                                                \
  AS(rmdir, SYS_unlinkat, HERE, a, AT_REMOVEDIR)
// clang-format on

#define X(name, result) WRAPPER(name, with_errno(result))
FUNCTIONS
#undef X
WRAPPER(posix_fallocate, -allocate(a, b, c))

/* Its seventh argument is the only one on the stack. */
static long own_syscall(long number, ARGUMENTS) {
  if (number == SYS_futex && (b & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET && d != 0) {
    clockid_t clock = b & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    d = (long)host_deadline(CALLER, clock, (const struct timespec *)d);
  }
  return with_errno(route(CALL(number, a, b, c, d, e, f)));
}

void patch_wrappers(void) {
#define X(name, result) {#name, own_##name},
  static const struct patch patches[] = {FUNCTIONS{"posix_fallocate", own_posix_fallocate},
                                         {"posix_fallocate64", own_posix_fallocate},
                                         {"syscall", own_syscall}};
  patch_libc(patches, sizeof patches / sizeof *patches);
}
