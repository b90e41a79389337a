"""Runs the net. Only the inputs that differ from an earlier position's are added and taken away."""

from libc.math cimport isfinite
from libc.stdint cimport uint16_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from dsai._core.machine.processor cimport (
    PORTABLE, VECTORS, WIDE, ForVectors, ForWideVectors, Path, chosen_path,
)
from dsai._core.net.inputs cimport describe

from itertools import count

cdef extern from "net/vectors.h" nogil:
    void update_vectors(const Sums*, Sums*, const Row*, const uint16_t*, const uint16_t*, Pooled*, int)
    void update_portable(const Sums*, Sums*, const Row*, const uint16_t*, const uint16_t*, Pooled*, int)
    void multiply_vectors(const int16_t* matrix, const int16_t* vector, int n, int32_t* totals, int m)
    void multiply_portable(const int16_t* matrix, const int16_t* vector, int n, int32_t* totals, int m)
    void multiply_wide(const int16_t* matrix, const int16_t* vector, int32_t* totals)

_SERIALS = count()
SIZE = sizeof(Weights)
SHAPE = {"rows": ROWS, "pairs": PAIRS, "hidden": HIDDEN}


cdef class Net:
    def __cinit__(self, bytes packed=None):
        self.memory = calloc(1, sizeof(Weights) + 64)
        if not self.memory:
            raise MemoryError
        self.weights = <Weights*>on_cache_line(self.memory)
        self.renumber()
        if packed is None:
            return
        if len(packed) != SIZE:
            raise ValueError("a net has the wrong size")
        memcpy(self.weights, <const char*>packed, sizeof(Weights))
        for weight in self.weights.policy:
            if not (isfinite(weight) and abs(weight) < 1000):
                raise ValueError("a net holds a number that is out of range")

    def __dealloc__(self):
        free(self.memory)

    def renumber(self):
        self.serial = next(_SERIALS)

    def pack(self):
        return (<const char*>self.weights)[:sizeof(Weights)]


cdef inline void multiply(
    const int16_t* matrix, const int16_t* vector, int n, int32_t* totals, int m, Path path
) noexcept nogil:
    if path == WIDE and n == PAIRS and m == HIDDEN:
        multiply_wide(matrix, vector, totals)
    elif path != PORTABLE:
        multiply_vectors(matrix, vector, n, totals, m)
    else:
        multiply_portable(matrix, vector, n, totals, m)


cdef inline void run_layers(
    const Weights* weights, const View* before, View* view, int seats, Path path
) noexcept nogil:
    cdef int32_t common[HIDDEN]
    cdef int32_t totals[HIDDEN]
    cdef int16_t total
    cdef int seat, j, k
    if path != PORTABLE:
        update_vectors(<const Sums*>before.sums, <Sums*>view.sums, <const Row*>weights.rows,
                       before.description.inputs, view.description.inputs, <Pooled*>view.pooled, seats)
    else:
        update_portable(<const Sums*>before.sums, <Sums*>view.sums, <const Row*>weights.rows,
                        before.description.inputs, view.description.inputs, <Pooled*>view.pooled, seats)
    for k in range(PAIRS):
        total = 0
        for seat in range(seats):
            total += view.pooled[seat][k]
        view.all_pooled[k] = total
    for j in range(HIDDEN):
        common[j] = weights.hidden_bias[j]
    multiply(weights.from_all[0][0], view.all_pooled, PAIRS, common, HIDDEN, path)
    for seat in range(seats):
        for j in range(HIDDEN):
            totals[j] = common[j]
        multiply(weights.from_own[0][0], view.pooled[seat], PAIRS, totals, HIDDEN, path)
        for j in range(HIDDEN):
            view.hidden[seat][j] = min(max(totals[j] >> 10, 0), 32767)
    for seat in range(seats):
        for k in range(OUTPUTS):
            totals[k] = weights.output_bias[k]
        multiply(weights.output[0][0], view.hidden[seat], HIDDEN, totals, OUTPUTS, path)
        for k in range(OUTPUTS):
            view.outputs[seat][k] = totals[k]


cdef ForVectors run_with_vectors(
    const Weights* weights, const View* before, View* view, int seats
) noexcept nogil:
    if seats == 2:  # with a constant here, the compiler unrolls the loops over seats
        run_layers(weights, before, view, 2, VECTORS)
    else:
        run_layers(weights, before, view, seats, VECTORS)


cdef ForWideVectors run_with_wide_vectors(
    const Weights* weights, const View* before, View* view, int seats
) noexcept nogil:
    if seats == 2:
        run_layers(weights, before, view, 2, WIDE)
    else:
        run_layers(weights, before, view, seats, WIDE)


cdef void run_net(const Weights* weights, const State* s, const View* before, View* view) noexcept nogil:
    """Fill `view`. `before` is all zeros, or another view with the same weights and rules: the more like
    this position, the faster."""
    describe(s, &before.description, &view.description, chosen_path)
    if chosen_path == WIDE:
        run_with_wide_vectors(weights, before, view, s.rules.players)
    elif chosen_path == VECTORS:
        run_with_vectors(weights, before, view, s.rules.players)
    else:
        run_layers(weights, before, view, s.rules.players, PORTABLE)
