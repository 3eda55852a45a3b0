/* Opens and closes files, and makes a follower's descriptors fit to lead with. */
#include "files.h"
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { CREATING_FLAGS = O_CREAT | O_EXCL | O_TRUNC };

/* What a stand-in holds. */
struct description {
  char path[PATH_MAX];
  int flags;
  struct note note;
};

/* From the place of its RESULT in the journal. A leader that is alone logs none, but may be copied.
 */
static uint64_t id_of(const struct step *step) {
  return (step->end != 0 ? mix(0, step->end) : mix(1, ++journal->lone_opens)) | 1;
}

static bool writes(int flags) { return (flags & O_ACCMODE) != O_RDONLY || (flags & O_CREAT); }

/* A file may have been created without the permission that its creator still has. */
static long reopen(int folder, const char *path, int flags) {
  struct stat status;
  flags &= ~CREATING_FLAGS;
  long descriptor = KERNEL(SYS_openat, folder, path, flags);
  if (descriptor == -EACCES && leads() && KERNEL(SYS_newfstatat, folder, path, &status, 0) == 0 &&
      KERNEL(SYS_fchmodat, folder, path, status.st_mode | S_IRUSR | S_IWUSR) == 0) {
    descriptor = KERNEL(SYS_openat, folder, path, flags);
    KERNEL(SYS_fchmodat, folder, path, status.st_mode);
  }
  return descriptor;
}

/* An input may also be this host's own copy. Closes the descriptor if it is of another file. */
static long keep_if_same(long descriptor, const struct note *note, bool may_be_copy) {
  struct stat status;
  if (descriptor < 0 || KERNEL(SYS_fstat, descriptor, &status) < 0) {
    return descriptor;
  }
  bool is_copy = may_be_copy && journal->has_remote_twin &&
                 (S_ISDIR(status.st_mode) || status.st_size == note->size);
  if ((status.st_mode & S_IFMT) == note->detail && (status.st_ino == note->inode || is_copy)) {
    return descriptor;
  }
  KERNEL(SYS_close, descriptor);
  return -ESTALE;
}

long make_stand_in(const char *path, int flags, const struct note *note) {
  struct description description = {.flags = flags, .note = *note};
  strcpy(description.path, path);
  long descriptor = KERNEL(SYS_memfd_create, "hawser", flags & O_CLOEXEC ? MFD_CLOEXEC : 0);
  if (descriptor < 0 || KERNEL(SYS_pwrite64, descriptor, &description, sizeof description) < 0) {
    give_up("could not open %s as its twin did, and was given up", path);
  }
  KERNEL(SYS_fcntl, descriptor, F_SETFL, flags & O_APPEND);
  return descriptor;
}

static long follow_open(const struct step *step, const struct name *name, int flags, mode_t mode) {
  struct file file = {.id = id_of(step), .inode = step->note.inode, .is_inherited = true};
  long descriptor;
  if (step->note.detail != S_IFREG && step->note.detail != S_IFDIR) {
    return KERNEL(SYS_openat, name->folder, name->given, flags, mode);
  } else if (is_mirrored(step->note.volume)) {
    /* What the leader found there, this replica cannot make up. */
    int own = flags & O_EXCL ? (flags & ~O_EXCL) | O_TRUNC : flags;
    own &= step->note.size > 0 ? ~O_CREAT : ~0;
    descriptor = KERNEL(SYS_openat, name->folder, name->given, own, mode);
    file.is_mirror = true;
    check_mirrored(step->note.size > 0 ? 0 : descriptor, name->absolute);
  } else {
    descriptor = KERNEL(SYS_openat, name->folder, name->given, flags & ~CREATING_FLAGS);
    descriptor = keep_if_same(descriptor, &step->note, false);
  }
  if (descriptor < 0) {
    descriptor = make_stand_in(name->absolute, flags, &step->note);
    file.is_stand_in = true;
  }
  set_file(descriptor, file);
  return descriptor;
}

static long lead_open(struct step *step, bool has_intent, const struct name *name, int flags,
                      mode_t mode) {
  const struct call *call = CALL(SYS_openat, name->folder, name->given, flags, mode);
  long descriptor;
  if ((flags & O_CREAT) && (flags & O_EXCL)) {
    descriptor = lead_creation(step, has_intent, name, *call, 0);
    descriptor = descriptor == -EALREADY ? reopen(name->folder, name->given, flags) : descriptor;
  } else if (flags & CREATING_FLAGS) {
    commit_all();
    descriptor = make_fenced(call);
  } else {
    descriptor = make(call);
  }
  struct stat status = {0};
  KERNEL(SYS_fstat, descriptor, &status);
  step->note.inode = status.st_ino;
  step->note.size = status.st_size;
  step->note.detail = status.st_mode & S_IFMT;
  record(step, RESULT, descriptor < 0 ? descriptor : 0);
  if (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) {
    struct file file = {.id = id_of(step), .inode = status.st_ino};
    file.is_cached = writes(flags) && has_cache_of_its_own(descriptor);
    set_file(descriptor, file);
  }
  return descriptor;
}

