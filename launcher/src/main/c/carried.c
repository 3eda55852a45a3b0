/* An image carries the jars and classes that Hawser has built, since another host, or this one
   after an upgrade, may lack them. A copy goes on asking for them by their old names. */
#include "copying.h"
#include <stdio.h>

static char carried_folder[PATH_MAX];

void set_carried_folder(const char *folder) { strcpy(carried_folder, folder); }

const char *place_of_carried(const char *path, char room[PATH_MAX]) {
  bool may_be = *carried_folder != '\0' && is_hawsers_file(path) &&
                snprintf(room, PATH_MAX, "%s%s", carried_folder, path) < PATH_MAX;
  return may_be && KERNEL(SYS_faccessat, AT_FDCWD, room, F_OK) == 0 ? room : path;
}

const char *name_of_carried(const char *path) {
  const char *name = under(path, carried_folder);
  return name == NULL ? path : name;
}

bool to_carried_file(const struct call *call, struct call *own, char path[PATH_MAX]) {
  const char *given = (const char *)call->arguments[1];
  bool looks = call->number == SYS_openat || call->number == SYS_newfstatat ||
               call->number == SYS_statx || call->number == SYS_faccessat;
  if (!looks || given == NULL || *given != '/' || place_of_carried(given, path) == given) {
    return false;
  }
  *own = *call;
  own->arguments[1] = (long)path;
  return true;
}
