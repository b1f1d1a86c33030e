# How the presets asan and tsan instrument a target, at the least cost in compile time.
set(OODSCOPE_SANITIZE "" CACHE STRING "What to give -fsanitize=: address,undefined or thread")

function(oodscope_sanitize target)
    target_link_options(${target} PRIVATE -fsanitize=${OODSCOPE_SANITIZE})
    # These start no threads of their own. Left as they are, they come from the compiler cache.
    if(OODSCOPE_SANITIZE STREQUAL thread AND target MATCHES "^oodscope_(formats|hub|metrics|model|score|train|audit)")
        return()
    endif()
    # Only the loops over pixels and numbers would be too slow without optimisation.
    set(level -O0)
    # GCC 14 misaligns 64-byte vectors in the frames that it moves to the heap to catch a use after return.
    set(wide_vectors --param=asan-use-after-return=0)
    if(target MATCHES "^oodscope_(images|metrics|audit)$")
        set(level -O1)
        set_source_files_properties(images/resample.cpp PROPERTIES COMPILE_OPTIONS ${wide_vectors})
    elseif(target STREQUAL oodscope_model)
        file(GLOB loops model/*_loops.cpp model/onednn/*.cpp)
        set_source_files_properties(${loops} PROPERTIES COMPILE_OPTIONS "-O1;${wide_vectors}" SKIP_PRECOMPILE_HEADERS ON)
    endif()
    target_compile_options(${target} PRIVATE ${level} -g1 -fsanitize=${OODSCOPE_SANITIZE} -fno-sanitize-recover=all)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)

    # Unoptimised, most of a file's time goes on its headers.
    set(standard <algorithm> <filesystem> <format> <functional> <map> <memory> <optional> <random> <thread>)
    if(target MATCHES "^(oodscope_ui|test_ui)$")
        target_precompile_headers(${target} PRIVATE ${standard} <QtWidgets> <QtConcurrentRun>)
    elseif(target MATCHES "^(oodscope_(pipeline|formats|store)|oodscope-cli)$")
        target_precompile_headers(${target} PRIVATE ${standard})
    elseif(target MATCHES "^test_(pipeline|app|formats|metrics)$")
        target_precompile_headers(${target} PRIVATE ${standard} <QTest>)
    elseif(target MATCHES "^oodscope_(model|score|train)$")
        target_precompile_headers(${target} PRIVATE ${standard} <ATen/ATen.h>)
    endif()
endfunction()
