#include "files.h"
#include <dirent.h>

void list_folder(const char *path, void (*visit)(const char *name, void *work), void *work) {
  _Alignas(struct dirent64) char entries[1024];
  long folder = KERNEL(SYS_openat, AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  for (long size; (size = KERNEL(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
    for (long at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
      const char *name = ((struct dirent64 *)(entries + at))->d_name;
      if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
        visit(name, work);
      }
    }
  }
  KERNEL(SYS_close, folder);
}
