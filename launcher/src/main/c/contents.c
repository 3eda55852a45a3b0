/* Reads and writes. A write at a known place may be done twice, so it needs no intent: it waits
   only until twins hold all that led up to it. An offset of -1 stands for the descriptor's own. */
#include "files.h"
#include <dirent.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>

enum { COPY_BYTES = 256 << 10 };

static long place_of(int descriptor) { return KERNEL(SYS_lseek, descriptor, 0, SEEK_CUR); }

static long read_part(int descriptor, struct iovec part, off_t offset) {
  struct file file = file_at(descriptor);
  if (file.is_random) {
    draw_random(part.iov_base, part.iov_len);
    return part.iov_len;
  }
  long place = offset < 0 ? place_of(descriptor) : offset;
  struct step step = {.action = READ,
                      .key = mix(mix(file.id, place), part.iov_len),
                      .descriptor = descriptor,
                      .data = part.iov_base,
                      .room = part.iov_len};
  if (follow(&step) == RESULT) {
    if (offset < 0 && step.value > 0) {
      KERNEL(SYS_lseek, descriptor, place + step.value, SEEK_SET);
    }
    return step.value;
  }
  take_over(descriptor);
  long size = offset < 0 ? KERNEL(SYS_read, descriptor, part.iov_base, part.iov_len)
                         : KERNEL(SYS_pread64, descriptor, part.iov_base, part.iov_len, offset);
  record_data(&step, part.iov_base, size < 0 ? 0 : size);
  return record(&step, RESULT, size);
}

long serve_read(int descriptor, const struct iovec *parts, int count, off_t offset) {
  long total = 0;
  for (int i = 0; i < count; i++) {
    long size = read_part(descriptor, parts[i], offset < 0 ? offset : offset + total);
    if (size < 0) {
      return total > 0 ? total : size;
    }
    total += size;
    if ((size_t)size < parts[i].iov_len) {
      break;
    }
  }
  return total;
}

_Atomic bool may_alias_input;

/* A copy's input must start where its original's has come to. */
long read_unshared(const struct call *call) {
  int descriptor = call->arguments[0];
  if (!is_programs() || (descriptor != 0 && !may_alias_input) || stream_at(descriptor) != 0) {
    return make(call);
  }
  this_thread.is_reading_input = true;
  long size = make(call);
  journal->input_bytes += size < 0 ? 0 : size;
  this_thread.is_reading_input = false;
  return size;
}

static void await_input(void) { KERNEL(SYS_ppoll, (&(struct pollfd){.events = POLLIN}), 1); }

long serve_piped_read(char *into, size_t room) {
  struct step step = {.action = READ, .key = room, .name = "its standard input", .is_blind = true};
  /* A leader that only waits for input must not seem to be stuck. */
  if (!leads() && !(KERNEL(SYS_fcntl, 0, F_GETFL) & O_NONBLOCK)) {
    await_input();
  }
  if (follow(&step) != RESULT) {
    return record(&step, RESULT, read_unshared(CALL(SYS_read, 0, into, room)));
  }
  for (long done = 0; done < step.value;) {
    await_input();
    long size = read_unshared(CALL(SYS_read, 0, into + done, step.value - done));
    if (size <= 0 && size != -EINTR && size != -EAGAIN) {
      give_up("got less than its twin through a pipe to %s, and was given up", program_name());
    }
    done += size < 0 ? 0 : size;
  }
  return step.value;
}

static long write_here(int descriptor, const struct iovec *parts, int count, off_t offset) {
  return offset < 0 ? KERNEL(SYS_writev, descriptor, parts, count)
                    : KERNEL(SYS_pwritev, descriptor, parts, count, offset);
}

static void write_mirror(int descriptor, const struct iovec *parts, off_t offset, size_t size) {
  char path[PATH_MAX];
  long result = file_at(descriptor).is_stand_in ? -ENOENT : 0;
  for (size_t done = 0; size > 0 && result >= 0;) {
    struct iovec rest = {(char *)parts->iov_base + done, parts->iov_len - done};
    rest.iov_len = rest.iov_len < size ? rest.iov_len : size;
    result = write_here(descriptor, &rest, 1, offset);
    size -= result;
    offset += offset < 0 ? 0 : result;
    done += result;
    if (done == parts->iov_len) {
      parts++;
      done = 0;
    }
  }
  check_mirrored(result, result < 0 ? path_of(descriptor, path) : "");
}

static long follow_write(const struct step *step, const struct iovec *parts, off_t offset) {
  if (step->note.inode == 0) {
    end_appends(file_at(step->descriptor).inode);
  }
  if (step->value > 0 && file_at(step->descriptor).is_mirror) {
    write_mirror(step->descriptor, parts, offset, step->value);
  } else if (step->value > 0 && step->note.inode != 0) {
    note_append(step);
    KERNEL(SYS_lseek, step->descriptor, step->note.size, SEEK_SET);
  } else if (step->value > 0 && offset < 0 && !step->is_advanced) {
    KERNEL(SYS_lseek, step->descriptor, step->value, SEEK_CUR);
  }
  return step->value;
}

