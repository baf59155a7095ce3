// Hints about memory, for worlds that outgrow the processor's caches. None changes a result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace carom {

inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
  asm volatile("");  // Or g++ drops a loop that does nothing else.
#endif
}

// Calls visit() for each, and in a long list expect() a little earlier.
template <class Item>
[[gnu::always_inline]] inline void for_each_ahead(std::span<Item> items, const auto& expect,
                                                  const auto& visit) {
  constexpr std::size_t lead = 24;
  constexpr std::size_t cached_max = 1 << 12;
  std::size_t index = 0;
  for (; items.size() > cached_max && index + lead < items.size(); ++index) {
    expect(items[index + lead]);
    visit(items[index]);
  }
  for (; index < items.size(); ++index) visit(items[index]);
}

// Asks for huge pages, which spare a large array most of its page faults and address translations.
template <class Element>
struct ArrayAllocator {
  using value_type = Element;

  ArrayAllocator() = default;
  template <class Other>
  ArrayAllocator(const ArrayAllocator<Other>& /*other*/) {}
  bool operator==(const ArrayAllocator&) const = default;

  Element* allocate(std::size_t count) {
    Element* const array = std::allocator<Element>{}.allocate(count);
#ifdef __linux__
    constexpr std::size_t huge_page = 2 << 20;
    void* first = array;
    std::size_t bytes = count * sizeof(Element);
    if (std::align(huge_page, huge_page, first, bytes))
      madvise(first, bytes - bytes % huge_page, MADV_HUGEPAGE);
#endif
    return array;
  }
  void deallocate(Element* array, std::size_t count) { std::allocator<Element>{}.deallocate(array, count); }
};

// For what has an element for each disk.
template <class Element>
using Array = std::vector<Element, ArrayAllocator<Element>>;

}  // namespace carom
