cmake_minimum_required(VERSION 3.25)
project(trommel_examples LANGUAGES CXX)

find_package(trommel REQUIRED)

add_executable(components components.cpp)
target_link_libraries(components PRIVATE trommel::trommel)

add_executable(particle_step particle_step.cpp)
target_link_libraries(particle_step PRIVATE trommel::trommel)

add_executable(cell_list cell_list.cpp)
target_link_libraries(cell_list PRIVATE trommel::trommel)

add_executable(catalogue catalogue.cpp)
target_link_libraries(catalogue PRIVATE trommel::trommel)