static long open_shared(const struct name *name, int flags, mode_t mode) {
  struct step step = {.action = OPEN, .key = mix(name->key, flags), .name = name->absolute};
  step.is_blind = (flags & (O_ACCMODE | O_CREAT | O_EXCL)) == (O_WRONLY | O_CREAT);
  struct stat status;
  if (KERNEL(SYS_newfstatat, name->folder, name->given, &status, 0) == 0 &&
      S_ISFIFO(status.st_mode) && !(flags & O_PATH)) {
    go_alone("the named pipe %s", name->absolute);
  }
  bool has_intent = false;
  struct note intent = {0};
  enum kind kind;
  while ((kind = writes(flags) ? follow_change(&step, name) : follow(&step)) == INTENT) {
    has_intent = true;
    intent = step.note;
  }
  if (kind == RESULT) {
    return step.value < 0 ? step.value : follow_open(&step, name, flags, mode);
  }
  take_over(name->folder);
  has_intent &= !is_mirrored(intent.volume);
  step.note.inode = intent.inode;
  return lead_open(&step, has_intent, name, flags, mode);
}

/* Follows /proc/PID to the process that the program means. */
static const char *with_real_pid(const char *path, char real[PATH_MAX]) {
  int pid, length = 0;
  if (path == NULL || strncmp(path, "/proc/", 6) != 0 ||
      sscanf(path, "/proc/%d%n", &pid, &length) != 1 || !is_programs() || real_pid(pid) == pid) {
    return path;
  }
  snprintf(real, PATH_MAX, "/proc/%d%s", real_pid(pid), path + length);
  return real;
}

long serve_open(long folder, const char *path, int flags, mode_t mode) {
  struct name name;
  mode = flags & (O_CREAT | __O_TMPFILE) ? mode : 0;
  if (is_programs() && this_thread.is_main) {
    notice_python();
  }
  if ((flags & O_TMPFILE) != O_TMPFILE && resolve(&name, folder, path, writes(flags))) {
    return open_shared(&name, flags, mode);
  }
  if (path != NULL && *path != '/' && file_at((int)folder).is_stand_in) {
    find_again(folder);
  }
  long descriptor = KERNEL(SYS_openat, folder, with_real_pid(path, name.absolute), flags, mode);
  bool is_random = descriptor >= 0 && is_random_device(path);
  may_alias_input |= descriptor >= 0 && is_programs() && stream_at(descriptor) == 0;
  set_file(descriptor, (struct file){.id = is_random,
                                     .is_random = is_random,
                                     .is_actions = this_thread.acts_for_program});
  return descriptor;
}

/* Twins need not agree on this, and a collector closes files whenever it likes. */
long serve_close(int descriptor) {
  forget_files(descriptor, descriptor);
  return KERNEL(SYS_close, descriptor);
}

struct file find_again(int descriptor) {
  struct file file = file_at(descriptor);
  struct description was;
  if (!file.is_stand_in || KERNEL(SYS_pread64, descriptor, &was, sizeof was) != sizeof was) {
    return file;
  }
  long place = KERNEL(SYS_lseek, descriptor, 0, SEEK_CUR);
  bool may_be_copy = was.note.detail == S_IFDIR ? place == 0 : !file.is_mirror;
  long found =
      keep_if_same(reopen(AT_FDCWD, was.path, was.flags | O_CLOEXEC), &was.note, may_be_copy);
  if (found < 0) {
    give_up("could not go on with %s, which its twin had open: %s", was.path,
            found == -ESTALE ? "another file has that name here" : strerror(-found));
  }
  KERNEL(SYS_lseek, found, place, SEEK_SET);
  KERNEL(SYS_dup3, found, descriptor, KERNEL(SYS_fcntl, descriptor, F_GETFD) ? O_CLOEXEC : 0);
  KERNEL(SYS_close, found);
  file.is_stand_in = false;
  set_file(descriptor, file);
  return file;
}

struct file take_over(int descriptor) {
  take_over_locks();
  struct file file = file_at(descriptor);
  if (!file.is_inherited) {
    return file;
  }
  file = find_again(descriptor);
  /* This host may have cached the file's size and data while its leader wrote more. */
  struct statx fresh;
  if (KERNEL(SYS_statx, descriptor, "", AT_EMPTY_PATH | AT_STATX_FORCE_SYNC, STATX_SIZE, &fresh) ==
      -ESTALE) {
    char path[PATH_MAX];
    give_up("could not go on with %s, which was removed on its twin's host",
            path_of(descriptor, path));
  }
  if (!file.is_mirror) {
    KERNEL(SYS_lseek, descriptor, unreplayed_bytes(file.id), SEEK_CUR);
  }
  file.is_inherited = false;
  file.is_cached = has_cache_of_its_own(descriptor);
  set_file(descriptor, file);
  return file;
}
