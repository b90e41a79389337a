/* The net's inner loops, each as portable C and on vectors. The two give the same numbers. */
#ifndef DSAI_VECTORS_H
#define DSAI_VECTORS_H

#include <string.h>

#include "machine/lanes.h"

enum {
    WIDTH = 96,        /* first-layer units for each seat and suit */
    PAIRS = WIDTH / 2, /* they are multiplied in pairs, and the products summed over the suits */
    HIDDEN = 32,
    UNIT = 128,        /* 1.0 in the first layer; 1.0 is 1024 in a product, and from there on */
    BLOCK = 256,       /* inputs for each seat */
    SUIT_INPUTS = 224, /* in a block, these go to the sum of suit `index & 3`; the rest to SHARED */
    SHARED = 4
};

/* What an input adds for the seat that it speaks of, and for each other seat. A number holds the weights
   of a pair, as first + 256 * second. Each is within 63 of 0, so a difference of two still comes apart. */
typedef int16_t Row[2][PAIRS];
/* One seat's units, for each suit and for SHARED. The first units of the pairs come first. */
typedef int16_t Sums[5][WIDTH];
typedef int16_t Pooled[PAIRS];

static inline int sum_of_input(int index) { return (index & (BLOCK - 1)) < SUIT_INPUTS ? index & 3 : SHARED; }

static inline int16_t clipped_unit(int16_t own, int16_t shared) {
    int16_t unit = (int16_t)(own + shared);
    unit = unit < 0 ? 0 : unit;
    return unit > UNIT ? UNIT : unit;
}

/* For each of 64 cards, the sum of the worths of the sets that hold it. */
static inline void tally_portable(const uint64_t *sets, const uint8_t *worths, int n, uint8_t *tallies) {
    const uint64_t ones = 0x0101010101010101ULL;
    for (int card = 0; card < 64; card += 8) {
        uint64_t eight = 0;
        for (int k = 0; k < n; k++)
            eight += ((((sets[k] >> card & 255) * ones & 0x8040201008040201ULL) + 127 * ones) >> 7 & ones) * worths[k];
        memcpy(tallies + card, &eight, 8);
    }
}

/* The first layer. From the sums of the inputs `old` it makes those of `now`, and their pooled products. */
static inline void update_portable(const Sums *before, Sums *sums, const Row *rows, const uint16_t *old,
                                   const uint16_t *now, Pooled *pooled, int seats) {
    memcpy(sums, before, seats * sizeof(Sums));
    for (int i = 0; i < seats * BLOCK; i++)
        for (int seat = 0; old[i] != now[i] && seat < seats; seat++) {
            int16_t *sum = sums[seat][sum_of_input(i)];
            const int16_t *in = rows[now[i]][seat != i / BLOCK], *out = rows[old[i]][seat != i / BLOCK];
            for (int k = 0; k < PAIRS; k++) {
                int16_t both = (int16_t)(in[k] - out[k]), second = (int16_t)((both + 128) >> 8);
                sum[k] = (int16_t)(sum[k] + both - 256 * second);
                sum[PAIRS + k] = (int16_t)(sum[PAIRS + k] + second);
            }
        }
    memset(pooled, 0, seats * sizeof(Pooled));
    for (int seat = 0; seat < seats; seat++)
        for (int suit = 0; suit < 4; suit++) {
            const int16_t *own = sums[seat][suit], *shared = sums[seat][SHARED];
            for (int k = 0; k < PAIRS; k++)
                pooled[seat][k] += clipped_unit(own[k], shared[k]) * clipped_unit(own[PAIRS + k], shared[PAIRS + k]) >> 4;
        }
}

/* Add a matrix times a vector of n to m totals. The matrix is [n / 2][m][2], as vectors want it. */
static inline void multiply_portable(const int16_t *matrix, const int16_t *vector, int n, int32_t *totals, int m) {
    for (int k = 0; k < n; k += 2, matrix += 2 * m)
        for (int j = 0; j < m; j++)
            totals[j] = (int32_t)((uint32_t)totals[j] + (uint32_t)(vector[k] * matrix[2 * j])
                                  + (uint32_t)(vector[k + 1] * matrix[2 * j + 1]));
}

