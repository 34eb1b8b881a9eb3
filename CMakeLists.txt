cmake_minimum_required(VERSION 3.24)
project(rcppml_py LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

include_directories(cpp)
include_directories(SYSTEM cpp/third_party/eigen cpp/third_party/xsimd)
if(NOT MSVC)
  add_compile_options(-Wall -Wextra -fno-math-errno)
endif()

file(GLOB sources CONFIGURE_DEPENDS cpp/*/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${sources})
target_link_libraries(_core PRIVATE Threads::Threads)
