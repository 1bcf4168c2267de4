// The window with a small trace open, whose events the tests know by name.
#pragma once

#include "tests/support/catch.h"
#include "tests/support/scratch.h"
#include "tests/support/traces.h"
#include "tests/support/workbench.h"

#include <QTableView>
#include <QTextBrowser>

namespace assay::test {

/// Two steps of 500 µs from ts 1000. The second starts by waiting for data.
inline std::string twoStepTrace()
{
    return TraceText()
        .host("user_annotation", "step 1", 1000, 500)
        .host("user_annotation", "step 2", 1500, 500)
        .host("python_function", "train.py(7): forward", 1005, 200)
        .host("python_function", "data.py(3): next_batch", 1505, 190)
        .op("aten::mm", 1010, 80)
        .launch(1050, 1)
        .op("aten::relu", 1110, 80)
        .launch(1150, 2)
        .op("aten::mm", 1700, 50)
        .launch(1720, 3)
        .kernel("gemm", 1100, 200, 1)
        .kernel("<b>relu</b>", 1320, 80, 2)
        .kernel("gemm", 1760, 100, 3)
        .json();
}

enum class Known : std::uint8_t { Step1 = 0, Step2 = 1, Mm1 = 4, Launch1 = 5, Gemm1 = 10, Relu = 11, Gemm2 = 12 };

inline SliceId sliceOf(Known event)
{
    return idAt<SliceId>(static_cast<std::size_t>(event));
}

struct Session : Scratch, Workbench {
    explicit Session(Qt::Key page = Qt::Key_2)
    {
        open(file);
        press(page, Qt::ControlModifier);
    }

    [[nodiscard]] Interval view() { return timeline().timelineGeometry().scale.view; }
    [[nodiscard]] QWidget& canvas() { return *timeline().viewport(); }
    [[nodiscard]] QRect rectOf(Known event)
    {
        return timeline().timelineGeometry().rectOf(sliceOf(event)).value().toRect();
    }
    [[nodiscard]] bool isSelected(Known event) { return document().selection().slice() == sliceOf(event); }
    [[nodiscard]] QString details() { return find<QTextBrowser>("Details").toPlainText(); }

    /// A column of a table on screen, as it is shown.
    [[nodiscard]] QStringList column(const QString& table, const QString& heading)
    {
        const QAbstractItemModel& model = *find<QTableView>(table).model();
        QStringList cells;
        for (int column = 0; column < model.columnCount(); ++column) {
            for (int row = 0; row < model.rowCount() && model.headerData(column, Qt::Horizontal) == heading; ++row) {
                cells << model.index(row, column).data().toString();
            }
        }
        return cells;
    }

    std::filesystem::path file = write("trace.json", twoStepTrace());
};

} // namespace assay::test
