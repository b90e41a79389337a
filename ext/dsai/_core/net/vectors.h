/* The net's inner loops, each as portable C and in AVX2. The two give the same numbers. */
#ifndef DSAI_VECTORS_H
#define DSAI_VECTORS_H

#include <string.h>

#include "machine/portable.h"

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

/* Add a matrix times a vector of n to m totals. The matrix is [n / 2][m][2], as AVX2 wants it. */
static inline void multiply_portable(const int16_t *matrix, const int16_t *vector, int n, int32_t *totals, int m) {
    for (int k = 0; k < n; k += 2, matrix += 2 * m)
        for (int j = 0; j < m; j++)
            totals[j] = (int32_t)((uint32_t)totals[j] + (uint32_t)(vector[k] * matrix[2 * j])
                                  + (uint32_t)(vector[k + 1] * matrix[2 * j + 1]));
}

#ifdef DSAI_HAS_AVX2_PATH
#include <immintrin.h>
#define LOAD(p) _mm256_loadu_si256((const __m256i *)(p))
#define STORE(p, v) _mm256_storeu_si256((__m256i *)(p), v)
/* Sums are of this type, as GCC runs out of registers when it adds words in an __m256i. */
typedef uint16_t Words __attribute__((vector_size(32), aligned(2), may_alias));
#define WORDS(p) (*(Words *)(p))
#define EACH_VECTOR for (int seat = 0; seat < 2; seat++) for (int k = 0; k < PAIRS / 16; k++)

DSAI_AVX2 static inline void tally_avx2(const uint64_t *sets, const uint8_t *worths, int n, uint8_t *tallies) {
    const uint64_t ones = 0x0101010101010101ULL;
    const __m256i bits = _mm256_set1_epi64x((int64_t)0x8040201008040201ULL);
    for (int half = 0; half < 2; half++) {
        __m256i bytes = _mm256_add_epi8(_mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones), _mm256_set1_epi8(4 * half));
        __m256i total = _mm256_setzero_si256();
        for (int k = 0; k < n; k++) {
            __m256i spread = _mm256_shuffle_epi8(_mm256_set1_epi64x((int64_t)sets[k]), bytes);
            __m256i held = _mm256_cmpeq_epi8(_mm256_and_si256(spread, bits), bits);
            total = _mm256_add_epi8(total, _mm256_and_si256(held, _mm256_set1_epi8(worths[k])));
        }
        STORE(tallies + 32 * half, total);
    }
}

/* A bit for each of 32 inputs that differs. */
DSAI_AVX2 static inline uint64_t changed_avx2(const uint16_t *old, const uint16_t *now) {
    __m256i same = _mm256_packs_epi16(_mm256_cmpeq_epi16(LOAD(old), LOAD(now)),
                                      _mm256_cmpeq_epi16(LOAD(old + 16), LOAD(now + 16)));
    return (uint32_t)~_mm256_movemask_epi8(_mm256_permute4x64_epi64(same, 0xD8));
}

/* For one seat's block, a bit for each input of each sum that has changed. A suit has every fourth input,
   so its bits fit in one word. */
DSAI_AVX2 static inline void find_changes_avx2(const uint16_t *old, const uint16_t *now, uint64_t *changes) {
    uint64_t words[4];
    for (int k = 0; k < 4; k++)
        words[k] = changed_avx2(old + 64 * k, now + 64 * k) | changed_avx2(old + 64 * k + 32, now + 64 * k + 32) << 32;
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

/* 64 times the clipped units, so that the high half of a product is the product >> 4. */
DSAI_AVX2 static inline __m256i units_avx2(Words own, const int16_t *shared) {
    __m256i units = _mm256_max_epi16((__m256i)(own + WORDS(shared)), _mm256_setzero_si256());
    return _mm256_slli_epi16(_mm256_min_epi16(units, _mm256_set1_epi16(UNIT)), 6);
}

/* One sum of the two seats from `first` on. It stays in registers throughout, where `both` holds pairs as a row does. */
DSAI_AVX2 static inline void update_sum_avx2(const Sums *before, Sums *sums, const Row *rows, const uint16_t *old,
                                             const uint16_t *now, Pooled *pooled, int seats, int first, int part,
                                             uint64_t changes[4][5]) {
    Words both[2][PAIRS / 16], second[2][PAIRS / 16];
    EACH_VECTOR {
        second[seat][k] = WORDS(before[first + seat][part] + PAIRS + 16 * k);
        both[seat][k] = WORDS(before[first + seat][part] + 16 * k) + (second[seat][k] << 8);
    }
    for (int blocks = 0; blocks < seats; blocks++)
        for (uint64_t bits = changes[blocks][part]; bits; bits &= bits - 1) {
            size_t i = BLOCK * blocks + changed_input(part, dsai_lowest(bits));
            const Row *in = rows + now[i], *out = rows + old[i];
            EACH_VECTOR {
                size_t half = (size_t)(first + seat != blocks);
                Words change = WORDS((*in)[half] + 16 * k) - WORDS((*out)[half] + 16 * k);
                both[seat][k] += change;
                second[seat][k] += (Words)_mm256_mulhrs_epi16((__m256i)change, _mm256_set1_epi16(128));
            }
        }
    EACH_VECTOR {
        int16_t *sum = sums[first + seat][part] + 16 * k, *shared = sums[first + seat][SHARED] + 16 * k;
        int16_t *products = pooled[first + seat] + 16 * k;
        Words units = both[seat][k] - (second[seat][k] << 8);
        WORDS(sum) = units, WORDS(sum + PAIRS) = second[seat][k];
        STORE(products, part == SHARED ? _mm256_setzero_si256() : _mm256_add_epi16(
            LOAD(products), _mm256_mulhi_epi16(units_avx2(units, shared), units_avx2(second[seat][k], shared + PAIRS))));
    }
}

/* It works on two seats at a time, so with three the arrays must hold a fourth, whose inputs never change. */
DSAI_AVX2 static inline void update_avx2(const Sums *before, Sums *sums, const Row *rows, const uint16_t *old,
                                         const uint16_t *now, Pooled *pooled, int seats) {
    uint64_t changes[4][5];
    for (int seat = 0; seat < seats; seat++) find_changes_avx2(old + BLOCK * seat, now + BLOCK * seat, changes[seat]);
    for (int first = 0; first < seats; first += 2) {
        update_sum_avx2(before, sums, rows, old, now, pooled, seats, first, SHARED, changes);
#pragma GCC unroll 1
        for (int suit = 0; suit < 4; suit++)
            update_sum_avx2(before, sums, rows, old, now, pooled, seats, first, suit & 3, changes);
    }
}

DSAI_AVX2 static inline void multiply_avx2(const int16_t *matrix, const int16_t *vector, int n, int32_t *totals, int m) {
    __m256i sums[HIDDEN / 8];
    for (int j = 0; j < m / 8; j++) sums[j] = LOAD(totals + 8 * j);
#pragma GCC unroll 64
    for (int k = 0; k < n; k += 2, matrix += 2 * m) {
        int32_t two;
        memcpy(&two, vector + k, sizeof two);
        for (int j = 0; j < m / 8; j++)
            sums[j] = _mm256_add_epi32(sums[j], _mm256_madd_epi16(_mm256_set1_epi32(two), LOAD(matrix + 16 * j)));
    }
    for (int j = 0; j < m / 8; j++) STORE(totals + 8 * j, sums[j]);
}
#else
#define tally_avx2 tally_portable
#define update_avx2 update_portable
#define multiply_avx2 multiply_portable
#endif

#endif
