// Included ahead of Cap'n Proto's headers. In version 0.9 they compare a C string with a StringPtr in a way
// that C++23 does not resolve. Being templates, these lose to any overload that a later version
// has.
#pragma once

#include <kj/string.h>

namespace kj {

template <class = void>
bool operator==(const char* a, const StringPtr& b) {
  return b.operator==(StringPtr{a});
}

template <class = void>
bool operator!=(const char* a, const StringPtr& b) {
  return !b.operator==(StringPtr{a});
}

}  // namespace kj
