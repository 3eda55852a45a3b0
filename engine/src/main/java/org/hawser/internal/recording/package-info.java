/** What a process records for {@code --stats} and {@code --trace}, and how that travels. */
@NullMarked
package org.hawser.internal.recording;

import org.jspecify.annotations.NullMarked;
