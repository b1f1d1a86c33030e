# Finds LibTorch in a conda prefix or a PyTorch wheel. Its own CMake package demands the CUDA compiler, which
# we do not need: we write no kernels, and reach streams through c10's device-neutral interface.
find_path(LibTorch_INCLUDE_DIR ATen/ATen.h)
find_library(LibTorch_CPU torch_cpu)
find_library(LibTorch_C10 c10)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch REQUIRED_VARS LibTorch_CPU LibTorch_C10 LibTorch_INCLUDE_DIR)

cmake_path(GET LibTorch_CPU PARENT_PATH libraryFolder)
find_library(LibTorch_CUDA torch_cuda PATHS ${libraryFolder} NO_DEFAULT_PATH)

add_library(LibTorch::LibTorch INTERFACE IMPORTED)
target_include_directories(LibTorch::LibTorch
    INTERFACE ${LibTorch_INCLUDE_DIR} ${LibTorch_INCLUDE_DIR}/torch/csrc/api/include)
target_link_libraries(LibTorch::LibTorch INTERFACE ${LibTorch_CPU} ${LibTorch_C10})

if(LibTorch_CUDA)
    # The CUDA library registers itself when loaded. No symbol of ours refers to it, so a linker would drop it.
    set(CMAKE_LINK_LIBRARY_USING_ALWAYS "LINKER:--push-state,--no-as-needed" "<LINK_ITEM>" "LINKER:--pop-state")
    set(CMAKE_LINK_LIBRARY_USING_ALWAYS_SUPPORTED TRUE)
    target_link_libraries(LibTorch::LibTorch INTERFACE "$<LINK_LIBRARY:ALWAYS,${LibTorch_CUDA}>")
endif()
