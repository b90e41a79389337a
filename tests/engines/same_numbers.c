/* Runs each of the net's inner loops on vectors and as portable C, on random numbers, and compares them. */
#include <stdio.h>
#include <stdlib.h>

#include "net/vectors.h"

#ifndef DSAI_VECTOR_BYTES
#error "this processor has no vector path"
#endif

enum { ROWS = 50 };
static Row rows[ROWS];
static Sums before[4], sums[2][4];
static Pooled pooled[2][4];
static uint16_t old[4 * BLOCK], now[4 * BLOCK];

static int within(int most) { return rand() % (2 * most + 1) - most; }

static int differs(int seats) {
    uint64_t sets[10];
    uint8_t worths[10], tallies[2][64];
    int16_t matrix[PAIRS * HIDDEN];
    int32_t totals[2][HIDDEN] = {0};
    for (int k = 0; k < 10; k++) sets[k] = (uint64_t)rand() << 40 ^ (uint64_t)rand() << 20 ^ rand(), worths[k] = rand() % 25;
    for (size_t k = 0; k < sizeof rows / 2; k++) ((int16_t *)rows)[k] = within(63) + 256 * within(63);
    for (size_t k = 0; k < sizeof before / 2; k++) ((int16_t *)before)[k] = within(200);
    for (int k = 0; k < PAIRS * HIDDEN; k++) matrix[k] = within(8000);
    for (int i = 0; i < seats * BLOCK; i++) old[i] = rand() % ROWS, now[i] = rand() % 20 ? old[i] : rand() % ROWS;

    tally_vectors(sets, worths, 10, tallies[0]);
    tally_portable(sets, worths, 10, tallies[1]);
    update_vectors(before, sums[0], rows, old, now, pooled[0], seats);
    update_portable(before, sums[1], rows, old, now, pooled[1], seats);
    multiply_vectors(matrix, pooled[0][0], PAIRS, totals[0], HIDDEN);
    multiply_portable(matrix, pooled[1][0], PAIRS, totals[1], HIDDEN);
    return memcmp(tallies[0], tallies[1], 64) || memcmp(sums[0], sums[1], seats * sizeof(Sums))
        || memcmp(pooled[0], pooled[1], seats * sizeof(Pooled)) || memcmp(totals[0], totals[1], sizeof totals[0]);
}

int main(void) {
    for (int round = 0; round < 300; round++)
        if (differs(2 + round % 3)) return 1;
    puts("the same");
}
