// The optional compiled forms of blocks.py and of sparsemax's threshold, for float32.
// Arrays are (channels, rows), as there. One task takes one member's blocks through one ghost
// batch, so its activations stay in the cache, and the threads seldom wait for each other.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

using Size = int64_t;
using Gemm = void (*)(const char*, const char*, int*, int*, int*, float*, const float*, int*,
                      const float*, int*, float*, float*, int*);
constexpr float SKIP_FACTOR = 0.70710678f;

struct Blocks {  // must match Blocks in kernels.py
    Size n_rows, ghost_size, n_inputs, width, n_blocks, n_members, n_threads;
    float eps;
    Gemm gemm;
    const float* const* weights;    // for each block, (members, 2 * width, its inputs)
    const float *scales, *shifts;  // (blocks, members, 2 * width)

    Size n_ghosts() const { return (n_rows + ghost_size - 1) / ghost_size; }
    Size inputs_of(Size depth) const { return depth ? width : n_inputs; }
    Size first_channel(Size depth, Size member) const {
        return (depth * n_members + member) * 2 * width;
    }
    // A block keeps its normalised values and gates, and then its output.
    Size kept_by_block() const { return 3 * width * ghost_size; }

    // c (m, n) = a (m, k) b (k, n) + keep * c. BLAS reads by columns, so it is given b first.
    void product(const char* turn, int m, int n, int k, const float* a, int a_stride,
                 const float* b, int b_stride, float keep, float* c, int c_stride) const {
        float one = 1;
        gemm(turn + 1, turn, &n, &m, &k, &one, b, &b_stride, a, &a_stride, &keep, c, &c_stride);
    }
};

// Written out, because a call to std::exp would stop a loop from being vectorised.
static inline float sigmoid(float x) {
    float power = -1.44269504f * x;  // e^-x = 2^power = 2^whole * 2^rest
    power = power < -60 ? -60 : power > 60 ? 60 : power;
    float rounded = power + 12582912.f;  // the sum's lowest bits now hold the nearest whole number
    float rest = power - (rounded - 12582912.f), series = 1.5403530e-4f;
    for (float term : {1.3333558e-3f, 9.6181291e-3f, 5.5504109e-2f, .24022651f, .69314718f, 1.f})
        series = series * rest + term;
    uint32_t bits;
    std::memcpy(&bits, &rounded, 4);
    bits = (bits + 127) << 23;
    std::memcpy(&rounded, &bits, 4);
    return 1 / (1 + series * rounded);
}

// The sum of n terms, several at a time. `term` is given a function that reads an array there.
template <class Term>
static inline float sum(Size n, Term term) {
    typedef float Lanes __attribute__((vector_size(32), aligned(4), may_alias));
    Lanes even = {}, odd = {};
    Size i = 0;
    for (; i + 16 <= n; i += 16) {
        even += term([i](const float* array) { return Lanes(*(const Lanes*)(array + i)); });
        odd += term([i](const float* array) { return Lanes(*(const Lanes*)(array + i + 8)); });
    }
    const Lanes s = even + odd;
    float total = ((s[0] + s[4]) + (s[1] + s[5])) + ((s[2] + s[6]) + (s[3] + s[7]));
    for (; i < n; i++) total += term([i](const float* array) { return array[i]; });
    return total;
}

static void normalise(float* z, Size n, float eps, float& mean_out, float& rstd_out) {
    const float mean = sum(n, [&](auto at) { return at(z); }) / n;
    const float squares = sum(n, [&](auto at) { return (at(z) - mean) * (at(z) - mean); });
    const float rstd = 1 / std::sqrt(squares / n + eps);
    for (Size i = 0; i < n; i++) z[i] = (z[i] - mean) * rstd;
    mean_out = mean, rstd_out = rstd;
}

// From the gradient of a norm's output to that of its input, in place.
static void normalise_backward(float* grad, const float* z, Size n, float gain, float& grad_scale,
                               float& grad_shift) {
    float total = sum(n, [&](auto at) { return at(grad); });
    float along_z = sum(n, [&](auto at) { return at(grad) * at(z); });
    grad_scale += along_z, grad_shift += total;
    total /= n, along_z /= n;
    for (Size i = 0; i < n; i++) grad[i] = gain * (grad[i] - total - along_z * z[i]);
}

// In evaluation `kept` is null: nothing is normalised, and scales and shifts are the whole norm.
// means and rstds are (ghosts, blocks, members, 2 * width).
extern "C" void forward(const Blocks& b, const float* x, float* output, float* kept, float* means,
                        float* rstds) {
    const Size w = b.width, n_tasks = b.n_ghosts() * b.n_members;
#pragma omp parallel num_threads(b.n_threads)
    {
        std::vector<float> scratch(kept ? 0 : b.kept_by_block());
#pragma omp for
        for (Size task = 0; task < n_tasks; task++) {
            const Size ghost = task / b.n_members, member = task % b.n_members;
            const Size start = ghost * b.ghost_size, n = std::min(b.ghost_size, b.n_rows - start);
            const float* input = x + start;
            for (Size depth = 0; depth < b.n_blocks; depth++) {
                const Size k = b.inputs_of(depth), first = b.first_channel(depth, member);
                float* z = kept ? kept + (task * b.n_blocks + depth) * b.kept_by_block()
                                : scratch.data();
                b.product("NN", 2 * w, n, k, b.weights[depth] + member * 2 * w * k, k, input,
                          depth ? n : b.n_rows, 0, z, n);
                const Size place = ghost * b.first_channel(b.n_blocks, 0) + first;
                for (Size c = 0; kept && c < 2 * w; c++)
                    normalise(z + c * n, n, b.eps, means[place + c], rstds[place + c]);
                for (Size c = 0; c < w; c++) {
                    const float *values = z + c * n, *gates = values + w * n;
                    const float *scale = b.scales + first + c, *shift = b.shifts + first + c;
                    const float *skip = depth ? input + c * n : values;
                    const float skips = depth > 0, factor = depth ? SKIP_FACTOR : 1;
                    float* y = z + (2 * w + c) * n;
                    if (depth + 1 == b.n_blocks) y = output + (member * w + c) * b.n_rows + start;
#pragma omp simd
                    for (Size i = 0; i < n; i++) {
                        float gate = sigmoid(gates[i] * scale[w] + shift[w]);
                        float value = values[i] * scale[0] + shift[0];
                        y[i] = factor * (skips * skip[i] + value * gate);
                    }
                }
                input = z + 2 * w * n;
            }
        }
    }
}

