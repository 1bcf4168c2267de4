// Times the two phases of a block reduction in each of eight blocks, and saves the buffer.
//
//     nvcc -DPPU_TIMELINE_ENABLED recorder_example.cu -o reduce && ./reduce coarse.timeline.bin
#include "ppu_timeline.cuh"

#include <cuda_runtime.h>

#include <vector>

using namespace ppu_acu_profile::timeline;

constexpr u32 kBlocks = 8;
constexpr u32 kThreads = 256;
constexpr u32 kItemsPerThread = 512;
constexpr u32 kRecordsPerOwner = 8;
enum Site : u16 { kBlockTotal = 1, kLoad, kReduce };

__global__ void reduce(const u32* items, u32* sums, void* buffer)
{
    __shared__ u32 partial[kThreads];
    Recorder trace(buffer, blockIdx.x, threadIdx.x == 0);
    trace.range_begin(kBlockTotal);

    trace.range_begin(kLoad);
    u32 sum = 0;
    for (u32 item = 0; item < kItemsPerThread; ++item) {
        sum += items[(blockIdx.x * kItemsPerThread + item) * kThreads + threadIdx.x];
    }
    partial[threadIdx.x] = sum;
    __syncthreads();
    trace.range_end(kLoad);

    const u64 begin = trace.timestamp();
    for (u32 stride = kThreads / 2; stride > 0; stride /= 2) {
        if (threadIdx.x < stride) {
            partial[threadIdx.x] += partial[threadIdx.x + stride];
        }
        __syncthreads();
    }
    trace.range_at(kReduce, begin, trace.timestamp());

    if (threadIdx.x == 0) {
        sums[blockIdx.x] = partial[0];
    }
    trace.range_end(kBlockTotal);
}

template <typename T>
T* copyToDevice(const std::vector<T>& host)
{
    T* device = nullptr;
    cudaMalloc(&device, host.size() * sizeof(T));
    cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

int main(int argc, char** argv)
{
    std::vector<unsigned char> buffer(allocation_bytes(kBlocks, kRecordsPerOwner));
    initialize_host_buffer(buffer.data(), buffer.size(), kBlocks, kRecordsPerOwner, kBlocks, 1, 1, kThreads, 1, 1, 1);
    std::vector<u32> sums(kBlocks);
    const u32* deviceItems = copyToDevice(std::vector<u32>(kBlocks * kThreads * kItemsPerThread, 1));
    u32* deviceSums = copyToDevice(sums);
    unsigned char* deviceBuffer = copyToDevice(buffer);

    cudaEvent_t start = nullptr;
    cudaEvent_t stop = nullptr;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    reduce<<<kBlocks, kThreads>>>(deviceItems, deviceSums, nullptr); // warms up, and records nothing
    cudaEventRecord(start);
    reduce<<<kBlocks, kThreads>>>(deviceItems, deviceSums, deviceBuffer);
    cudaEventRecord(stop);
    cudaMemcpy(buffer.data(), deviceBuffer, buffer.size(), cudaMemcpyDeviceToHost);
    cudaMemcpy(sums.data(), deviceSums, sums.size() * sizeof(u32), cudaMemcpyDeviceToHost);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);

    if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    if (sums != std::vector<u32>(kBlocks, kThreads * kItemsPerThread)) {
        std::fputs("The sums are wrong.\n", stderr);
        return 1;
    }
    if (argc != 2 || !save_host_buffer(buffer.data(), buffer.size(), argv[1])) {
        std::fputs("Name a new file for the buffer.\n", stderr);
        return 1;
    }
    std::printf("The sums are right. kernel_duration_ns: %.0f\n", milliseconds * 1e6);
}
