/* The library as an agent of a Java program's JVM. It replaces some of the JDK's native methods,
   and changes no class, so the JVM keeps its class data archive. */
#ifndef HAWSER_JAVA_H
#define HAWSER_JAVA_H
#include "twin.h"

#include <jvmti.h>

/* For the native methods of TwinCalls.java. */
#define METHOD(name) JNICALL Java_org_hawser_internal_process_TwinCalls_##name
#define UNUSED __attribute__((unused))

/* A native method to replace, by the symbol of its code. A list of them ends with an empty one. */
struct replacement {
  const char *symbol;
  void *code;
  void *original; /* Where to keep the address of the JDK's code, or NULL. */
};

/* java.c */

/* NULL in a process without the agent. */
extern jvmtiEnv *jvmti;

/* The strand with which the Java program starts. */
extern uint64_t java_strand;

/* Whether the JVM has started, so that JNI and JVMTI may be used. */
extern _Atomic bool is_java_live;

/* Whether the calling thread is the one that starts the JVM, and has yet to set up its modules. */
bool is_booting(void);

/* These give NULL, and leave no exception, if this JDK has no such thing or `class` is NULL. */
jclass find_class(JNIEnv *env, const char *name);
jfieldID find_field(JNIEnv *env, jclass class, const char *name, const char *type);

/* java_callers.c */

enum role {
  PROGRAM_METHOD = 1,
  /* Hawser's, and the JDK's that work for all: loading classes, say. */
  OWN_METHOD,
  /* The rest are the JDK's, and work for their callers. */
  JDK_METHOD,
  /* Gives its caller the time that it reads. */
  TIME_METHOD,
  /* Reads a clock for the seed of one generator, or of all generators of a class. */
  SEED_METHOD,
  CLASS_SEED_METHOD,
  HOOK_STARTING_METHOD,
};

void start_java_callers(JNIEnv *env);

/* Compiled code may have been freed, and its addresses be used again. */
void JNICALL forget_call_sites(jvmtiEnv *unused);

/* Of the method `depth` calls above the running native one. */
enum role role_at(JNIEnv *env, int depth);
uint64_t class_name_at(JNIEnv *env, int depth);

/* The same as role_at(env, 1), but fast. `frame` is that of the native method's C function. */
enum role role_of_caller(JNIEnv *env, void *const *frame);

/* Whether the innermost method that works for no caller is the program's. */
bool runs_for_program(JNIEnv *env);

/* A hash of the name, which for a hidden class leaves out the address. */
uint64_t class_name(jclass class);

/* java_clocks.c */

extern const struct replacement clock_replacements[];
void start_java_seeds(JNIEnv *env);

/* java_hashes.c */

extern const struct replacement hash_replacements[];
void start_java_hashes(JNIEnv *env);
void JNICALL hash_new_class(jvmtiEnv *unused, JNIEnv *env, jthread thread, jclass class);

/* java_secure_random.c */

extern const struct replacement secure_random_replacements[];

/* java_threads.c */

extern const struct replacement thread_replacements[];
void start_java_threads(JNIEnv *env, jthread main);
void JNICALL enter_java_thread(jvmtiEnv *unused, JNIEnv *env, jthread thread);

/* HotSpot's own record of the calling thread, which holds its JNIEnv; or NULL if that is unknown.
 */
char *hotspot_thread(JNIEnv *env);

#endif
