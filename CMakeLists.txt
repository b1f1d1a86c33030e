cmake_minimum_required(VERSION 3.25)
project(oodscope VERSION 0.1.0 LANGUAGES CXX)

option(OODSCOPE_WERROR "Treat warnings in our own code as errors" OFF)
option(OODSCOPE_DEVICE_CHECK_ONLY "Build only what needs nothing but LibTorch, such as a PyTorch wheel's" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/packaging/cmake)
include(Dependencies)
include(Sanitizers)
include(Modules)

add_subdirectory(engine)
add_subdirectory(tests/device)
if(OODSCOPE_DEVICE_CHECK_ONLY)
    return()
endif()

add_subdirectory(resources)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)

enable_testing()
add_subdirectory(tests)
