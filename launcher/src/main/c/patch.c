/* Puts a jump at the start of functions of the C library. To preload their names would miss the
   library's own calls, and so all of stdio, opendir, tmpfile, glob and the rest. Only thin wrappers
   of system calls are patched, so the old code is never needed again. */
#include "files.h"
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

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

/* Read here, since dlopen would initialize the C library before it has the program's arguments,
   and dlsym would find whoever else interposes the name. */
struct library {
  char *base;
  const uint32_t *hashes;
  const Elf64_Sym *symbols;
  const Elf64_Half *versions;
  const char *names;
};

struct function {
  uint8_t *code;
  size_t size;
};

static struct library read_library(const struct dl_phdr_info *object) {
  struct library library = {.base = (char *)object->dlpi_addr};
  for (const Elf64_Phdr *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
       part++) {
    const Elf64_Dyn *entry = (const Elf64_Dyn *)(library.base + part->p_vaddr);
    for (; part->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++) {
      const void *table = (const void *)entry->d_un.d_ptr;
      library.hashes = entry->d_tag == DT_GNU_HASH ? table : library.hashes;
      library.symbols = entry->d_tag == DT_SYMTAB ? table : library.symbols;
      library.versions = entry->d_tag == DT_VERSYM ? table : library.versions;
      library.names = entry->d_tag == DT_STRTAB ? table : library.names;
    }
  }
  return library;
}

/* The default version, or else one that only old programs use. */
static struct function find(const struct library *library, const char *name) {
  enum { IS_OLD_VERSION = 0x8000 };
  uint32_t hash = 5381;
  for (const char *letter = name; *letter; letter++) {
    hash = 33 * hash + *letter;
  }
  const uint32_t *header = library->hashes, *buckets = header + 4 + 2 * header[2];
  const uint32_t *chains = buckets + header[0] - header[1];
  struct function found = {0};
  for (uint32_t i = buckets[hash % header[0]]; i != 0; i = chains[i] & 1 ? 0 : i + 1) {
    const Elf64_Sym *symbol = &library->symbols[i];
    if (strcmp(library->names + symbol->st_name, name) == 0 &&
        ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
        (found.code == NULL || !(library->versions[i] & IS_OLD_VERSION))) {
      found = (struct function){(uint8_t *)library->base + symbol->st_value, symbol->st_size};
    }
  }
  return found;
}

/* Before glibc 2.30 it has no name, but getdirentries calls it. */
static struct function find_getdents(const struct library *libc) {
  static const char system_call[] = "\xB8\xD9\0\0\0\x0F\x05"; /* mov $217, %eax; syscall */
  enum { CALL_BYTES = 5, NEARBY = 1 << 12, LEAST_BYTES = 40 };
  struct function caller = find(libc, "getdirentries64");
  for (size_t i = 0; i + CALL_BYTES < caller.size; i++) {
    int32_t distance;
    memcpy(&distance, caller.code + i + 1, sizeof distance);
    uint8_t *target = caller.code + i + CALL_BYTES + distance;
    if (caller.code[i] == 0xE8 && distance > -NEARBY && distance < NEARBY &&
        memmem(target, LEAST_BYTES, system_call, sizeof system_call - 1) != NULL) {
      return (struct function){target, LEAST_BYTES};
    }
  }
  give_up("cannot follow listings in this C library; replicas need glibc 2.30 or later here");
}

struct work {
  const struct patch *patches;
  size_t count;
  bool has_found_libc;
};

/* Before glibc 2.34, libpthread has copies of some. */
static int patch_library(struct dl_phdr_info *object, size_t size, void *given) {
  struct work *work = given;
  bool is_libc = strstr(object->dlpi_name, "/libc.so.") != NULL;
  if (!is_libc && strstr(object->dlpi_name, "/libpthread.so.") == NULL) {
    return 0;
  }
  (void)size;
  work->has_found_libc |= is_libc;
  struct library library = read_library(object);
  struct function functions[work->count];
  uintptr_t start = UINTPTR_MAX, end = 0;
  for (size_t i = 0; i < work->count; i++) {
    functions[i] = find(&library, work->patches[i].name);
    if (functions[i].code == NULL && is_libc && strcmp(work->patches[i].name, "getdents64") == 0) {
      functions[i] = find_getdents(&library);
    }
    uintptr_t code = (uintptr_t)functions[i].code;
    start = code != 0 && code < start ? code : start;
    end = code + functions[i].size > end ? code + functions[i].size : end;
  }
  if (end == 0) {
    return 0;
  }
  protect(start, end, PROT_WRITE);
  for (size_t i = 0; i < work->count; i++) {
    uint8_t jump[16], *code = functions[i].code;
    size_t length = code == NULL ? 0 : encode_jump(jump, code, work->patches[i].replacement);
    if (length > functions[i].size) {
      give_up("cannot change %s in this C library, which replicas need", work->patches[i].name);
    } else if (code != NULL) {
      memcpy(code, jump, length);
      __builtin___clear_cache(code, code + length);
    }
  }
  protect(start, end, 0);
  return 0;
}

void patch_libc(const struct patch *patches, size_t count) {
  struct work work = {patches, count, false};
  dl_iterate_phdr(patch_library, &work);
  if (!work.has_found_libc) {
    give_up("does not run on glibc, which replicas need");
  }
}
