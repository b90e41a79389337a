/* The few things that Cython cannot say in a portable way: bit scans, prefetch, newer instructions, a clock. */
#ifndef DSAI_PORTABLE_H
#define DSAI_PORTABLE_H

#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
static inline int dsai_lowest(uint64_t bits) { unsigned long i; _BitScanForward64(&i, bits); return (int)i; }
static inline int dsai_highest(uint64_t bits) { unsigned long i; _BitScanReverse64(&i, bits); return (int)i; }
#else
static inline int dsai_lowest(uint64_t bits) { return __builtin_ctzll(bits); }
static inline int dsai_highest(uint64_t bits) { return 63 ^ __builtin_clzll(bits); }
#endif

#ifdef __GNUC__
#define dsai_prefetch(address) __builtin_prefetch(address)
#else
#define dsai_prefetch(address) ((void)(address))
#endif

/* Without a POPCNT flag the compiler's builtin is a library call, which is slower than this. */
static inline int dsai_count(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555ULL;
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL);
    return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56);
}

/* A function marked DSAI_AVX2 is compiled, with all that it calls, for processors since about 2013.
   It may run only where `has_avx2` says so. */
#if defined(__x86_64__) && defined(__GNUC__)
#define DSAI_HAS_AVX2_PATH
#define DSAI_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt"), flatten))
static inline int has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")
        && __builtin_cpu_supports("popcnt");
}
#else
#define DSAI_AVX2
static inline int has_avx2(void) { return 0; }
#endif

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
static inline double dsai_seconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}
#else
#include <time.h>
static inline double dsai_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
#endif

#endif
