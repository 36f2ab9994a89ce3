// CUDA's built-ins, for compiling kernel text as C++. The real prelude follows this.
#include "machine.hpp"

#define __device__
#define __forceinline__ inline
#define __global__
#define __launch_bounds__(...)
#define BUILTIN static inline __attribute__((always_inline))

extern "C" {
stand_in::Machine* stand_in_machine;  // set by the driver
}

struct Index {
  unsigned x;
};
#define threadIdx (Index{stand_in_machine->thread})
#define blockIdx (Index{stand_in_machine->group})

BUILTIN int __clz(unsigned x) { return x == 0 ? 32 : __builtin_clz(x); }
BUILTIN unsigned __funnelshift_r(unsigned low, unsigned high, unsigned bits) {
  return (unsigned)(((stand_in::Word)high << 32 | low) >> (bits & 31));
}

// The hardware takes two shuffles for 64 bits; one exchange has the same effect at half the cost.
#define __shfl_sync(mask, x, from, width) \
  ((decltype(x))stand_in_machine->shuffle(mask, x, from, width))
#define __any_sync stand_in_machine->any
#define __syncwarp stand_in_machine->warp_sync
#define __syncthreads stand_in_machine->group_sync

#define DECLARE_SHARED(name) unsigned char* name = stand_in_machine->shared
#define HAS_OWN_COPIES
BUILTIN void start_copy(unsigned char* to, const unsigned char* from) {
  stand_in_machine->start_copy(to, from);
}
BUILTIN void await_copies() { stand_in_machine->await_copies(); }
