/* The inner loops of training. They are plain C that the compiler can vectorize. */
#ifndef DSAI_GRADIENTS_H
#define DSAI_GRADIENTS_H

#include <math.h>

#include "net/vectors.h"

#if defined(__GNUC__) && !defined(__clang__)
#define DSAI_NO_OVERLAP _Pragma("GCC ivdep") /* GCC forgets `__restrict` where it inlines a function */
#else
#define DSAI_NO_OVERLAP
#endif

/* target += factor * source */
static inline void add_scaled(float *__restrict target, const float *__restrict source, float factor, int n) {
    DSAI_NO_OVERLAP
    for (int k = 0; k < n; k++) target[k] += factor * source[k];
}

/* A bit for each of 64 inputs that differs. */
static inline uint64_t changed_inputs(const uint16_t *old, const uint16_t *now) {
    uint8_t differs[64];
    uint64_t bits = 0, eight;
    for (int i = 0; i < 64; i++) differs[i] = old[i] != now[i];
    for (int i = 0; i < 64; i += 8) {
        memcpy(&eight, differs + i, 8);
        bits |= eight * 0x0102040810204080ULL >> 56 << i;
    }
    return bits;
}

/* A clipped unit has no slope, and most would stay clipped for good. A faint pull brings them back. */
static inline float through_clip(int unit, int partner, float slope) {
    int full = (unsigned)unit / UNIT, empty = (unsigned)(UNIT - unit) / UNIT; /* no comparisons, or the loop is not vectorized */
    return (float)(partner & (full + empty - 1)) * slope * (1.0f / UNIT) + (float)(full - empty) * 1e-6f;
}

/* Carry the slope at one suit's products back to its units, and add it to that suit's total and the shared one. */
static inline void back_through_pairs(const int16_t *own, const int16_t *shared, const float *__restrict slope,
                                      float *__restrict own_total, float *__restrict shared_total) {
    for (int k = 0; k < PAIRS; k++) {
        int a = clipped_unit(own[k], shared[k]), b = clipped_unit(own[PAIRS + k], shared[PAIRS + k]);
        float at_a = through_clip(a, b, slope[k]);
        float at_b = through_clip(b, a, slope[k]);
        own_total[k] += at_a, shared_total[k] += at_a;
        own_total[PAIRS + k] += at_b, shared_total[PAIRS + k] += at_b;
    }
}

static inline void multiply_pairs(const int16_t *own, const int16_t *shared, float *__restrict products) {
    for (int k = 0; k < PAIRS; k++)
        products[k] = (float)(int16_t)(clipped_unit(own[k], shared[k]) * clipped_unit(own[PAIRS + k], shared[PAIRS + k]))
            * (1.0f / UNIT / UNIT);
}

static inline float dot(const float *a, const float *b, int n) {
    float lanes[8] = {0}; /* eight running sums, as a compiler may not reorder a single one */
    for (int k = 0; k < n; k += 8)
        for (int j = 0; j < 8; j++) lanes[j] += a[k + j] * b[k + j];
    return lanes[0] + lanes[4] + (lanes[2] + lanes[6]) + (lanes[1] + lanes[5] + (lanes[3] + lanes[7]));
}

/* Turn a gradient into Adam's step. */
static inline void adam_step(float *__restrict gradient, float *__restrict mean, float *__restrict square, int n) {
    for (int k = 0; k < n; k++) {
        float g = gradient[k] + 1e-12f; /* keeps the averages away from slow denormal numbers */
        mean[k] += 0.1f * (g - mean[k]);
        square[k] += 0.002f * (g * g - square[k]);
        gradient[k] = mean[k] / (sqrtf(square[k]) + 1e-3f);
    }
}

static inline void take_step(float *__restrict values, const float *__restrict step, float rate, float decay, float limit, int n) {
    for (int k = 0; k < n; k++) {
        float value = values[k] - rate * (step[k] + decay * values[k]);
        value = value < limit ? value : limit;
        values[k] = value > -limit ? value : -limit;
    }
}

static inline void quantize_rows(int16_t *__restrict rows, const float *__restrict values, int n) {
    for (n *= 2; n > 0; n--, rows += PAIRS, values += WIDTH)
        for (int k = 0; k < PAIRS; k++) /* a cast rounds towards 0, so go by way of positive numbers */
            rows[k] = (int16_t)((int)(values[k] * UNIT + 64.5f) + 256 * (int)(values[PAIRS + k] * UNIT + 64.5f) - 257 * 64);
}

#endif
