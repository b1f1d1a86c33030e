# What `cmake --install` puts in a prefix. The libraries come from the package manager, or from bundle/.
include(GNUInstallDirs)
set(id org.oodscope.oodscope)
set(share ${CMAKE_INSTALL_DATADIR})

file(STRINGS desktop/${id}.metainfo.xml release REGEX "<release version=\"${PROJECT_VERSION}\"")
if(NOT release)
    message(FATAL_ERROR "packaging/desktop/${id}.metainfo.xml has no release ${PROJECT_VERSION}")
endif()

set_target_properties(oodscope oodscope-cli PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS oodscope oodscope-cli)

install(FILES desktop/${id}.desktop DESTINATION ${share}/applications)
install(FILES desktop/${id}.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES desktop/${id}.xml DESTINATION ${share}/mime/packages)
install(FILES ../resources/icons/oodscope.svg DESTINATION ${share}/icons/hicolor/scalable/apps RENAME ${id}.svg)

# One script serves both programs, but bash and fish look it up by each program's name.
function(install_completion shell folder)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/completion.${shell})
    install(CODE "execute_process(COMMAND \"$<TARGET_FILE:oodscope-cli>\" completion ${shell}
        OUTPUT_FILE \"${script}\" COMMAND_ERROR_IS_FATAL ANY)")
    foreach(name IN LISTS ARGN)
        install(FILES ${script} DESTINATION ${share}/${folder} RENAME ${name})
    endforeach()
endfunction()
install_completion(bash bash-completion/completions oodscope oodscope-cli)
install_completion(fish fish/vendor_completions.d oodscope.fish oodscope-cli.fish)
install_completion(zsh zsh/site-functions _oodscope)

# In the checkout's own layout, so that the links between the pages hold.
install(PROGRAMS slurm/oodscope.sbatch DESTINATION ${share}/oodscope)
install(FILES ../README.md ../CHANGELOG.md ../NOTICES.md ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY licences DESTINATION ${CMAKE_INSTALL_DOCDIR}/packaging)
install(DIRECTORY ../resources/lessons DESTINATION ${CMAKE_INSTALL_DOCDIR}/resources)
install(FILES ../resources/demo/NOTICE DESTINATION ${CMAKE_INSTALL_DOCDIR}/resources/demo)
