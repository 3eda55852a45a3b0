/* Notes what each descriptor is while the threads are parked, and makes it again in a copy. */
#include "copying.h"
#ifdef __x86_64__
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>

/* A file without a name is read while the process stands still. */
enum { MOST_NAMELESS_BYTES = 1 << 30 };

enum nature {
  /* One of the launcher's pipes. */
  STREAM,
  NAMED,
  NAMELESS,
  /* One of whose ends no other process holds. */
  PIPE,
  /* A socket whose other end is gone, as the launcher's will be. */
  DEAD_SOCKET,
  COUNTER,
  POLL_SET,
};

struct open_file {
  struct open_file *next;
  /* An earlier one that shares its place in the file, or is of the same pipe. */
  struct open_file *sibling;
  enum nature nature;
  int descriptor, flags, stream, pipe_ends[2];
  bool closes_on_exec;
  struct stat status;
  int64_t place, content_bytes;
  char *path, *content;
};

static struct open_file *all, **end;
static int highest;
static bool is_refused;

static int64_t place_in(int descriptor) { return KERNEL(SYS_lseek, descriptor, 0, SEEK_CUR); }

static int events_of(int descriptor, short wanted) {
  struct pollfd question = {.fd = descriptor, .events = wanted};
  KERNEL(SYS_poll, &question, 1, 0);
  return question.revents;
}

static bool writes(const struct open_file *file) { return (file->flags & O_ACCMODE) != O_RDONLY; }

static bool is_same_inode(const struct open_file *one, const struct open_file *other) {
  return one->status.st_ino == other->status.st_ino && one->status.st_dev == other->status.st_dev;
}

static bool shares_place(const struct open_file *one, const struct open_file *other) {
  if (one->place != other->place || one->flags != other->flags || !S_ISREG(one->status.st_mode)) {
    return false;
  }
  KERNEL(SYS_lseek, one->descriptor, one->place + 1, SEEK_SET);
  bool has_moved = place_in(other->descriptor) != other->place;
  KERNEL(SYS_lseek, one->descriptor, one->place, SEEK_SET);
  return has_moved;
}

/* Through another descriptor, since this one may be for writing only. */
static bool save_content(struct open_file *file, const char *link) {
  file->nature = NAMELESS;
  file->content_bytes = file->status.st_size;
  if (file->content_bytes > MOST_NAMELESS_BYTES) {
    return refuse("has more than 1 GiB in %s, which has no name", file->path);
  } else if ((file->content = scratch(file->content_bytes)) == NULL) {
    return false;
  }
  long reader = KERNEL(SYS_openat, AT_FDCWD, link, O_RDONLY), got = 1;
  for (int64_t done = 0; done < file->content_bytes && got > 0; done += got) {
    got = KERNEL(SYS_read, reader, file->content + done, file->content_bytes - done);
  }
  KERNEL(SYS_close, reader);
  return got > 0 || refuse("has %s open, which cannot be read", file->path);
}

/* What the pipe holds is read through a second one, and so stays. */
static bool save_pipe(struct open_file *file) {
  int waiting = 0, spare[2];
  file->nature = PIPE;
  KERNEL(SYS_ioctl, file->descriptor, FIONREAD, &waiting);
  if (!writes(file) && waiting > 0 && (file->content = scratch(waiting)) != NULL &&
      KERNEL(SYS_pipe2, spare, O_NONBLOCK) == 0) {
    KERNEL(SYS_tee, file->descriptor, spare[1], waiting, SPLICE_F_NONBLOCK);
    file->content_bytes = KERNEL(SYS_read, spare[0], file->content, waiting);
    KERNEL(SYS_close, spare[0]);
    KERNEL(SYS_close, spare[1]);
  }
  return writes(file) || file->content_bytes == waiting || put_off("has a pipe that is too full");
}

static bool is_launchers(int socket) {
  struct sockaddr_un peer = {0};
  socklen_t size = sizeof peer - 1;
  KERNEL(SYS_getpeername, socket, &peer, &size);
  return peer.sun_family == AF_UNIX && strstr(peer.sun_path, "/hawser-") != NULL &&
         strcmp(strrchr(peer.sun_path, '/'), "/control") == 0;
}

