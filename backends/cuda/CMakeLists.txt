# An object library that does not link Kokkos, whose compiler launcher and flags would otherwise apply here.
add_library(trommel_cuda OBJECT
  claims.cu
  csv_convert.cu
  csv_strings.cu
  csv_tokenize.cu
  digit_pass.cu
  encode.cu
  graph.cu
  groups.cu
  memory.cu
  rows.cu
  select.cu
  sort_cub.cu
  sort_rounds.cu
  spans.cu
  uploader.cu
)
target_include_directories(trommel_cuda PRIVATE ${PROJECT_SOURCE_DIR}/backends ${PROJECT_SOURCE_DIR}/include)
target_compile_options(trommel_cuda PRIVATE -Xcompiler=-Wall,-Wextra)
# A namespace of its own keeps this CUB apart from a user's.
target_compile_definitions(trommel_cuda PRIVATE THRUST_CUB_WRAPPED_NAMESPACE=trommel_cccl)

target_sources(trommel PRIVATE $<TARGET_OBJECTS:trommel_cuda>)
