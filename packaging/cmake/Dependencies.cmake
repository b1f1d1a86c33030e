find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED)
find_package(LibTorch REQUIRED)
if(OODSCOPE_DEVICE_CHECK_ONLY)
    return()
endif()

find_package(dnnl CONFIG REQUIRED)
find_package(OpenCV 4.13 REQUIRED COMPONENTS core imgproc imgcodecs)
find_package(libjpeg-turbo 3 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(Qt6 6.8 REQUIRED COMPONENTS Widgets PrintSupport Concurrent Svg Test)

# Neither ships a usable CMake package: xxHash has none, and libzip's asks for the headers of every codec.
foreach(name xxhash zip)
    find_library(${name}_LIBRARY ${name} REQUIRED)
    find_path(${name}_INCLUDE_DIR ${name}.h REQUIRED)
    add_library(${name}::${name} UNKNOWN IMPORTED)
    set_target_properties(${name}::${name} PROPERTIES
        IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endforeach()

set(QCUSTOMPLOT_SOURCE_DIR "" CACHE PATH "The folder with qcustomplot.h and qcustomplot.cpp; ./run fetches it")
add_library(qcustomplot STATIC ${QCUSTOMPLOT_SOURCE_DIR}/qcustomplot.cpp ${QCUSTOMPLOT_SOURCE_DIR}/qcustomplot.h)
set_target_properties(qcustomplot PROPERTIES AUTOMOC ON SYSTEM ON)
target_include_directories(qcustomplot PUBLIC ${QCUSTOMPLOT_SOURCE_DIR})
target_compile_options(qcustomplot PRIVATE -w)
target_link_libraries(qcustomplot PUBLIC Qt6::Widgets Qt6::PrintSupport)
