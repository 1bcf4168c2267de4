// `bench time` checks a kernel against the host, times it, and prints the JSON that a study's time step must end with.
// `bench once` launches it a single time, for the profiler.
#pragma once

#include <cuda_runtime.h>

#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace harness {

constexpr int kBlock = 256; // the study's `block`
constexpr int kThreads = 2048 * kBlock;
constexpr int kSteps = 256;
constexpr int kWarmup = 25;
constexpr int kSamples = 100;
// The host is slow, so it checks only some threads. A prime stride reaches every lane of a warp.
constexpr int kCheckedStride = 251;

using Kernel = void (*)(const float*, float*, int);

inline void require(cudaError_t status)
{
    if (status != cudaSuccess) {
        std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
        std::exit(1);
    }
}

struct Agreement {
    long mismatches = 0;
    long flushed = 0; // outputs that are 0 where the host's is subnormal
};

template <typename Body>
class Bench {
public:
    explicit Bench(Kernel kernel)
        : m_kernel(kernel)
        , m_input(std::size_t{kThreads} * Body::kWidth)
    {
        require(cudaMalloc(&m_in, bytes()));
        require(cudaMalloc(&m_out, bytes()));
    }

    // The same values in every variant, from 0 to `scale`.
    void fill(float scale)
    {
        for (std::size_t i = 0; i < m_input.size(); ++i) {
            m_input[i] = scale * (static_cast<float>(1 + (i * 7919) % 1021) / 1021);
        }
        require(cudaMemcpy(m_in, m_input.data(), bytes(), cudaMemcpyHostToDevice));
    }

    void launch() const
    {
        m_kernel<<<kThreads / kBlock, kBlock>>>(m_in, m_out, kSteps);
        require(cudaGetLastError());
    }

    // fmaf rounds once on both sides, so the results must agree bit for bit.
    Agreement compare() const
    {
        launch();
        std::vector<float> got(m_input.size());
        std::vector<float> expected(m_input.size());
        require(cudaMemcpy(got.data(), m_out, bytes(), cudaMemcpyDeviceToHost));
        Agreement agreement;
        for (int thread = 0; thread < kThreads; thread += kCheckedStride) {
            Body::run(m_input.data(), expected.data(), thread, kSteps);
            for (std::size_t i = thread; i < got.size(); i += kThreads) {
                agreement.mismatches += std::memcmp(&got[i], &expected[i], sizeof(float)) != 0;
                agreement.flushed += got[i] == 0 && std::fpclassify(expected[i]) == FP_SUBNORMAL;
            }
        }
        return agreement;
    }

    std::vector<float> timesUs() const
    {
        cudaEvent_t start = nullptr;
        cudaEvent_t stop = nullptr;
        require(cudaEventCreate(&start));
        require(cudaEventCreate(&stop));
        for (int i = 0; i < kWarmup; ++i) {
            launch();
        }
        std::vector<float> times(kSamples);
        for (float& time : times) {
            require(cudaEventRecord(start));
            launch();
            require(cudaEventRecord(stop));
            require(cudaEventSynchronize(stop));
            require(cudaEventElapsedTime(&time, start, stop));
            time *= 1000;
        }
        return times;
    }

private:
    std::size_t bytes() const { return m_input.size() * sizeof(float); }

    Kernel m_kernel;
    std::vector<float> m_input;
    float* m_in = nullptr;
    float* m_out = nullptr;
};

template <typename Body>
int main(Kernel kernel, int argc, char** argv)
{
    const bool isOnce = argc == 2 && std::strcmp(argv[1], "once") == 0;
    if (!isOnce && (argc != 2 || std::strcmp(argv[1], "time") != 0)) {
        std::fprintf(stderr, "usage: %s time|once\n", argv[0]);
        return 2;
    }
    Bench<Body> bench(kernel);
    bench.fill(1);
    if (isOnce) {
        bench.launch();
        require(cudaDeviceSynchronize());
        return 0;
    }
    const long mismatches = bench.compare().mismatches;
    const std::vector<float> times = bench.timesUs();
    bench.fill(FLT_MIN / 64);
    const long flushed = bench.compare().flushed;

    std::printf("{\"warmup\": %d, \"timings_us\": [", kWarmup);
    for (const float& time : times) {
        std::printf("%s%.3f", &time == times.data() ? "" : ", ", time);
    }
    std::printf("], \"check\": {\"kind\": \"bitwise\", \"mismatches\": %ld, \"subnormals_flushed\": %ld}}\n",
                mismatches, flushed);
    return 0;
}

} // namespace harness
