find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

# These do not link Kokkos, so a CUDA build compiles their large headers with the host compiler alone.
add_library(trommel_cli_plumbing OBJECT arguments.cpp json.cpp progress_bar.cpp recorded_pipe.cpp spellings.cpp)
target_include_directories(trommel_cli_plumbing PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)
target_link_libraries(trommel_cli_plumbing PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)

add_executable(trommel_cli main.cpp bad_records.cpp cell_text.cpp find_components.cpp input_file.cpp
               join_files.cpp keys.cpp print_table.cpp sort_file.cpp)
target_link_libraries(trommel_cli PRIVATE trommel::trommel trommel_cli_plumbing)
set_target_properties(trommel_cli PROPERTIES OUTPUT_NAME trommel INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS trommel_cli)
