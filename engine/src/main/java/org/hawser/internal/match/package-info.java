/** Matching, requests and waiting: the engine as the layers above see it. */
@NullMarked
package org.hawser.internal.match;

import org.jspecify.annotations.NullMarked;
