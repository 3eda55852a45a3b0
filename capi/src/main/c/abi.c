/* Finds out which binary interface the program was built for. The libraries of all of them are
   preloaded, so what tells is the name by which the program, or a library of its, asks for one. */
#include "hawser.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <string.h>

/* The columns of constants.txt. */
enum { NONE = -1, MPICH, STANDARD, OPEN_MPI };

/* CLibrary has the same names. */
static const struct {
  const char *name;
  int abi;
} libraries[] = {{"libhawser.so", MPICH},
                 {"libmpi.so.12", MPICH},
                 {"libmpich.so.12", MPICH},
                 {"libmpi_abi.so.1", STANDARD},
                 {"libmpi.so.40", OPEN_MPI}};

static const char *const families[] = {"libmpi.so.", "libmpich.so.", "libmpi_abi.so."};

struct finding {
  int abi;
  const char *library;
};

struct abi hawser_abi;

static pthread_once_t choice = PTHREAD_ONCE_INIT;

static const char *file_name(const char *path) {
  return strrchr(path, '/') == NULL ? path : strrchr(path, '/') + 1;
}

static void note_need(struct finding *found, const char *user, const char *name) {
  for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
    if (strcmp(name, libraries[i].name) == 0) {
      if (found->abi != NONE && found->abi != libraries[i].abi) {
        hawser_die("%s is linked to both %s and %s, whose handles and constants differ; build all "
                   "its parts with one MPI",
                   program_invocation_name, found->library, name);
      }
      *found = (struct finding){libraries[i].abi, libraries[i].name};
      return;
    }
  }
  for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
    if (strncmp(name, families[i], strlen(families[i])) == 0) {
      hawser_die("%s is linked to %s, a version of the interface that Hawser lacks; rebuild it "
                 "with hawser cc",
                 *user == '\0' ? program_invocation_name : user, name);
    }
  }
}

static void note_needs(struct finding *found, const struct dl_phdr_info *object,
                       const ElfW(Dyn) * entries) {
  ElfW(Addr) strings = 0;
  for (const ElfW(Dyn) *entry = entries; entry->d_tag != DT_NULL; entry++) {
    strings = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : strings;
  }
  /* The loader relocates this only where the section is writable. */
  strings += strings < object->dlpi_addr ? object->dlpi_addr : 0;
  for (const ElfW(Dyn) *entry = entries; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_NEEDED) {
      note_need(found, object->dlpi_name, file_name((const char *)(strings + entry->d_un.d_val)));
    }
  }
}

static int visit(struct dl_phdr_info *object, size_t size, void *found) {
  (void)size;
  bool is_own = strncmp(file_name(object->dlpi_name), "libhawser", strlen("libhawser")) == 0;
  for (int i = 0; i < object->dlpi_phnum && !is_own; i++) {
    if (object->dlpi_phdr[i].p_type == PT_DYNAMIC) {
      note_needs(found, object, (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr));
    }
  }
  return 0;
}

/* A program that only looks functions up by name gets the interface of Hawser's own header. */
const struct abi *hawser_abi_so_far(void) {
  struct finding found = {NONE, NULL};
  dl_iterate_phdr(visit, &found);
  return &hawser_abis[found.abi == NONE ? MPICH : found.abi];
}

/* A library that none of Hawser's displaces would serve the program before it got here. The
   launcher cannot see that of a program which a script starts. */
__attribute__((constructor)) static void refuse_other_versions(void) { hawser_abi_so_far(); }

static void choose(void) { hawser_abi = *hawser_abi_so_far(); }

void hawser_choose_abi(void) { pthread_once(&choice, choose); }

void hawser_refuse_open_mpi_fortran(const void *caller) {
  static const void *last_admitted;
  Dl_info place;
  if (caller == __atomic_load_n(&last_admitted, __ATOMIC_RELAXED)) {
    return;
  } else if (dladdr(caller, &place) != 0 && (strstr(place.dli_fname, "libmpi_mpifh") != NULL ||
                                             strstr(place.dli_fname, "libmpi_usempi") != NULL)) {
    hawser_die("%s calls Open MPI's Fortran library, which cannot run on Hawser's; rebuild its "
               "Fortran parts with Hawser's mpifort, or with MPICH's",
               program_invocation_name);
  }
  __atomic_store_n(&last_admitted, caller, __ATOMIC_RELAXED);
}

/* A handle that the program has made is a negative int in every interface. */
int hawser_number_of(long handle, const long *predefined, int count) {
  hawser_choose_abi();
  for (int i = 0; hawser_abi.handles_are_addresses && i < count; i++) {
    if (predefined[i] == handle) {
      return i;
    }
  }
  return (int)handle;
}

long hawser_handle_of(int number, const long *predefined, int count, const void *caller) {
  hawser_choose_abi();
  if (!hawser_abi.handles_are_addresses) {
    return number;
  }
  hawser_refuse_open_mpi_fortran(caller);
  return number >= 0 && number < count ? predefined[number] : number;
}
