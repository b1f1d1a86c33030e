function(oodscope_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    oodscope_compile_settings(${name})
    target_compile_definitions(${name} PRIVATE OODSCOPE_VERSION="${PROJECT_VERSION}")
    oodscope_link(${name} app USES ${arg_USES} LIBRARIES ${arg_LIBRARIES})
endfunction()

oodscope_program(oodscope SOURCES window_main.cpp USES core ui LIBRARIES Qt6::Core Qt6::Widgets CLI11::CLI11)

file(GLOB cliSources CONFIGURE_DEPENDS cli/*.cpp cli/*.h)
oodscope_program(oodscope-cli SOURCES ${cliSources} USES core pipeline resources LIBRARIES CLI11::CLI11)
