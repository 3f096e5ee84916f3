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
)
target_include_directories(trommel_bench PRIVATE . ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(trommel_bench PRIVATE trommel::trommel benchmark::benchmark)
