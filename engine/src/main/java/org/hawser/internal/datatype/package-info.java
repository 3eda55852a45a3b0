/** Layout, packing and reduction of users' data. A leaf that every layer may use. */
@NullMarked
package org.hawser.internal.datatype;

import org.jspecify.annotations.NullMarked;
