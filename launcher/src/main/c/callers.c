/* Tells the program's native code from that of runtimes, by the library that an address is in. */
#include "callers.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE_BITS = 12, CODE_BITS = 3, CACHED_PAGES = 1024 };

/* The beginnings of their file names. */
static const char *const other_runtimes[] = {
    /* Allocators read clocks to age their free memory. */
    "libjemalloc", "libtcmalloc", "libmimalloc", "libtbbmalloc", "libasan.", "libtsan.",
    /* Drivers poll their devices. */
    "libcuda.", "libcudart.", "libnvidia-", "libamdhip64.", "libhsa-runtime", "libze_",
    "libfabric.",
    /* Each twin has connections of its own, and two must never use one key or nonce. */
    "libcrypto.", "libcrypto-", "libssl.", "libssl-", "libgnutls.", "libgcrypt.",
    /* Name services keep caches. */
    "libnss_", "libresolv."};

/* A page's number and its code in one word, so that no lock is needed. */
static _Atomic uintptr_t pages[CACHED_PAGES];

static bool holds(const struct dl_phdr_info *object, const void *address) {
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD &&
        (uintptr_t)address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
      return true;
    }
  }
  return false;
}

/* By its neighbour, since names such as libzip and libnet are not the JDK's alone. */
static bool is_jdk_folder(const char *path, size_t length) {
  static const char neighbour[] = "libjava.so";
  if (length == 0 || length >= PATH_MAX) {
    return false;
  }
  char probe[length + sizeof neighbour];
  memcpy(probe, path, length);
  memcpy(probe + length, neighbour, sizeof neighbour);
  return KERNEL(SYS_faccessat, AT_FDCWD, probe, F_OK) == 0;
}

static enum code code_of(const struct dl_phdr_info *object) {
  if (python_interpreter() != NULL && holds(object, python_interpreter())) {
    return PYTHON_CODE;
  }
  const char *slash = strrchr(object->dlpi_name, '/');
  const char *name = slash == NULL ? object->dlpi_name : slash + 1;
  if (strcmp(name, "libjvm.so") == 0) {
    return JVM_CODE;
  }
  if (starts_with(name, "libomp") || starts_with(name, "libiomp")) {
    return OPENMP_CODE;
  }
  for (size_t i = 0; i < sizeof other_runtimes / sizeof *other_runtimes; i++) {
    if (starts_with(name, other_runtimes[i])) {
      return OTHER_RUNTIME_CODE;
    }
  }
  return is_jdk_folder(object->dlpi_name, (size_t)(name - object->dlpi_name)) ? JDK_CODE
                                                                              : PROGRAM_CODE;
}

struct search {
  const void *address;
  enum code code;
};

static int visit(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  struct search *search = data;
  if (!holds(object, search->address)) {
    return 0;
  }
  search->code = code_of(object);
  return 1;
}

enum code code_at(const void *address) {
  uintptr_t page = (uintptr_t)address >> PAGE_BITS;
  _Atomic uintptr_t *slot = &pages[mix(0, page) % CACHED_PAGES];
  uintptr_t known = atomic_load_explicit(slot, memory_order_relaxed);
  if (known != 0 && known >> CODE_BITS == page) {
    return known & ((1 << CODE_BITS) - 1);
  }
  struct search search = {address, PROGRAM_CODE};
  dl_iterate_phdr(visit, &search);
  atomic_store_explicit(slot, page << CODE_BITS | search.code, memory_order_relaxed);
  return search.code;
}

bool is_runtime(const void *address) { return code_at(address) >= JDK_CODE; }

static void *find(void *library, const char *name, const char *version) {
  return version == NULL ? dlsym(library, name) : dlvsym(library, name, version);
}

void *hidden_function(void *_Atomic *known, const char *name, const char *version) {
  void *function = atomic_load_explicit(known, memory_order_relaxed);
  if (function != NULL) {
    return function;
  }
  function = find(RTLD_NEXT, name, version);
  if (function == NULL) {
    /* Before glibc 2.34 it may be in librt or libpthread, which a plug-in can load for itself. */
    void *library = dlopen("librt.so.1", RTLD_LAZY);
    function = library == NULL ? NULL : find(library, name, version);
  }
  atomic_store_explicit(known, function, memory_order_relaxed);
  return function;
}

/* Another library may come to lie at the same addresses. */
EXPORT int dlclose(void *library) {
  static void *_Atomic known;
  int (*next)(void *) = hidden_function(&known, "dlclose", NULL);
  int result = next(library);
  for (int i = 0; i < CACHED_PAGES; i++) {
    atomic_store_explicit(&pages[i], 0, memory_order_relaxed);
  }
  return result;
}
