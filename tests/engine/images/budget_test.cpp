#include "images/budget.h"
#include "tests/support/test_support.h"

#include <algorithm>
#include <atomic>
#include <thread>

using oodscope::images::Budget;

class BudgetTest : public QObject {
    Q_OBJECT

private slots:
    void servesEveryoneAndNeverLendsMoreThanItHas() {
        constexpr int capacity = 10;
        constexpr int rounds = 200;
        Budget budget(capacity);
        std::atomic<int> onLoan = 0;
        std::atomic<int> servedWithinBudget = 0;
        const std::vector amounts{1, 4, 4, 7, 10, 25};
        {
            std::vector<std::jthread> borrowers(amounts.size());
            std::ranges::transform(amounts, borrowers.begin(), [&](int amount) {
                return std::jthread([&, amount] {
                    const int share = std::min(amount, int{capacity});
                    for (int round = 0; round < rounds; ++round) {
                        const Budget::Loan loan(budget, amount);
                        servedWithinBudget += (onLoan += share) <= capacity ? 1 : 0;
                        std::this_thread::yield();
                        onLoan -= share;
                    }
                });
            });
        }
        QCOMPARE(servedWithinBudget.load(), rounds * std::ssize(amounts));
    }
};

OODSCOPE_TEST(BudgetTest)
#include "budget_test.moc"
