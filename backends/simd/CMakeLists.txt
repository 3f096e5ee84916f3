# An object library that does not link Kokkos: Highway's dispatch does not compile under nvcc.
add_library(trommel_simd OBJECT
  csv.cpp
  rows.cpp
  sort_buckets.cpp
  sort_codes.cpp
  sort_distribute.cpp
  sort_in_cache.cpp
  sort_keys.cpp
  strings.cpp
  sums.cpp
)
find_package(hwy 1.0 CONFIG REQUIRED GLOBAL)
target_link_libraries(trommel_simd PRIVATE hwy::hwy hwy::hwy_contrib trommel_internals)
# What the compiler vectorises in these by itself, it packs and unpacks at a loss.
set_source_files_properties(csv.cpp rows.cpp strings.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

target_sources(trommel PRIVATE $<TARGET_OBJECTS:trommel_simd>)
target_link_libraries(trommel PRIVATE hwy::hwy hwy::hwy_contrib)
