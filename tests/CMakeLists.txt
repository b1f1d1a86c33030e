# One binary for each folder, built only by the `tests` target.
add_custom_target(tests)

add_library(test_support STATIC EXCLUDE_FROM_ALL support/test_main.cpp support/test_support.cpp)
oodscope_compile_settings(test_support)
target_compile_definitions(test_support PRIVATE OODSCOPE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(test_support PUBLIC Qt6::Test Qt6::Widgets)

function(oodscope_test name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_executable(test_${name} EXCLUDE_FROM_ALL ${sources} ${PROJECT_BINARY_DIR}/empty.cpp) #TEMP
    oodscope_compile_settings(test_${name})
    set_target_properties(test_${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(test_${name} PRIVATE test_support ${ARGN})
    add_dependencies(tests test_${name})
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

oodscope_test(core engine/core oodscope_core)
oodscope_test(formats engine/formats oodscope_formats zip::zip)
oodscope_test(metrics engine/metrics oodscope_metrics)
oodscope_test(images engine/images oodscope_images opencv_core opencv_imgcodecs)
oodscope_test(model engine/model oodscope_model_files LibTorch::LibTorch)
oodscope_test(score engine/score oodscope_score)
oodscope_test(train engine/train oodscope_train oodscope_model_files LibTorch::LibTorch)
oodscope_test(store engine/store oodscope_store)
oodscope_test(pipeline engine/pipeline oodscope_pipeline oodscope_resources)
oodscope_test(ui ui oodscope_ui qcustomplot)
