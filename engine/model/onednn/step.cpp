#include "model/onednn/step.h"

#include <ATen/ops/from_blob.h>

namespace oodscope {

const dnnl::engine& cpuEngine() {
    // Never destroyed, since a plan may outlive the statics.
    static const auto* const engine = new dnnl::engine(dnnl::engine::kind::cpu, 0);
    return *engine;
}

dnnl::memory::desc descOf(const dnnl::memory::dims& dims) {
    return {dims, dnnl::memory::data_type::f32, dnnl::memory::format_tag::nhwc};
}

at::Tensor viewOf(float* values, const dnnl::memory::dims& dims) {
    return at::from_blob(values, dims, {dims[1] * dims[2] * dims[3], 1, dims[1] * dims[3], dims[1]});
}

dnnl::primitive_attr sharedByLanes() {
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    attributes.set_fpmath_mode(dnnl::fpmath_mode::strict);
    return attributes;
}

dnnl::memory packed(const at::Tensor& tensor, const dnnl::memory::desc& stored,
                    const dnnl::memory::desc& wanted, const dnnl::engine& engine) {
    dnnl::memory source(stored, engine, tensor.data_ptr());
    dnnl::memory target(wanted, engine);
    dnnl::stream stream(engine);
    dnnl::reorder(source, target).execute(stream, source, target);
    stream.wait();
    return target;
}

Step stepOf(const dnnl::primitive_desc_base& description, std::unordered_map<int, dnnl::memory> constants) {
    const dnnl::memory::desc oneNumber({1}, dnnl::memory::data_type::f32, dnnl::memory::format_tag::x);
    auto run = [oneNumber, primitive = dnnl::primitive(description.get()), constants = std::move(constants),
                from = description.src_desc(0), to = description.dst_desc(0),
                spare = description.scratchpad_desc()](const dnnl::stream& stream,
                                                       std::span<float* const> sources, float* target,
                                                       std::byte* scratch) {
        const dnnl::engine engine = stream.get_engine();
        auto arguments = constants;
        arguments[DNNL_ARG_SRC] = {from, engine, sources.front()};
        arguments[DNNL_ARG_DST] = {to, engine, target};
        arguments[DNNL_ARG_SCRATCHPAD] = {spare, engine, scratch};
        if (sources.size() > 1) {
            arguments[DNNL_ARG_ATTR_SCALES | DNNL_ARG_SRC] = {oneNumber, engine, sources[1]};
        }
        // On a CPU it has finished when it returns.
        primitive.execute(stream, arguments);
    };
    return {std::move(run), description.scratchpad_desc().get_size()};
}

Step atenStep(std::vector<dnnl::memory::dims> inputs, dnnl::memory::dims output,
              std::function<void(std::span<const at::Tensor>, at::Tensor&)> work) {
    return {[inputs = std::move(inputs), output = std::move(output), work = std::move(work)](
                const dnnl::stream&, std::span<float* const> sources, float* target, std::byte*) {
        std::vector<at::Tensor> views(inputs.size());
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            views[index] = viewOf(sources[index], inputs[index]);
        }
        at::Tensor result = viewOf(target, output);
        work(views, result);
    }};
}

} // namespace oodscope
