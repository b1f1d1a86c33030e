#include "model/script_graph.h"

#include <torch/csrc/jit/api/compilation_unit.h>
#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/ir/constants.h>
#include <torch/csrc/jit/runtime/graph_iterator.h>

#include "tests/support/test_support.h"

class ScriptGraphTest : public QObject {
    Q_OBJECT

private slots:
    void tf32IsForbiddenEvenInsideABranch() {
        const torch::jit::CompilationUnit unit(R"(
def f(x, w):
    if x.size(0) > 1:
        x = torch._convolution(x, w, None, [1, 1], [1, 1], [1, 1], False, [0, 0], 1, False, False, True, True)
    return torch._convolution(x, w, None, [1, 1], [1, 1], [1, 1], False, [0, 0], 1, False, False, True, True)
)");
        auto graph = torch::jit::toGraphFunction(unit.get_function("f")).graph();
        oodscope::forbidTf32(*graph);
        graph->lint();

        std::vector<bool> cudnnAndTf32;
        torch::jit::DepthFirstGraphNodeIterator nodes(graph);
        while (const torch::jit::Node* node = nodes.next()) {
            if (node->kind() == c10::aten::_convolution) {
                cudnnAndTf32.push_back(*torch::jit::constant_as<bool>(node->input(11)));
                cudnnAndTf32.push_back(*torch::jit::constant_as<bool>(node->input(12)));
            }
        }
        QCOMPARE(cudnnAndTf32, (std::vector{true, false, true, false}));
    }
};
OODSCOPE_TEST(ScriptGraphTest)

#include "script_graph_test.moc"
