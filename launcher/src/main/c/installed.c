/* Tells the program's files from those that each twin reads for itself. Runtimes load classes,
   modules and settings at points that vary, and none of those changes while a job runs. */
#include "files.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const system_folders[] = {"/bin",
                                             "/etc",
                                             "/lib",
                                             "/lib64",
                                             "/run/nscd",
                                             "/sbin",
                                             "/usr/bin",
                                             "/usr/include",
                                             "/usr/lib",
                                             "/usr/lib64",
                                             "/usr/libexec",
                                             "/usr/local/bin",
                                             "/usr/local/lib",
                                             "/usr/local/lib64",
                                             "/usr/local/share",
                                             "/usr/sbin",
                                             "/usr/share",
                                             "/var/run/nscd",
                                             NULL};
static const char *const code_endings[] = {".class", ".jar", ".py", ".so", NULL};
static const char *const code_parts[] = {"/lib/python3", "/lib64/python3", "/site-packages",
                                         ".so.",         "/META-INF/",     NULL};

/* Even writes to these are each twin's own: they describe the process, or are caches and reports.
 */
static const char *const process_folders[] = {"/dev", "/proc", "/sys", NULL};
static const char *const process_parts[] = {"/__pycache__", "/hs_err_pid", "/hsperfdata_",
                                            "/replay_pid",  "/.java_pid",  "/__KMP_REGISTERED_LIB",
                                            "/.attach_pid", "/" OWN_NAME,  NULL};

enum { MOST_ADDED_FOLDERS = 4 };
static const char *_Atomic added_folders[MOST_ADDED_FOLDERS + 1];

void add_installed_folder(const char *path) {
  static _Atomic int count;
  int place = count++;
  if (place < MOST_ADDED_FOLDERS) {
    added_folders[place] = strdup(path);
  }
}

const char *under(const char *path, const char *folder) {
  size_t length = strlen(folder);
  bool is_inside = strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
  return is_inside && length > 1 ? path + length : NULL;
}

static bool is_under_any(const char *path, const char *const *folders) {
  while (*folders != NULL && under(path, *folders) == NULL) {
    folders++;
  }
  return *folders != NULL;
}

static bool has_any(const char *path, const char *const *parts) {
  while (*parts != NULL && strstr(path, *parts) == NULL) {
    parts++;
  }
  return *parts != NULL;
}

static bool is_under_listed(const char *path, const char *folder) {
  while (*folder != '\0' && under(path, folder) == NULL) {
    folder += strlen(folder) + 1;
  }
  return *folder != '\0';
}

bool is_hawsers_file(const char *path) {
  return is_under_listed(path, journal->own_folders) || strcmp(path, own_path()) == 0;
}

bool is_installed(const char *path) {
  const char *ending = strrchr(path, '.');
  for (const char *const *each = code_endings; ending != NULL && *each != NULL; each++) {
    if (strcmp(ending, *each) == 0) {
      return true;
    }
  }
  return is_under_listed(path, journal->installed) || has_any(path, code_parts) ||
         is_under_any(path, system_folders) ||
         is_under_any(path, (const char *const *)added_folders);
}

/* Whether it is another name for a descriptor, as when a script writes to /dev/stdout. */
static bool names_shared_file(const char *path) {
  const char *number = under(path, "/dev/fd") ? path + 7 : under(path, "/proc/self/fd");
  int descriptor = strcmp(path, "/dev/stdin") == 0    ? 0
                   : strcmp(path, "/dev/stdout") == 0 ? 1
                   : strcmp(path, "/dev/stderr") == 0 ? 2
                   : number != NULL && *number        ? atoi(number + 1)
                                                      : -1;
  return file_at(descriptor).id != 0;
}

/* The engine's rings have a name until all on the host have opened them: see JobFiles.java. */
static bool is_jobs_memory(const char *path) {
  const char *own = strstr(path, "/hawser-");
  size_t length = own == NULL ? 0 : strlen(own);
  return length > strlen("memory") && strcmp(own + length - strlen("memory"), "memory") == 0 &&
         strspn(own + strlen("/hawser-"), "0123456789abcdef") == 32;
}

bool belongs_to_process(const char *path) {
  const char *in_memory = under(path, "/dev/shm");
  return has_any(path, process_parts) || is_jobs_memory(path) ||
         (in_memory != NULL && strstr(in_memory, "/sem.")) ||
         (in_memory == NULL && is_under_any(path, process_folders) && !names_shared_file(path));
}

bool is_random_device(const char *path) {
  return strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0;
}

/* Leaves out empty parts and ".". Returns false if the path is too long. */
static bool join(char path[PATH_MAX], const char *more) {
  size_t length = strcmp(path, "/") == 0 ? 0 : strlen(path);
  for (size_t part; *more; more += part + (more[part] == '/')) {
    part = strcspn(more, "/");
    if (length + part + 2 > PATH_MAX) {
      return false;
    } else if (part > 1 || (part == 1 && *more != '.')) {
      path[length++] = '/';
      length = (char *)mempcpy(path + length, more, part) - path;
    }
  }
  strcpy(path + length, length == 0 ? "/" : "");
  return true;
}

bool resolve(struct name *name, long folder, const char *given, bool changes) {
  if (!is_programs() || holds_journal() || given == NULL) {
    return false;
  }
  name->folder = folder;
  name->given = given;
  char *path = name->absolute;
  uint64_t folder_id = *given == '/' ? 0 : file_at(name->folder).id;
  *path = '\0';
  if (*given != '/' && name->folder != AT_FDCWD) {
    path_of(name->folder, path);
  } else if (*given != '/' && KERNEL(SYS_getcwd, path, PATH_MAX) < 0) {
    *path = '\0';
  }
  bool fits = join(path, given);
  if (fits && belongs_to_process(path)) {
    return false;
  }
  const char *relative = under(path, journal->start_folder);
  relative = folder_id != 0 || !fits ? given : relative != NULL ? relative : path;
  name->key = hash_bytes(folder_id, relative, strlen(relative));
  if (fits && is_installed(path)) {
    uint64_t bit = hash_bytes(0, path, strlen(path)) % (8 * sizeof journal->changed_installed);
    _Atomic uint8_t *byte = &journal->changed_installed[bit / 8];
    *byte |= changes << bit % 8;
    return *byte >> bit % 8 & 1;
  }
  return changes || !runs_hawsers_java();
}

void folder_of(const struct name *name, char path[PATH_MAX]) {
  const char *slash = strrchr(name->absolute, '/');
  snprintf(path, PATH_MAX, "%.*s/", slash == NULL ? 0 : (int)(slash - name->absolute),
           name->absolute);
}

void own_name_beside(const struct name *name, uint64_t label, char path[PATH_MAX]) {
  folder_of(name, path);
  snprintf(path + strlen(path), PATH_MAX - strlen(path), OWN_NAME "%016lx", label);
}
