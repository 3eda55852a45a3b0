/* Appends exactly once. The leader first logs an intent with the file's size, and an heir looks
   from there on for the bytes. Within a run of appends to a file that nobody else extends, the end
   of the last one does instead. A run ends with anything that could let another writer take a turn,
   since an heir would take that writer's bytes, if they are the same, for its leader's. */
#include "files.h"
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096, LARGEST_LOOK_BACK = 1 << 16 };

static struct appended *appended_to(uint64_t inode) {
  return &journal->appended[mix(0, inode) % (sizeof journal->appended / sizeof(struct appended))];
}

/* It is the same at two appends of a run. Other threads need not do what their twins do. */
static uint64_t moment(void) {
  return this_thread.is_main ? mix(mix(this_thread.strand, steps_but_writes()),
                                   this_thread.calls_mpi ? journal->calls : 0)
                             : 0;
}

static void remember(const struct step *step, bool is_in_doubt) {
  bool is_shared = step->note.volume;
  *appended_to(step->note.inode) = (struct appended){.inode = step->note.inode,
                                                     .file_id = file_at(step->descriptor).id,
                                                     .moment = moment(),
                                                     .end = step->note.size,
                                                     .is_shared = is_shared,
                                                     .is_in_doubt = is_in_doubt && !is_shared};
}

void note_append(const struct step *step) { remember(step, true); }

bool end_appends(uint64_t inode) {
  struct appended *last = appended_to(inode);
  bool is_in_run = last->inode == inode && last->file_id != 0;
  if (is_in_run) {
    last->file_id = 0;
  }
  return is_in_run;
}

struct sighting {
  /* Where the bytes end in the file, and how many of them are there. */
  int64_t end;
  size_t size;
  bool is_repeated;
};

static struct sighting search(const char *file, int64_t from, int64_t to, const char *bytes,
                              size_t size) {
  const char *whole = memmem(file + from, to - from, bytes, size);
  if (whole != NULL) {
    int64_t end = whole - file + size;
    return (struct sighting){end, size, memmem(file + end, to - end, bytes, size) != NULL};
  }
  /* A kill cuts a write short only between two pages. */
  int64_t start = to - (int64_t)size < from ? from : to - (int64_t)size + 1;
  while (start < to && (to % PAGE_BYTES != 0 || memcmp(file + start, bytes, to - start) != 0)) {
    start++;
  }
  return (struct sighting){.end = to, .size = to - start};
}

/* The descriptor itself may be for writing only. */
static struct sighting look_for(int descriptor, int64_t from, int64_t to, const char *bytes,
                                size_t size) {
  if (to <= from) {
    return (struct sighting){0};
  }
  char path[PATH_MAX];
  snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
  int64_t skipped = from & -(1L << 16);
  long reader = KERNEL(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  long address = KERNEL(SYS_mmap, NULL, to - skipped, PROT_READ, MAP_PRIVATE, reader, skipped);
  KERNEL(SYS_close, reader);
  if (address <= 0) {
    return (struct sighting){.end = -1};
  }
  struct sighting sighting = search((char *)address, from - skipped, to - skipped, bytes, size);
  sighting.end += skipped;
  KERNEL(SYS_munmap, address, to - skipped);
  return sighting;
}

/* In the note of an INTENT, `size` is the file's, and `detail` says that others write the same
   bytes. In that of a RESULT, `size` is the append's end, and `volume` says that others append. */
static long append_once(struct step *step, bool has_intent, const char *bytes, size_t size) {
  int descriptor = step->descriptor;
  struct file file = file_at(descriptor);
  struct appended last = *appended_to(file.inode);
  struct stat status = {0};
  KERNEL(SYS_fstat, descriptor, &status);
  bool is_known = last.inode == file.inode;
  bool is_same_open = is_known && last.file_id == file.id;
  bool is_in_run = is_same_open && last.moment == moment();
  /* Other threads' MPI calls may have come at another point for the last leader. */
  bool may_be_in_run = is_in_run || (is_same_open && journal->has_several_callers);
  struct sighting done = {0};
  if (!file.is_mirror && (has_intent || (may_be_in_run && last.is_in_doubt))) {
    done =
        look_for(descriptor, has_intent ? step->note.size : last.end, status.st_size, bytes, size);
    if (done.end < 0 ||
        (has_intent && (done.is_repeated || (done.size > 0 && step->note.detail)))) {
      char path[PATH_MAX];
      give_up("could not tell whether its twin had made its last append to %s, %s",
              path_of(descriptor, path),
              done.end < 0 ? "which it may not read" : "since other ranks append the same bytes");
    }
  }
  bool is_foreseen = is_in_run && !last.is_shared && status.st_size == last.end && !has_intent;
  bool is_shared = is_known && (last.is_shared || (status.st_size > last.end && done.size == 0));
  long written = done.size;
  if (done.size < size) {
    if (!is_foreseen && has_followers()) {
      int64_t from = status.st_size - LARGEST_LOOK_BACK;
      from = from < last.end ? last.end : from;
      step->note = (struct note){.size = status.st_size - done.size};
      step->note.detail =
          is_shared && look_for(descriptor, from, status.st_size, bytes, size).size == size;
      record(step, INTENT, 0);
    }
    commit_unforeseen();
    begin_fenced();
    long more = KERNEL(SYS_write, descriptor, bytes + done.size, size - done.size);
    long synced = file.is_cached && has_followers() ? KERNEL(SYS_fdatasync, descriptor) : 0;
    end_fenced();
    written = synced < 0                 ? synced
              : more < 0 && written == 0 ? more
                                         : written + (more < 0 ? 0 : more);
    done.end = KERNEL(SYS_lseek, descriptor, 0, SEEK_CUR);
  } else {
    KERNEL(SYS_lseek, descriptor, done.end, SEEK_SET);
  }
  is_shared |= done.size == 0 && written > 0 && done.end != status.st_size + written;
  step->note = (struct note){.inode = file.inode, .volume = is_shared, .size = done.end};
  if (written > 0) {
    remember(step, done.size == size);
  }
  return is_foreseen && !is_shared && written == (long)size ? record_foreseen(step, written)
                                                            : record(step, RESULT, written);
}

long lead_append(struct step *step, bool has_intent, const struct iovec *parts, int count) {
  if (count == 1) {
    return append_once(step, has_intent, parts->iov_base, parts->iov_len);
  }
  size_t size = 0;
  for (int i = 0; i < count; i++) {
    size += parts[i].iov_len;
  }
  long joined =
      KERNEL(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (joined < 0) {
    return record(step, RESULT, joined);
  }
  char *end = (char *)joined;
  for (int i = 0; i < count; i++) {
    end = parts[i].iov_len > 0 ? mempcpy(end, parts[i].iov_base, parts[i].iov_len) : end;
  }
  long written = append_once(step, has_intent, (char *)joined, size);
  KERNEL(SYS_munmap, joined, size);
  return written;
}
