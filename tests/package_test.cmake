# Installs the build, then builds examples/ against that as a project of its own, and runs it.
set(work ${BUILD}/package_test)
file(REMOVE_RECURSE ${work})

function(step)
  execute_process(COMMAND ${ARGV} OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

step(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/prefix)
step(${CMAKE_COMMAND} -S ${SOURCE}/examples -B ${work}/build -DCMAKE_PREFIX_PATH=${work}/prefix
     -DCMAKE_CXX_COMPILER=${COMPILER})
step(${CMAKE_COMMAND} --build ${work}/build)

file(WRITE ${work}/edges.csv "from,to\n10,20\n30,20\n70,80\n90,\n")
step(${work}/build/components ${work}/edges.csv)
if(NOT output STREQUAL "5 vertices in 2 components\n")
  message(FATAL_ERROR "the example printed: ${output}")
endif()

# The particles spread by a quarter, so a fifth of them leave, and the rest are still even.
step(${work}/build/particle_step)
if(NOT output STREQUAL "80000 of 100000 particles stay in the box
rank 0 gets 20000\nrank 1 gets 20000\nrank 2 gets 20000\nrank 3 gets 20000\n")
  message(FATAL_ERROR "the particle step printed: ${output}")
endif()

# Each of 32768 particles has 4 neighbours in its layer, and 4 in the next two, or 2 when the layers are in line.
step(${work}/build/cell_list)
if(NOT output STREQUAL "step 1: 131072 pairs\nstep 2: 98304 pairs\nstep 3: 131072 pairs\nstep 4: 98304 pairs\n")
  message(FATAL_ERROR "the cell list printed: ${output}")
endif()

step(${work}/build/catalogue)
if(NOT output STREQUAL "star,night,magnitude,name,constellation
32349,2024-01-12,-1.46,Sirius,\"Canis Major\"
32349,2024-02-03,,Sirius,\"Canis Major\"
27989,2024-02-03,0.61,Betelgeuse,Orion
27989,2024-01-12,0.52,Betelgeuse,Orion
24436,2024-01-13,0.13,Rigel,Orion
11767,2024-01-12,1.98,,
Vega was not observed\n")
  message(FATAL_ERROR "the catalogue printed: ${output}")
endif()
