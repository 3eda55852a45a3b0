/* Makes the library an agent of each JVM that the JDK's launcher starts, also from a script. The
   JVM that serves a C program has no agent, and all that it does is Hawser's own work. */
#include "java.h"
#include "callers.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

jvmtiEnv *jvmti;
uint64_t java_strand;
_Atomic bool is_java_live;

static THREAD_LOCAL bool is_boot_thread;

bool is_booting(void) { return is_boot_thread; }

jclass find_class(JNIEnv *env, const char *name) {
  jclass class = (*env)->FindClass(env, name);
  (*env)->ExceptionClear(env);
  return class;
}

jfieldID find_field(JNIEnv *env, jclass class, const char *name, const char *type) {
  jfieldID field = class == NULL ? NULL : (*env)->GetFieldID(env, class, name, type);
  (*env)->ExceptionClear(env);
  return field;
}

static _Noreturn void fail(const char *reason) {
  fprintf(stderr, "hawser: this JVM cannot run as a replica: %s\n", reason);
  _Exit(1);
}

/* By symbol, since the first methods are bound before the JVM can tell their names. */
static void JNICALL bind_method(jvmtiEnv *unused, JNIEnv *env, jthread thread, jmethodID method,
                                void *code, void **chosen) {
  (void)unused, (void)env, (void)thread, (void)method;
  static const struct replacement *const lists[] = {
      clock_replacements, hash_replacements, secure_random_replacements, thread_replacements};
  Dl_info found;
  if (!is_runtime(code) || dladdr(code, &found) == 0 || found.dli_saddr != code) {
    return;
  }
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
    for (const struct replacement *each = lists[i]; each->symbol != NULL; each++) {
      if (strcmp(each->symbol, found.dli_sname) == 0) {
        if (each->original != NULL) {
          memcpy(each->original, &code, sizeof code);
        }
        *chosen = each->code;
      }
    }
  }
}

static void JNICALL end_boot(jvmtiEnv *unused, JNIEnv *env) {
  (void)unused, (void)env;
  is_boot_thread = false;
}

static void JNICALL start_program(jvmtiEnv *unused, JNIEnv *env, jthread main) {
  (void)unused;
  this_thread.strand = java_strand;
  this_thread.children = 0;
  start_java_threads(env, main);
  start_java_callers(env);
  start_java_hashes(env);
  is_java_live = true;
  start_java_seeds(env);
  this_thread.is_main = true;
  this_thread.own_work = 0;
}

EXPORT jint JNICALL Agent_OnLoad(JavaVM *jvm, char *options, void *reserved) {
  (void)options, (void)reserved;
  if (!is_twin || jvmti != NULL) {
    return JNI_OK;
  }
  this_thread.own_work = 1;
  is_boot_thread = true;
  jvmtiCapabilities capabilities = {.can_generate_native_method_bind_events = 1,
                                    .can_generate_garbage_collection_events = 1};
  jvmtiEventCallbacks callbacks = {.NativeMethodBind = bind_method,
                                   .VMStart = end_boot,
                                   .VMInit = start_program,
                                   .ClassLoad = hash_new_class,
                                   .ThreadStart = enter_java_thread,
                                   .GarbageCollectionFinish = forget_call_sites};
  if ((*jvm)->GetEnv(jvm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK ||
      (*jvmti)->AddCapabilities(jvmti, &capabilities) != JVMTI_ERROR_NONE ||
      (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) != JVMTI_ERROR_NONE) {
    fail("it has no tool interface");
  }
  static const jvmtiEvent events[] = {JVMTI_EVENT_NATIVE_METHOD_BIND,
                                      JVMTI_EVENT_VM_START,
                                      JVMTI_EVENT_VM_INIT,
                                      JVMTI_EVENT_CLASS_LOAD,
                                      JVMTI_EVENT_THREAD_START,
                                      JVMTI_EVENT_GARBAGE_COLLECTION_FINISH};
  for (size_t i = 0; i < sizeof events / sizeof *events; i++) {
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, events[i], NULL);
  }
  return JNI_OK;
}

/* `is_tool` is for javac and the like, which pass on only options that begin with -J. */
static char **with_agent(int *count, char **words, bool is_tool) {
  const char *const options[][2] = {
      {"-agentpath:", own_path()},
      /* Compiled code would read the clocks without calling the native methods. */
      {"-XX:+UnlockDiagnosticVMOptions", ""},
      {"-XX:DisableIntrinsic=_nanoTime,_currentTimeMillis", ""},
      /* For the engine's calls. Given twice, it would not match the class data archive. */
      {"--enable-native-access=ALL-UNNAMED", ""}};
  enum { MOST_ADDED = sizeof options / sizeof *options };
  int added = MOST_ADDED;
  for (int i = 1; i < *count; i++) {
    added = strcmp(words[i], options[MOST_ADDED - 1][0]) == 0 ? MOST_ADDED - 1 : added;
  }
  char **longer = calloc((size_t)*count + added + 1, sizeof *longer);
  if (longer == NULL) {
    fail("out of memory");
  }
  longer[0] = words[0];
  for (int i = 0; i < added; i++) {
    if (asprintf(&longer[1 + i], "%s%s%s", is_tool ? "-J" : "", options[i][0], options[i][1]) < 0) {
      fail("out of memory");
    }
  }
  memcpy(longer + 1 + added, words + 1, (size_t)(*count - 1) * sizeof *words);
  *count += added;
  return longer;
}

/* The launcher's code is in lib/libjli.so. */
static void add_jdk_folder(const void *launcher) {
  Dl_info library;
  this_thread.own_work++;
  char *path = dladdr(launcher, &library) == 0 ? NULL : realpath(library.dli_fname, NULL);
  this_thread.own_work--;
  if (path != NULL) {
    add_installed_folder(dirname(dirname(path)));
    free(path);
  }
}

/* This thread stays the program's, because the launcher may start itself anew by exec. */
EXPORT int JLI_Launch(int count, char **words, int tool_count, const char **tool_words,
                      int path_count, const char **path, const char *full_version,
                      const char *short_version, const char *program, const char *launcher,
                      jboolean is_tool, jboolean has_wildcards, jboolean is_windowed, jint policy) {
  __typeof__(JLI_Launch) *next = dlsym(RTLD_NEXT, "JLI_Launch");
  if (next == NULL) {
    /* An application's own launcher has loaded it privately. */
    void *library = dlopen("libjli.so", RTLD_LAZY | RTLD_NOLOAD);
    if (library != NULL) {
      next = dlsym(library, "JLI_Launch");
      dlclose(library);
    }
  }
  if (next == NULL) {
    fail("its launcher is not the JDK's");
  }
  if (is_programs()) {
    java_strand = mix(this_thread.strand, ++this_thread.children);
    add_jdk_folder(next);
    words = with_agent(&count, words, is_tool);
  }
  return next(count, words, tool_count, tool_words, path_count, path, full_version, short_version,
              program, launcher, is_tool, has_wildcards, is_windowed, policy);
}
