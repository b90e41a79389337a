/* The net's inner loops: an AVX2 path, chosen at run time, and a portable one that gives the same numbers. */
#ifndef DSAI_VECTORS_H
#define DSAI_VECTORS_H

#include "portable.h"

enum {
    WIDTH = 192,        /* first-layer units for each suit */
    PAIRS = WIDTH / 2,  /* they are multiplied in pairs, and the products summed over the suits */
    HIDDEN = 32,
    UNIT = 128,         /* 1.0 in the first layer; 1.0 is 1024 in a product and in a hidden weight */
    BLOCK = 128,        /* inputs for each layout */
    SUIT_INPUTS = 108   /* in a block, these go to the sum of suit `index & 3`; the rest to all four */
};

/* Fetching rows is what takes the time, so a weight is one byte, offset by UNIT. A word holds a pair. */
typedef uint16_t Row[PAIRS];
typedef int16_t Sum[WIDTH]; /* the first unit of each pair, and then the second */

static inline int sum_of_input(int index) { return (index & (BLOCK - 1)) < SUIT_INPUTS ? index & 3 : 4; }

static inline int16_t clipped_unit(int16_t own, int16_t shared) {
    int16_t unit = (int16_t)(own + shared);
    unit = unit < 0 ? 0 : unit;
    return unit > UNIT ? UNIT : unit;
}

static inline void update_portable(Sum *sums, const Row *rows, const uint16_t *old, const uint16_t *now, int n) {
    for (int i = 0; i < n; i++)
        if (old[i] != now[i]) {
            int16_t *sum = sums[sum_of_input(i)];
            const uint16_t *in = rows[now[i]], *out = rows[old[i]];
            for (int k = 0; k < PAIRS; k++) {
                int first = (in[k] & 255) - (out[k] & 255), second = (in[k] >> 8) - (out[k] >> 8);
                sum[k] = (int16_t)(sum[k] + first);
                sum[PAIRS + k] = (int16_t)(sum[PAIRS + k] + second);
            }
        }
}

/* `weights` is [PAIRS / 2][HIDDEN][2], the order that the AVX2 multiply-add wants. */
static inline void forward_portable(const Sum *sums, const int16_t *weights, int16_t *pooled, int32_t *hidden) {
    uint32_t totals[HIDDEN] = {0};
    for (int k = 0; k < PAIRS; k++) pooled[k] = 0;
    for (int suit = 0; suit < 4; suit++)
        for (int k = 0; k < PAIRS; k++)
            pooled[k] += clipped_unit(sums[suit][k], sums[4][k])
                * clipped_unit(sums[suit][PAIRS + k], sums[4][PAIRS + k]) >> 4;
    for (int k = 0; k < PAIRS; k += 2, weights += 2 * HIDDEN)
        for (int j = 0; j < HIDDEN; j++)
            totals[j] += (uint32_t)(pooled[k] * weights[2 * j] + pooled[k + 1] * weights[2 * j + 1]);
    for (int j = 0; j < HIDDEN; j++) hidden[j] = (int32_t)totals[j];
}

#if defined(__x86_64__) && defined(__GNUC__)
#define DSAI_AVX2 __attribute__((target("avx2")))
#include <immintrin.h>
#include <string.h>
#define LOAD(p) _mm256_loadu_si256((const __m256i *)(p))
#define STORE(p, v) _mm256_storeu_si256((__m256i *)(p), v)

static inline int has_avx2(void) { return __builtin_cpu_supports("avx2") != 0; }

/* A bit for each of 32 inputs that differs. */
DSAI_AVX2 static inline uint64_t changed_avx2(const uint16_t *old, const uint16_t *now) {
    __m256i same = _mm256_packs_epi16(_mm256_cmpeq_epi16(LOAD(old), LOAD(now)),
                                      _mm256_cmpeq_epi16(LOAD(old + 16), LOAD(now + 16)));
    return (uint32_t)~_mm256_movemask_epi8(_mm256_permute4x64_epi64(same, 0xD8));
}

DSAI_AVX2 static inline void update_avx2(Sum *sums, const Row *rows, const uint16_t *old, const uint16_t *now, int n) {
    uint16_t changes[4 * BLOCK];
    int count = 0;
    for (int start = 0; start < n; start += 64) { /* ask for all the rows before the first is needed */
        uint64_t changed = changed_avx2(old + start, now + start) | changed_avx2(old + start + 32, now + start + 32) << 32;
        for (; changed; changed &= changed - 1) {
            int i = changes[count++] = (uint16_t)(start + dsai_lowest(changed));
            for (int k = 0; k < PAIRS; k += 32) __builtin_prefetch(rows[now[i]] + k), __builtin_prefetch(rows[old[i]] + k);
        }
    }
    for (const uint16_t *i = changes; i < changes + count; i++) {
        int16_t *sum = sums[sum_of_input(*i)];
        const uint16_t *in_row = rows[now[*i]], *out_row = rows[old[*i]];
        for (int k = 0; k < PAIRS; k += 16) {
            __m256i in = LOAD(in_row + k), out = LOAD(out_row + k);
            __m256i second = _mm256_sub_epi16(_mm256_srli_epi16(in, 8), _mm256_srli_epi16(out, 8));
            __m256i first = _mm256_sub_epi16(_mm256_sub_epi16(in, out), _mm256_slli_epi16(second, 8));
            STORE(sum + k, _mm256_add_epi16(LOAD(sum + k), first));
            STORE(sum + PAIRS + k, _mm256_add_epi16(LOAD(sum + PAIRS + k), second));
        }
    }
}

/* 64 times the clipped units, so that the high half of a product is the product >> 4. */
DSAI_AVX2 static inline __m256i units_avx2(const int16_t *own, const int16_t *shared) {
    __m256i units = _mm256_max_epi16(_mm256_add_epi16(LOAD(own), LOAD(shared)), _mm256_setzero_si256());
    return _mm256_slli_epi16(_mm256_min_epi16(units, _mm256_set1_epi16(UNIT)), 6);
}

DSAI_AVX2 static inline void forward_avx2(const Sum *sums, const int16_t *weights, int16_t *pooled, int32_t *hidden) {
    __m256i totals[HIDDEN / 8];
    for (int k = 0; k < PAIRS; k += 16) {
        __m256i total = _mm256_setzero_si256();
        for (int suit = 0; suit < 4; suit++)
            total = _mm256_add_epi16(total, _mm256_mulhi_epi16(units_avx2(sums[suit] + k, sums[4] + k),
                                                               units_avx2(sums[suit] + PAIRS + k, sums[4] + PAIRS + k)));
        STORE(pooled + k, total);
    }
    for (int j = 0; j < HIDDEN / 8; j++) totals[j] = _mm256_setzero_si256();
    for (int k = 0; k < PAIRS; k += 2, weights += 2 * HIDDEN) {
        int32_t two;
        memcpy(&two, pooled + k, sizeof two);
        for (int j = 0; j < HIDDEN / 8; j++)
            totals[j] = _mm256_add_epi32(totals[j], _mm256_madd_epi16(_mm256_set1_epi32(two), LOAD(weights + 16 * j)));
    }
    for (int j = 0; j < HIDDEN / 8; j++) STORE(hidden + 8 * j, totals[j]);
}
#else
#define DSAI_AVX2
static inline int has_avx2(void) { return 0; }
#define update_avx2 update_portable
#define forward_avx2 forward_portable
#endif

#endif
