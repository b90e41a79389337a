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

/* Carry the slope at one suit's products back to its units, and add it to that suit's total and the shared one. */
BODY void back_through_pairs_body(const int16_t *own, const int16_t *shared, const float *__restrict slope,
                                  float *__restrict own_total, float *__restrict shared_total) {
    for (int k = 0; k < PAIRS; k++) {
        int a = clipped_unit(own[k], shared[k]), b = clipped_unit(own[PAIRS + k], shared[PAIRS + k]);
        float at_a = slope[k] * (float)(b & -((unsigned)(a - 1) < UNIT - 1)) * (1.0f / UNIT);
        float at_b = slope[k] * (float)(a & -((unsigned)(b - 1) < UNIT - 1)) * (1.0f / UNIT);
        own_total[k] += at_a, shared_total[k] += at_a;
        own_total[PAIRS + k] += at_b, shared_total[PAIRS + k] += at_b;
    }
}
TWICE(back_through_pairs, (const int16_t *own, const int16_t *shared, const float *slope, float *own_total, float *shared_total),
      (own, shared, slope, own_total, shared_total))

BODY void pair_products_body(const int16_t *own, const int16_t *shared, float *__restrict products) {
    for (int k = 0; k < PAIRS; k++)
        products[k] = (float)(clipped_unit(own[k], shared[k]) * clipped_unit(own[PAIRS + k], shared[PAIRS + k]))
            * (1.0f / UNIT / UNIT);
}
TWICE(pair_products, (const int16_t *own, const int16_t *shared, float *products), (own, shared, products))

/* One AdamW step, which also clears the gradient. Values stay within what the integers can hold. */
BODY void adam_body(float *__restrict values, float *__restrict gradient, float *__restrict mean,
                    float *__restrict square, float rate, float decay, int n) {
    for (int k = 0; k < n; k++) {
        float g = gradient[k] + 1e-12f; /* keeps the averages away from slow denormal numbers */
        mean[k] += 0.1f * (g - mean[k]);
        square[k] += 0.002f * (g * g - square[k]);
        float value = values[k] - rate * (mean[k] / (sqrtf(square[k]) + 1e-3f) + decay * values[k]);
        value = value < 8.0f ? value : 8.0f;
        values[k] = value > -8.0f ? value : -8.0f;
        gradient[k] = 0;
    }
}
TWICE(adam, (float *values, float *gradient, float *mean, float *square, float rate, float decay, int n),
      (values, gradient, mean, square, rate, decay, n))

BODY void quantize_body(int16_t *__restrict target, const float *__restrict values, float unit, int n) {
    for (int k = 0; k < n; k++) target[k] = (int16_t)((int)(values[k] * unit + 16384.5f) - 16384);
}
TWICE(quantize, (int16_t *target, const float *values, float unit, int n), (target, values, unit, n))

#endif
