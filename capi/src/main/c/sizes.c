/* MPI_Type_size of a predefined datatype, which programs ask for in their innermost loops. Its
   answer never changes, so this shortcut needs no loan, and serves replicas too. */
#include "shortcuts.h"

enum { KNOWN = 64 };

/* The size is 0 for any other handle. */
static struct { long type, bytes; } known[KNOWN];

bool hawser_type_size(int id, long *arguments, int count) {
  long type = arguments[1], result = arguments[count];
  unsigned place = hawser_place_of(type) % KNOWN;
  if (known[place].type != type) {
    known[place].type = type;
    known[place].bytes = 0;
    hawser_predefined_size(hawser_current_call(), type, &known[place].bytes);
  }
  if (known[place].bytes == 0 || result < LOWEST_ADDRESS) {
    return false;
  } else if (id % 2 != 0) {
    /* The large-count form has the odd id. */
    *(long *)result = known[place].bytes;
  } else {
    *(int *)result = (int)known[place].bytes;
  }
  return true;
}
