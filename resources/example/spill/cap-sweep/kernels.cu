// The CUDA kernels of the spill templates. -DKERNEL=NAME chooses the one to build: ladder, local_array or control.
//
// A body is written for one thread and also compiles for the host, where the harness uses it as the reference. To study
// a kernel of your own, add a body here and name it in the study.
#include "harness.cuh"

#ifndef ACC
#define ACC 64
#endif
#ifndef LEN
#define LEN 64
#endif

namespace bodies {

// ACC values stay live across a loop that is not unrolled, so the kernel needs ACC registers and a few more.
struct ladder {
    static constexpr int kWidth = ACC;

    __host__ __device__ static void run(const float* __restrict__ in, float* __restrict__ out, int thread, int steps)
    {
        float live[ACC];
#pragma unroll
        for (int i = 0; i < ACC; ++i) {
            live[i] = in[i * harness::kThreads + thread];
        }
#pragma unroll 1
        for (int step = 0; step < steps; ++step) {
#pragma unroll
            for (int i = 0; i < ACC; ++i) {
                live[i] = fmaf(live[(i + 1) % ACC], (step & 1) != 0 ? 0.0625F : -0.0625F, live[i]);
            }
        }
#pragma unroll
        for (int i = 0; i < ACC; ++i) {
            out[i * harness::kThreads + thread] = live[i];
        }
    }
};

// An index that is known only at run time puts the array in local memory, however many registers are free.
struct local_array {
    static constexpr int kWidth = 1;

    __host__ __device__ static void run(const float* __restrict__ in, float* __restrict__ out, int thread, int steps)
    {
        float table[LEN];
#pragma unroll 1
        for (int i = 0; i < LEN; ++i) {
            table[i] = in[thread];
        }
#pragma unroll 1
        for (int step = 0; step < steps; ++step) {
            float& slot = table[(thread + 5 * step) % LEN];
            slot = fmaf(table[(thread + step) % LEN], 0.0625F, slot);
        }
        out[thread] = table[thread % LEN];
    }
};

// Uses no local memory at all.
struct control {
    static constexpr int kWidth = 1;

    __host__ __device__ static void run(const float* __restrict__ in, float* __restrict__ out, int thread, int steps)
    {
        float value = in[thread];
        for (int step = 0; step < steps; ++step) {
            value = fmaf(value, 0.5F, in[thread]);
        }
        out[thread] = value;
    }
};

} // namespace bodies

extern "C" __global__ void KERNEL(const float* __restrict__ in, float* __restrict__ out, int steps)
{
    bodies::KERNEL::run(in, out, blockIdx.x * blockDim.x + threadIdx.x, steps);
}

int main(int argc, char** argv)
{
    return harness::main<bodies::KERNEL>(KERNEL, argc, argv);
}
