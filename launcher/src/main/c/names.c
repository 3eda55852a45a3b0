/* Calls on names and on what is known of a file. Before one that cannot be done twice, the leader
   logs an intent with the inode concerned, from which its heir can tell whether it was done. */
#include "files.h"
#include "random.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* 0 if there is no such name. */
static uint64_t inode_at(int folder, const char *path) {
  struct stat status;
  return KERNEL(SYS_newfstatat, folder, path, &status, AT_SYMLINK_NOFOLLOW) < 0 ? 0 : status.st_ino;
}

/* For an heir. Opening the folder makes NFS drop what it has cached of the names in it. */
static uint64_t fresh_inode_at(const struct name *name) {
  char folder[PATH_MAX];
  folder_of(name, folder);
  KERNEL(SYS_close, KERNEL(SYS_openat, AT_FDCWD, folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return inode_at(name->folder, name->given);
}

/* For a call on a name, or without one on a descriptor. Returns false if it is each twin's own. */
static bool begin(struct step *step, struct name *name, long folder, const char *path,
                  bool changes) {
  step->descriptor = folder;
  if (path == NULL || !*path) {
    struct file file = shared_file_at(step->descriptor);
    step->key = file.id;
    return file.id != 0 && !file.is_random && !file.is_datagram;
  } else if (!resolve(name, folder, path, changes)) {
    return false;
  }
  step->key = name->key;
  step->name = name->absolute;
  return true;
}

/* Every shell does this first. One that only a follower starts must not wait for the leader's. */
static bool checks_working_folder(const char *path) {
  const char *given = getenv("PWD");
  return path != NULL && (strcmp(path, ".") == 0 || (given != NULL && strcmp(path, given) == 0));
}

long serve_query(const struct call *call, long folder, const char *path, void *data, size_t room) {
  struct step step = {.action = EXAMINE, .data = data, .room = room};
  struct name name;
  if ((is_shell() && checks_working_folder(path)) || !begin(&step, &name, folder, path, false)) {
    return make(call);
  }
  step.key = mix(step.key, room);
  if (follow(&step) == RESULT) {
    if (call->number == SYS_lseek && step.value >= 0) {
      KERNEL(SYS_lseek, folder, step.value, SEEK_SET);
    }
    return step.value;
  }
  take_over(folder);
  long result = make(call);
  size_t size = result < 0 ? 0 : result > 0 && (size_t)result < room ? (size_t)result : room;
  record_data(&step, data, size);
  return record(&step, RESULT, result);
}

long serve_change(const struct call *call, long folder, const char *path) {
  struct step step = {.action = CHANGE};
  struct name name;
  if (!begin(&step, &name, folder, path, true)) {
    return make(call);
  }
  bool is_named = step.name != NULL;
  if ((is_named ? follow_change(&step, &name) : follow(&step)) == RESULT) {
    struct file file = file_at(step.descriptor);
    if (step.value >= 0 && (is_named ? is_mirrored(step.note.volume) : file.is_mirror)) {
      /* Owners and attributes may mean nothing at another site. */
      long result = !is_named && file.is_stand_in ? -ENOENT : make(call);
      check_mirrored(result == -EPERM || result == -EOPNOTSUPP ? 0 : result,
                     is_named ? step.name : path_of(folder, name.absolute));
    }
    return step.value;
  }
  take_over(folder);
  if (call->number == SYS_fsync || call->number == SYS_fdatasync) {
    long result = make(call);
    return result == 0 ? record_foreseen(&step, result) : record(&step, RESULT, result);
  }
  commit_all();
  return record(&step, RESULT, make_fenced(call));
}

/* Replays up to the RESULT and returns true, or returns false for a leader. If that has inherited
   an intent for its own file system, *intent is the note of it. */
static bool follow_intent(struct step *step, const struct name *name, struct note *intent) {
  enum kind kind;
  while ((kind = follow_change(step, name)) == INTENT) {
    if (!is_mirrored(step->note.volume)) {
      *intent = step->note;
    }
    if (step->action != CREATE) {
      arrive(step->end);
    }
  }
  if (kind != RESULT) {
    take_over(name->folder);
  }
  return kind == RESULT;
}

/* Other ranks may race for the name, as for a lock. So the thing is made under another name, and
   moved there. Returns -EALREADY for a file that the last leader has made. */
long lead_creation(struct step *step, bool has_intent, const struct name *name, struct call call,
                   int at) {
  bool opens = call.number == SYS_openat;
  char draft[PATH_MAX];
  own_name_beside(name, derive_random(mix(step->key, this_thread.strand)), draft);
  if (inherited_end() > 0 && KERNEL(SYS_unlinkat, AT_FDCWD, draft) == -EISDIR) {
    KERNEL(SYS_unlinkat, AT_FDCWD, draft, AT_REMOVEDIR);
  }
  uint64_t there = has_intent ? fresh_inode_at(name) : inode_at(name->folder, name->given);
  if (there != 0) {
    bool is_own = has_intent && (step->note.inode == there || step->note.inode == UINT64_MAX);
    return !is_own ? -EEXIST : opens ? -EALREADY : 0;
  } else if (!has_followers()) {
    return make(&call);
  }
  struct call drafting = call;
  drafting.arguments[at] = AT_FDCWD;
  drafting.arguments[at + 1] = (long)draft;
  commit_all();
  long result = make_fenced(&drafting);
  if (result >= 0) {
    step->note.inode = inode_at(AT_FDCWD, draft);
    record(step, INTENT, 0);
    commit_all();
    long moved = make_fenced(
        CALL(SYS_renameat2, AT_FDCWD, draft, name->folder, name->given, RENAME_NOREPLACE));
    if (moved == 0) {
      return result;
    } else if (opens) {
      KERNEL(SYS_close, result);
    }
    KERNEL(SYS_unlinkat, AT_FDCWD, draft, call.number == SYS_mkdirat ? AT_REMOVEDIR : 0);
    if (moved == -EEXIST) {
      return moved;
    }
  }
  /* Where that cannot be done, as on NFS, an heir takes whatever it finds as its leader's. */
  step->note.inode = UINT64_MAX;
  record(step, INTENT, 0);
  commit_all();
  return make_fenced(&call);
}

static long finish_following(const struct step *step, const struct call *call, long harmless) {
  if ((step->value >= 0 || step->value == harmless) && is_mirrored(step->note.volume)) {
    long result = make(call);
    check_mirrored(result == harmless || step->value < 0 ? 0 : result, step->name);
  }
  return step->value;
}

long serve_create(const struct call *call, int at) {
  struct step step = {.action = CREATE};
  struct name name;
  struct note intent = {0};
  const char *path = (const char *)call->arguments[at + 1];
  if (path == NULL || !*path || !begin(&step, &name, call->arguments[at], path, true)) {
    return make(call);
  } else if (follow_intent(&step, &name, &intent)) {
    return finish_following(&step, call, -EEXIST);
  }
  step.note.inode = intent.inode;
  return record(&step, RESULT, lead_creation(&step, intent.inode != 0, &name, *call, at));
}

/* A follower can open, load or enter a file only while it has its name, so the leader waits. */
static long lead_removal(struct step *step, const struct call *call) {
  record(step, INTENT, 0);
  commit_all();
  if (step->action != CREATE) {
    meet(step->end);
  }
  return record(step, RESULT, make_fenced(call));
}

long serve_remove(const struct call *call) {
  struct step step = {.action = REMOVE};
  struct name name;
  struct note intent = {0};
  const char *path = (const char *)call->arguments[1];
  if (path == NULL || !*path || !begin(&step, &name, call->arguments[0], path, true)) {
    return make(call);
  } else if (follow_intent(&step, &name, &intent)) {
    return finish_following(&step, call, -ENOENT);
  } else if (intent.inode != 0 && fresh_inode_at(&name) != intent.inode) {
    return record(&step, RESULT, 0);
  }
  struct stat status;
  long found = KERNEL(SYS_newfstatat, name.folder, path, &status, AT_SYMLINK_NOFOLLOW);
  step.note.inode = status.st_ino;
  return found < 0 ? record(&step, RESULT, found) : lead_removal(&step, call);
}

/* Gives a file a second name, and takes the first away if the action is RENAME. */
static long serve_new_name(const struct call *call, enum action action) {
  const long *a = call->arguments;
  struct step step = {.action = action};
  struct name from, to;
  struct note intent = {0};
  if (a[1] == 0 || a[3] == 0 || !*(char *)a[3] || !begin(&step, &to, a[2], (char *)a[3], true)) {
    return make(call);
  }
  resolve(&from, a[0], (char *)a[1], action == RENAME);
  if (follow_intent(&step, &to, &intent)) {
    return finish_following(&step, call, 0);
  }
  take_over(a[0]);
  if (intent.inode != 0 && fresh_inode_at(&to) == intent.inode && !intent.detail) {
    return record(&step, RESULT, 0);
  }
  struct stat status;
  int flags = action == RENAME
                  ? AT_SYMLINK_NOFOLLOW
                  : (a[4] & AT_EMPTY_PATH) | (a[4] & AT_SYMLINK_FOLLOW ? 0 : AT_SYMLINK_NOFOLLOW);
  long found = KERNEL(SYS_newfstatat, a[0], a[1], &status, flags);
  if (found < 0 && intent.inode != 0) {
    give_up("could not tell whether its twin had made %s, which another process has moved on",
            to.absolute);
  } else if (found < 0) {
    return record(&step, RESULT, found);
  }
  step.note.inode = status.st_ino;
  step.note.detail = inode_at(to.folder, to.given) == status.st_ino;
  return lead_removal(&step, call);
}

long serve_link(const struct call *call) { return serve_new_name(call, CREATE); }

long serve_rename(const struct call *call) { return serve_new_name(call, RENAME); }

long serve_enter(const struct call *call, long folder, const char *path) {
  struct step step = {.action = ENTER};
  struct name name;
  if (!begin(&step, &name, folder, path, false)) {
    return make(call);
  } else if (follow(&step) != RESULT) {
    take_over(folder);
    return record(&step, RESULT, make(call));
  }
  find_again(folder);
  long result = step.value < 0 ? 0 : make(call);
  if (result < 0) {
    give_up("could not enter %s as its twin did (%s), and was given up",
            path == NULL ? path_of(folder, name.absolute) : name.absolute, strerror(-result));
  }
  return step.value;
}
