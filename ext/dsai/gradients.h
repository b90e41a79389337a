/* The inner loops of training. They are plain C, compiled twice so that the compiler may use AVX2. */
#ifndef DSAI_GRADIENTS_H
#define DSAI_GRADIENTS_H

#include <math.h>

#include "vectors.h"

#ifdef __GNUC__
#define BODY static inline __attribute__((always_inline))
#else
#define BODY static inline
#endif
#define TWICE(name, parameters, arguments) \
    DSAI_AVX2 static void name##_avx2 parameters { name##_body arguments; } \
    static inline void name parameters { if (has_avx2()) name##_avx2 arguments; else name##_body arguments; }

/* target += factor * source */
BODY void add_scaled_body(float *__restrict target, const float *__restrict source, float factor, int n) {
    for (int k = 0; k < n; k++) target[k] += factor * source[k];
}
TWICE(add_scaled, (float *target, const float *source, float factor, int n), (target, source, factor, n))

/* A clipped unit has no slope, and most would stay clipped for good. A faint pull brings them back. */
BODY float through_clip(int unit, int partner, float slope) {
    int full = (unsigned)unit / UNIT, empty = (unsigned)(UNIT - unit) / UNIT; /* no comparisons, or the loop is not vectorized */
    return (float)(partner & (full + empty - 1)) * slope * (1.0f / UNIT) + (float)(full - empty) * 1e-5f;
}

/* Carry the slope at one suit's products back to its units, and add it to that suit's total and the shared one. */
BODY void back_through_pairs_body(const int16_t *own, const int16_t *shared, const float *__restrict slope,
                                  float *__restrict own_total, float *__restrict shared_total) {
    for (int k = 0; k < PAIRS; k++) {
        int a = clipped_unit(own[k], shared[k]), b = clipped_unit(own[PAIRS + k], shared[PAIRS + k]);
        float at_a = through_clip(a, b, slope[k]);
        float at_b = through_clip(b, a, slope[k]);
        own_total[k] += at_a, shared_total[k] += at_a;
        own_total[PAIRS + k] += at_b, shared_total[PAIRS + k] += at_b;
    }
}
TWICE(back_through_pairs, (const int16_t *own, const int16_t *shared, const float *slope, float *own_total, float *shared_total),
      (own, shared, slope, own_total, shared_total))

/* One suit's products, and what the two suit heads make of them. */
BODY void run_suit_heads_body(const int16_t *own, const int16_t *shared, const float *__restrict heads,
                              float *__restrict products, float *__restrict outputs) {
    for (int k = 0; k < PAIRS; k++)
        products[k] = (float)(int16_t)(clipped_unit(own[k], shared[k]) * clipped_unit(own[PAIRS + k], shared[PAIRS + k]))
            * (1.0f / UNIT / UNIT);
    for (int head = 0; head < 2; head++, heads += PAIRS) {
        float lanes[8] = {0}; /* eight running sums, as a compiler may not reorder a single one */
        for (int k = 0; k < PAIRS; k += 8)
            for (int j = 0; j < 8; j++) lanes[j] += products[k + j] * heads[k + j];
        outputs[head] = lanes[0] + lanes[1] + (lanes[2] + lanes[3]) + (lanes[4] + lanes[5] + (lanes[6] + lanes[7]));
    }
}
TWICE(run_suit_heads, (const int16_t *own, const int16_t *shared, const float *heads, float *products, float *outputs),
      (own, shared, heads, products, outputs))

/* One AdamW step, which also clears the gradient. Values stay within what the integers can hold. */
BODY void adam_body(float *__restrict values, float *__restrict gradient, float *__restrict mean,
                    float *__restrict square, float rate, float decay, float limit, int n) {
    for (int k = 0; k < n; k++) {
        float g = gradient[k] + 1e-12f; /* keeps the averages away from slow denormal numbers */
        mean[k] += 0.1f * (g - mean[k]);
        square[k] += 0.002f * (g * g - square[k]);
        float value = values[k] - rate * (mean[k] / (sqrtf(square[k]) + 1e-3f) + decay * values[k]);
        value = value < limit ? value : limit;
        values[k] = value > -limit ? value : -limit;
        gradient[k] = 0;
    }
}
TWICE(adam, (float *values, float *gradient, float *mean, float *square, float rate, float decay, float limit, int n),
      (values, gradient, mean, square, rate, decay, limit, n))

BODY void quantize_rows_body(uint16_t *__restrict rows, const float *__restrict values, int n) {
    for (; n > 0; n--, rows += PAIRS, values += WIDTH)
        for (int k = 0; k < PAIRS; k++)
            rows[k] = (uint16_t)((int)(values[k] * UNIT + (UNIT + 0.5f)) | (int)(values[PAIRS + k] * UNIT + (UNIT + 0.5f)) << 8);
}
TWICE(quantize_rows, (uint16_t *rows, const float *values, int n), (rows, values, n))

#endif
