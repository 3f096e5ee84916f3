find_package(Catch2 3.3 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
include(Catch)

add_executable(trommel_tests
  core/chain_test.cpp
  core/check_later_test.cpp
  core/context_test.cpp
  core/table_test.cpp
  csv/bad_records_test.cpp
  csv/checks.cpp
  csv/dates_test.cpp
  csv/detection_test.cpp
  csv/edges_test.cpp
  csv/fixed_width_test.cpp
  csv/floats_test.cpp
  csv/index_test.cpp
  csv/integers_test.cpp
  csv/large_test.cpp
  csv/loading_test.cpp
  csv/options_test.cpp
  csv/parts_test.cpp
  csv/public_files_test.cpp
  csv/random_text.cpp
  csv/serial_parser.cpp
  csv/short_cuts_test.cpp
  csv/tokenizer_test.cpp
  csv/types_test.cpp
  csv/write_test.cpp
  graph/components_test.cpp
  join/join_test.cpp
  rows/arguments_test.cpp
  rows/cast_test.cpp
  rows/columns_test.cpp
  rows/gather_test.cpp
  rows/large_test.cpp
  rows/permute_test.cpp
  rows/scatter_test.cpp
  scan/custom_scan_test.cpp
  scan/runs_test.cpp
  scan/sums_test.cpp
  select/compact_test.cpp
  select/partition_test.cpp
  select/remove_test.cpp
  select/select_if_test.cpp
  sort/arguments_test.cpp
  sort/bin_test.cpp
  sort/branches_test.cpp
  sort/drawn_keys.cpp
  sort/faults_test.cpp
  sort/large_test.cpp
  sort/scratch_test.cpp
  sort/search_test.cpp
  sort/segmented_test.cpp
  sort/serial_sort.cpp
  sort/sort_by_test.cpp
  sort/sort_test.cpp
  sort/trials.cpp
  strings/convert_test.cpp
  strings/encode_test.cpp
  strings/large_test.cpp
  strings/results_test.cpp
  strings/sorted_test.cpp
  strings/table_rows_test.cpp
  support/cargo.cpp
  support/drawn_columns.cpp
  support/guarded.cpp
  support/moves.cpp
  support/placed_columns.cpp
  support/plain_columns.cpp
  support/support.cpp
)
target_include_directories(trommel_tests PRIVATE .)
# It needs the library's hash, to make strings that collide.
set_source_files_properties(support/drawn_columns.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/backends)
target_compile_definitions(trommel_tests PRIVATE CATCH_CONFIG_ENABLE_OPTIONAL_STRINGMAKER)
target_link_libraries(trommel_tests PRIVATE trommel::trommel Catch2::Catch2 nlohmann_json::nlohmann_json)
if(TROMMEL_ENABLE_COMPRESSION)
  find_package(ZLIB REQUIRED)
  find_package(zstd CONFIG REQUIRED)
  target_sources(trommel_tests PRIVATE csv/archives_test.cpp)
  target_link_libraries(trommel_tests PRIVATE ZLIB::ZLIB zstd::libzstd_shared)
endif()
if(TROMMEL_BUILD_CLI)
  target_sources(trommel_tests PRIVATE cli/command_test.cpp cli/sort_join_test.cpp)
  add_dependencies(trommel_tests trommel_cli)
endif()
# Not while building: a CUDA build's programs do not start on a machine without a driver.
catch_discover_tests(trommel_tests DISCOVERY_MODE PRE_TEST PROPERTIES SKIP_RETURN_CODE 4)

add_test(NAME "The installed package serves a program of its own"
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
                 -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/package_test.cmake)

# Never built: this puts the examples in the compilation database, for static analysis.
file(GLOB examples ${PROJECT_SOURCE_DIR}/examples/*.cpp)
add_library(trommel_examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(trommel_examples PRIVATE trommel::trommel)
