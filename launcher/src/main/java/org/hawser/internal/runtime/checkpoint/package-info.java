/** The folder of {@code --checkpoint}, and the putting back of the program's files. */
@NullMarked
package org.hawser.internal.runtime.checkpoint;

import org.jspecify.annotations.NullMarked;
