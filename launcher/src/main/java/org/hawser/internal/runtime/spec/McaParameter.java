package org.hawser.internal.runtime.spec;

/**
 * A setting of Open MPI's, which a program on that library reads from a variable.
 *
 * @param words as the user wrote it
 * @param isHonoured whether Hawser reads it too, for its own library
 */
public record McaParameter(String words, String variable, String value, boolean isHonoured) {}
