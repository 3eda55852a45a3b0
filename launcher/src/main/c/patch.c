/* Puts a jump at the start of functions of the C library. To preload their names would miss the
   library's own calls, and so all of stdio, opendir, tmpfile, glob and the rest. Only thin wrappers
   of system calls are patched, so the old code is never needed again. */
#include "files.h"
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

/* The version of symbols that only old programs use. */
#if defined(__x86_64__)
static const char *const old_versions[] = {"GLIBC_2.2.5", "GLIBC_2.4", "GLIBC_PRIVATE"};
#else
static const char *const old_versions[] = {"GLIBC_2.17", "GLIBC_PRIVATE"};
#endif

/* Each function is at least as long: it sets errno or calls one that does, after its arguments. */
static size_t encode_jump(uint8_t code[16], const void *from, const void *to) {
#if defined(__x86_64__)
  int64_t distance = (const char *)to - (const char *)from - 5;
  if (distance == (int32_t)distance) {
    code[0] = 0xE9;
    memcpy(code + 1, &distance, 4);
    return 5;
  }
  memcpy(code, "\x49\xBB________\x41\xFF\xE3", 13); /* movabs $to, %r11; jmp *%r11 */
  memcpy(code + 2, &to, 8);
  return 13;
#else
  int64_t words = ((const char *)to - (const char *)from) / 4;
  uint32_t near[] = {0xD503245F, 0x14000000 | ((words - 1) & 0x3FFFFFF)}; /* bti c; b to */
  uint32_t far[] = {0x58000050, 0xD61F0200};                              /* ldr x16; br x16 */
  bool is_near = words > -(1 << 25) + 1 && words < 1 << 25;
  memcpy(code, is_near ? near : far, 8);
  memcpy(code + 8, &to, 8);
  return is_near ? 8 : 16;
#endif
}

static void protect(uintptr_t start, uintptr_t end, int access) {
  start &= -getauxval(AT_PAGESZ);
  long result = KERNEL(SYS_mprotect, start, end - start, PROT_READ | PROT_EXEC | access);
  if (result < 0) {
    give_up("may not change the C library in its memory (%s), which replicas need",
            strerror(-result));
  }
}

static void *find(void *library, const char *name) {
  void *function = dlsym(library, name);
  for (size_t i = 0; function == NULL && i < sizeof old_versions / sizeof *old_versions; i++) {
    function = dlvsym(library, name, old_versions[i]);
  }
  return function;
}

/* Before glibc 2.30 it has no name, but getdirentries calls it. */
static void *find_getdents(void *libc) {
#if defined(__x86_64__)
  uint8_t *code = dlsym(libc, "getdirentries64");
  for (int i = 0; code != NULL && i < 96; i++) {
    int32_t distance;
    memcpy(&distance, code + i + 1, 4);
    uint8_t *target = code + i + 5 + distance;
    if (code[i] == 0xE8 && distance > -0x10000 && distance < 0x10000 &&
        memmem(target, 40, "\xB8\xD9\0\0\0\x0F\x05", 7) != NULL) {
      return target;
    }
  }
#endif
  (void)libc;
  give_up("cannot follow listings in this C library; replicas need glibc 2.30 or later here");
}

static void patch_library(const char *file, const struct patch *patches, size_t count) {
  void *library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
  char *functions[count];
  Dl_info own, found;
  if (library == NULL || dladdr(dlsym(library, "write"), &own) == 0 ||
      strstr(own.dli_fname, strcmp(file, LIBC_SO) == 0 ? "libc" : "libpthread") == NULL) {
    return;
  }
  bool is_libc = strcmp(file, LIBC_SO) == 0;
  uintptr_t start = UINTPTR_MAX, end = 0;
  for (size_t i = 0; i < count; i++) {
    char *function = find(library, patches[i].name);
    if (function == NULL && is_libc && strcmp(patches[i].name, "getdents64") == 0) {
      function = find_getdents(library);
    } else if (function != NULL && !is_libc &&
               (dladdr(function, &found) == 0 || found.dli_fbase != own.dli_fbase)) {
      function = NULL;
    }
    functions[i] = function;
    start = function != NULL && (uintptr_t)function < start ? (uintptr_t)function : start;
    end = (uintptr_t)function + 16 > end ? (uintptr_t)function + 16 : end;
  }
  protect(start, end, PROT_WRITE);
  for (size_t i = 0; i < count; i++) {
    uint8_t code[16];
    if (functions[i] != NULL) {
      memcpy(functions[i], code, encode_jump(code, functions[i], patches[i].replacement));
      __builtin___clear_cache(functions[i], functions[i] + sizeof code);
    }
  }
  protect(start, end, 0);
}

/* Before glibc 2.34, libpthread has copies of some. */
void patch_libc(const struct patch *patches, size_t count) {
  patch_library(LIBC_SO, patches, count);
  patch_library(LIBPTHREAD_SO, patches, count);
  dlerror();
}
