# Our source folders as targets, and the rule that a folder includes only what its target links.

function(oodscope_compile_settings target)
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/engine ${PROJECT_SOURCE_DIR})
    # Designated initialisers leave fields at their defaults on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${OODSCOPE_WERROR})
    if(OODSCOPE_SANITIZE)
        oodscope_sanitize(${target})
    endif()
endfunction()

# oodscope_module(NAME [FOLDER dir] [EXCLUDE regex] [USES module…] [LIBRARIES target…])
# Makes the library oodscope_NAME from every source under FOLDER (NAME by default).
function(oodscope_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;EXCLUDE" "USES;LIBRARIES")
    if(NOT arg_FOLDER)
        set(arg_FOLDER ${name})
    endif()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FOLDER}/*.cpp ${arg_FOLDER}/*.h)
    if(arg_EXCLUDE)
        list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
    endif()
    add_library(oodscope_${name} STATIC ${sources})
    oodscope_compile_settings(oodscope_${name})
    oodscope_link(oodscope_${name} ${name} USES ${arg_USES} LIBRARIES ${arg_LIBRARIES})
endfunction()

# Links a target, and makes its build fail if it includes anything else. All libraries share one include
# folder in a conda prefix, so linking alone would stop no stray include.
function(oodscope_link target folder)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "USES;LIBRARIES")
    list(TRANSFORM arg_USES PREPEND oodscope_ OUTPUT_VARIABLE modules)
    target_link_libraries(${target} PUBLIC ${modules} PRIVATE ${arg_LIBRARIES})

    set(links ${folder} ${arg_USES} ${arg_LIBRARIES})
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.(cpp|h)$")
    list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]")
    set(script ${PROJECT_SOURCE_DIR}/packaging/cmake/CheckIncludes.cmake)
    set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}.includes)
    add_custom_command(OUTPUT ${stamp}
        COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}" "-DSOURCES=${sources}" "-DLINKS=${links}" -P ${script}
        COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
        DEPENDS ${sources} ${script}
        COMMENT "Checking what ${target} includes"
        VERBATIM)
    target_sources(${target} PRIVATE ${stamp})
endfunction()

# AUTOMOC alone does not notice a source that a glob has added since it last ran.
function(oodscope_use_moc target)
    set_target_properties(${target} PROPERTIES AUTOMOC ON)
    file(REMOVE ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/timestamp)
endfunction()
