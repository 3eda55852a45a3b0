/** Ordered delivery of frames between two processes. */
@NullMarked
package org.hawser.internal.link;

import org.jspecify.annotations.NullMarked;
