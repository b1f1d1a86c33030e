oodscope_module(ui FOLDER . USES core pipeline resources
    LIBRARIES Qt6::Core Qt6::Widgets Qt6::Concurrent Qt6::Svg qcustomplot)
target_link_libraries(oodscope_ui INTERFACE Qt6::Widgets Qt6::Concurrent)
oodscope_use_moc(oodscope_ui)
target_compile_definitions(oodscope_ui PRIVATE OODSCOPE_VERSION="${PROJECT_VERSION}")
