/* Random numbers that twins share, and those that they must not. */
#ifndef HAWSER_RANDOM_H
#define HAWSER_RANDOM_H
#include "twin.h"

/* The kernel's entropy. */
void draw_entropy(void *into, size_t size);

/* What draw_random gives if the code at `caller` works for the program, and otherwise entropy. */
void draw_for(const void *caller, void *into, size_t size);

/* A number that depends on the rank's secret and `label` alone, and takes nothing from a strand. */
uint64_t derive_random(uint64_t label);

#endif
