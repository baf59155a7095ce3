// Comes before Highway's headers in each file that is compiled once per instruction set.
#pragma once

// Vectors of unknown length cannot be members of a struct. AVX3_DL adds nothing that is used here, and
// Highway 1.0 does not compile when -march makes it the baseline.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_AVX3_DL)
