/* Linked statically, so no preloaded library can reach it. */
#include <stdio.h>

int main(void) { return fputs("once\n", fopen("once", "a")) < 0; }
