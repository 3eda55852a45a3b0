/** Which processes a job has, and which of them live. */
@NullMarked
package org.hawser.internal.job;

import org.jspecify.annotations.NullMarked;
