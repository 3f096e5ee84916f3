// For files that are bound by memory, and gain nothing from a version for each narrow instruction set.
// Include it before Highway.
#pragma once

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)
