cmake_minimum_required(VERSION 3.18)
project(gpu LANGUAGES C CXX)

option(GPU_CUDA "Build the CUDA back end when nvcc 12 or later is found" ON)
option(GPU_WERROR "Treat warnings as errors" OFF)
option(GPU_TESTS "Build the C tests of the core, and the function that injects faults" ON)
option(GPU_SANITIZE "Instrument the core and the CPU back end with ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/octave.cmake)
include(cmake/cuda.cmake)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)

set(warnings -Wall -Wextra $<$<BOOL:${GPU_WERROR}>:-Werror>)
# Without contraction, the CPU, the GPU and plain Octave round alike.
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${warnings};-ffp-contract=off>")
# GCC 12 drops the roundings from a pair of (double)(float)x that it has made into one vector.
add_compile_options($<$<COMPILE_LANG_AND_ID:C,GNU>:-fno-tree-slp-vectorize>)
# The CPU's mean has no such pair, and takes nearly twice as long without those vectors.
set_source_files_properties(src/cpu/mean.c PROPERTIES COMPILE_OPTIONS -ftree-slp-vectorize)
# Its sweeps lose a tenth when a loop happens to straddle two cache lines.
set_source_files_properties(src/cpu/jacobi.c PROPERTIES COMPILE_OPTIONS -falign-loops=64)
if(GPU_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitizers};-g1;-O1>")
  add_link_options(${sanitizers})
endif()

include(cmake/mpi.cmake)

# Most of the time that a file takes to compile goes on Octave's or CUDA's headers, so the files of
# a folder make one unit. Clang's analyzer looks into them only if its name has "UnifiedSource".
function(add_folders_as_units target parent extension)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${parent}/${folder}/*.${extension})
    list(TRANSFORM files REPLACE ".+" "#include \"\\0\" // NOLINT(bugprone-suspicious-include)\n")
    string(JOIN "" unit ${files})
    file(GENERATE OUTPUT UnifiedSource_${folder}.${extension} CONTENT "${unit}")
    target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/UnifiedSource_${folder}.${extension})
  endforeach()
endfunction()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS src/cuda/*.c)
list(REMOVE_ITEM core_sources ${cuda_sources} ${PROJECT_SOURCE_DIR}/src/workers/mpi/transport.c)
add_library(gpu_core STATIC)
target_include_directories(gpu_core PUBLIC src)
target_compile_definitions(gpu_core PRIVATE GPU_BLAS_INT=${OCTAVE_BLAS_INT}
                           PUBLIC GPU_OCTAVE_MAJOR=${OCTAVE_MAJOR})
target_link_libraries(gpu_core PRIVATE OpenMP::OpenMP_C Threads::Threads m stdc++ ${CMAKE_DL_LIBS})
set_target_properties(gpu_core PROPERTIES C_VISIBILITY_PRESET hidden)

if(CMAKE_CUDA_COMPILER_LOADED AND GPU_CUDA)
  add_folders_as_units(gpu_core kernels cu linalg solvers ops common)
  target_sources(gpu_core PRIVATE ${cuda_sources})
  target_include_directories(gpu_core PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(gpu_core PRIVATE GPU_HAVE_CUDA)
  target_compile_options(gpu_core PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-Wall,-Wextra,-fvisibility=hidden>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${GPU_WERROR}>>:-Werror=all-warnings>")
  target_link_libraries(gpu_core PRIVATE CUDA::cudart_static CUDA::cublas CUDA::cusolver
                        CUDA::cufft CUDA::nvrtc)
  # CMake links the driver along with NVRTC, but the package must load where there is none.
  target_link_options(gpu_core INTERFACE LINKER:--as-needed)
  # NVRTC opens its builtins by name, and of our search paths only the older kind reaches it.
  target_link_options(gpu_core INTERFACE LINKER:--disable-new-dtags)
  include(cmake/kernel_text.cmake)
  set(summary "with CUDA ${CUDAToolkit_VERSION} for architectures ${CMAKE_CUDA_ARCHITECTURES}")
else()
  set(summary "without CUDA (${cuda_absence}), so it will run on the CPU")
endif()
# These come after the long units, so that the build ends on short ones.
target_sources(gpu_core PRIVATE ${core_sources})
string(APPEND summary ", and ${mpi_summary}")
message(STATUS "gpu is built ${summary}")
file(WRITE ${PROJECT_BINARY_DIR}/summary.txt "${summary}")

# A target of its own, so that it is compiled beside the core and not after it.
add_library(gpu_binding OBJECT)
add_folders_as_units(gpu_binding src/octave cc methods value functions interpreter save)
target_include_directories(gpu_binding PRIVATE src)
target_include_directories(gpu_binding SYSTEM PRIVATE ${OCTAVE_INCLUDES})
target_compile_definitions(gpu_binding PRIVATE GPU_OCTAVE_MAJOR=${OCTAVE_MAJOR})
target_compile_options(gpu_binding PRIVATE -O1 -fno-plt)

add_library(__gpu__ MODULE)
set_target_properties(__gpu__ PROPERTIES PREFIX "" SUFFIX ".oct")
target_link_libraries(__gpu__ PRIVATE gpu_binding gpu_core)
# nodelete: CUDA's and OpenMP's threads outlive Octave's unloading of the file.
target_link_options(__gpu__ PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic)
configure_file(src/octave/PKG_ADD PKG_ADD COPYONLY)
configure_file(src/octave/PKG_DEL PKG_DEL COPYONLY)

if(GPU_TESTS)
  enable_testing()
  add_subdirectory(tests/core)
  add_subdirectory(tests/faults)
endif()
