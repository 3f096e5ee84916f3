find_package(benchmark REQUIRED)

add_executable(trommel_bench
  support/checks.cpp
  support/csv_texts.cpp
  support/graphs.cpp
  support/harness.cpp
  support/ids.cpp
  support/peak_memory.cpp
  support/spellings.cpp
  csv/read_bench.cpp
  csv/write_bench.cpp
  graph/components_bench.cpp
  jobs/file_to_labels_bench.cpp
  join/join_bench.cpp
  rows/cast_bench.cpp
  rows/gather_bench.cpp
  scan/scan_bench.cpp
  select/copy_if_bench.cpp
  select/particles_bench.cpp
  sort/cells_bench.cpp
  sort/segmented_bench.cpp
  sort/sort_bench.cpp
  strings/encode_bench.cpp
  strings/gather_bench.cpp
  strings/sort_bench.cpp
  table/table_bench.cpp
)
target_include_directories(trommel_bench PRIVATE . ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(trommel_bench PRIVATE trommel::trommel benchmark::benchmark)

# These do not link Kokkos, so a CUDA build compiles them with the host compiler alone.
find_package(OpenMP REQUIRED COMPONENTS CXX)
if(NOT TARGET hwy::hwy_contrib)
  find_package(hwy 1.0 CONFIG REQUIRED)
endif()
find_path(IPS4O_INCLUDE_DIR ips4o.hpp REQUIRED)
add_library(trommel_host_peers OBJECT peers/host_sorts.cpp)
target_include_directories(trommel_host_peers SYSTEM PRIVATE ${IPS4O_INCLUDE_DIR})
target_compile_options(trommel_host_peers PRIVATE -Wno-deprecated-declarations) # Clang's, inside libstdc++'s sorts
target_link_libraries(trommel_host_peers PRIVATE OpenMP::OpenMP_CXX hwy::hwy_contrib atomic)
target_link_libraries(trommel_bench PRIVATE trommel_host_peers)

if("CUDA" IN_LIST Kokkos_DEVICES)
  add_library(trommel_cccl_peers OBJECT peers/cccl.cu peers/cub_join.cu peers/cub_sort.cu peers/cub_strings.cu)
  target_sources(trommel_bench PRIVATE $<TARGET_OBJECTS:trommel_cccl_peers>)
endif()
