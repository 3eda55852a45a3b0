/* Whose native code makes a call. */
#ifndef HAWSER_CALLERS_H
#define HAWSER_CALLERS_H
#include "twin.h"

/* In an exported wrapper: the code that called it. */
#define CALLER __builtin_return_address(0)

enum code { PROGRAM_CODE = 1, PYTHON_CODE, OPENMP_CODE, JDK_CODE, JVM_CODE, OTHER_RUNTIME_CODE };

/* callers.c */

enum code code_at(const void *address);

/* The definition that a wrapper hides, or NULL. It is kept in *known. `version` may be NULL. */
void *hidden_function(void *_Atomic *known, const char *name, const char *version);

/* python.c */

/* An address in the interpreter, or NULL if the process has none. */
const void *python_interpreter(void);

/* Whether the interpreter reads this clock for the program, and not for its locks. */
bool python_reads_for_program(clockid_t clock);

#endif