static bool is_dead_pair(int socket) {
  struct sockaddr_un own = {0};
  socklen_t size = sizeof own;
  KERNEL(SYS_getsockname, socket, &own, &size);
  return own.sun_family == AF_UNIX && (events_of(socket, POLLRDHUP) & POLLRDHUP);
}

static bool refuse_socket(int socket) {
  union {
    struct sockaddr_in6 network;
    struct sockaddr_un local;
  } peer = {0};
  socklen_t size = sizeof peer - 1;
  if (KERNEL(SYS_getpeername, socket, &peer, &size) < 0) {
    return refuse("has a socket of its own open, as descriptor %d", socket);
  }
  return peer.local.sun_family == AF_UNIX
             ? refuse("has a socket of its own open, to %s",
                      *peer.local.sun_path ? peer.local.sun_path : "another process")
             : refuse("has a socket of its own open, to port %d", ntohs(peer.network.sin6_port));
}

static bool is_plain_device(const char *path) {
  return is_random_device(path) || strcmp(path, "/dev/null") == 0 || strcmp(path, "/dev/zero") == 0;
}

static bool examine(struct open_file *file, char *link) {
  mode_t type = file->status.st_mode;
  bool is_counter = strcmp(file->path, "anon_inode:[eventfd]") == 0;
  if ((file->stream = stream_at(file->descriptor)) >= 0) {
    return true;
  } else if (is_counter || strcmp(file->path, "anon_inode:[eventpoll]") == 0) {
    file->nature = is_counter ? COUNTER : POLL_SET;
    sprintf(link, "/proc/self/fdinfo/%d", file->descriptor);
    return (file->content = read_report(link)) != NULL;
  } else if (S_ISSOCK(type)) {
    file->nature = DEAD_SOCKET;
    return is_launchers(file->descriptor) || is_dead_pair(file->descriptor) ||
           refuse_socket(file->descriptor);
  } else if (S_ISFIFO(type) && *file->path != '/') {
    return save_pipe(file);
  } else if (*file->path != '/' ||
             !(S_ISREG(type) || S_ISDIR(type) || is_plain_device(file->path))) {
    return refuse("has %s%s open", S_ISCHR(type) ? "the device " : "", file->path);
  }
  file->nature = NAMED;
  file->place = place_in(file->descriptor);
  /* Another host's rank is about to see this file as it was at the cut. */
  if (keeps_changes && writes(file) && is_networked(file->descriptor)) {
    KERNEL(SYS_fdatasync, file->descriptor);
  }
  return !S_ISREG(type) || file->status.st_nlink > 0 || save_content(file, link);
}

static void save(const char *name, void *listing) {
  char link[64], path[PATH_MAX] = "";
  int descriptor = atoi(name);
  sprintf(link, "/proc/self/fd/%d", descriptor);
  KERNEL(SYS_readlinkat, AT_FDCWD, link, path, sizeof path - 1);
  struct open_file *file = NULL;
  if (is_refused || *path == '\0' || strcmp(path, listing) == 0 ||
      (is_refused = (file = scratch(sizeof *file + strlen(path) + 1)) == NULL)) {
    return;
  }
  file->descriptor = descriptor;
  file->path = strcpy((char *)(file + 1), name_of_carried(path));
  file->flags = KERNEL(SYS_fcntl, descriptor, F_GETFL);
  file->closes_on_exec = KERNEL(SYS_fcntl, descriptor, F_GETFD);
  KERNEL(SYS_fstat, descriptor, &file->status);
  is_refused = !examine(file, link);
  for (struct open_file *other = all; other != NULL && file->sibling == NULL; other = other->next) {
    if (is_same_inode(file, other) &&
        (file->nature == PIPE || file->nature == NAMELESS || shares_place(file, other))) {
      file->sibling = other;
    }
  }
  highest = descriptor > highest ? descriptor : highest;
  *end = file;
  end = &file->next;
}

static bool has_both_ends(const struct open_file *pipe) {
  const struct open_file *other = all;
  while (other != NULL && !(is_same_inode(pipe, other) && writes(other) != writes(pipe))) {
    other = other->next;
  }
  return other != NULL;
}