#ifdef DSAI_VECTOR_BYTES
#define EACH_VECTOR _Pragma("GCC unroll 2") for (int seat = 0; seat < 2; seat++) \
    _Pragma("GCC unroll 6") for (int k = 0; k < PAIRS / LANES; k++)

DSAI_VECTORS static inline void tally_vectors(const uint64_t *sets, const uint8_t *worths, int n, uint8_t *tallies) {
    const uint64_t ones = 0x0101010101010101ULL;
    const Bytes bits = (Bytes)((Quads){0} + 0x8040201008040201ULL);
    for (int card = 0; card < 64; card += sizeof(Bytes)) {
        Quads places;
        Bytes total = {0};
        for (int k = 0; k < LANES / 4; k++) places[k] = (card / 8 + k) * ones;
        for (int k = 0; k < n; k++)
            total += (Bytes)((PICK_BYTES((Quads){0} + sets[k], places) & bits) == bits) & worths[k];
        *(Bytes *)(tallies + card) = total;
    }
}

/* For one seat's block, a bit for each input of each sum that has changed. A suit has every fourth input,
   so its bits fit in one word. */
DSAI_VECTORS static inline void find_changes(const uint16_t *old, const uint16_t *now, uint64_t *changes) {
    uint64_t words[4];
    for (int k = 0; k < 4; k++) {
        uint64_t same = 0;
        for (int i = 0; i < 64; i += 2 * LANES, old += 2 * LANES, now += 2 * LANES)
            same |= (uint64_t)WORD_BITS((Words)(WORDS(old) == WORDS(now)),
                                        (Words)(WORDS(old + LANES) == WORDS(now + LANES))) << i;
        words[k] = ~same;
    }
    changes[SHARED] = words[3] >> 32;
    words[3] &= 0xFFFFFFFF;
    for (int suit = 0; suit < 4; suit++) {
        changes[suit] = 0;
        for (int k = 0; k < 4; k++) changes[suit] |= (words[k] >> suit & 0x1111111111111111ULL) << k;
    }
}

/* The input that a bit of those words stands for. */
static inline size_t changed_input(int part, size_t bit) {
    return part == SHARED ? bit + SUIT_INPUTS : 64 * (bit & 3) + (bit & 60) + part;
}

DSAI_VECTORS static inline Words clipped_units(Words own, const int16_t *shared) {
    return LESSER(GREATER(own + WORDS(shared), (Words){0}), (Words){0} + (uint16_t)UNIT);
}

/* One sum of the two seats from `first` on. It stays in registers throughout, where `both` holds pairs as a row does. */
DSAI_VECTORS static inline void update_sum(const Sums *before, Sums *sums, const Row *rows, const uint16_t *old,
                                           const uint16_t *now, Pooled *pooled, int seats, int first, int part,
                                           uint64_t changes[4][5]) {
    Words both[2][PAIRS / LANES], second[2][PAIRS / LANES];
    EACH_VECTOR {
        second[seat][k] = WORDS(before[first + seat][part] + PAIRS + LANES * k);
        both[seat][k] = WORDS(before[first + seat][part] + LANES * k) + (second[seat][k] << 8);
    }
    for (int block = 0; block < seats; block++)
        for (uint64_t bits = changes[block][part]; bits; bits &= bits - 1) {
            size_t i = BLOCK * block + changed_input(part, dsai_lowest(bits));
            const Row *in = rows + now[i], *out = rows + old[i];
            EACH_VECTOR {
                size_t half = first + seat != block;
                Words change = WORDS((*in)[half] + LANES * k) - WORDS((*out)[half] + LANES * k);
                both[seat][k] += change;
                second[seat][k] += ROUNDED_HIGH_BYTES(change);
            }
        }
    EACH_VECTOR {
        int16_t *sum = sums[first + seat][part] + LANES * k, *shared = sums[first + seat][SHARED] + LANES * k;
        int16_t *products = pooled[first + seat] + LANES * k;
        Words units = both[seat][k] - (second[seat][k] << 8);
        WORDS(sum) = units, WORDS(sum + PAIRS) = second[seat][k];
        if (part == SHARED)
            WORDS(products) = (Words){0};
        else
            WORDS(products) += clipped_units(units, shared) * clipped_units(second[seat][k], shared + PAIRS) >> 4;
    }
}

