/* To be preloaded: each process is a host with a cache of its own, for one file named "remote".
   MOUNT_TYPE is what it says of every mount. Reads come from the cache. Writes stay there until a
   flush, unless they are O_DSYNC. Then, by the type:
     nfs    a flush writes whole pages, and only a lock reloads the cache
     other  a flush writes the changed bytes, and only an open reloads the cache
   Every lock is granted. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <mntent.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096, LARGEST_FILE = 4 << 20, DESCRIPTORS = 1024 };

static int server = -1, cache = -1;
static int flags_of[DESCRIPTORS]; /* Not 0 for the file's descriptors, which lead to the cache. */
static char dirty[LARGEST_FILE], bytes[LARGEST_FILE];

static int is_nfs(void) { return strcmp(getenv("MOUNT_TYPE"), "nfs") == 0; }

static int is_remote(int fd) { return fd >= 0 && fd < DESCRIPTORS && flags_of[fd] != 0; }

static void flush(void) {
  long size = pread(cache, bytes, sizeof bytes, 0);
  for (long from = 0, to; from < size; from = to + 1) {
    for (to = from; to < size && dirty[to]; to++) {
      dirty[to] = 0;
    }
    if (to > from) {
      syscall(SYS_pwrite64, server, bytes + from, to - from, from);
    }
  }
}

static void reload(void) {
  flush();
  long size = pread(server, bytes, sizeof bytes, 0);
  syscall(SYS_ftruncate, cache, size);
  syscall(SYS_pwrite64, cache, bytes, size, 0);
}

int open64(const char *name, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = va_arg(rest, int);
  va_end(rest);
  const char *last = strrchr(name, '/');
  if (strcmp(last == NULL ? name : last + 1, "remote") != 0 || (flags & O_CREAT)) {
    return (int)syscall(SYS_openat, AT_FDCWD, name, flags, mode);
  }
  if (server < 0) {
    server = (int)syscall(SYS_openat, AT_FDCWD, name, O_RDWR);
    cache = memfd_create("cache", 0);
    reload();
  } else if (!is_nfs()) {
    reload();
  }
  int fd = dup(cache);
  flags_of[fd] = flags | O_CLOEXEC;
  return fd;
}

int open(const char *name, int flags, ...) __attribute__((alias("open64")));

ssize_t pwrite64(int fd, const void *data, size_t count, off64_t offset) {
  if (is_remote(fd) && (flags_of[fd] & O_DSYNC)) {
    syscall(SYS_pwrite64, server, data, count, offset);
  } else if (is_remote(fd)) {
    size_t unit = is_nfs() ? PAGE : 1, from = offset / unit * unit;
    memset(dirty + from, 1, (offset + count + unit - 1) / unit * unit - from);
  }
  return syscall(SYS_pwrite64, fd, data, count, offset);
}

ssize_t pwrite(int fd, const void *data, size_t count, off_t offset)
    __attribute__((alias("pwrite64")));

int fsync(int fd) {
  if (is_remote(fd)) {
    flush();
  }
  return (int)syscall(SYS_fsync, fd);
}

int fdatasync(int fd) __attribute__((alias("fsync")));

int close(int fd) {
  if (is_remote(fd)) {
    flush();
    flags_of[fd] = 0;
  }
  return (int)syscall(SYS_close, fd);
}

int fcntl(int fd, int command, ...) {
  va_list rest;
  va_start(rest, command);
  const struct flock *lock = va_arg(rest, void *);
  va_end(rest);
  if (!is_remote(fd) || (command != F_SETLK && command != F_SETLKW)) {
    return (int)syscall(SYS_fcntl, fd, command, lock);
  }
  if (is_nfs() && lock->l_type != F_UNLCK) {
    reload();
  }
  return 0;
}

int fcntl64(int fd, int command, ...) __attribute__((alias("fcntl")));

struct mntent *getmntent_r(FILE *table, struct mntent *entry, char *text, int room) {
  __typeof__(getmntent_r) *real = dlsym(RTLD_NEXT, "getmntent_r");
  struct mntent *found = real(table, entry, text, room);
  if (found != NULL) {
    found->mnt_type = getenv("MOUNT_TYPE");
  }
  return found;
}
