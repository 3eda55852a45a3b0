/* Programs that were written for Open MPI include this for its extensions. Hawser has those for
   fault tolerance, and declares them in mpi.h. */
#include "mpi.h"
