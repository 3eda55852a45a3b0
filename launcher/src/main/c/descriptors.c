/* Which descriptors twins must agree on. A child of vfork shares this memory but not the
   descriptors, so its changes go to a short list beside the table. */
#include "files.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MOST_DESCRIPTORS = 1 << 20, MOST_CHILD_CHANGES = 16 };

static struct file *_Atomic table;
static _Atomic int limit;

static THREAD_LOCAL struct {
  pid_t child;
  int count;
  struct {
    int descriptor;
    struct file file;
  } changes[MOST_CHILD_CHANGES];
} aside;

int descriptor_limit(void) { return limit; }

struct file file_at(long descriptor) {
  if (aside.count > 0 && aside.child != KERNEL(SYS_getpid)) {
    aside.count = 0;
  }
  for (int i = 0; i < aside.count; i++) {
    if (aside.changes[i].descriptor == descriptor) {
      return aside.changes[i].file;
    }
  }
  return descriptor >= 0 && descriptor < limit ? table[descriptor] : (struct file){0};
}

struct file shared_file_at(long descriptor) {
  return is_programs() && !holds_journal() ? file_at(descriptor) : (struct file){0};
}

static void set_aside(int descriptor, struct file file) {
  int i = 0;
  while (i < aside.count && aside.changes[i].descriptor != descriptor) {
    i++;
  }
  /* A closed descriptor needs no entry, since exec passes on only those that are open. */
  if (i == MOST_CHILD_CHANGES && file.id != 0) {
    give_up("gave a new process more than %d files, and was given up", MOST_CHILD_CHANGES);
  } else if (i < aside.count || file.id != 0 || descriptor <= 2 || i < MOST_CHILD_CHANGES / 2) {
    aside.child = KERNEL(SYS_getpid);
    aside.changes[i].descriptor = descriptor;
    aside.changes[i].file = file;
    aside.count += i == aside.count;
  }
}

static bool is_noted(struct file file) { return file.id != 0 || file.is_actions; }

void set_file(long descriptor, struct file file) {
  if (descriptor < 0 || (!is_noted(file_at(descriptor)) && !is_noted(file))) {
    return;
  } else if (descriptor >= MOST_DESCRIPTORS) {
    give_up("opened more than %d files, and was given up", MOST_DESCRIPTORS);
  }
  if (table == NULL) {
    struct file *none = NULL;
    long made = KERNEL(SYS_mmap, NULL, MOST_DESCRIPTORS * sizeof file, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    if (made < 0) {
      give_up("had no memory left for its table of files");
    }
    atomic_compare_exchange_strong(&table, &none, (struct file *)made);
  }
  if (is_vfork_child()) {
    set_aside(descriptor, file);
  } else {
    table[descriptor] = file;
  }
  for (int old = limit; old <= descriptor;) {
    atomic_compare_exchange_weak(&limit, &old, descriptor + 1);
  }
}

void forget_files(unsigned first, unsigned last) {
  for (unsigned descriptor = first; descriptor <= last && descriptor < (unsigned)limit;
       descriptor++) {
    drop_lock(descriptor);
    set_file(descriptor, (struct file){0});
  }
}

/* For the process that exec makes: those that stay open. */
void describe_files(char *text, size_t room) {
  size_t length = 0;
  for (int descriptor = 0; descriptor < limit; descriptor++) {
    struct file file = file_at(descriptor);
    if (file.id != 0 && !file.is_datagram && KERNEL(SYS_fcntl, descriptor, F_GETFD) == 0) {
      int bits = file.is_random | file.is_inherited << 1 | file.is_stand_in << 2 |
                 file.is_mirror << 3 | file.is_cached << 4;
      length += snprintf(text + length, room - length, " %x %lx %lx %x", descriptor, file.id,
                         file.inode, bits);
      if (length >= room) {
        give_up("gave a new process too many open files, and was given up");
      }
    }
  }
}

void adopt_files(const char *text) {
  for (char *rest = (char *)text; *rest == ' ';) {
    long descriptor = strtoul(rest, &rest, 16);
    uint64_t id = strtoul(rest, &rest, 16), inode = strtoul(rest, &rest, 16);
    int bits = strtoul(rest, &rest, 16);
    set_file(descriptor, (struct file){.id = id,
                                       .inode = inode,
                                       .is_random = bits & 1,
                                       .is_inherited = bits & 2,
                                       .is_stand_in = bits & 4,
                                       .is_mirror = bits & 8,
                                       .is_cached = bits & 16});
  }
}

const char *path_of(int descriptor, char path[PATH_MAX]) {
  char link[32];
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  long length = file_at(descriptor).is_stand_in
                    ? KERNEL(SYS_pread64, descriptor, path, PATH_MAX - 1, 0)
                    : KERNEL(SYS_readlinkat, AT_FDCWD, link, path, PATH_MAX - 1);
  path[length < 0 ? 0 : length] = '\0';
  return path;
}

int stream_at(int descriptor) {
  struct stat status;
  if (KERNEL(SYS_fstat, descriptor, &status) < 0 || !S_ISFIFO(status.st_mode)) {
    return -1;
  }
  int stream = 2;
  while (stream >= 0 && (journal->streams[stream].inode != status.st_ino ||
                         journal->streams[stream].device != status.st_dev)) {
    stream--;
  }
  return stream;
}
