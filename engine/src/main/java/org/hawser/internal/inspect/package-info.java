/** What ranks are doing, whether they are deadlocked, and how to say so. It does no I/O. */
@NullMarked
package org.hawser.internal.inspect;

import org.jspecify.annotations.NullMarked;
