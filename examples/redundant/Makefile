# make && ../../aliases/mpirun --redundant -np 4 ./app
CC = $(dir $(lastword $(MAKEFILE_LIST)))../../aliases/mpicc
CFLAGS = -O2 -Wall -Wextra
VPATH = $(dir $(lastword $(MAKEFILE_LIST)))

app: app.c

clean:
	rm -f app

.PHONY: clean
