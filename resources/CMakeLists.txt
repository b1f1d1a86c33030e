oodscope_module(resources FOLDER . LIBRARIES Qt6::Core)
qt_add_resources(oodscope_resources demo PREFIX / FILES demo/demo.zip OPTIONS --no-compress)
file(GLOB icons CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} icons/*.svg)
qt_add_resources(oodscope_resources icons PREFIX / FILES ${icons})
