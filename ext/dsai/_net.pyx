"""Runs the net. Only the inputs that differ from the last position's are added and taken away."""

from libc.math cimport isfinite
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from dsai._inputs cimport describe

cdef extern from "vectors.h" nogil:
    bint has_avx2()
    void update_avx2(Sum* sums, const Row* rows, const uint16_t* old, const uint16_t* now, int n)
    void update_portable(Sum* sums, const Row* rows, const uint16_t* old, const uint16_t* now, int n)
    void forward_avx2(const Sum* sums, const int16_t* weights, int16_t* pooled, int32_t* hidden)
    void forward_portable(const Sum* sums, const int16_t* weights, int16_t* pooled, int32_t* hidden)

SIZE = sizeof(Weights)
PATHS = ("avx2", "portable") if has_avx2() else ("portable",)
cdef bint use_avx2 = has_avx2()


def choose_path(str path):
    """Make the whole process use one of PATHS. They give the same numbers; this is for the tests."""
    global use_avx2
    use_avx2 = PATHS[PATHS.index(path)] == "avx2"


cdef class Net:
    def __cinit__(self, bytes packed=None):
        self.memory = calloc(1, sizeof(Weights) + 64)
        if not self.memory:
            raise MemoryError
        self.weights = <Weights*>((<size_t>self.memory + 63) & ~<size_t>63)  # rows start on cache lines
        if packed is None:
            return
        if len(packed) != SIZE:
            raise ValueError("a net has the wrong size")
        memcpy(self.weights, <const char*>packed, sizeof(Weights))
        cdef const float* number = self.weights.hidden_bias
        while number < <const float*>(self.weights + 1):
            if not (isfinite(number[0]) and abs(number[0]) < 1000):
                raise ValueError("a net holds a number that is out of range")
            number += 1

    def __dealloc__(self):
        free(self.memory)

    def pack(self):
        return (<const char*>self.weights)[:sizeof(Weights)]


cdef void run_net(const Weights* weights, View* view, const State* s, int viewer) noexcept nogil:
    """Leaves the result in `view.outputs`. A view serves one set of weights and one number of decks."""
    cdef uint16_t* inputs = view.sight.inputs
    cdef int32_t totals[HIDDEN]
    cdef float outputs[OUTPUTS]
    cdef float unit
    cdef int j, k, n = s.rules.decks * BLOCK
    describe(s, viewer, &view.sight)
    if use_avx2:
        update_avx2(<Sum*>view.sums, <const Row*>weights.rows, view.inputs, inputs, n)
        forward_avx2(<const Sum*>view.sums, &weights.hidden[0][0][0], view.pooled, totals)
    else:
        update_portable(<Sum*>view.sums, <const Row*>weights.rows, view.inputs, inputs, n)
        forward_portable(<const Sum*>view.sums, &weights.hidden[0][0][0], view.pooled, totals)
    memcpy(view.inputs, inputs, n * sizeof(uint16_t))

    for j in range(HIDDEN):
        unit = <float>totals[j] / <float>(HIDDEN_UNIT * HIDDEN_UNIT) + weights.hidden_bias[j]
        view.hidden[j] = unit if unit > <float>0 else <float>0
    memcpy(outputs, weights.output_bias, sizeof(outputs))
    for j in range(HIDDEN):
        for k in range(OUTPUTS):
            outputs[k] += view.hidden[j] * weights.output[j][k]
    memcpy(view.outputs, outputs, sizeof(outputs))
