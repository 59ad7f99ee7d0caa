# Stands for another project. The tests copy it out of the checkout and add readme.c.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C)

if(SUMAC_URL)
  include(FetchContent)
  FetchContent_Declare(sumac GIT_REPOSITORY "${SUMAC_URL}" GIT_TAG ${SUMAC_COMMIT})
  FetchContent_MakeAvailable(sumac)
else()
  find_package(sumac 2.0 REQUIRED)
endif()
add_compile_options(-Wall -Wextra -Werror)

add_executable(readme readme.c)
target_link_libraries(readme PRIVATE sumac::sumac)

add_executable(operator operator.c)
sumac_add_kernels(operator)

if(WITH_MPI)
  add_executable(ranks ranks.c)
  target_link_libraries(ranks PRIVATE sumac::mpi)
endif()
