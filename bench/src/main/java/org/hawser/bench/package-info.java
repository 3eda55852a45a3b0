/** The benchmark: programs to time, and the driver that interleaves them. */
@NullMarked
package org.hawser.bench;

import org.jspecify.annotations.NullMarked;
