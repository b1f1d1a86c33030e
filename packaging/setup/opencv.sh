# shellcheck shell=bash disable=SC2154 # run sets $checkout, and toolchain.sh $toolchain
# conda-forge's OpenCV has Intel's IPP inside it, whose licence does not let it ship with GPL code. The archive gets
# the three modules that we use without it, from the source that OpenCV's makers publish on PyPI.

fetch_opencv() { # FOLDER
    local version=4.14.0.94 checksum=4afa2ea1214453648be88259f035712454faa9039b686de7753569ba8eec1577
    # pip reads the package's setup.py, which fails with a later scikit-build.
    echo 'scikit-build<0.19' >"$1/constraint.txt"
    echo "opencv-python-headless==$version --hash=sha256:$checksum" >"$1/requirement.txt"
    python -m pip download --quiet --no-deps --no-binary opencv-python-headless --dest "$1" \
        --build-constraint "$1/constraint.txt" --requirement "$1/requirement.txt"
    tar -xzf "$1"/opencv_*.tar.gz -C "$1" --strip-components=1 "opencv_python_headless-$version/opencv"
    rm -r "$1"/opencv/{apps,samples,.git} "$1"/opencv/data/*/
    find "$1/opencv/modules" -mindepth 1 -maxdepth 1 -type d ! -name core ! -name imgproc ! -name imgcodecs -exec rm -r {} +
    find "$1/opencv/doc" -mindepth 1 -maxdepth 1 -type d -exec rm -r {} +
}

build_opencv() {
    export OODSCOPE_OPENCV=$toolchain/opencv-4.14-for-${OODSCOPE_PREFIX##*/}
    [[ -e $OODSCOPE_OPENCV/source.tar.gz ]] && return
    say "building OpenCV without IPP (once)"
    local work avif
    avif=$(environment avif "$checkout/packaging/env/avif.txt")
    work=$(mktemp -d "$toolchain/download.XXXXXX")
    fetch_opencv "$work"
    tar -czf "$work/source.tar.gz" -C "$work" opencv
    cmake -S "$work/opencv" -B "$work/build" -G Ninja -Wno-author -Wno-deprecated \
        -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG" "-DCMAKE_C_COMPILER=${CXX%g++}gcc" \
        "-DCMAKE_PREFIX_PATH=$OODSCOPE_PREFIX" "-DCMAKE_INSTALL_PREFIX=$OODSCOPE_OPENCV" -DCMAKE_INSTALL_LIBDIR=lib \
        -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DBUILD_LIST=core,imgproc,imgcodecs -DCPU_DISPATCH= -DCV_TRACE=OFF \
        -DBUILD_{SHARED_LIBS,TESTS,PERF_TESTS,opencv_apps,JAVA}=OFF -DOPENCV_PYTHON_SKIP_DETECTION=ON \
        -DWITH_{IPP,ITT,OPENCL,LAPACK,EIGEN,ADE,PROTOBUF,FLATBUFFERS,OPENEXR,OPENJPEG,JASPER,JPEGXL}=OFF \
        -DWITH_{VA,VA_INTEL,VTK,GTK,FFMPEG,GSTREAMER,V4L,1394,OBSENSOR}=OFF \
        "-DAVIF_INCLUDE_DIR=$avif/include" "-DAVIF_LIBRARY=$OODSCOPE_PREFIX/lib/libavif.so.16" >"$work/summary"
    # It leaves out in silence a format whose library it does not find.
    ! grep -E ' (JPEG|WEBP|AVIF|PNG|TIFF|GIF): +NO' "$work/summary" || die "OpenCV would lack those formats"
    cmake --build "$work/build" --parallel "$(nproc)" --target install | sed '/^-- /d'
    mv "$work/source.tar.gz" "$OODSCOPE_OPENCV"
    rm -rf "$work"
} >&2
