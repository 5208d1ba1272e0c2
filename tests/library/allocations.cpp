// Counts what a thread asks of operator new, also from inside the library.
#include <algorithm>
#include <cstdlib>
#include <new>

#include "tests/library/frames.h"

namespace {

thread_local std::size_t allocation_count = 0;

}  // namespace

std::size_t pixparity::allocations_so_far() { return allocation_count; }

// AddressSanitizer has its own, which must pair with its own operator delete.
#ifndef PIXPARITY_SANITIZE
void* operator new(std::size_t size_bytes, std::align_val_t align) {
  ++allocation_count;
  void* memory = nullptr;
  // A driver's LLVM asks for less than posix_memalign accepts.
  const std::size_t align_bytes = std::max(static_cast<std::size_t>(align), sizeof(void*));
  if (posix_memalign(&memory, align_bytes, size_bytes) != 0) throw std::bad_alloc();
  return memory;
}
void* operator new(std::size_t size_bytes) {
  return operator new (size_bytes, std::align_val_t{__STDCPP_DEFAULT_NEW_ALIGNMENT__});
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size_bytes*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*align*/) noexcept { std::free(memory); }
#endif
