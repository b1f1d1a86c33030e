add_executable(oodscope-device-check EXCLUDE_FROM_ALL device_check.cpp)
oodscope_compile_settings(oodscope-device-check)
oodscope_link(oodscope-device-check tests USES core model LIBRARIES LibTorch::LibTorch)