bool save_open_files(void) {
  char listing[64];
  sprintf(listing, "/proc/%ld/fd", KERNEL(SYS_getpid));
  all = NULL;
  end = &all;
  highest = 2;
  is_refused = false;
  list_folder(listing, save, listing);
  for (const struct open_file *file = all; file != NULL && !is_refused; file = file->next) {
    if (file->nature == PIPE && !has_both_ends(file) &&
        !(events_of(file->descriptor, 0) & (POLLHUP | POLLERR))) {
      return put_off("has a pipe to another process open");
    } else if (file->nature == STREAM && file->stream > 0 &&
               !(events_of(file->descriptor, POLLOUT) & POLLOUT)) {
      return put_off("has output that nobody reads");
    }
  }
  return !is_refused;
}

int mark_outputs(const char *mark) {
  int marked = 0;
  for (const struct open_file *file = all; file != NULL; file = file->next) {
    if (file->nature == STREAM && file->stream > 0 && !(marked & file->stream) &&
        KERNEL(SYS_write, file->descriptor, mark, strlen(mark)) > 0) {
      marked |= file->stream;
    }
  }
  return marked;
}

static bool is_programs_file(const struct open_file *file) {
  struct file known = file_at(file->descriptor);
  return (known.id != 0 && !known.is_random) || known.is_actions;
}

void for_each_named_file(void (*visit)(const char *path, const struct stat *status,
                                       bool is_programs)) {
  for (const struct open_file *file = all; file != NULL; file = file->next) {
    if (file->nature == NAMED && S_ISREG(file->status.st_mode) &&
        (is_programs_file(file) || !writes(file))) {
      visit(file->path, &file->status, is_programs_file(file));
    }
  }
}

int close_all_files(bool syncs) {
  int error = 0;
  for (const struct open_file *file = all; file != NULL; file = file->next) {
    if (file->nature != NAMED) {
      KERNEL(SYS_close, file->descriptor);
    }
  }
  for (const struct open_file *file = all; file != NULL; file = file->next) {
    if (file->nature == NAMED) {
      long result =
          syncs && writes(file) && is_programs_file(file) ? KERNEL(SYS_fsync, file->descriptor) : 0;
      error = result < 0 && result != -EINVAL ? -result : error;
      KERNEL(SYS_close, file->descriptor);
    }
  }
  return error;
}

/* Out of the way of the descriptors that are yet to be made. */
static int set_aside(int descriptor) {
  int high = KERNEL(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, highest + 1);
  KERNEL(SYS_close, descriptor);
  return high;
}

static long open_again(int descriptor, int flags) {
  char link[32];
  sprintf(link, "/proc/self/fd/%d", descriptor);
  return KERNEL(SYS_openat, AT_FDCWD, link, flags & (O_ACCMODE | O_APPEND));
}

/* A follower can do without a file for as long as its leader lives, as one that came by itself can.
 */
static long restore_named(const struct open_file *file, enum purpose purpose) {
  char room[PATH_MAX];
  struct stat status = {0};
  struct file known = file_at(file->descriptor);
  long made = KERNEL(SYS_openat, AT_FDCWD, place_of_carried(file->path, room), file->flags);
  KERNEL(SYS_fstat, made, &status);
  bool is_same = purpose == REPLACEMENT ? status.st_ino == file->status.st_ino : made >= 0;
  if (!is_same && known.id != 0 && !known.is_random && !journal->leads) {
    KERNEL(SYS_close, made);
    struct note note = {.inode = file->status.st_ino,
                        .size = file->status.st_size,
                        .detail = file->status.st_mode & S_IFMT};
    known.is_stand_in = true;
    set_file(file->descriptor, known);
    return make_stand_in(file->path, file->flags, &note);
  } else if (made < 0 && !is_programs_file(file) &&
             (writes(file) || belongs_to_process(file->path))) {
    return KERNEL(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR); /* A log of the JVM's, say. */
  }
  return made;
}

/* Each copy has the file to itself, and so a follower repeats its leader's writes. */
static long restore_nameless(const struct open_file *file) {
  struct file known = file_at(file->descriptor);
  known.is_mirror |= known.id != 0 && !known.is_stand_in;
  set_file(file->descriptor, known);
  if (file->sibling != NULL) {
    return open_again(file->sibling->descriptor, file->flags);
  }
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%.*s/", (int)(strrchr(file->path, '/') - file->path),
           file->path);
  long made = starts_with(file->path, "/memfd:")
                  ? -1
                  : KERNEL(SYS_openat, AT_FDCWD, folder, O_TMPFILE | O_RDWR, 0600);
  made = made < 0 ? KERNEL(SYS_memfd_create, "hawser", 0) : made;
  for (long done = 0, written; done < file->content_bytes; done += written) {
    if ((written = KERNEL(SYS_write, made, file->content + done, file->content_bytes - done)) < 0) {
      return written;
    }
  }
  return made;
}

