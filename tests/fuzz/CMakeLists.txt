# A project of its own, since it needs clang and nothing of Qt or LibTorch. ./run fuzz builds it.
cmake_minimum_required(VERSION 3.25)
project(oodscope_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
cmake_path(SET top NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

file(GLOB_RECURSE readers CONFIGURE_DEPENDS RELATIVE ${top}/engine ${top}/engine/core/*.cpp ${top}/engine/formats/*.cpp
    ${top}/engine/store/workspace_*.cpp ${top}/engine/store/database.cpp)
# No target reaches these, and the sanitizers make them slow to compile.
list(FILTER readers EXCLUDE REGEX "config|hub|transformers|writer|zip_archive|imagenet|confusion")
list(TRANSFORM readers PREPEND ${top}/engine/)

add_executable(oodscope-fuzz entry.cpp targets.cpp ${readers})
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(oodscope-fuzz PRIVATE -O1 -gline-tables-only ${sanitizers})
target_link_options(oodscope-fuzz PRIVATE ${sanitizers})
target_compile_definitions(oodscope-fuzz PRIVATE _GLIBCXX_ASSERTIONS OODSCOPE_FIXTURES="${top}/tests/fixtures")
target_include_directories(oodscope-fuzz PRIVATE ${top} ${top}/engine)
target_include_directories(oodscope-fuzz SYSTEM PRIVATE $ENV{OODSCOPE_PREFIX}/include)
target_link_directories(oodscope-fuzz PRIVATE $ENV{OODSCOPE_PREFIX}/lib)
target_link_libraries(oodscope-fuzz PRIVATE zip xxhash crypto sqlite3)
