# The tracers that kerf is measured against: Embree on a CPU, and the driver's own through Vulkan on a GPU.
# Its readers are measured against Assimp.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(embree REQUIRED)
add_executable(embree_peer peers/embree_peer.cpp)
target_link_libraries(embree_peer PRIVATE embree TBB::tbb)

find_package(assimp REQUIRED)
add_executable(mesh_reading peers/mesh_reading.cpp)
target_link_libraries(mesh_reading PRIVATE kerf::kerf assimp::assimp)

foreach(program first_picture frame_gaps ray_batches)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE kerf_library kerf_internals)
endforeach()

add_library(slow_launch MODULE peers/slow_launch.cpp)
set_target_properties(slow_launch PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(slow_launch PRIVATE ${CMAKE_DL_LIBS})

find_program(KERF_GLSLANG glslangValidator REQUIRED)
set(glsl ${CMAKE_CURRENT_SOURCE_DIR}/peers/vulkan_peer.glsl)
foreach(stage rgen rmiss rchit)
  string(TOUPPER ${stage} macro)
  add_custom_command(OUTPUT ${stage}.h DEPENDS ${glsl}
                     COMMAND ${KERF_GLSLANG} --quiet --target-env vulkan1.2 -S ${stage} -D${macro} --vn ${stage} -o ${stage}.h ${glsl})
endforeach()
add_executable(vulkan_peer peers/vulkan_peer.cpp rgen.h rmiss.h rchit.h)
target_include_directories(vulkan_peer SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(vulkan_peer PRIVATE ${CMAKE_DL_LIBS})

# kerf's own kernels through CUDA's compiler, only where that is installed.
find_package(CUDAToolkit QUIET)
if(TARGET CUDA::nvrtc AND TARGET CUDA::cuda_driver)
  add_executable(cuda_peer peers/cuda_peer.cpp)
  target_link_libraries(cuda_peer PRIVATE kerf_library kerf_internals CUDA::nvrtc CUDA::cuda_driver)
  # Compiling them needs no GPU. Where there is no driver either, the toolkit's stub of it lets the program start.
  add_custom_target(cuda_kernels COMMAND ${CMAKE_COMMAND} -E env LD_PRELOAD=$<TARGET_FILE:CUDA::cuda_driver>
                    $<TARGET_FILE:cuda_peer> ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR} VERBATIM)
endif()
