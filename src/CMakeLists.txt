# What the library's files are compiled with, whether or not they see Kokkos.
add_library(trommel_internals INTERFACE)
target_include_directories(trommel_internals INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/backends)
target_compile_definitions(trommel_internals INTERFACE
  TROMMEL_HAS_SIMD=$<BOOL:${TROMMEL_ENABLE_SIMD}> TROMMEL_HAS_COMPRESSION=$<BOOL:${TROMMEL_ENABLE_COMPRESSION}>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(trommel_internals INTERFACE -mpopcnt) # or each count of bits is a library call
endif()

# These do not link Kokkos, so a CUDA build compiles them with the host compiler alone.
add_library(trommel_serial_parts OBJECT
  csv/dialect.cpp
  csv/faults.cpp
  csv/forecast.cpp
  csv/header.cpp
  csv/layout.cpp
  csv/names.cpp
  csv/options.cpp
  csv/preamble.cpp
  csv/profile.cpp
  csv/sample.cpp
  csv/schema.cpp
  csv/source.cpp
  csv/streams.cpp
)
target_link_libraries(trommel_serial_parts PRIVATE trommel_internals)

add_library(trommel
  $<TARGET_OBJECTS:trommel_serial_parts>
  core/alarms.cpp
  core/call.cpp
  core/column_parts.cpp
  core/column_ref.cpp
  core/context.cpp
  core/error.cpp
  core/extent.cpp
  core/free_memory.cpp
  core/memory.cpp
  core/output_file.cpp
  core/recycler.cpp
  core/scratch.cpp
  core/storage.cpp
  core/table.cpp
  core/types.cpp
  scan/arrays.cpp
  scan/scan.cpp
  scan/sums.cpp
  rows/cast.cpp
  rows/columns.cpp
  rows/digit_pass.cpp
  rows/gather.cpp
  rows/in_place.cpp
  rows/move.cpp
  rows/scatter.cpp
  select/compact.cpp
  select/partition.cpp
  select/remove.cpp
  select/run_sums.cpp
  select/runs.cpp
  select/selection.cpp
  sort/by_columns.cpp
  sort/in_caches.cpp
  sort/merge_sort.cpp
  sort/portable.cpp
  sort/search.cpp
  sort/sort.cpp
  sort/sort_rows.cpp
  strings/concatenate.cpp
  strings/convert.cpp
  strings/encode.cpp
  strings/encode_integers.cpp
  strings/encode_numbers.cpp
  strings/filter.cpp
  strings/gather.cpp
  strings/groups.cpp
  strings/result_size.cpp
  strings/scatter.cpp
  strings/sorted.cpp
  join/join.cpp
  join/pairs.cpp
  csv/buffers.cpp
  csv/converter.cpp
  csv/index_csv.cpp
  csv/loaders.cpp
  csv/pass.cpp
  csv/powers_of_five.cpp
  csv/read_csv.cpp
  csv/tokenizer.cpp
  csv/unquote.cpp
  csv/verdicts.cpp
  csv/write_csv.cpp
  graph/components.cpp
)
add_library(trommel::trommel ALIAS trommel)
target_compile_features(trommel PUBLIC cxx_std_20)
target_include_directories(trommel
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_link_libraries(trommel PUBLIC Kokkos::kokkos PRIVATE $<BUILD_INTERFACE:trommel_internals> Threads::Threads)

if(TROMMEL_ENABLE_COMPRESSION)
  find_package(ZLIB REQUIRED)
  find_package(zstd CONFIG REQUIRED)
  foreach(target trommel trommel_serial_parts)
    target_link_libraries(${target} PRIVATE ZLIB::ZLIB zstd::libzstd_shared)
  endforeach()
endif()
