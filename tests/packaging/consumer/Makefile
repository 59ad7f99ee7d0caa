# Stands for another project. The tests copy it out of the checkout and add readme.c.
CFLAGS = -O3 -Wall -Wextra -Werror $(shell pkg-config --cflags sumac)
LDFLAGS = -Wl,-rpath,$(shell pkg-config --variable=libdir sumac)
LDLIBS = $(shell pkg-config --libs sumac)

operator operator.o: CC = $(shell pkg-config --variable=kernel_cc sumac)
operator.o: CFLAGS += $(shell pkg-config --variable=kernel_cflags sumac)
operator: LDLIBS += $(shell pkg-config --variable=kernel_libs sumac)
operator: operator.o

operator_gcc: operator.c
	gcc $(CFLAGS) $(LDFLAGS) -o $@ $< $(LDLIBS) -lm

ranks: CC = mpicc
ranks: LDLIBS = $(shell pkg-config --libs sumac-mpi)
