#pragma once

#include <functional>
#include <memory>

namespace torch::jit {
struct Graph;
}

namespace oodscope {

/// Gives the usual convolutions of a frozen graph to the steps that native networks use. On one thread, ATen
/// packs each kernel anew at every call, and leaves the 1×1 ones to MKL. Gradients still go through ATen.
class ScriptConvolutions {
public:
    explicit ScriptConvolutions(torch::jit::Graph& graph);

    /// The graph must run inside this. Any thread may call it.
    void serve(const std::function<void()>& runGraph) const;

    struct Steps;

private:
    std::shared_ptr<Steps> steps_;
};

} // namespace oodscope
