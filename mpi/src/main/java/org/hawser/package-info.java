/** What Hawser offers beyond MPI. */
@NullMarked
package org.hawser;

import org.jspecify.annotations.NullMarked;
