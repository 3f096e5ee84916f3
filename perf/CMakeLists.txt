find_package(benchmark REQUIRED)

add_executable(trommel_bench
  support/csv_texts.cpp
  support/graphs.cpp
  support/harness.cpp
  support/peak_memory.cpp
  csv/read_bench.cpp
  csv/write_bench.cpp
  graph/components_bench.cpp
  jobs/file_to_labels_bench.cpp
  rows/cast_bench.cpp
  rows/gather_bench.cpp
  scan/scan_bench.cpp
  select/copy_if_bench.cpp
  select/particles_bench.cpp
)
target_include_directories(trommel_bench PRIVATE . ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(trommel_bench PRIVATE trommel::trommel benchmark::benchmark)

if("CUDA" IN_LIST Kokkos_DEVICES)
  add_library(trommel_cccl_peers OBJECT peers/cccl.cu)
  target_sources(trommel_bench PRIVATE $<TARGET_OBJECTS:trommel_cccl_peers>)
endif()
