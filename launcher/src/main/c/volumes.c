/* Finds out which twins share a file system with their leader. One that does not repeats each
   change on its own, so that a whole site can be lost. Names and types of mounts cannot tell: a
   head node sees as a local disk what the others see through NFS. */
#include "files.h"
#include "random.h"
#include <stdio.h>
#include <string.h>
#include <sys/vfs.h>

enum { VOLUMES = sizeof journal->probed / sizeof *journal->probed };

/* As in JournalMemory.java. */
enum { LOCAL = 1, NETWORKED = 2 };

static int kind_of(const struct statfs *system) {
  /* ext4, XFS, Btrfs, ZFS, tmpfs and overlays: if such a disk is shared, this host serves it. */
  static const unsigned local_types[] = {0xEF53,     0x58465342, 0x9123683E,
                                         0x2FC12FC1, 0x01021994, 0x794C7630};
  for (size_t i = 0; i < sizeof local_types / sizeof *local_types; i++) {
    if ((unsigned)system->f_type == local_types[i]) {
      return LOCAL;
    }
  }
  return NETWORKED;
}

/* Of the nearest folder that exists. */
static int kind_at(const char *name) {
  char path[PATH_MAX], *slash;
  struct statfs system = {0};
  strcpy(path, name);
  while (KERNEL(SYS_statfs, *path ? path : "/", &system) < 0 && (slash = strrchr(path, '/'))) {
    *slash = '\0';
  }
  return kind_of(&system);
}

static bool contains(_Atomic uint64_t *volumes, uint64_t volume) {
  int i = 0;
  while (i < VOLUMES && volumes[i] != 0 && volumes[i] != volume) {
    i++;
  }
  return i < VOLUMES && volumes[i] != 0;
}

static void add(_Atomic uint64_t *volumes, uint64_t volume) {
  for (int i = 0; i < VOLUMES; i++) {
    uint64_t old = 0;
    if (atomic_compare_exchange_strong(&volumes[i], &old, volume) || old == volume) {
      return;
    }
  }
  give_up("wrote to more than %d file systems, and was given up", VOLUMES);
}

bool is_mirrored(uint64_t volume) { return contains(journal->mirrored, volume); }

void check_mirrored(long result, const char *name) {
  if (result < 0) {
    give_up("could not keep its own copy of %s (%s), and was given up", name, strerror(-result));
  }
}

/* A link is made with its content at one stroke, also on NFS. */
static long make_link(const char *path, const char *content) {
  return KERNEL(SYS_symlinkat, content, AT_FDCWD, path);
}

/* Returns whether this replica has left a link of its own. */
static bool answer_probe(const struct step *step, const struct name *name, const char *probe) {
  char maker = 0;
  long made = make_link(probe, "follower");
  if (made == -EEXIST && KERNEL(SYS_readlinkat, AT_FDCWD, probe, &maker, 1) == 1 && maker == 'f') {
    give_up("shares the file system of %s with another follower but not with their leader, and was "
            "given up",
            name->absolute);
  }
  if (made != -EEXIST && journal->is_replacement) {
    give_up("was given up, since its host does not share the file system of %s with its twin's",
            name->absolute);
  } else if (made != -EEXIST) {
    add(journal->mirrored, step->note.volume);
    journal->split_kinds |= step->note.size | kind_at(probe);
  }
  arrive(step->end);
  return made == 0;
}

static uint64_t probe_volume(struct step *step, const struct name *name) {
  char probe[PATH_MAX];
  struct stat folder;
  folder_of(name, probe);
  if (KERNEL(SYS_newfstatat, AT_FDCWD, probe, &folder, 0) < 0) {
    return 0;
  }
  /* Each leader numbers its devices in its own way. */
  uint64_t volume = derive_random(mix(mix(0, folder.st_dev), inherited_end())) | 1;
  if (!contains(journal->probed, volume)) {
    step->note = (struct note){.volume = volume, .size = kind_at(probe)};
    step->note.detail = derive_random(mix(volume, this_thread.strand));
    own_name_beside(name, step->note.detail, probe);
    record(step, PROBE, 0);
    commit_all();
    bool is_made = make_link(probe, "leader") == 0;
    if (is_made) {
      record(step, PROBE, 1);
      meet(step->end);
      KERNEL(SYS_unlinkat, AT_FDCWD, probe);
      add(journal->probed, volume);
    }
    volume = is_made ? volume : 0;
  }
  return volume;
}

/* The first PROBE only names the link, so that an heir can remove it. */
enum kind follow_change(struct step *step, const struct name *name) {
  char probe[PATH_MAX] = "";
  bool is_to_remove = false;
  enum kind kind;
  while ((kind = follow(step)) == PROBE) {
    if (step->value == 0 && *probe) {
      KERNEL(SYS_unlinkat, AT_FDCWD, probe);
    }
    own_name_beside(name, step->note.detail, probe);
    is_to_remove = step->value != 0 && answer_probe(step, name, probe);
  }
  if (*probe && (is_to_remove || kind == UNDECIDED)) {
    KERNEL(SYS_unlinkat, AT_FDCWD, probe);
  }
  if (kind == UNDECIDED) {
    uint64_t volume = journal->has_remote_twin && has_followers() ? probe_volume(step, name) : 0;
    step->note = (struct note){.volume = volume};
  }
  return kind;
}

void probe_start_folder(void) {
  struct name name;
  if (journal->has_remote_twin && resolve(&name, AT_FDCWD, "probe", true)) {
    struct step step = {.action = CHANGE, .name = journal->start_folder};
    if (follow_change(&step, &name) != RESULT) {
      record(&step, RESULT, 0);
    }
    end_step(false);
  }
}

void check_fresh(const struct step *step) {
  char path[PATH_MAX];
  if (journal->stale_kinds == 0 || step->is_blind || step->action == WRITE ||
      step->action == CHANGE ||
      (step->name == NULL &&
       (KERNEL(SYS_fcntl, step->descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY)) {
    return;
  }
  const char *name = step->name != NULL ? step->name : path_of(step->descriptor, path);
  if (kind_at(name) & journal->stale_kinds) {
    give_up("was given up before it used %s: on that file system, another rank's files have been "
            "left behind since it lost its replica there",
            name);
  }
}

bool is_networked(int descriptor) {
  struct statfs system;
  return KERNEL(SYS_fstatfs, descriptor, &system) == 0 && kind_of(&system) == NETWORKED;
}

bool has_cache_of_its_own(int descriptor) {
  return journal->has_remote_twin && is_networked(descriptor);
}