long serve_write(int descriptor, const struct iovec *parts, int count, off_t offset) {
  struct file file = file_at(descriptor);
  if (file.is_datagram) {
    note_datagram(descriptor);
  }
  if (file.is_random || file.is_datagram) {
    return write_here(descriptor, parts, count, offset);
  }
  struct step step = {.action = WRITE, .key = mix(file.id, offset), .descriptor = descriptor};
  begin_step(); /* A copy must come to the same key, so none may be made from here on. */
  bool compares = journal->compares_data && !is_unwatched();
  long size = 0;
  for (int i = 0; i < count; i++) {
    size += parts[i].iov_len;
    step.key = compares ? hash_bytes(step.key, parts[i].iov_base, parts[i].iov_len)
                        : mix(step.key, parts[i].iov_len);
  }
  bool has_intent = false;
  enum kind kind;
  while ((kind = follow(&step)) == INTENT) {
    has_intent = true;
  }
  if (kind == RESULT) {
    return follow_write(&step, parts, offset);
  }
  file = take_over(descriptor);
  long flags = KERNEL(SYS_fcntl, descriptor, F_GETFL);
  if (flags > 0 && (flags & O_APPEND) && size > 0) {
    return lead_append(&step, has_intent, parts, count);
  }
  /* This may overwrite an append that an heir would look for. */
  end_appends(file.inode) ? commit_all() : commit_unforeseen();
  begin_fenced();
  long written = write_here(descriptor, parts, count, offset);
  if (file.is_cached && written > 0 && has_followers()) {
    long synced = KERNEL(SYS_fdatasync, descriptor);
    written = synced < 0 ? synced : written;
  }
  end_fenced();
  step.note.detail = offset < 0 ? file.id : 0;
  return written == size ? record_foreseen(&step, written) : record(&step, RESULT, written);
}

static long without_own_names(char *entries, long size) {
  for (long at = 0; at < size;) {
    struct dirent64 *entry = (struct dirent64 *)(entries + at);
    long length = entry->d_reclen;
    if (starts_with(entry->d_name, OWN_NAME)) {
      size -= length;
      memmove(entries + at, entries + at + length, size - at);
    } else {
      at += length;
    }
  }
  return size;
}

long serve_list(int descriptor, char *entries, size_t room) {
  struct step step = {.action = LIST,
                      .key = mix(file_at(descriptor).id, room),
                      .descriptor = descriptor,
                      .data = entries,
                      .room = room};
  if (follow(&step) == RESULT) {
    KERNEL(SYS_lseek, descriptor, step.note.size, SEEK_SET);
    return step.value;
  }
  take_over(descriptor);
  long size, shown;
  do {
    size = KERNEL(SYS_getdents64, descriptor, entries, room);
    shown = without_own_names(entries, size);
  } while (size > 0 && shown == 0);
  step.note.size = place_of(descriptor);
  record_data(&step, entries, shown < 0 ? 0 : shown);
  return record(&step, RESULT, shown);
}

/* The kernel would copy where twins cannot see it. */
long serve_copy(int from, off_t *from_offset, int to, off_t *to_offset, size_t size) {
  size = size < COPY_BYTES ? size : COPY_BYTES;
  long buffer =
      KERNEL(SYS_mmap, NULL, COPY_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  long got = buffer < 0            ? buffer
             : from_offset == NULL ? route(CALL(SYS_read, from, buffer, size))
                                   : route(CALL(SYS_pread64, from, buffer, size, *from_offset));
  long done = 0, put = got;
  for (; done < got && put > 0; done += put < 0 ? 0 : put) {
    put = to_offset == NULL
              ? route(CALL(SYS_write, to, buffer + done, got - done))
              : route(CALL(SYS_pwrite64, to, buffer + done, got - done, *to_offset + done));
  }
  if (from_offset != NULL) {
    *from_offset += done;
  } else if (done < got) {
    KERNEL(SYS_lseek, from, done - got, SEEK_CUR);
  }
  if (to_offset != NULL) {
    *to_offset += done;
  }
  if (buffer >= 0) {
    KERNEL(SYS_munmap, buffer, COPY_BYTES);
  }
  return done > 0 ? done : put;
}

/* Each twin maps the file for itself, so the leader lets them get there before it goes on. */
long serve_map(const struct call *call) {
  int descriptor = call->arguments[4];
  char path[PATH_MAX];
  if ((call->arguments[2] & PROT_WRITE) && (call->arguments[3] & MAP_TYPE) != MAP_PRIVATE) {
    go_alone("the writable mapping of %s", path_of(descriptor, path));
    take_over(descriptor);
    return make(call);
  }
  struct step step = {.action = MAP, .key = file_at(descriptor).id, .descriptor = descriptor};
  bool follows = follow(&step) == RESULT;
  follows ? find_again(descriptor) : take_over(descriptor);
  long address = make(call);
  if (follows) {
    arrive(step.end);
  } else {
    record(&step, RESULT, 0);
    meet(step.end);
  }
  return address;
}
