/* Vectors, and the few operations on them that C has no operator for: in AVX2, NEON and WebAssembly SIMD.
   All that is built on them is written once. */
#ifndef DSAI_LANES_H
#define DSAI_LANES_H

#include "machine/portable.h"

#ifdef DSAI_VECTOR_BYTES
enum { LANES = DSAI_VECTOR_BYTES / 2 }; /* words in a vector */
#define DSAI_VECTOR(type) type __attribute__((vector_size(DSAI_VECTOR_BYTES), aligned(1), may_alias))
typedef DSAI_VECTOR(uint8_t) Bytes;
typedef DSAI_VECTOR(uint16_t) Words; /* the operations below read them as signed */
typedef DSAI_VECTOR(uint32_t) Longs;
typedef DSAI_VECTOR(uint64_t) Quads;
#define WORDS(address) (*(Words *)(address))

#if defined(__x86_64__)
#include <immintrin.h>
#define BOTH(name, a, b) _mm256_##name((__m256i)(a), (__m256i)(b))
#define PICK_BYTES(a, places) (Bytes) BOTH(shuffle_epi8, a, places)
#define LESSER(a, b) (Words) BOTH(min_epi16, a, b)
#define GREATER(a, b) (Words) BOTH(max_epi16, a, b)
#define ROUNDED_HIGH_BYTES(a) (Words) BOTH(mulhrs_epi16, a, _mm256_set1_epi16(128))
#define PAIRED_PRODUCTS(a, b) (Longs) BOTH(madd_epi16, a, b)
/* A bit for each word of two vectors whose words are all ones or all zeros. */
#define WORD_BITS(a, b) (uint32_t) _mm256_movemask_epi8(_mm256_permute4x64_epi64(BOTH(packs_epi16, a, b), 0xD8))

#elif defined(__aarch64__)
#include <arm_neon.h>
#define PICK_BYTES(a, places) (Bytes) vqtbl1q_u8((uint8x16_t)(a), (uint8x16_t)(places))
#define LESSER(a, b) (Words) vminq_s16((int16x8_t)(a), (int16x8_t)(b))
#define GREATER(a, b) (Words) vmaxq_s16((int16x8_t)(a), (int16x8_t)(b))
#define ROUNDED_HIGH_BYTES(a) (Words) vrshrq_n_s16((int16x8_t)(a), 8)
#define PAIRED_PRODUCTS(a, b) (Longs) vpaddq_s32(vmull_s16(vget_low_s16((int16x8_t)(a)), vget_low_s16((int16x8_t)(b))), \
                                                 vmull_high_s16((int16x8_t)(a), (int16x8_t)(b)))
#define LOW_BITS ((Words){1, 2, 4, 8, 16, 32, 64, 128})
#define WORD_BITS(a, b) (uint32_t) vaddvq_u16((uint16x8_t)(((a) & LOW_BITS) | ((b) & LOW_BITS << 8)))

#else
#include <wasm_simd128.h>
#define BOTH(name, a, b) wasm_##name((v128_t)(a), (v128_t)(b))
#define PICK_BYTES(a, places) (Bytes) BOTH(i8x16_swizzle, a, places)
#define LESSER(a, b) (Words) BOTH(i16x8_min, a, b)
#define GREATER(a, b) (Words) BOTH(i16x8_max, a, b)
#define ROUNDED_HIGH_BYTES(a) (Words) wasm_i16x8_shr((v128_t)((a) + 128), 8)
#define PAIRED_PRODUCTS(a, b) (Longs) BOTH(i32x4_dot_i16x8, a, b)
#define WORD_BITS(a, b) (uint32_t) wasm_i8x16_bitmask(BOTH(i8x16_narrow_i16x8, a, b))
#endif

#endif
#endif
