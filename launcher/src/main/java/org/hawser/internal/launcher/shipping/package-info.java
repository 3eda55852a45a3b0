/** Gets a program's classes to hosts that lack them. */
@NullMarked
package org.hawser.internal.launcher.shipping;

import org.jspecify.annotations.NullMarked;
