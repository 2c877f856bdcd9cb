cmake_minimum_required(VERSION 3.24)
project(schema_fast LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS csrc/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${sources})
target_include_directories(_core PRIVATE csrc)
target_link_libraries(_core PRIVATE ${CMAKE_DL_LIBS})
# Fused multiply-adds round differently from CPython.
target_compile_options(_core PRIVATE -Wall -Wextra -ffp-contract=off -fno-strict-aliasing -fno-semantic-interposition)
target_link_options(_core PRIVATE -Wl,-Bsymbolic-functions)

# The runtime's small functions are spread over many files.
include(CheckIPOSupported)
check_ipo_supported(RESULT has_ipo)
set_target_properties(_core PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${has_ipo})

option(SCHEMA_FAST_SANITIZE "Build under ASan and UBSan" OFF)
if(SCHEMA_FAST_SANITIZE)
  target_compile_options(_core PRIVATE -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(_core PRIVATE -fsanitize=address,undefined)
  set_target_properties(_core PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
endif()

install(TARGETS _core DESTINATION schema_fast)
install(DIRECTORY csrc/runtime DESTINATION schema_fast/include FILES_MATCHING PATTERN "*.h")
