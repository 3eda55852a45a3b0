/* Starts the JVM so that the program notices as little of it as possible. */
#include "hawser.h"

#include <dlfcn.h>
#include <fenv.h>
#include <jni.h>
#include <limits.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_OPTIONS = 128, STARTER_STACK_BYTES = 2 << 20 };

static const char *const own_options[] = {
    /* The program keeps SIGINT, SIGTERM, SIGHUP and SIGQUIT, and its limit of open files. */
    "-Xrs",
    "-XX:-MaxFDLimit",
    /* With -Xrs the JVM would at once make a socket for tools, and leave it behind. */
    "-XX:+DisableAttachMechanism",
    /* Unless a launcher is named, the JVM cuts the main thread's stack down to its own size. */
    "-Dsun.java.launcher=hawser",
    "-Dsun.jnu.encoding=UTF-8",
};

/* Under a limit of address space, which the JVM would fill with what it merely reserves. Each holds
   unless the user's options have one of the words beside it. */
static const char *const frugal_options[][3] = {
    {"-Xmx320m", "-Xmx", "MaxRAM"},
    {"-XX:CompressedClassSpaceSize=16m", "CompressedClassSpaceSize", "CompressedClassPointers"},
    {"-XX:ReservedCodeCacheSize=32m", "ReservedCodeCacheSize", "CodeHeapSize"},
};

static JavaVM *jvm;
static pthread_key_t attachment;
static hawser_dispatcher *dispatcher;

/* The path of libjvm, and then the JVM's options, one on each line. hawser run passes them in the
   environment, and hawser cc leaves them beside the library. */
static char *read_settings(void) {
  const char *given = getenv("HAWSER_JVM");
  if (given != NULL) {
    return strdup(given);
  }
  Dl_info self;
  char path[PATH_MAX] = "";
  if (dladdr(&jvm, &self) != 0 && strrchr(self.dli_fname, '/') != NULL) {
    int folder_length = (int)(strrchr(self.dli_fname, '/') - self.dli_fname);
    snprintf(path, sizeof path, "%.*s/jvm.txt", folder_length, self.dli_fname);
  }
  char *text = NULL;
  size_t capacity = 0;
  FILE *file = fopen(path, "r");
  if (file == NULL || getdelim(&text, &capacity, '\0', file) < 0) {
    hawser_die("cannot read %s; start the program with hawser run", path);
  }
  fclose(file);
  return text;
}

static void flush_output(void) { fflush(stdout); }

/* When Java ends the process, the program's exit handlers must not run: they might call MPI, or
   write what a twin is yet to. */
static void JNICALL exit_at_once(jint code) {
  if (ftrylockfile(stdout) == 0) {
    flush_output();
  }
  _exit(code);
}

static bool is_cramped(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

static JNIEnv *create_jvm(void) {
  char *settings = read_settings();
  char *rest = NULL;
  const char *path = settings == NULL ? NULL : strtok_r(settings, "\n", &rest);
  void *library = path == NULL ? NULL : dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  if (library == NULL) {
    hawser_die("cannot load the JVM (%s); start the program with hawser run", dlerror());
  }
  JavaVMOption options[MOST_OPTIONS] = {{(char *)"exit", (void *)exit_at_once}};
  int count = 1;
  for (size_t i = 0; i < sizeof own_options / sizeof *own_options; i++) {
    options[count++].optionString = (char *)own_options[i];
  }
  const char *chosen = getenv("JAVA_TOOL_OPTIONS") == NULL ? "" : getenv("JAVA_TOOL_OPTIONS");
  for (size_t i = 0; is_cramped() && i < sizeof frugal_options / sizeof *frugal_options; i++) {
    if (!strstr(chosen, frugal_options[i][1]) && !strstr(chosen, frugal_options[i][2])) {
      options[count++].optionString = (char *)frugal_options[i][0];
    }
  }
  for (char *line; (line = strtok_r(NULL, "\n", &rest)) != NULL;) {
    if (count == MOST_OPTIONS) {
      hawser_die("the JVM has more than %d options", MOST_OPTIONS);
    }
    options[count++].optionString = line;
  }
  JavaVMInitArgs arguments = {JNI_VERSION_21, count, options, JNI_FALSE};
  __typeof__(JNI_CreateJavaVM) *create = dlsym(library, "JNI_CreateJavaVM");
  JNIEnv *env = NULL;
  if (create == NULL || create(&jvm, (void **)&env, &arguments) != JNI_OK) {
    hawser_die("cannot start the JVM %s", path);
  }
  free(settings);
  return env;
}

static void *start(void *unused) {
  /* The JVM's threads inherit both, and the program's signals are not for them. */
  fesetenv(FE_DFL_ENV);
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);

  JNIEnv *env = create_jvm();
  jclass entry = (*env)->FindClass(env, "org/hawser/internal/bindings/c/Entry");
  jmethodID open = entry == NULL ? NULL : (*env)->GetStaticMethodID(env, entry, "open", "(JJJJ)J");
  if (open == NULL) {
    hawser_die("Hawser's jars have moved; start the program with hawser run, or rebuild it");
  }
  dispatcher = (hawser_dispatcher *)(*env)->CallStaticLongMethod(
      env, entry, open, (jlong)&hawser_abi, (jlong)flush_output, (jlong)hawser_combine,
      (jlong)hawser_copy_heap_on_fork);
  if ((*env)->ExceptionCheck(env)) {
    (*env)->ExceptionDescribe(env);
    hawser_die("cannot start Hawser in the JVM");
  }
  (*jvm)->DetachCurrentThread(jvm);
  return unused;
}

static void detach(void *unused) {
  (void)unused;
  (*jvm)->DetachCurrentThread(jvm);
}

hawser_dispatcher *hawser_start_jvm(void) {
  /* The JVM adopts the environment's locale, after which printf might write 1,5. */
  char *locale = strdup(setlocale(LC_ALL, NULL));
  if (is_cramped() && getenv("MALLOC_ARENA_MAX") == NULL) {
    mallopt(M_ARENA_MAX, 2); /* Each of the JVM's threads would reserve 64 MB. */
  }
  hawser_lend_signals();

  /* On a thread of its own, which spares the caller's floating-point flags and signal mask. */
  pthread_attr_t attributes;
  pthread_t starter;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STARTER_STACK_BYTES);
  int error = pthread_create(&starter, &attributes, start, NULL);
  if (error != 0) {
    hawser_die("cannot start a thread for the JVM: %s", strerror(error));
  }
  pthread_join(starter, NULL);
  pthread_attr_destroy(&attributes);

  hawser_reclaim_signals();
  setlocale(LC_ALL, locale);
  free(locale);
  pthread_key_create(&attachment, detach);
  return dispatcher;
}

/* The JVM would do this itself, but undo it as exit begins. An exit handler that finalizes would
   then count as another thread. */
void hawser_attach_thread(void) {
  fenv_t floating_point;
  void *env = NULL;
  feholdexcept(&floating_point);
  if ((*jvm)->AttachCurrentThreadAsDaemon(jvm, &env, NULL) != JNI_OK) {
    hawser_die("the JVM cannot take on another thread");
  }
  fesetenv(&floating_point);
  pthread_setspecific(attachment, env);
}

void hawser_stop_jvm(void) {
  fesetenv(FE_DFL_ENV);
  (*jvm)->DestroyJavaVM(jvm);
}
