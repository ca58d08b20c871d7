# A program that uses kerf: the installed one or, with -DKERF_URL=..., that of a git repository.
cmake_minimum_required(VERSION 3.22)
project(client)

if(KERF_URL)
  include(FetchContent)
  FetchContent_Declare(kerf GIT_REPOSITORY ${KERF_URL} GIT_TAG ${KERF_COMMIT})
  FetchContent_MakeAvailable(kerf)
else()
  find_package(kerf 0.1 REQUIRED)
endif()

add_executable(client client.cpp)
target_link_libraries(client PRIVATE kerf::kerf)
