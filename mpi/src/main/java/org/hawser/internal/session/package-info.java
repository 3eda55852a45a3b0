/** The state that the Java interfaces of one process share. */
@NullMarked
package org.hawser.internal.session;

import org.jspecify.annotations.NullMarked;