static long restore_pipe(struct open_file *file) {
  int *ends = file->sibling == NULL ? file->pipe_ends : file->sibling->pipe_ends, waiting = 0;
  if (file->sibling == NULL && KERNEL(SYS_pipe2, ends, 0) == 0) {
    ends[0] = set_aside(ends[0]);
    ends[1] = set_aside(ends[1]);
  }
  if (KERNEL(SYS_ioctl, ends[0], FIONREAD, &waiting) == 0 && waiting == 0 &&
      file->content_bytes > 0) {
    KERNEL(SYS_write, ends[1], file->content, file->content_bytes);
  }
  return KERNEL(SYS_dup, ends[writes(file)]);
}

static uint64_t number_after(const char *text, const char *label, int base) {
  const char *found = strstr(text, label);
  return found == NULL ? 0 : strtoul(found + strlen(label), NULL, base);
}

static long restore(struct open_file *file, const int streams[3], enum purpose purpose) {
  int pair[2] = {-EMFILE, -1};
  switch (file->nature) {
  case STREAM:
    return KERNEL(SYS_dup, streams[file->stream]);
  case NAMED:
    if (file->sibling != NULL) {
      set_file(file->descriptor, file_at(file->sibling->descriptor));
      return KERNEL(SYS_dup, file->sibling->descriptor);
    }
    return restore_named(file, purpose);
  case NAMELESS:
    return restore_nameless(file);
  case PIPE:
    return restore_pipe(file);
  case DEAD_SOCKET:
    KERNEL(SYS_socketpair, AF_UNIX, SOCK_STREAM, 0, pair);
    KERNEL(SYS_close, pair[1]);
    return pair[0];
  case COUNTER:
    return KERNEL(SYS_eventfd2, number_after(file->content, "eventfd-count:", 16),
                  number_after(file->content, "eventfd-semaphore:", 10) ? EFD_SEMAPHORE : 0);
  default:
    return KERNEL(SYS_epoll_create1, 0);
  }
}

static void fill_poll_set(const struct open_file *set) {
  for (const char *line = set->content; (line = strstr(line, "tfd:")) != NULL; line++) {
    struct epoll_event event = {.events = number_after(line, "events:", 16),
                                .data.u64 = number_after(line, "data:", 16)};
    KERNEL(SYS_epoll_ctl, set->descriptor, EPOLL_CTL_ADD, number_after(line, "tfd:", 10), &event);
  }
}

void restore_open_files(enum purpose purpose) {
  int streams[3] = {set_aside(0), set_aside(1), set_aside(2)};
  for (struct open_file *file = all; file != NULL; file = file->next) {
    long made = restore(file, streams, purpose);
    if (made < 0) {
      give_up("could not be restored: it cannot open %s (%s)", file->path, strerror(-made));
    } else if (made != file->descriptor) {
      KERNEL(SYS_dup2, made, file->descriptor);
      KERNEL(SYS_close, made);
    }
    KERNEL(SYS_fcntl, file->descriptor, F_SETFL, file->flags);
    KERNEL(SYS_fcntl, file->descriptor, F_SETFD, file->closes_on_exec ? FD_CLOEXEC : 0);
    KERNEL(SYS_lseek, file->descriptor, file->place, SEEK_SET);
    struct file known = file_at(file->descriptor);
    known.is_inherited = known.id != 0 && !known.is_random;
    set_file(file->descriptor, known);
  }
  for (const struct open_file *file = all; file != NULL; file = file->next) {
    if (file->nature == POLL_SET) {
      fill_poll_set(file);
    } else if (file->nature == PIPE && file->sibling == NULL) {
      KERNEL(SYS_close, file->pipe_ends[0]);
      KERNEL(SYS_close, file->pipe_ends[1]);
    }
  }
  for (int stream = 0; stream < 3; stream++) {
    KERNEL(SYS_close, streams[stream]);
  }
}
#endif
