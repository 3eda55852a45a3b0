/** Collections for hot paths: they box nothing and draw no identity hashes. */
@NullMarked
package org.hawser.internal.collection;

import org.jspecify.annotations.NullMarked;
