oodscope_module(core LIBRARIES Threads::Threads)
oodscope_module(metrics USES core)
oodscope_module(score USES core LIBRARIES LibTorch::LibTorch)

# Networks and executors need only LibTorch, so that they build on a GPU host with nothing but a PyTorch wheel.
if(TARGET DNNL::dnnl)
    oodscope_module(model EXCLUDE "/model/(files|onnx)/" USES core LIBRARIES LibTorch::LibTorch OpenMP::OpenMP_CXX DNNL::dnnl)
    target_compile_definitions(oodscope_model PRIVATE OODSCOPE_WITH_ONEDNN)
else()
    oodscope_module(model EXCLUDE "/model/(files|onnx|onednn)/" USES core LIBRARIES LibTorch::LibTorch OpenMP::OpenMP_CXX)
endif()
oodscope_module(train USES core model LIBRARIES LibTorch::LibTorch)
if(OODSCOPE_DEVICE_CHECK_ONLY)
    return()
endif()

oodscope_module(formats USES core LIBRARIES nlohmann_json::nlohmann_json zip::zip xxhash::xxhash OpenSSL::Crypto)
oodscope_module(hub USES core formats LIBRARIES CURL::libcurl)
oodscope_module(model_onnx FOLDER model/onnx USES core formats model
    LIBRARIES LibTorch::LibTorch ONNX::onnx protobuf::libprotobuf onnxruntime::onnxruntime)
oodscope_module(model_files FOLDER model/files USES core formats hub model model_onnx LIBRARIES LibTorch::LibTorch)
oodscope_module(images USES core
    LIBRARIES opencv_core opencv_imgproc opencv_imgcodecs libjpeg-turbo::jpeg png::png TIFF::TIFF)
oodscope_module(audit USES core LIBRARIES LibTorch::LibTorch OpenMP::OpenMP_CXX faiss::faiss)
oodscope_module(store USES core formats LIBRARIES nlohmann_json::nlohmann_json sqlite3::sqlite3 OpenSSL::Crypto)
find_package(ICU REQUIRED COMPONENTS uc)
oodscope_module(pipeline USES core formats hub metrics images model model_files score train audit store
    LIBRARIES LibTorch::LibTorch OpenMP::OpenMP_CXX ICU::uc)