/* It works on two seats at a time, so with three the arrays must hold a fourth, whose inputs never change. */
DSAI_VECTORS static inline void update_vectors(const Sums *before, Sums *sums, const Row *rows, const uint16_t *old,
                                               const uint16_t *now, Pooled *pooled, int seats) {
    uint64_t changes[4][5];
    for (int seat = 0; seat < seats; seat++) find_changes(old + BLOCK * seat, now + BLOCK * seat, changes[seat]);
    for (int first = 0; first < seats; first += 2) {
        update_sum(before, sums, rows, old, now, pooled, seats, first, SHARED, changes);
#pragma GCC unroll 1
        for (int suit = 0; suit < 4; suit++)
            update_sum(before, sums, rows, old, now, pooled, seats, first, suit & 3, changes);
    }
}

DSAI_VECTORS static inline void multiply_vectors(const int16_t *matrix, const int16_t *vector, int n, int32_t *totals, int m) {
    Longs sums[2 * HIDDEN / LANES];
    for (int j = 0; j < 2 * m / LANES; j++) sums[j] = ((Longs *)totals)[j];
#pragma GCC unroll 64
    for (int k = 0; k < n; k += 2, matrix += 2 * m) {
        uint32_t two;
        memcpy(&two, vector + k, sizeof two);
        for (int j = 0; j < 2 * m / LANES; j++) sums[j] += PAIRED_PRODUCTS((Longs){0} + two, WORDS(matrix + LANES * j));
    }
    for (int j = 0; j < 2 * m / LANES; j++) ((Longs *)totals)[j] = sums[j];
}
#else
#define tally_vectors tally_portable
#define update_vectors update_portable
#define multiply_vectors multiply_portable
#endif

#ifdef DSAI_WIDE_BYTES
/* In AVX-512 a set of cards is a mask of bytes as it stands. */
DSAI_WIDE static inline void tally_wide(const uint64_t *sets, const uint8_t *worths, int n, uint8_t *tallies) {
    __m512i total = _mm512_setzero_si512();
    for (int k = 0; k < n; k++) total = _mm512_mask_add_epi8(total, sets[k], total, _mm512_set1_epi8(worths[k]));
    _mm512_storeu_si512(tallies, total);
}

/* `multiply` for HIDDEN totals. VNNI multiplies and adds in one slow step, so four sums take turns at each vector. */
DSAI_WIDE static inline void multiply_wide(const int16_t *matrix, const int16_t *vector, int32_t *totals) {
    for (int j = 0; j < HIDDEN; j += DSAI_WIDE_BYTES / 4) {
        __m512i sums[4] = {_mm512_loadu_si512(totals + j)};
#pragma GCC unroll 64
        for (int k = 0; k < PAIRS / 2; k++) {
            int32_t two;
            memcpy(&two, vector + 2 * k, sizeof two);
            sums[k % 4] = _mm512_dpwssd_epi32(sums[k % 4], _mm512_set1_epi32(two),
                                              _mm512_loadu_si512(matrix + 2 * (HIDDEN * k + j)));
        }
        _mm512_storeu_si512(totals + j, _mm512_add_epi32(_mm512_add_epi32(sums[0], sums[1]),
                                                         _mm512_add_epi32(sums[2], sums[3])));
    }
}
#else
#define tally_wide tally_vectors
#define multiply_wide(matrix, vector, totals) multiply_vectors(matrix, vector, PAIRS, totals, HIDDEN)
#endif

#endif
