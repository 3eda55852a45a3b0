/* Sorts system calls into those on which twins must agree, and the rest. */
#include "files.h"
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/vfs.h>

enum { IO_URING_SETUP = 425, CLOSES_ON_EXEC_ONLY = 4 };

static bool is_shared(long descriptor) {
  struct file file = shared_file_at((int)descriptor);
  return file.id != 0 && !file.is_datagram;
}

static bool reads_pipe_for_file(const struct call *call) {
  struct stat status;
  return call->number == SYS_read && (int)call->arguments[0] == 0 && this_thread.is_main &&
         is_programs() && may_be_filter() && !holds_journal() &&
         KERNEL(SYS_fstat, 0, &status) == 0 && S_ISFIFO(status.st_mode);
}

static long duplicate(const struct call *call, int replaced) {
  struct file file = file_at((int)call->arguments[0]);
  if (replaced != (int)call->arguments[0]) {
    drop_lock(replaced);
  }
  may_alias_input |= call->arguments[0] == 0;
  long copy = make(call);
  file.is_locked = false;
  set_file(copy, file);
  return copy;
}

static long control(const struct call *call) {
  const long *a = call->arguments;
  switch ((int)a[1]) {
  case F_DUPFD:
  case F_DUPFD_CLOEXEC:
    return duplicate(call, -1);
  case F_SETLK:
  case F_SETLKW:
  case F_OFD_SETLK:
  case F_OFD_SETLKW:
    return is_shared(a[0]) && a[2] != 0 ? serve_lock(call) : make(call);
  case F_GETLK:
  case F_OFD_GETLK:
    return serve_query(call, a[0], NULL, (void *)a[2], sizeof(struct flock));
  default:
    return make(call);
  }
}

static long transfer(const struct call *call, bool writes, bool has_parts, off_t offset) {
  const long *a = call->arguments;
  struct iovec whole = {(void *)a[1], a[2]};
  const struct iovec *parts = has_parts ? (const struct iovec *)a[1] : &whole;
  int count = has_parts ? a[2] : 1;
  bool sends = writes && shared_file_at((int)a[0]).is_datagram;
  if (reads_pipe_for_file(call)) {
    return serve_piped_read(whole.iov_base, whole.iov_len);
  } else if (!(is_shared(a[0]) || sends) || offset < -1 || count < 0 || count > IOV_MAX) {
    return writes ? make(call) : read_unshared(call);
  }
  return (writes ? serve_write : serve_read)(a[0], parts, count, offset);
}

static long copy(const struct call *call, long from, long from_offset, long to, long to_offset,
                 long size) {
  return is_shared(from) || is_shared(to)
             ? serve_copy(from, (off_t *)from_offset, to, (off_t *)to_offset, size)
             : make(call);
}

