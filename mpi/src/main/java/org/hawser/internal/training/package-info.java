/** The job from which the JDK learns which classes to load ahead of time. */
@NullMarked
package org.hawser.internal.training;

import org.jspecify.annotations.NullMarked;
