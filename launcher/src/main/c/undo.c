/* Before the program changes a file for the first time since a cut, this keeps what a resumed job
   will need to find there. KeptChanges.java describes the folders, and puts the files back.

   Several ranks may change one file. Each entry and each block appears at one stroke, and only if
   it is not there yet, and nobody changes a file before that. So the first to appear is the
   original. */
#include "files.h"
#include "system_call.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/utsname.h>

/* These calls are not the program's. */
#undef KERNEL_
#define KERNEL_(n, a, b, c, d, e, f, ...)                                                          \
  system_call(n, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

enum { BLOCK_BYTES = 8 << 20, REMEMBERED_FILES = 8, BOOT_ID_BYTES = 36 };

/* A child of posix_spawn has a small stack. CheckpointFolder.java bounds the folder's name. */
enum { FOLDER_BYTES = 512, FILE_BYTES = FOLDER_BYTES + 160 };

/* When this host's ranks have last changed a file, so that a later change shows as somebody else's.
 */
struct activity {
  _Atomic int64_t latest_nanos, under_way;
  char boot_id[BOOT_ID_BYTES];
};

struct entry {
  uint64_t key;
  bool is_shared;
  /* The bytes that the file had at the cut. */
  int64_t size;
};

bool keeps_changes;
static struct activity *_Atomic activity;

static THREAD_LOCAL struct remembered {
  struct identity identity;
  int64_t epoch, last_block;
  bool is_watched;
  struct entry entry;
} remembered[REMEMBERED_FILES];
static THREAD_LOCAL uint32_t copies_when_remembered;

/* Its mapping is not in the image. */
void forget_kept_changes(void) { activity = NULL; }

static int name_epoch(char path[FILE_BYTES]) {
  return sprintf(path, "%.*s/changes-%ld/", FOLDER_BYTES, journal->checkpoint_folder,
                 (long)journal->undo_epoch);
}

/* The job goes on, but no checkpoint so far can be resumed. A removal needs no room on the disk. */
static void check(long result) {
  char path[FILE_BYTES];
  if (result < 0 && result != -EEXIST) {
    strcpy(path + name_epoch(path), "whole");
    KERNEL(SYS_unlinkat, AT_FDCWD, path);
  }
}

static int name_site(char path[FILE_BYTES], bool is_shared) {
  struct utsname host;
  int length = name_epoch(path);
  KERNEL(SYS_uname, &host);
  return length + (is_shared ? sprintf(path + length, "shared/")
                             : sprintf(path + length, "on-%s/", host.nodename));
}

static void sync_site(bool is_shared) {
  char path[FILE_BYTES];
  name_site(path, is_shared);
  long folder = KERNEL(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  KERNEL(SYS_fsync, folder);
  KERNEL(SYS_close, folder);
}

/* From the text `link`, or else from the file at `path`. */
static void keep_block(struct entry entry, int64_t block, const char *path, const char *link) {
  char name[FILE_BYTES], draft[FILE_BYTES + 32];
  sprintf(name + name_site(name, entry.is_shared), "%016lx.%ld", entry.key, (long)block);
  if (KERNEL(SYS_faccessat, AT_FDCWD, name, F_OK) == 0) {
    return;
  }
  sprintf(draft, "%s.%lx", name, mix(KERNEL(SYS_gettid), host_clock(CLOCK_REALTIME)));
  long to = KERNEL(SYS_openat, AT_FDCWD, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  long from = link != NULL ? -1 : KERNEL(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  long result = to < 0         ? to
                : link != NULL ? KERNEL(SYS_write, to, link, strlen(link))
                : from < 0     ? from
                               : 1;
  off_t at = block * BLOCK_BYTES,
        end = entry.size < at + BLOCK_BYTES ? entry.size : at + BLOCK_BYTES;
  while (result > 0 && at < end) {
    result = KERNEL(SYS_sendfile, to, from, &at, end - at);
  }
  result = result < 0 ? result : KERNEL(SYS_fsync, to);
  result = result < 0 ? result : KERNEL(SYS_linkat, AT_FDCWD, draft, AT_FDCWD, name);
  KERNEL(SYS_close, from);
  KERNEL(SYS_close, to);
  KERNEL(SYS_unlinkat, AT_FDCWD, draft);
  /* A rank that was quicker may have removed the file already. */
  check(KERNEL(SYS_faccessat, AT_FDCWD, name, F_OK) == 0 ? 0 : result);
  sync_site(entry.is_shared);
}

/* Returns whether the path is on the checkpoints' own file system. */
static bool find_site(const char *path, struct entry *entry) {
  char folder[PATH_MAX];
  struct stat own = {0}, theirs = {0};
  long nearest = -1;
  strcpy(folder, path);
  for (char *slash; nearest < 0 && (slash = strrchr(folder, '/')) != NULL;) {
    *slash = '\0';
    nearest = KERNEL(SYS_openat, AT_FDCWD, *folder ? folder : "/", O_PATH | O_CLOEXEC);
  }
  KERNEL(SYS_fstat, nearest, &theirs);
  KERNEL(SYS_newfstatat, AT_FDCWD, journal->checkpoint_folder, &own, 0);
  entry->is_shared = own.st_dev == theirs.st_dev || is_networked(nearest);
  KERNEL(SYS_close, nearest);
  return own.st_dev == theirs.st_dev;
}

/* An entry is a symbolic link, which has its content as soon as it has its name. */
static struct entry keep_entry(const char *path) {
  char name[FILE_BYTES], text[PATH_MAX + 64] = "";
  struct entry entry = {.key = hash_bytes(0, path, strlen(path))};
  struct stat status = {0};
  bool is_beside = find_site(path, &entry);
  int length = name_site(name, entry.is_shared);
  KERNEL(SYS_mkdirat, AT_FDCWD, name, 0700);
  sprintf(name + length, "%016lx", entry.key);
  if (KERNEL(SYS_readlinkat, AT_FDCWD, name, text, sizeof text - 1) < 0) {
    KERNEL(SYS_newfstatat, AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW);
    if (S_ISLNK(status.st_mode)) {
      KERNEL(SYS_readlinkat, AT_FDCWD, path, text, PATH_MAX);
      keep_block(entry, 0, NULL, text);
    }
    sprintf(text, "%ld %o %ld %s", S_ISREG(status.st_mode) ? (long)status.st_size : 0,
            status.st_mode, (long)nanos_of(status.st_mtim), path);
    check(KERNEL(SYS_symlinkat, text, AT_FDCWD, name));
    KERNEL(SYS_readlinkat, AT_FDCWD, name, text, sizeof text - 1);
    /* On one file system, its journal keeps the entry ahead of the change. */
    if (!is_beside) {
      sync_site(entry.is_shared);
    }
  }
  entry.size = atol(text);
  return entry;
}

static void keep_bytes(struct entry entry, const char *path, int64_t start, int64_t end) {
  for (int64_t at = start - start % BLOCK_BYTES; start < entry.size && at < end && at < entry.size;
       at += BLOCK_BYTES) {
    keep_block(entry, at / BLOCK_BYTES, path, NULL);
  }
}

/* A leader's draft counts too, since a kill may leave it in a folder that is to be removed. */
static bool is_watched(const char *path) {
  return *path == '/' && (!belongs_to_process(path) || strstr(path, "/" OWN_NAME) != NULL) &&
         under(path, journal->checkpoint_folder) == NULL;
}

static bool real_path_of(long descriptor, char path[PATH_MAX]) {
  char link[40];
  sprintf(link, "/proc/self/fd/%ld", descriptor);
  long length = KERNEL(SYS_readlinkat, AT_FDCWD, link, path, PATH_MAX - 1);
  path[length < 0 ? 0 : length] = '\0';
  return length > 0;
}

/* Without links, so that a file has one entry. Returns whether it is to be kept. */
static bool real_name_of(long folder, const char *given, bool follows, char path[PATH_MAX]) {
  long file = KERNEL(SYS_openat, folder, given, O_PATH | O_CLOEXEC | (follows ? 0 : O_NOFOLLOW));
  bool is_found = real_path_of(file, path);
  if (file == -ENOENT && strlen(given) < PATH_MAX) {
    char name[PATH_MAX];
    strcpy(name, given);
    for (size_t length = strlen(name); length > 1 && name[length - 1] == '/';) {
      name[--length] = '\0';
    }
    char *slash = strrchr(name, '/'), *last = slash == NULL ? name : slash + 1;
    snprintf(path, PATH_MAX, "%.*s.", (int)(last - name), name);
    file = KERNEL(SYS_openat, folder, path, O_PATH | O_CLOEXEC);
    is_found = real_path_of(file, path) && strlen(path) + strlen(last) + 1 < PATH_MAX;
    if (is_found) {
      sprintf(path + (path[1] == '\0' ? 0 : strlen(path)), "/%s", last);
    }
  }
  KERNEL(SYS_close, file);
  return is_found && is_watched(path);
}

/* The bytes from `start` on are about to go. Returns whether the file is the program's. */
static bool keep_named(long folder, long given, bool follows, int64_t start) {
  char path[PATH_MAX];
  bool is_kept = given != 0 && real_name_of(folder, (const char *)given, follows, path);
  if (is_kept) {
    keep_bytes(keep_entry(path), path, start, INT64_MAX);
  }
  return is_kept;
}

/* `start` is -1 for the descriptor's own place. Most calls need no more than what is remembered. */
static bool keep_open(int descriptor, int64_t start, int64_t size) {
  char path[PATH_MAX];
  struct statx status;
  if (KERNEL(SYS_statx, descriptor, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC,
             STATX_TYPE | STATX_INO | STATX_NLINK, &status) < 0 ||
      !S_ISREG(status.stx_mode) || status.stx_nlink == 0) {
    return false;
  } else if (copies_when_remembered != copies_made) {
    copies_when_remembered = copies_made;
    memset(remembered, 0, sizeof remembered);
  }
  struct identity identity = {mix(status.stx_dev_major, status.stx_dev_minor), status.stx_ino};
  struct remembered *file = &remembered[descriptor % REMEMBERED_FILES];
  if (memcmp(&file->identity, &identity, sizeof identity) != 0 ||
      file->epoch != journal->undo_epoch || !file->is_watched) {
    *file =
        (struct remembered){.identity = identity, .epoch = journal->undo_epoch, .last_block = -1};
    file->is_watched = real_path_of(descriptor, path) && is_watched(path);
    file->entry = file->is_watched ? keep_entry(path) : file->entry;
  }
  if (file->entry.size > 0 && size > 0) {
    start = start >= 0 ? start
            : KERNEL(SYS_fcntl, descriptor, F_GETFL) & O_APPEND
                ? INT64_MAX
                : KERNEL(SYS_lseek, descriptor, 0, SEEK_CUR);
    int64_t end = size > INT64_MAX - start ? INT64_MAX : start + size;
    if (start < file->entry.size &&
        (start / BLOCK_BYTES != file->last_block || (end - 1) / BLOCK_BYTES != file->last_block)) {
      sprintf(path, "/proc/self/fd/%d", descriptor);
      keep_bytes(file->entry, path, start, end);
      file->last_block = (end - 1) / BLOCK_BYTES;
    }
  }
  return file->is_watched;
}

struct move {
  char from[PATH_MAX], to[PATH_MAX];
};

/* A folder takes all that it holds along. */
static void keep_moved(const char *name, void *work) {
  struct move *move = work;
  size_t from = strlen(move->from), to = strlen(move->to);
  struct stat status;
  if (name != NULL) {
    snprintf(move->from + from, PATH_MAX - from, "/%s", name);
    snprintf(move->to + to, PATH_MAX - to, "/%s", name);
  }
  const char *both[] = {move->from, move->to};
  for (int i = 0; i < 2; i++) {
    if (is_watched(both[i])) {
      keep_bytes(keep_entry(both[i]), both[i], 0, INT64_MAX);
    }
  }
  if (KERNEL(SYS_newfstatat, AT_FDCWD, move->from, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
      S_ISDIR(status.st_mode)) {
    list_folder(move->from, keep_moved, move);
  }
  move->from[from] = move->to[to] = '\0';
}

static bool keep_renamed(const long *a) {
  struct move move = {"", ""};
  bool is_kept = real_name_of(a[0], (const char *)a[1], false, move.from);
  is_kept |= real_name_of(a[2], (const char *)a[3], false, move.to);
  if (is_kept) {
    keep_moved(NULL, &move);
  }
  return is_kept;
}

static int64_t bytes_in(long parts, int count) {
  int64_t size = 0;
  for (int i = 0; i < count && i < IOV_MAX; i++) {
    size += ((const struct iovec *)parts)[i].iov_len;
  }
  return size;
}

static int64_t offset_at(long pointer) { return pointer == 0 ? -1 : *(const off_t *)pointer; }

static bool keep_opened(const long *a) {
  bool truncates = a[2] & O_TRUNC;
  bool creates = (a[2] & O_CREAT) && KERNEL(SYS_faccessat, a[0], a[1], F_OK) < 0;
  return (truncates || creates) && keep_named(a[0], a[1], true, 0);
}

/* With no arguments, it only says whether there can be anything to keep. */
static bool keep(long number, const long *a) {
  switch (number) {
  case SYS_write:
    return a == NULL || keep_open(a[0], -1, a[2]);
  case SYS_pwrite64:
    return a == NULL || keep_open(a[0], a[3], a[2]);
  case SYS_writev:
    return a == NULL || keep_open(a[0], -1, bytes_in(a[1], a[2]));
  case SYS_pwritev:
  case SYS_pwritev2:
    return a == NULL || keep_open(a[0], a[3], bytes_in(a[1], a[2]));
  case SYS_sendfile:
    return a == NULL || keep_open(a[0], -1, a[3]);
  case SYS_splice:
  case SYS_copy_file_range:
    return a == NULL || keep_open(a[2], offset_at(a[3]), a[4]);
  case SYS_ftruncate:
    return a == NULL || keep_open(a[0], a[1], INT64_MAX);
  case SYS_fallocate:
    return a == NULL || keep_open(a[0], a[2], (int)a[1] > FALLOC_FL_KEEP_SIZE ? INT64_MAX : 0);
  case SYS_fchmod:
    return a == NULL || keep_open(a[0], 0, 0);
  case SYS_mmap:
    return a == NULL || ((a[2] & PROT_WRITE) && (a[3] & MAP_SHARED) && keep_open(a[4], a[5], a[1]));
  case SYS_openat:
    return a == NULL || keep_opened(a);
  case SYS_truncate:
    return a == NULL || keep_named(AT_FDCWD, a[0], true, a[1]);
  case SYS_fchmodat:
    return a == NULL || keep_named(a[0], a[1], true, INT64_MAX);
  case SYS_utimensat:
    return a == NULL ||
           (a[1] == 0 ? keep_open(a[0], 0, 0) : keep_named(a[0], a[1], true, INT64_MAX));
  case SYS_unlinkat:
    return a == NULL || keep_named(a[0], a[1], false, 0);
  case SYS_mkdirat:
  case SYS_mknodat:
    return a == NULL || keep_named(a[0], a[1], false, INT64_MAX);
  case SYS_symlinkat:
    return a == NULL || keep_named(a[1], a[2], false, INT64_MAX);
  case SYS_linkat:
    return a == NULL || keep_named(a[2], a[3], false, INT64_MAX);
  case SYS_renameat:
  case SYS_renameat2:
    return a == NULL || keep_renamed(a);
  default:
    return false;
  }
}

bool may_change_files(long number) {
  return keep(number, NULL) && (is_programs() || this_thread.acts_for_program);
}

/* The file is written before it is mapped, since a full disk would otherwise kill the process. */
static struct activity *map_activity(void) {
  static struct activity unshared;
  char path[FILE_BYTES], boot_id[BOOT_ID_BYTES];
  struct utsname host;
  KERNEL(SYS_uname, &host);
  long boot = KERNEL(SYS_openat, AT_FDCWD, "/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
  sprintf(path, "%.*s/activity/%s", FOLDER_BYTES, journal->checkpoint_folder, host.nodename);
  long file = KERNEL(SYS_openat, AT_FDCWD, path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  long address =
      KERNEL(SYS_read, boot, boot_id, sizeof boot_id) == sizeof boot_id &&
              KERNEL(SYS_pwrite64, file, boot_id, sizeof boot_id,
                     offsetof(struct activity, boot_id)) == sizeof boot_id
          ? KERNEL(SYS_mmap, NULL, sizeof *activity, PROT_READ | PROT_WRITE, MAP_SHARED, file)
          : -1;
  KERNEL(SYS_close, boot);
  KERNEL(SYS_close, file);
  return address < 0 ? &unshared : (struct activity *)address;
}

long make_undoably(const struct call *call) {
  const long *a = call->arguments;
  if (!keep(call->number, a)) {
    return system_call(call->number, a[0], a[1], a[2], a[3], a[4], a[5]);
  }
  struct activity *own = activity;
  activity = own = own == NULL ? map_activity() : own;
  own->under_way++;
  own->latest_nanos = host_clock(CLOCK_REALTIME);
  long result = system_call(call->number, a[0], a[1], a[2], a[3], a[4], a[5]);
  own->latest_nanos = host_clock(CLOCK_REALTIME);
  own->under_way--;
  return result;
}
