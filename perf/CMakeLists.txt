find_package(benchmark REQUIRED)

add_executable(trommel_bench
  support/graphs.cpp
  support/harness.cpp
  graph/components_bench.cpp
  jobs/file_to_labels_bench.cpp
)
target_include_directories(trommel_bench PRIVATE . ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(trommel_bench PRIVATE trommel::trommel benchmark::benchmark)
