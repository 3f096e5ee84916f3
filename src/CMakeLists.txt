add_library(trommel
  core/call.cpp
  core/context.cpp
  core/error.cpp
  core/memory.cpp
  core/scratch.cpp
  core/table.cpp
  core/types.cpp
  scan/scan.cpp
  rows/gather.cpp
  select/compact.cpp
  select/kept_rows.cpp
  sort/radix_sort.cpp
  strings/encode.cpp
  csv/column_builder.cpp
  csv/dialect.cpp
  csv/faults.cpp
  csv/header.cpp
  csv/inference.cpp
  csv/layout.cpp
  csv/loaders.cpp
  csv/names.cpp
  csv/output_file.cpp
  csv/powers_of_five.cpp
  csv/preamble.cpp
  csv/profile.cpp
  csv/read_csv.cpp
  csv/sample.cpp
  csv/source.cpp
  csv/write_csv.cpp
  graph/components.cpp
)
add_library(trommel::trommel ALIAS trommel)
target_compile_features(trommel PUBLIC cxx_std_20)
target_include_directories(trommel
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/backends)
target_link_libraries(trommel PUBLIC Kokkos::kokkos PRIVATE Threads::Threads)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(trommel PRIVATE -mpopcnt) # or each count of bits is a library call
endif()
