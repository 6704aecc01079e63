// CUDA's side of probes.py.
//
//   probes_cuda measure     prints what CUDA achieves, as JSON with the keys of capsdump's probes
//   probes_cuda hold MIB    takes all but that much of the card's memory
//   probes_cuda work        keeps the card multiplying matrices
//
// The last two print a line when they are ready, and go on until standard input closes.
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <poll.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

constexpr size_t MIB = 1 << 20, COPY_BYTES = 1024 * MIB, TRANSFER_BYTES = 256 * MIB;
constexpr int SIDE = 8192;

#define MUST(call) ((call) ? (fprintf(stderr, "failed: %s\n", #call), exit(1)) : (void)0)

template <typename Element> __global__ void fill(Element *elements)
{
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x, word = index * 0x9E3779B1U;
    elements[index] = Element(((word ^ word >> 16) & 0xFFFF) / 32768.0F - 1);
}

template <typename Element> Element *random_elements(size_t count)
{
    Element *elements;
    MUST(cudaMalloc(&elements, count * sizeof(Element)));
    fill<<<count / 256, 256>>>(elements);
    MUST(cudaDeviceSynchronize());
    return elements;
}

// By the median of eleven runs.
template <typename Work> double each_second(double amount, Work work)
{
    cudaEvent_t start, end;
    MUST(cudaEventCreate(&start) || cudaEventCreate(&end));
    std::vector<float> milliseconds(11);
    work();
    for (float &taken : milliseconds) {
        MUST(cudaEventRecord(start));
        work();
        MUST(cudaEventRecord(end) || cudaEventSynchronize(end) || cudaEventElapsedTime(&taken, start, end));
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    return amount / milliseconds[milliseconds.size() / 2] * 1e3;
}

// A product of square matrices with fp32 sums, to be called again and again.
template <typename Element> auto product(cudaDataType type)
{
    cublasHandle_t blas;
    MUST(cublasCreate(&blas));
    constexpr size_t count = size_t(SIDE) * SIDE;
    Element *a = random_elements<Element>(3 * count), *b = a + count, *c = b + count;
    return [=] {
        const float one = 1, zero = 0;
        MUST(cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, SIDE, SIDE, SIDE, &one, a, type, SIDE, b, type, SIDE,
                          &zero, c, type, SIDE, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    };
}

double copy_speed(void *to, void *from, size_t size)
{
    return each_second(size, [=] { MUST(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault)); });
}

void measure()
{
    char *device = (char *)random_elements<float>(2 * COPY_BYTES / sizeof(float)), *host;
    MUST(cudaMallocHost(&host, TRANSFER_BYTES));
    const double operations = 2.0 * SIDE * SIDE * SIDE;
    printf("{\"deviceBytesPerSecond\": %.0f", copy_speed(device + COPY_BYTES, device, COPY_BYTES));
    printf(", \"downloadBytesPerSecond\": %.0f", copy_speed(host, device, TRANSFER_BYTES));
    printf(", \"uploadBytesPerSecond\": %.0f", copy_speed(device, host, TRANSFER_BYTES));
    printf(", \"fp32OperationsPerSecond\": %.0f", each_second(operations, product<float>(CUDA_R_32F)));
    printf(", \"fp16OperationsPerSecond\": %.0f}\n", each_second(operations, product<half>(CUDA_R_16F)));
}

void say_ready()
{
    puts("ready");
    fflush(stdout);
}

bool input_has_closed(int milliseconds)
{
    pollfd input = {0, POLLIN};
    return poll(&input, 1, milliseconds) != 0;
}

void hold(size_t left)
{
    size_t spare, total;
    void *held;
    MUST(cudaMemGetInfo(&spare, &total));
    MUST(cudaMalloc(&held, (spare - left) / (2 * MIB) * (2 * MIB)));
    say_ready();
    input_has_closed(-1);
}

void work()
{
    auto multiply = product<half>(CUDA_R_16F);
    multiply();
    say_ready();
    while (!input_has_closed(0)) {
        for (int i = 0; i < 20; i++)
            multiply();
        MUST(cudaDeviceSynchronize());
    }
}

int main(int argc, char **argv)
{
    std::string mode = argc > 1 ? argv[1] : "";
    if (mode == "measure")
        measure();
    else if (mode == "hold" && argc == 3)
        hold(std::stoul(argv[2]) * MIB);
    else if (mode == "work")
        work();
    else
        return fputs("usage: probes_cuda measure | hold MIB | work\n", stderr), 2;
}
