// What common/kernels/ needs from CUDA. kernels_cl/dialect.clh gives the same names in OpenCL C.
// No header is included, since NVRTC has none.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

#define KERNEL extern "C" __global__ __launch_bounds__(BLOCK_WIDTH* BLOCK_HEIGHT) void
#define GLOBAL
#define LOCAL
#define TABLE __device__ const
#define IN_TABLE const
#define DEVICE static __device__ __forceinline__

DEVICE int thread_x() { return threadIdx.x; }
DEVICE int thread_y() { return threadIdx.y; }
DEVICE int block_x() { return blockIdx.x; }
// A grid has at most 65,535 blocks in y, so taller launches continue in z.
DEVICE int block_y() { return blockIdx.z * gridDim.y + blockIdx.y; }
DEVICE void block_barrier() { __syncthreads(); }
DEVICE u32 local_add(u32* to, u32 amount) { return atomicAdd(to, amount); }
DEVICE void local_or(u32* to, u32 bits) { atomicOr(to, bits); }

DEVICE uint2 words2(u32 a, u32 b) { return make_uint2(a, b); }
DEVICE uint4 words4(u32 a, u32 b, u32 c, u32 d) { return make_uint4(a, b, c, d); }
DEVICE u32 shift_pair_right(u32 low, u32 high, u32 bits) { return __funnelshift_r(low, high, bits); }
DEVICE u32 multiply_high(u32 a, u32 b) { return __umulhi(a, b); }
DEVICE u32 bit_count(u32 bits) { return __popc(bits); }
// The odd bytes of two words, in turn.
DEVICE u32 odd_bytes(u32 a, u32 b) { return __byte_perm(a, b, 0x7351); }

// One instruction each from sm_90.
DEVICE u32 min_u16x2(u32 a, u32 b) { return __vminu2(a, b); }
DEVICE u32 max_u16x2(u32 a, u32 b) { return __vmaxu2(a, b); }
// CUDA 12.0 to 12.2 can give those instructions the wrong halves, where an operand is joined from two u16.
#define MISJOINS_HALVES (__CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 3)

DEVICE float float_of_bits(u32 bits) { return __uint_as_float(bits); }
DEVICE u32 bits_of_float(float value) { return __float_as_uint(value); }
DEVICE float add_unfused(float a, float b) { return __fadd_rn(a, b); }

// Within a few units in the last place: callers correct the result in integers.
DEVICE float rough_root(float value) {
  float root;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(value));
  return root;
}
DEVICE float rough_quotient(float a, float b) { return __fdividef(a, b); }
