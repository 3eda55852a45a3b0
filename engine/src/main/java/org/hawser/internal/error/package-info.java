/** The errors that every layer may raise. */
@NullMarked
package org.hawser.internal.error;

import org.jspecify.annotations.NullMarked;