static long sort(const struct call *call) {
  const long *a = call->arguments;
  const char *first = (const char *)a[0], *second = (const char *)a[1];
  switch (call->number) {
  case SYS_openat:
    return serve_open((int)a[0], second, a[2], a[3]);
  case SYS_close:
    return serve_close(a[0]);
  case SYS_close_range:
    if (!(a[2] & CLOSES_ON_EXEC_ONLY) && KERNEL(SYS_close_range, ~0u, ~0u) == 0) {
      forget_files(a[0], a[1]);
    }
    return make(call);
  case SYS_dup:
    return duplicate(call, -1);
  case SYS_dup3:
    return duplicate(call, a[1]);
  case SYS_fcntl:
    return control(call);
  case SYS_flock:
    return is_shared(a[0]) ? serve_lock(call) : make(call);

  case SYS_read:
  case SYS_write:
    return transfer(call, call->number == SYS_write, false, -1);
  case SYS_readv:
  case SYS_writev:
    return transfer(call, call->number == SYS_writev, true, -1);
  case SYS_pread64:
  case SYS_pwrite64:
    return transfer(call, call->number == SYS_pwrite64, false, a[3] < 0 ? -2 : a[3]);
  case SYS_preadv:
  case SYS_pwritev:
    return transfer(call, call->number == SYS_pwritev, true, a[3] < 0 ? -2 : a[3]);
  case SYS_preadv2:
  case SYS_pwritev2:
    return (int)a[5] != 0 && is_shared(a[0])
               ? -EOPNOTSUPP
               : transfer(call, call->number == SYS_pwritev2, true, a[3]);
  case SYS_lseek:
    return (int)a[2] == SEEK_SET || (int)a[2] == SEEK_CUR ? make(call)
                                                          : serve_query(call, a[0], NULL, NULL, 0);
  case SYS_getdents64:
    return is_shared(a[0]) ? serve_list(a[0], (char *)a[1], (unsigned)a[2]) : make(call);
  case SYS_sendfile:
    return copy(call, a[1], a[2], a[0], 0, a[3]);
  case SYS_splice:
  case SYS_copy_file_range:
    return copy(call, a[0], a[1], a[2], a[3], a[4]);
  case SYS_mmap:
    return !(a[3] & MAP_ANONYMOUS) && is_shared(a[4]) ? serve_map(call) : make(call);
  case SYS_ioctl:
    if (((unsigned)a[1] == FICLONE || (unsigned)a[1] == FICLONERANGE) && is_shared(a[0])) {
      return -EOPNOTSUPP;
    }
    return (unsigned)a[1] == FIONREAD ? serve_query(call, a[0], NULL, (void *)a[2], sizeof(int))
                                      : make(call);

  case SYS_fstat:
    return serve_query(call, a[0], NULL, (void *)a[1], sizeof(struct stat));
  case SYS_newfstatat:
    return serve_query(call, a[0], second, (void *)a[2], sizeof(struct stat));
  case SYS_statx:
    return serve_query(call, a[0], second, (void *)a[4], sizeof(struct statx));
  case SYS_statfs:
    return serve_query(call, AT_FDCWD, first, (void *)a[1], sizeof(struct statfs));
  case SYS_fstatfs:
    return serve_query(call, a[0], NULL, (void *)a[1], sizeof(struct statfs));
  case SYS_faccessat:
  case SYS_faccessat2:
    return serve_query(call, a[0], second, NULL, 0);
  case SYS_readlinkat:
    return serve_query(call, a[0], second, (void *)a[2], (int)a[3] < 0 ? 0 : (int)a[3]);
  case SYS_getxattr:
  case SYS_lgetxattr:
    return serve_query(call, AT_FDCWD, first, (void *)a[2], a[3]);
  case SYS_fgetxattr:
    return serve_query(call, a[0], NULL, (void *)a[2], a[3]);
  case SYS_listxattr:
  case SYS_llistxattr:
    return serve_query(call, AT_FDCWD, first, (void *)a[1], a[2]);
  case SYS_flistxattr:
    return serve_query(call, a[0], NULL, (void *)a[1], a[2]);

  case SYS_truncate:
  case SYS_setxattr:
  case SYS_lsetxattr:
  case SYS_removexattr:
  case SYS_lremovexattr:
    return serve_change(call, AT_FDCWD, first);
  case SYS_fchmodat:
  case SYS_fchownat:
  case SYS_utimensat:
    return serve_change(call, a[0], second);
  case SYS_ftruncate:
  case SYS_fallocate:
  case SYS_fchmod:
  case SYS_fchown:
  case SYS_fsetxattr:
  case SYS_fremovexattr:
  case SYS_fsync:
  case SYS_fdatasync:
    return serve_change(call, a[0], NULL);

  case SYS_mkdirat:
  case SYS_mknodat:
    return serve_create(call, 0);
  case SYS_symlinkat:
    return serve_create(call, 1);
  case SYS_linkat:
    return serve_link(call);
  case SYS_renameat:
  case SYS_renameat2:
    return serve_rename(call);
  case SYS_unlinkat:
    return serve_remove(call);
  case SYS_chdir:
    return serve_enter(call, AT_FDCWD, first);
  case SYS_fchdir:
    return serve_enter(call, a[0], NULL);

  case SYS_execve:
    return serve_exec(first, (char **)a[1], (char **)a[2]);
  case SYS_kill:
  case SYS_getpgid:
  case SYS_getsid:
  case SYS_sched_setaffinity:
  case SYS_sched_getaffinity:
  case SYS_prlimit64:
    return KERNEL(call->number, real_pid(a[0]), a[1], a[2], a[3]);
  case SYS_setpgid:
    return KERNEL(call->number, real_pid(a[0]), real_pid(a[1]));
  case SYS_tgkill:
    return KERNEL(call->number, real_pid(a[0]), a[1], a[2]);
  case SYS_getrandom:
    if (!is_programs()) {
      return make(call);
    }
    draw_random((void *)a[0], a[1]);
    return a[1];
  case SYS_shmget:
    if (is_programs() && (int)a[0] != 0) {
      go_alone("the shared memory with the key %#x", (int)a[0]);
    }
    return make(call);
  case SYS_io_setup:
  case IO_URING_SETUP:
    /* Libraries then fall back on plain calls. */
    return is_programs() ? -ENOSYS : make(call);
  default:
    return make(call);
  }
}

/* Apart, so that other calls do not need its room on the stack. */
__attribute__((noinline)) static long sort_in_copy(const struct call *call) {
  struct call own;
  char path[PATH_MAX];
  return sort(to_carried_file(call, &own, path) ? &own : call);
}

long route(const struct call *call) {
  bool was_in_step = this_thread.is_in_step;
  long result = copies_made > 0 ? sort_in_copy(call) : sort(call);
  end_step(was_in_step);
  return result;
}
