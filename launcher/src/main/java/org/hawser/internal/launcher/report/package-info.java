/** The files that tell what a job did. */
@NullMarked
package org.hawser.internal.launcher.report;

import org.jspecify.annotations.NullMarked;