// Each thread takes a run of the tasks, and adds to a row of `sums` of its own: the gradients of
// the scales, of the shifts, and of each weight. grad_x is (members, inputs, rows).
extern "C" void backward(const Blocks& b, const float* x, const float* upstream, const float* kept,
                         const float* rstds, float* grad_x, float* sums, Size n_sums) {
    const Size w = b.width, n = b.ghost_size, n_tasks = b.n_ghosts() * b.n_members;
    const Size n_channels = b.first_channel(b.n_blocks, 0);
#pragma omp parallel for num_threads(b.n_threads)
    for (Size thread = 0; thread < b.n_threads; thread++) {
        std::vector<float> scratch(b.kept_by_block());
        float *grad_z = scratch.data(), *grad = grad_z + 2 * w * n;
        float *grad_scales = sums + thread * n_sums, *grad_shifts = grad_scales + n_channels;
        const Size end = n_tasks * (thread + 1) / b.n_threads;
        for (Size task = n_tasks * thread / b.n_threads; task < end; task++) {
            const Size ghost = task / b.n_members, member = task % b.n_members, start = ghost * n;
            for (Size c = 0; c < w; c++)
                std::copy_n(upstream + (member * w + c) * b.n_rows + start, n, grad + c * n);
            float* grad_weights = grad_scales + n_sums;
            for (Size depth = b.n_blocks; depth-- > 0;) {
                const Size k = b.inputs_of(depth), first = b.first_channel(depth, member);
                const float* z = kept + (task * b.n_blocks + depth) * b.kept_by_block();
                const float factor = depth ? SKIP_FACTOR : 1;
                for (Size c = 0; c < w; c++) {
                    const float *scale = b.scales + first + c, *shift = b.shifts + first + c;
#pragma omp simd
                    for (Size i = c * n; i < (c + 1) * n; i++) {
                        float gate = sigmoid(z[i + w * n] * scale[w] + shift[w]);
                        grad[i] *= factor;
                        grad_z[i] = grad[i] * gate;
                        grad_z[i + w * n] = grad_z[i] * (z[i] * scale[0] + shift[0]) * (1 - gate);
                    }
                }
                for (Size c = 0; c < 2 * w; c++) {
                    const float gain = b.scales[first + c] * rstds[ghost * n_channels + first + c];
                    normalise_backward(grad_z + c * n, z + c * n, n, gain, grad_scales[first + c],
                                       grad_shifts[first + c]);
                }
                const Size own = member * 2 * w * k, stride = depth ? n : b.n_rows;
                grad_weights -= b.n_members * 2 * w * k;
                b.product("NT", 2 * w, k, n, grad_z, n, depth ? z - w * n : x + start, stride, 1,
                          grad_weights + own, k);
                b.product("TN", k, n, 2 * w, b.weights[depth] + own, k, grad_z, n, depth > 0,
                          depth ? grad : grad_x + member * k * b.n_rows + start, stride);
            }
        }
    }
}

// newton_threshold, on as many rows at a time as fill a few vector registers.
extern "C" void threshold(const float* z, float* taus, Size n_features, Size n_rows,
                          Size n_threads) {
    constexpr Size TILE = 64;
#pragma omp parallel for num_threads(n_threads) if (n_features * n_rows > 1 << 15)
    for (Size start = 0; start < n_rows; start += TILE) {
        const Size n = std::min(TILE, n_rows - start);
        float *tau = taus + start, previous_size[TILE];
        std::fill_n(tau, n, -1.f), std::fill_n(previous_size, n, n_features + 1.f);
        for (int has_shrunk = 1; has_shrunk;) {
            float total[TILE] = {}, size[TILE] = {};
            for (Size j = 0; j < n_features; j++)
#pragma omp simd
                for (Size i = 0; i < n; i++) {
                    const float above = z[j * n_rows + start + i] - tau[i];
                    total[i] += above <= 0 ? 0 : above;  // so that a NaN reaches tau
                    size[i] += above > 0 ? 1.f : 0.f;
                }
            has_shrunk = 0;
            for (Size i = 0; i < n; i++) {
                tau[i] += (total[i] - 1) / std::max(size[i], 1.f);
                has_shrunk |= size[i] < previous_size[i];
                previous_size[i] = std::min(previous_size[i], size[i]);
            }
        }
    }
}
