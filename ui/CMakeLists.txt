oodscope_module(ui FOLDER . USES core pipeline resources
    LIBRARIES Qt6::Core Qt6::Widgets Qt6::Concurrent Qt6::Svg qcustomplot)
set_target_properties(oodscope_ui PROPERTIES AUTOMOC ON)
