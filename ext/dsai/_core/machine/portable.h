/* What Cython cannot say in a portable way: bit scans, prefetch, huge pages, newer instructions, a clock. */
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

#if defined(__GNUC__) && (defined(__aarch64__) || defined(__wasm__))
static inline int dsai_count(uint64_t bits) { return __builtin_popcountll(bits); }
#else
/* Without a POPCNT flag the compiler's builtin is a library call, which is slower than this. */
static inline int dsai_count(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555ULL;
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL);
    return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56);
}
#endif

/* A function marked DSAI_VECTORS is compiled, with all that it calls, for the processor's vectors.
   It may run only where `has_vectors` says so. */
#if defined(__x86_64__) && defined(__GNUC__)
#define DSAI_VECTOR_BYTES 32 /* AVX2, which processors have had since about 2013 */
#define DSAI_VECTORS __attribute__((target("avx2,bmi,bmi2,popcnt"), flatten))
static inline int has_vectors(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")
        && __builtin_cpu_supports("popcnt");
}
#elif defined(__GNUC__) && (defined(__aarch64__) || defined(__wasm_simd128__))
#define DSAI_VECTOR_BYTES 16
#define DSAI_VECTORS __attribute__((flatten))
static inline int has_vectors(void) { return 1; }
#else
#define DSAI_VECTORS
static inline int has_vectors(void) { return 0; }
#endif

/* The same for AVX-512 with VNNI. Not on Windows, where GCC does not align the stack for it. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define DSAI_WIDE_BYTES 64
#define DSAI_WIDE __attribute__((target("avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512vnni"), flatten))
static inline int has_wide_vectors(void) {
    return has_vectors() && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")
        && __builtin_cpu_supports("avx512vnni");
}
#else
#define DSAI_WIDE
static inline int has_wide_vectors(void) { return 0; }
#endif

/* A large table is read at random, and in small pages each read would first have to look its page up. */
#ifdef __linux__
#include <sys/mman.h>
static inline void dsai_prefer_huge_pages(void *memory, size_t size) {
    const size_t page = 1 << 21, skipped = -(size_t)memory % page;
    madvise((char *)memory + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
}
#else
#define dsai_prefer_huge_pages(memory, size) ((void)0)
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
