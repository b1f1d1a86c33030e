oodscope_module(ui FOLDER . USES core pipeline resources
    LIBRARIES Qt6::Core Qt6::Widgets Qt6::Concurrent Qt6::Svg qcustomplot)
target_link_libraries(oodscope_ui INTERFACE Qt6::Widgets Qt6::Concurrent)
set_target_properties(oodscope_ui PROPERTIES AUTOMOC ON)
# Most of a file's compile time is Qt's headers.
set_target_properties(oodscope_ui PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
target_compile_definitions(oodscope_ui PRIVATE OODSCOPE_VERSION="${PROJECT_VERSION}")
