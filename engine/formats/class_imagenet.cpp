#include "formats/class_imagenet.h"

#include "formats/class_file.h"

namespace oodscope {

const ClassList& imageNetClasses() {
    static const ClassList classes = classesFromLines(
#include "formats/class_imagenet.inc"
    );
    return classes;
}

} // namespace oodscope
